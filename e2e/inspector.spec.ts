import { expect, test } from './support/app';
import { tablesOf, targetsOf } from './support/shop';

async function fill(scope, label, text) {
  await scope.getByLabel(label, { exact: true }).fill(text);
  await scope.getByLabel(label, { exact: true }).press('Enter');
}

test.beforeEach(({ app }) => app.startExample());

test('F2 renames a hub in every document, and a column keeps its place in the hash', async ({
  app,
  page,
}) => {
  await app.header('customer_hub').click();
  await page.keyboard.press('F2');
  await app.name('client');
  await app.row('customer_crm_sat', 'city').getByRole('button').click();
  await page.keyboard.press('F2');
  await page.keyboard.type('town');
  await page.keyboard.press('Enter');
  await expect(app.row('customer_crm_sat', 'town')).toBeVisible();
  const files = await app.exported();
  expect(Object.keys(files).filter((path) => files[path].includes('customer_hub'))).toEqual([
    'vaultwright.json',
  ]);
  expect(targetsOf(JSON.parse(files['pipelines/crm_customers.dvpd.json']), 'city')).toMatchObject([
    { column_name: 'town', prio_in_diff_hash: 1 },
  ]);
  await app.expectNoErrors();
});

test('a change of hashes and a deletion say so first', async ({ app, page }) => {
  const before = await app.exported();
  await app.header('order_line_lnk').click();
  await app.inspector.getByRole('button', { name: 'Move book_hub up' }).click();
  await expect(app.dialog).toContainText('Changes the hash keys of order_line_lnk');
  await app.submit('Cancel');
  await app.header('store_hub').click();
  await page.keyboard.press('Delete');
  await expect(app.dialog).toContainText('Also deletes customer_store_lnk');
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe('Delete');
  await page.keyboard.press('Enter');
  await expect(app.table('payment_sat')).toHaveCount(0);
  await app.expectNoErrors();
  await page.keyboard.press('ControlOrMeta+z');
  expect(await app.exported()).toEqual(before);
});

test('history, tracking, mappings and deliveries are set in forms', async ({ app, page }) => {
  await app.header('customer_crm_sat').click();
  await app.inspector.getByLabel('End-dated').click();
  await fill(app.inspector, 'Schema', 'crm');
  for (const addition of ['Status tracking', 'Record tracking', 'Last-seen column']) {
    await app.command('customer_hub');
    await app.inspector.getByRole('button', { name: 'Add', exact: true }).click();
    await page.getByRole('menuitem', { name: addition }).click();
    await expect(page.getByRole('menu')).toHaveCount(0);
  }
  await app.command('email crm_customers');
  await app.inspector.getByRole('button', { name: 'Remove the mapping to' }).click();
  await app.submit('Remove');
  await expect(app.field('crm_customers', 'email')).toHaveAttribute('data-status', 'unmapped');
  await app.source('crm_customers').click();
  await app.inspector.getByLabel('Each delivery is').selectOption('A change feed');
  await app.dialog.getByLabel('Operation column').selectOption('loyalty_tier');
  await app.submit('Apply');

  const customers = await app.document('crm_customers');
  expect(customers.data_vault_model[1]).toMatchObject({
    schema_name: 'crm',
    tables: [{ table_name: 'customer_crm_sat', is_enddated: true }],
  });
  expect(tablesOf(customers)).toMatchObject({
    customer_status_sat: {},
    customer_tracking_sat: { compare_criteria: 'none' },
  });
  expect(targetsOf(customers, 'last_seen_at')).toMatchObject([{ update_on_every_load: true }]);
  expect(customers.deletion_detection_rules[0]).toMatchObject({
    procedure: 'deletion_event_transformation',
    xvw_operation_field: 'loyalty_tier',
  });
  await app.expectNoErrors();
});

test('the key mode is chosen in the profile, which first says that keys change', async ({
  app,
}) => {
  await app.command('model profiles');
  await app.dialog.getByLabel('Key mode').selectOption('sequence');
  await expect(app.dialog).toContainText('Changes the keys of');
  await app.submit('Change keys');
  await expect(app.dialog.getByLabel('Key column type')).toHaveValue('BIGINT');
  await app.submit('Close');
  await app.expectNoErrors();
});

test('profiles and naming conventions are edited in forms', async ({ app, page }) => {
  await app.command('model profiles');
  await app.dialog.getByLabel('Key hash function').selectOption('sha-256');
  await app.submit('Change hashes');
  await expect(app.dialog.getByLabel('Key hash column type')).toHaveValue('CHAR(64)');
  await app.submit('Close');
  await app.command('naming convention');
  await app.dialog.getByRole('radio', { name: 'h_x' }).click();
  await app.submit('Close');
  expect(await app.code('Load SQL')).toContain('sha256');
  await page.keyboard.press('h');
  await app.name('supplier');
  await expect(app.table('h_supplier')).toBeVisible();
});
