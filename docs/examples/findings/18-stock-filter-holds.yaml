# Bogus: the filter takes one product away.
title: In stock only adds products to the list
source: explorer-agent
steps:
  - goto /category/wildlife
  - observe before
  - click [data-testid=in-stock]
rule: filter-narrows
observe:
  before: {selector: "[data-testid=product]", as: count}
  after: {selector: "[data-testid=product]", as: count}
x-expected: {route: rejected, reason: not_reproduced, outcome: not_reproduced}
