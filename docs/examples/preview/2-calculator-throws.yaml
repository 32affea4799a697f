# Already there: the shop itself has this bug too.
title: The calculator throws an error in the preview
source: preview-agent
steps:
  - goto /calculator
  - fill [name=area] "3"
  - click text=Work it out
rule: no-js-error
