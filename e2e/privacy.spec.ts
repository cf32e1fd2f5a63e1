import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './support/app.js';

async function expectAccessible(page, part) {
  const { violations } = await new AxeBuilder({ page }).include(part).analyze();
  expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
}

test('personal columns are marked, moved apart and erased', async ({ app, page }) => {
  const button = (name) => page.getByRole('button', { name, exact: true });
  await app.startExample();
  await page.getByRole('button', { name: /^Customers/ }).click();
  await page.getByLabel('Owner').fill('Front desk');
  await page.keyboard.press('Enter');

  await app.row('customer_crm_sat', 'city').getByRole('button').click();
  await page.getByRole('checkbox', { name: 'Personal' }).uncheck();
  await expect(app.table('customer_crm_sat').getByRole('img', { name: 'Personal' })).toHaveCount(2);
  await button('customer_crm_sat').click();
  await button('Move to their own satellite').click();
  await expect(page.getByRole('dialog')).toContainText('Changes the diff hash of customer_crm_sat');
  await button('Move').click();
  await expect(app.row('customer_personal_sat', 'email')).toBeVisible();
  await app.expectNoErrors();
  const area = JSON.parse((await app.exported())['diagrams/Customers.json']);
  expect(area.owner).toBe('Front desk');

  await app.tab('Run');
  await button('Load all').click();
  await expect(button('All checks passed')).toBeVisible({ timeout: 60_000 });
  await page.getByRole('radio', { name: 'Metrics' }).click();
  await expect(
    page.getByRole('figure', { name: 'till_payments' }).getByRole('img').last(),
  ).toHaveAccessibleName(/3 read, \d+ inserted, 1 rejected/);
  await expect(page.getByRole('table', { name: 'Rejects by reason' })).toContainText('payment_sat');
  await expectAccessible(page, '.run');

  await button('Export').click();
  await page.getByRole('menuitem', { name: 'Erase a person' }).click();
  await button('Run on the samples').click();
  await expect(page.getByRole('alert')).toContainText('The key is empty');
  await app.dialog.getByLabel('customer_no').fill('C001');
  await expect(page.getByRole('region', { name: 'Erased' })).toContainText('customer_phone_msat');
  await expectAccessible(page, '.dialog');
  await button('Run on the samples').click();
  await expect(page.getByText('Erased in the sample database')).toBeVisible();
  const grid = page.getByRole('grid', { name: 'Rows of customer_personal_sat' });
  await expect(grid).toContainText('Ben Lindqvist');
  await expect(grid).not.toContainText('Ada');
});

test('a personal column in a reference table gets an error in place of its load', async ({
  app,
  page,
}) => {
  await app.startExample();
  await app.header('genre_ref').click();
  await app.tab('Load SQL');
  await app.inspector.getByRole('button', { name: /^genre_code/ }).click();
  await page.getByRole('checkbox', { name: 'Personal' }).check();
  await expect(page.getByRole('tabpanel')).toContainText('could never be erased');
});
