// Each test fails on the page of trace_node_test.go that has the bug, and its trace is imported.
import { expect, test } from '@playwright/test';

test.use({ trace: 'on', locale: 'de-DE', viewport: { width: 900, height: 600 } });
test.beforeEach(({ page }) => page.goto('/'));
test.afterEach(({ page }) => page.reload());

const add = page => page.getByRole('listitem').filter({ has: page.getByText('Rake') }).getByRole('button').click();
const counted = page => expect(page.getByTestId('badge')).toHaveText('1', { timeout: 300 });

test('matchers', async ({ page }) => {
  await page.getByLabel('Size').selectOption({ label: 'Large' });
  await page.getByLabel('Note').click();
  await page.keyboard.type('hi');
  await page.setViewportSize({ width: 500, height: 400 });
  await expect(page.getByLabel('Note')).toHaveValue('hi');
  await expect(page.getByLabel('Gift')).toBeChecked({ checked: false });
  await expect(page.getByRole('listitem')).toContainText([/hose/i, 'Rake']);
  await expect(page.getByRole('listitem')).toHaveCount(2);
  await expect(page.getByText('None')).toHaveCount(0);
  await expect(page.getByRole('link')).toHaveAttribute('target', '_BLANK', { ignoreCase: true });
  await expect(page.getByRole('link')).toHaveCSS('display', 'inline');
  await expect(page).toHaveURL('/');
  await add(page);
  await counted(page);
});

test('tries', async ({ page }) => {
  let tries = 0;
  await expect(() => expect(page.getByTestId('badge')).toHaveText(tries++ ? '0' : '7', { timeout: 100 })).toPass();
  await test.step('add', async () => {
    await add(page);
    await expect.soft(page.getByTestId('badge')).toHaveText('1', { timeout: 300 });
  });
  await page.getByLabel('Gift').check();
});

test('popup', async ({ page }) => {
  const [tab] = await Promise.all([page.waitForEvent('popup'), page.getByRole('link').click()]);
  tab.once('dialog', dialog => dialog.dismiss());
  await tab.getByRole('button', { name: 'Empty' }).click();
  await expect(tab.getByTestId('badge')).toHaveText('0');
  await add(tab);
  await counted(tab);
});

test('login', async ({ page }) => {
  await page.getByLabel('Note').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.type('tulip-Bulb-42');
  await page.keyboard.press('Enter');
  await add(page);
  await counted(page);
});

test('action', async ({ page }) => {
  await add(page);
  await page.getByText('Checkout').click({ timeout: 300 });
});
