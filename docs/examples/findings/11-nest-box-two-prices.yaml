# The `observe` step reads the first price before the page changes.
title: The nest box costs more on its own page than in the listing
source: explorer-agent
steps:
  - goto /category/wildlife
  - observe first
  - click text="Nest box"
rule: same-value
observe:
  first: {selector: "[data-id='601'] [data-testid=price]", as: number}
  second: {selector: ".product [data-testid=price]", as: number}
x-expected: {route: queue, reason: score, outcome: reproduced}
