version: 1
allow:
  - navigate
  - read
  - script
  - {actions: [input], origins: ["*.example.com"]}
deny: [tab new]
confirm:
  - upload
  - {actions: [input], origins: [bank.example.com]}
confirm_timeout: 2m
files:
  read: [fixtures]
  write: [out]
