# The shop has no such button. The referee says so, and does not click something nearby.
title: Buy now throws an error
source: explorer-agent
steps:
  - goto /product/103
  - {action: click, selector: "[data-testid=buy-now]", timeout_ms: 1000}
rule: no-js-error
x-expected: {route: suspect, reason: blocked, outcome: blocked}
