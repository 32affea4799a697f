# A built-in rule that leaves its observation, `items`, to the bundle.
title: The glazed blue pot is listed twice
source: nightly-crawler
steps:
  - goto /category/pots
rule: no-duplicates
observe:
  items: {selector: "[data-testid=name]", as: texts}
x-expected: {route: queue, reason: score, outcome: reproduced}
