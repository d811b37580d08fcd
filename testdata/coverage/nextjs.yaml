# The Next.js pages, as a suite on which `verify` and `qa run --changed` are measured.
cases:
  - name: home
    url: /
    steps:
      - Should see "teapots at half price"
  - name: search
    url: /products
    steps:
      - run: fill label=Search Tea --submit
      - Should not see "Kettle"
  - name: product
    url: /products/1
    steps:
      - Should see "0 in the cart"
  - name: cart
    url: /products/0
    steps:
      - run: click 'button "Add to cart"'
      - Should see "1 in the cart"
      - A POST request to /api/log should be sent with a body containing '"name":"Kettle"'
  - name: sign up
    url: /signup
    steps:
      - run: fill label=Name Ada
      - run: click 'button "Create account"'
      - Should see "Welcome, Ada"
  - name: report
    url: /report
    steps:
      - Should see "52 weeks of sales"
  - name: export options
    url: /report
    steps:
      - run: click 'button "Export options"'
      - Should see "Send by mail"
  - name: guestbook
    url: /guestbook
    steps:
      - run: fill label=Message Hi --submit
      - Should see "Write at least 3 characters"
