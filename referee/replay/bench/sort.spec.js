// The flow of finding.yaml. It asserts that the bug is there, since Playwright starts a new worker after each failure.
const { test, expect } = require('@playwright/test');

for (let copy = 1; copy <= Number(process.env.DECLARED); copy++) {
  test(`lowest price ${copy}`, async ({ page }) => {
    await page.goto(process.env.PAGE ?? '/');
    await page.locator('[data-testid=sort]').selectOption({ label: 'Lowest price' });
    await page.locator('ul[data-sorted]').waitFor();
    const prices = (await page.locator('.price').allInnerTexts()).map(text => Number(text.slice(1)));
    expect(prices).not.toEqual(prices.toSorted((a, b) => a - b));
  });
}
