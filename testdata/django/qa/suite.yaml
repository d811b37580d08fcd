version: 2
url: http://127.0.0.1:8000
include: flows.yaml
users: [ada, bob]
setup:
  - Sign in as ada
after:
  - DELETE /api/books?title=${unique}
teardown:
  - GET /api/books?title=Zed
  - The response field "books.length" should be 0
cases:
  - name: signed in
    url: /admin/
    steps:
      - The page title should be "Site administration | Django site admin"
      - The "sessionid" cookie should be set
      - The "View site" link should point to "/"
    assertions: [no_console_errors, no_network_failures]

  - name: wrong password
    steps:
      - As bob, go to /admin/login/
      - Log in as "bob" with password "not-his-own"
      - Should see "Please enter the correct username and password"
      - The Password field should be empty
      - The Username field should have the value "bob"
      - The "sessionid" cookie should not exist

  - name: first page
    url: /admin/library/book/?q=Book
    steps:
      - The table should have 25 rows
      - The first row should contain "Book 01"
      - The second row should contain "Book 02"
      - The last row should contain "Book 25"
      - The Author cell in the "Book 02" row should be "Calvino"

  - name: search
    url: /admin/library/book/
    steps:
      - Search for '"Book 4"'
      - The table should have exactly 10 rows
      - Every row should contain "Book"
      - The Title column should contain "Book 41" but not "Book 14"

  - name: filter by ${author}
    url: /admin/library/book/?q=Book
    data: authors.csv
    steps:
      - Click "${author}" in the Filter sidebar
      - The "${author}" link should be selected
      - Every row should contain "${author}" in the Author column
      - The table should list "${first}" and "${second}" in that order

  - name: sort
    url: /admin/library/book/?q=Book
    steps:
      - Sort the table by Copies
      - The Copies column should be sorted in ascending order
      - Sort the table by Copies
      - The Copies column should be sorted in descending order

  - name: required fields
    url: /admin/library/book/add/
    steps:
      - The Title field should be empty and focused
      - Click the Save button
      - '"This field is required." should appear twice'
      - The Title field should be invalid
      - The Title field should show the error "This field is required."
      - The Copies field should have no error

  - name: add a book
    url: /admin/library/book/add/
    data:
      - {status: Draft, stored: draft}
      - {status: Published, stored: published}
    steps:
      - Fill Title with "Zed ${unique}" and select "Borges" from the Author dropdown
      - Select "${status}" from the Status dropdown
      - Tick the Signed checkbox
      - Click "Save and continue editing"
      - A POST request to /admin/library/book/add/ should be sent once with status 302 and a body containing "signed=on"
      - The Signed checkbox should still be checked
      - '"Borges" should be selected in the Author dropdown'
      - GET /api/books?title=${unique}
      - The response field "books.0.status" should be "${stored}"

  - name: today
    before:
      - Fix the clock at "2031-03-04 12:00"
    url: /admin/library/book/add/
    steps:
      - Click the "Today" link next to "Published:"
      - The Published field should contain today's date
      - Advance the clock by 2 days
      - Click "Today"
      - The Published field should have the value "2031-03-06"

  - name: choose genres
    url: /admin/library/book/add/
    steps:
      - The "Choose selected genres" button should be disabled
      - Select "Essay" and "Poetry" from "Available genres"
      - The "Choose selected genres" button should be enabled
      - Click "Choose selected genres"
      - The "Chosen genres" list should contain exactly "Essay" and "Poetry"
      - The "Available genres" list should have 4 options

  - name: author popup
    url: /admin/library/book/add/
    steps:
      - Click the "Add another author" link
      - Switch to the popup
      - Type "Zed ${unique}" into the Name field and press Enter
      - The popup window should close
      - The Author dropdown should have the value "Zed ${unique}"

  - name: edit in the list
    before:
      - Add the book "Zed ${unique}"
    url: /admin/library/book/?q=${unique}
    steps:
      - Set Copies in the "Zed ${unique}" row to 99
      - Click the Save button
      - Go to /admin/library/book/${book}/change/
    assertions:
      - {check: value_equals, target: field=Copies, value: 99}

  - name: publish
    before:
      - Add the book "Zed ${unique}"
    url: /admin/library/book/?q=${unique}
    steps:
      - Tick the checkbox in the first row
      - Run the action "Publish selected books"
      - Expect a message saying "Published 1 books."
      - The Status cell in the "Zed ${unique}" row should be "Published"

  - name: export
    url: /admin/library/book/?q=Book
    steps:
      - Remember the text of the Author cell in the "Book 07" row as author
      - Tick the checkbox in the "Book 07" row
      - Run the action "Export as CSV"
      - A file named "books.csv" should be downloaded
      - The downloaded file should contain "Book 07,${author}" but not "Book 08"

  - name: delete
    before:
      - Add the book "Zed ${unique}"
    url: /admin/library/book/${book}/change/
    steps:
      - Click "Delete"
      - No POST request should be sent to /admin/library
      - Click "Yes, I'm sure"
      - Should be on /admin/library/book/
      - GET /api/books?title=${unique}
      - The response field "books.length" should be 0

  - name: a viewer sees a change
    before:
      - Add the book "Zed ${unique}"
    steps:
      - As bob, sign in as bob
      - Go to /admin/library/book/${book}/change/
      - Should not see the Save button
      - POST '{}' to /api/books
      - The response status should be 403
      - As ada, go to /admin/library/book/${book}/change/
      - Change Title to "Zed ${unique} II" and click the Save button
      - Switch back to the bob user
      - Reload the page
      - Should see "Zed ${unique} II"

  - name: stubbed publishers
    before:
      - >-
        Stub /admin/autocomplete/ with the body '{"results": [{"id": "1", "text": "Stubbed"}], "pagination": {}}'
    url: /admin/library/book/add/
    steps:
      - Click the dropdown in the Publisher section
      - Should see "Stubbed" but not "Penguin"
      - A GET request to /admin/autocomplete/ should be sent

  - name: theme
    url: /admin/
    steps:
      - 'Click "Toggle theme (current theme: auto)"'
      - Local storage should have "theme" set to "dark"
