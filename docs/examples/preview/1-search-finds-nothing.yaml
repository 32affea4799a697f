# New in the preview. No rule fits it, but the same steps pass on the baseline.
title: The search no longer finds the hose
source: preview-agent
script: |
  await page.goto('/');
  await page.getByRole('searchbox', { name: 'Search' }).fill('hose');
  await page.getByRole('searchbox', { name: 'Search' }).press('Enter');
  await expect(page.getByRole('link', { name: 'Garden hose' }).first()).toBeVisible({ timeout: 1000 });
