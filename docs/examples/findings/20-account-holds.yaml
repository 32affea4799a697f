# Bogus. Each replay signs in with an account of the project file.
title: The account page shows products at no price
source: regression-agent
setup:
  account: shopper
steps:
  - goto /account
rule: price-above-zero
observe:
  prices: {selector: "[data-testid=price]", as: numbers}
x-expected: {route: rejected, reason: not_reproduced, outcome: not_reproduced}
