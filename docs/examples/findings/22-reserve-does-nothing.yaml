# The finder's own expect, which no-dead-control backs. x-expected is the verdict on the server.
title: Reserve does nothing
source: explorer-agent
script: |
  await page.goto('/saplings');
  await page.getByRole('button', { name: 'Reserve' }).click();
  await expect(page.getByTestId('answer')).toContainText('Reserved', { timeout: 1000 });
x-expected: {route: queue, reason: score, outcome: reproduced}
