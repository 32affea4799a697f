title: Lowest price leaves the prices out of order
steps:
  - goto /
  - select [data-testid=sort] "Lowest price"
observe:
  prices: {selector: .price, as: numbers}
condition: prices are non-decreasing
