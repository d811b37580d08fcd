# To try it on the sample shop: reins qa run THIS_FILE --server 'reins demo'
version: 1
url: http://localhost:8080

cases:
  - name: login-happy
    url: /login
    tags: [smoke]
    steps:
      - Fill "Email" with "admin@test.com"
      - Fill "Password" with "secret" # For a real one, write "${PASSWORD}".
      - Click submit
    expected: Redirect to /dashboard
    assertions:
      - {check: text_contains, target: Welcome back}
      - {check: no_console_errors}

  - name: add-to-cart
    steps:
      - Click "Reject" in the "Cookie notice" dialog
      - Click "Add to cart" in the "Sencha" card
      - Click "View cart"
      - Should be on /cart
      - Should see "Sencha"
