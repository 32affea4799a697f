# Critical, because there are three prices or more and all are zero.
title: Every packet of seeds costs £0.00
source: nightly-crawler
steps:
  - goto /category/seeds
rule: price-above-zero
observe:
  prices: {selector: "[data-testid=price]", as: numbers}
x-expected: {route: queue, reason: score, outcome: reproduced, critical: true}
