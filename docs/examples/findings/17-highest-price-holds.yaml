# Bogus: this order is right.
title: Highest price is out of order too
source: regression-agent
steps:
  - goto /category/garden
  - select [data-testid=sort] "Highest price"
rule: sorted-descending
observe:
  values: {selector: "[data-testid=price]", as: numbers}
x-expected: {route: rejected, reason: not_reproduced, outcome: not_reproduced}
