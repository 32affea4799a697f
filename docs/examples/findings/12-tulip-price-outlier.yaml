# A real bug, but an odd number is weak evidence: a statistical rule starts among the suspects.
title: Apricot tulips cost a hundred times as much as the others
source: nightly-crawler
steps:
  - goto /category/bulbs
rule: no-outlier
observe:
  values: {selector: "[data-testid=price]", as: numbers}
x-expected: {route: suspect, reason: score, outcome: reproduced}
