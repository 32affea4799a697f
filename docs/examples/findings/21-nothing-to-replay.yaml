# No steps and nothing that should hold: refused as empty, and logged.
title: The shop feels slow
source: explorer-agent
description: Some pages seemed to take a while.
x-expected: {route: rejected, reason: empty}
