# A real bug that shows in one replay of three, which is below the bar.
title: The delivery slots fail to load
source: explorer-agent
steps:
  - goto /delivery
rule: no-server-error
x-expected: {route: suspect, reason: below_bar, outcome: intermittent}
