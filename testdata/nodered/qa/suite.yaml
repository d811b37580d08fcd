# The cases share one runtime, so run them with --workers 1.
version: 2
url: http://127.0.0.1:1880
include: flows.yaml
users: [ada, bob]
before:
  - Start with a flow that sends "tock"
  - Open the editor
after:
  - POST '[]' to /flows
teardown:
  - GET /flows
  - The response field "length" should be 0
cases:
  - name: opens
    steps:
      - The title should contain "Node-RED"
      - The "Flow 1" tab should be active
      - The Deploy button should be disabled
      - No POST request should be sent to /flows

  - name: switch flows
    steps:
      - Switch to the "Spare" tab
      - The "Spare" tab should be selected
      - The "Flow 1" tab should no longer be selected
      - The URL should contain "flow/g"

  - name: palette filter ${filter}
    data: filters.csv
    steps:
      - Type "${filter}" in the "filter nodes" box
      - The "filter nodes" box should have focus
      - Should see "${kept}" but not "${gone}"
      - The local storage item "palette-state" should contain "${filter}"

  - name: node properties
    steps:
      - Double-click the first "Tick" node
      - Should see "Edit inject node"
      - The Name field should have the value "Tick"
      - The Repeat dropdown should have 4 options
      - '"none" should be selected in the Repeat dropdown'

  - name: debug properties
    data:
      - {output: debug window, other: system console}
      - {output: debug window, other: node status}
    steps:
      - Double-click the first "Show" node
      - The "${output}" checkbox should be checked
      - The "${other}" checkbox should be unchecked

  - name: rename and deploy
    steps:
      - Rename the node "Tick" to "N${unique}"
      - The Deploy button should be enabled
      - Deploy
      - A POST request to /flows should be sent once with status 200 and a body containing "N${unique}"
      - GET /flow/f
      - The response field "nodes.0.name" should be "N${unique}"

  - name: cancel an edit
    steps:
      - Double-click the first "Tick" node
      - Fill Name with "Dropped" and click "Cancel"
      - '"Edit inject node" should disappear within 5 seconds'
      - Should not see "Dropped"
      - The Deploy button should still be disabled

  - name: delete a node
    steps:
      - Double-click the first "Show" node
      - Click the Delete button
      - Deploy
      - GET /flow/f
      - The response field "nodes.length" should be 1

  - name: add a flow
    steps:
      - Select "Main menu" > "Flows" > "Add"
      - Deploy
      - GET /flows
      - The response should contain "Flow 2"

  - name: debug message
    steps:
      - Press Ctrl+g and press d
      - GET /flow/f
      - Remember the response field "nodes.0.id" as node
      - POST /inject/${node}
      - Should see "tock" within 10 seconds

  - name: failed deploy
    steps:
      - >-
        Stub /flows with status 500 and the body '{"message": "disk full"}'
      - Rename the node "Tick" to "Tack"
      - Click the Deploy button
      - Should see "disk full"
      - The Deploy button should still be enabled

  - name: import
    steps:
      - Press Ctrl+i
      - The "Import nodes" dialog should be open
      - The Import button in the dialog should be disabled
      - Upload "../flow.json" to "select a file to import"
      - The Import button in the dialog should be enabled
      - Close the dialog
      - The dialog should be closed

  - name: export
    steps:
      - Press Ctrl+e
      - Click "Download" in the dialog
      - A file named "flows.json" should be downloaded
      - The downloaded file should contain "tock" but not "Door"

  - name: a toast goes by the clock
    steps:
      - Set the clock to "2031-03-04 12:00"
      - Rename the node "Tick" to "Tack"
      - Deploy
      - Advance the clock by 1 minute
      - '"Successfully deployed" should disappear within 2 seconds'

  - name: a second user hears of a deploy
    steps:
      - As bob, open the editor
      - As ada, rename the node "Tick" to "Tack"
      - Deploy
      - Switch to the user bob
      - Should see "The flows on the server have been updated" within 10 seconds
