# The gallery, as a suite on which `verify` and `qa run --changed` are measured. It leaves some widgets unused.
cases:
  - name: grid edit
    url: /index.html#/aggrid
    steps:
      - run: dblclick 'gridcell "Bob"' --in 'row "Account 2"'
      - run: fill 'textbox "Input Editor"' Zoe --submit
      - A POST request to /log should be sent with a body containing 'edited Account 2 Zoe'
  - name: ant selects
    url: /index.html#/antd
    steps:
      - run: select label=Size Large
      - A POST request to /log should be sent with a body containing 'size large'
      - run: select label=Basket Fig Apple
      - A POST request to /log should be sent with a body containing 'basket ["fig","apple"]'
  - name: ant booking
    url: /index.html#/antd
    steps:
      - run: click 'button "Book"'
      - run: fill label=Arrival 2031-05-02
      - A POST request to /log should be sent with a body containing 'arrival 2031-05-02'
  - name: ant table
    url: /index.html#/anttable
    steps:
      - run: click 'columnheader "Age"'
      - A POST request to /log should be sent with a body containing 'table null ascend'
      - run: click text=Invite --in 'row "Bob"'
      - A POST request to /log should be sent with a body containing 'invite Bob'
  - name: editor
    url: /index.html#/content
    steps:
      - run: select textbox --text seventeen
      - run: click 'button "Bold"'
      - A POST request to /log should be sent with a body containing '<strong>seventeen</strong>'
  - name: data grid
    url: /index.html#/datagrid
    steps:
      - run: click 'columnheader "Age"'
      - A POST request to /log should be sent with a body containing 'sorted age asc'
      - run: click 'button "Open"' --in 'row "Bob"'
      - A POST request to /log should be sent with a body containing 'open Bob'
  - name: drag with dnd-kit
    url: /index.html#/drag
    steps:
      - run: drag text=Wash text=Dry
      - A POST request to /log should be sent with a body containing 'chores ["Dry","Wash","Fold"]'
  - name: drag with Sortable
    url: /index.html#/drag
    steps:
      - run: drag text=Gold text=Iron
      - A POST request to /log should be sent with a body containing 'metals ["Iron","Gold","Zinc"]'
  - name: element
    url: /index.html#/element
    steps:
      - run: select label=Fruit Cherry
      - A POST request to /log should be sent with a body containing 'fruit Cherry'
      - run: click 'button "Open"' --in 'row "Cem"'
      - A POST request to /log should be sent with a body containing 'open Cem'
  - name: mui selects
    url: /index.html#/mui
    steps:
      - run: select 'combobox "Size"' Large
      - A POST request to /log should be sent with a body containing 'size Large'
      - run: select 'combobox "Fruit"' Cherry
      - A POST request to /log should be sent with a body containing 'fruit Cherry'
  - name: mui save
    url: /index.html#/mui
    steps:
      - run: check 'switch "Alerts"'
      - Should see "Alerts are on"
      - run: click 'button "Save"'
      - Should see "Settings saved"
  - name: radix menu
    url: /index.html#/radix
    steps:
      - run: select 'button "Actions"' Rename
      - A POST request to /log should be sent with a body containing 'ran Rename'
  - name: radix dialog
    url: /index.html#/radix
    steps:
      - run: click 'button "Delete account"'
      - run: click 'button "Delete"'
      - A POST request to /log should be sent with a body containing 'deleted account'
  - name: react-select
    url: /index.html#/reactselect
    steps:
      - run: select label=Fruit Cherry
      - A POST request to /log should be sent with a body containing 'fruit cherry'
