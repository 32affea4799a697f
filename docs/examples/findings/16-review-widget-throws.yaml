# The error is real, but it comes from a host that the project lists as a third party.
title: Uncaught TypeError on the reviews page
source: nightly-crawler
steps:
  - goto /reviews
rule: no-js-error
x-expected: {route: rejected, reason: third_party}
