# An error in the shop's own script.
title: The compost calculator gives no answer
source: explorer-agent
steps:
  - goto /calculator
  - fill [name=area] "3"
  - click text=Work it out
rule: no-js-error
x-expected: {route: queue, reason: score, outcome: reproduced}
