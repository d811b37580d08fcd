url: http://localhost:8080
setup:
  - Sign in as admin@test.com with ${PASSWORD}
cases:
  - name: help
    url: /dashboard
    steps: [Look for help, Go back, Look for help]
    expected: The visitor can get help
