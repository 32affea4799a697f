# A real bug. The condition is the finder's own, which makes it agent judgment: it stays a suspect.
title: Lowest price leaves the prices out of order
source: explorer-agent
steps:
  - goto /category/garden
  - click [data-testid=sort]
  - select "Lowest price"
condition: prices_on_page are non-decreasing
x-expected: {route: suspect, reason: score, outcome: reproduced}
