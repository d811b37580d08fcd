# The cases share one runtime, so run them with --workers 1.
version: 2
url: http://127.0.0.1:1880
include: flows.yaml
before:
  - Start with a flow that sends "tock"
cases:
  - name: a flow's description
    before: [Open the editor]
    steps:
      - Switch to the "Spare" tab
      - The Period cell in the "Cellar" row should be "10"
      - The Period of "Porch" should not be greater than 60
      - Remember the text of the Period cell in the "Attic" row as period
      - GET /flow/g
      - The response field "info" should contain "Attic | ${period}"

  - name: action list
    before: [Open the editor]
    steps:
      - Press Ctrl+Shift+p
      - The "filter actions" box should be empty
      - Type "zoom" in the "filter actions" box
      - The list in the dialog should have 4 items
      - Every row in the list in the dialog should contain "Zoom"
      - The list in the dialog should be sorted in ascending order
      - The first row in the dialog should contain "Zoom Fit"
      - The second row in the dialog should contain "Zoom In"
      - The last row in the dialog should contain "Zoom Reset"

  - name: an endpoint
    before: [Open the editor]
    steps:
      - Switch to the "Spare" tab
      - Double-click the first "Door" node
      - The Method dropdown should contain exactly "GET", "POST", "PUT", "DELETE" and "PATCH" in that order
      - The URL field should be valid
      - Clear the URL field
      - The URL field should be invalid
      - The URL field should show the error "property value missing"
      - Click "Cancel"
      - Open /hello in a new tab
      - The "greeted" cookie should be "yes"
    after:
      - DELETE /flow/g

  - name: fold the palette
    before: [Open the editor]
    steps:
      - The "common" button should be expanded
      - Collapse the "common" section
      - The "common" button should have the attribute "aria-expanded" set to "false"
      - Should not see "link call"

  - name: the debug panel and its window
    before:
      - Fix the clock at "2031-03-04 12:00"
      - Open the editor
    steps:
      - POST /inject/i
      - Should see "tock" within 10 seconds
      - Should see "2031"
      # The link that opens the debug window has no name until the pointer is on it.
      - Click the last link
      - A popup should open
      - Reload the page within 2 minutes
      - The popup window should close
