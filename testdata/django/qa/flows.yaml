flows:
  Sign in as ${user}:
    - Go to /admin/login/
    - Log in as "${user}" with password "${user}-password"
    - Should see "Site administration"
  Add the book ${title}:
    - >-
      POST '{"title": "${title}", "copies": 4}' to /api/books
    - The response status should be 201
    - Remember the response field "id" as book
  Run the action ${action}:
    - Select "${action}" from the Action dropdown and click "Run"
