# Bogus: the finder read the page before the results had come.
title: Searching for hose finds nothing
source: explorer-agent
steps:
  - goto /
  - fill [name=q] "hose"
  - press Enter
observe:
  results: {selector: "[data-testid=result-count]", as: number}
condition: results > 0
observed: {results: 0}
x-expected: {route: rejected, reason: not_reproduced, outcome: not_reproduced}
