# The finder's own expect, which input-is-kept backs. x-expected is the verdict on the server.
title: The last name lands in the first name's field
source: explorer-agent
script: |
  await page.goto('/saplings');
  await page.getByLabel('First name').fill('Ann');
  await page.getByLabel('Last name').fill('Lee');
  await expect(page.getByLabel('First name')).toHaveValue('Ann', { timeout: 1000 });
x-expected: {route: queue, reason: score, outcome: reproduced}
