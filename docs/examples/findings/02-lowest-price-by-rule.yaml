# The same bug under a rule. It takes 8 replays of 8 to reach the queue.
title: Garden is not in price order after choosing Lowest price
source: regression-agent
description: The two cheapest products come last, as if the prices were sorted as text.
steps:
  - goto /category/garden
  - select [data-testid=sort] "Lowest price"
rule: sorted-ascending
observe:
  values: {selector: "[data-testid=price]", as: numbers}
observed: {values: [18.50, 24.99, 34.50, 4.50, 42.00, 9.99]}
x-expected: {route: queue, reason: score, outcome: reproduced}
