flows:
  Start with a flow that sends ${payload}:
    - >-
      POST '[{"id": "f", "type": "tab", "label": "Flow 1"}, {"id": "g", "type": "tab", "label": "Spare",
      "info": "| Sensor | Period |\n|-|-|\n| Attic | 2 |\n| Cellar | 10 |\n| Porch | 60 |"},
      {"id": "h", "z": "g", "type": "http in", "name": "Door", "url": "/hello", "method": "get", "x": 200, "y": 100,
      "wires": [["r"]]},
      {"id": "r", "z": "g", "type": "http response", "headers": {"set-cookie": "greeted=yes"}, "x": 450, "y": 100},
      {"id": "i", "z": "f", "type": "inject", "name": "Tick", "props": [{"p": "payload"}], "payload": "${payload}",
      "payloadType": "str", "repeat": "", "crontab": "", "x": 200, "y": 100, "wires": [["d"]]},
      {"id": "d", "z": "f", "type": "debug", "name": "Show", "active": true, "tosidebar": true, "complete": "payload",
      "x": 450, "y": 200, "wires": []}]' to /flows
  Open the editor:
    - Go to / within 2 minutes
    - Wait up to 2 minutes for "Tick"
  Rename the node ${old} to ${new}:
    - Double-click the first "${old}" node
    - Replace the text in Name with "${new}" and click "Done"
  Deploy:
    - Click the Deploy button
    - Expect a toast saying "Successfully deployed"
