# A universal rule needs no selector.
title: The border fork has no picture
source: nightly-crawler
steps:
  - goto /category/tools
rule: no-broken-image
x-expected: {route: queue, reason: score, outcome: reproduced}
