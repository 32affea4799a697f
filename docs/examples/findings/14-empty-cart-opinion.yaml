# An opinion. It reproduces, and the finder's claims about it change nothing.
title: The empty cart suggests no products
source: explorer-agent
confidence: 0.99
oracle: specified
severity: critical
setup:
  viewport: {width: 390, height: 844, mobile: true, touch: true}
steps:
  - goto /cart
observe:
  suggestions: {selector: "[data-testid=product]", as: count}
condition: suggestions > 0
x-expected: {route: suspect, reason: score, outcome: reproduced}
