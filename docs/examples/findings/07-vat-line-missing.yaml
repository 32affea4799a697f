# A rule of the project, which brings its own observations.
title: The cart does not show the VAT
source: regression-agent
steps:
  - goto /product/203
  - click [data-testid=add-to-cart]
rule: vat-line
x-expected: {route: queue, reason: score, outcome: reproduced}
