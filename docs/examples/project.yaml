# The project file of the demo shop, at the addresses that `referee demo` gives it by default.
name: Garden shop
base_url: http://127.0.0.1:8081

# The host of the review widget. Its faults are not the shop's.
third_party: ["127.0.0.1:8082"]

thresholds: {file: 0.85, queue: 0.50}

surfaces:
  - {name: checkout, match: /checkout*, critical: true}
  - {name: cart, match: /cart}
  - {name: catalogue, match: /category/*}

# Names that every bundle and rule may use.
observe:
  prices_on_page: {selector: "[data-testid=price]", as: numbers}

rules:
  - id: vat-line
    title: A list of things to pay for shows the VAT line
    oracle: specified
    observe:
      vat: {selector: "[data-testid=vat]", as: visible}
      lines: {selector: .line, as: count}
    given: lines > 0
    condition: vat
    prior: 0.90

accounts:
  shopper:
    # This password guards nothing. A real one belongs in an environment variable.
    login:
      - goto /login
      - fill [name=user] "shopper"
      - fill [name=pass] "mulch-and-marigolds"
      - click [data-testid=sign-in]

# What `referee scan` looks at, besides the universal rules and the rules above.
scan:
  observe:
    prices: {selector: "[data-testid=price]", as: numbers}
    items: {selector: "[data-testid=name]", as: texts}
    parts: {selector: "[data-testid=part-price]", as: numbers}
    total: {selector: "[data-testid=total]", as: number}
  sort: {selector: "[data-testid=sort]", ascending: Lowest price, descending: Highest price}
