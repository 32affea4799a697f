# A consistency rule: the page disagrees with itself.
title: The gift set's total is less than its parts
source: explorer-agent
steps:
  - goto /gift-set
rule: total-adds-up
observe:
  parts: {selector: "[data-testid=part-price]", as: numbers}
  total: {selector: "[data-testid=total]", as: number}
x-expected: {route: queue, reason: score, outcome: reproduced}
