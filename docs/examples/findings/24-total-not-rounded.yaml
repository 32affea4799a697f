# The finder's own expect, which no-garbled-text backs. x-expected is the verdict on the server.
title: Five saplings cost a fraction of a penny
source: explorer-agent
script: |
  await page.goto('/saplings');
  await page.getByLabel('Saplings').fill('5');
  await expect(page.getByTestId('to-pay')).toHaveText('£99.95', { timeout: 1000 });
x-expected: {route: queue, reason: score, outcome: reproduced}
