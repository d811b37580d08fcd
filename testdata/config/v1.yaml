version: 1
session: shop
timeout: 5s
settle: 1500
budget: 4000
quiet: true
