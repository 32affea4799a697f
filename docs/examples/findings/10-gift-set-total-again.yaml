# The bug of the previous file, from another source and in other words.
title: Sum mismatch on /gift-set
source: nightly-crawler
steps:
  - goto /gift-set?utm_source=newsletter
rule: total-adds-up
observe:
  parts: {selector: "[data-testid=part-price]", as: numbers}
  total: {selector: "[data-testid=total]", as: number}
x-expected: {route: queue, reason: score, outcome: reproduced}
