title: "Sample data: the tomato kit does not show the VAT"
source: sample data
description: The bug and its replays are real. The demo approves this finding itself, to give the rule a record.
steps:
  - goto /tomato-kit
rule: vat-line
