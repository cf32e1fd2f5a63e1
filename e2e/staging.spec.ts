import { expect, test } from './support/app.js';

test('a query, a hard rule and counter records are made in the app, run, and rebuilt', async ({
  app,
  page,
}) => {
  test.slow();
  await app.startExample();
  await expect(app.table('return_lnk')).toBeVisible();
  await page.getByRole('button', { name: 'New source from a query' }).click();
  await app.dialog.getByLabel('Name').fill('spend');
  await app.dialog.locator('.monaco-editor').click();
  await page.keyboard.insertText(
    'SELECT hk_customer, count(*) AS orders\nFROM vault.order_customer_link GROUP BY 1;',
  );
  await app.submit('Find the columns');
  await expect(app.dialog.getByRole('alert')).toContainText('DuckDB cannot run the query', {
    timeout: 60_000,
  });
  await app.dialog.locator('.monaco-editor').click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText('SELECT hk_customer, count(*) AS orders\nFROM vault');
  await page.keyboard.type('.order_customer_l');
  await expect(page.locator('.suggest-widget')).toContainText('order_customer_lnk');
  await page.keyboard.press('Enter');
  await page.keyboard.insertText(' GROUP BY 1');
  await app.submit('Find the columns');
  await expect(app.dialog.getByRole('listitem')).toHaveText([
    'hk_customer char(32)',
    'orders bigint',
  ]);
  await app.submit('Add source');

  await app.selectFields('spend', ['hk_customer', 'orders']);
  await app.drag(app.field('spend', 'orders'), app.header('customer_hub'), 'under the stored key');
  await app.name();
  expect((await app.document('spend')).fields[0].targets).toEqual([
    { table_name: 'customer_hub', use_as_key_hash: true },
  ]);

  await app.source('till_payments').click();
  await app.field('till_payments', 'method').click();
  await app.inspector.getByText('Hard rule', { exact: true }).click();
  await app.inspector.getByLabel('SQL expression').fill("upper(method) || ' at ' || store_code");
  await page.keyboard.press('Enter');
  await expect(app.inspector.getByRole('button', { name: 'store_code is read' })).toBeVisible();

  await app.header('payment_lnk').click();
  await app.inspector.getByRole('button', { name: 'Keep counter records' }).click();
  await expect(app.dialog).toContainText('Changes the hash keys of payment_lnk');
  await app.submit('Change hashes');
  await expect(app.table('payment_counter_sat')).toBeVisible();
  await app.tab(/Problems/);
  await expect(page.getByText('payment_sat_current has no column "amount"')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(app.table('payment_counter_sat')).toHaveCount(0);

  await app.tab('Run');
  await page.getByRole('button', { name: 'Load all' }).click();
  await page.getByRole('button', { name: 'All checks passed' }).click({
    timeout: 90_000,
  });
  await page.getByRole('button', { name: 'Rebuild from the persistent stage' }).click();
  await expect(page.getByText(/Replayed 3 deliveries.*The history is the same/)).toBeVisible({
    timeout: 60_000,
  });
});
