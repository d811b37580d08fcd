version: 2
url: http://127.0.0.1:8000
include: flows.yaml
before:
  - Sign in as ada
cases:
  - name: fold a filter
    url: /admin/library/book/
    steps:
      - I should be on the Books page
      - The "By status" button should be expanded
      - Collapse the "By status" filter
      - The Draft link should no longer be visible within 30 seconds

  - name: select and clear rows
    url: /admin/library/book/?q="Book 0"
    steps:
      - Tick the checkbox for "Book 02" and tick the checkbox for "Book 05"
      - Should see "2 of 9 selected"
      - Uncheck all the boxes
      - Should see "0 of 9 selected"
      - The Copies field in the "Book 02" row should not be greater than 14

  - name: authors
    url: /admin/library/author/
    steps:
      - The table should contain exactly "Austen", "Borges" and "Calvino" in that order

  - name: a running clock
    before:
      - Set the clock to "2031-03-04 12:00"
    url: /admin/library/book/add/
    steps:
      - Click "Choose a Date"
      - Should see "March 2031"
    after:
      - Reset the clock
