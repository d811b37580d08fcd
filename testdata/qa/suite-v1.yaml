# A suite of version 1, with every field. Later versions of reins must still read it.
version: 1
url: http://localhost:8080
setup:
  - Go to /login
  - Click "Reject"
  - Fill email 'admin@test.com'
  - Fill password 'secret'
  - Click submit
cases:
  - name: dashboard
    url: /dashboard
    tags: [smoke, account]
    viewport: 1280x720
    screenshot_on_fail: false
    steps:
      - Should see "Welcome back"
      - run: get title
    expected: Stay on /dashboard
    assertions:
      - {check: element_visible, target: the "Sign out" button}
      - {check: no_network_failures, value: /favicon}
      - {check: performance, target: load, value: 30s}
  - name: café crème
    skip: not sold yet
    steps:
      - Click "Add to cart" in the "Café crème" card
