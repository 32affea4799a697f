# A universal rule that fails on a critical surface.
title: Checkout answers 500
source: regression-agent
steps:
  - goto /product/101
  - click [data-testid=add-to-cart]
  - click [data-testid=checkout]
rule: no-server-error
x-expected: {route: queue, reason: score, outcome: reproduced, critical: true}
