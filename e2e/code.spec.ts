import { expect, file, test } from './support/app';
import { openShop, targetsOf } from './support/shop';

const editor = (page) => page.locator('.monaco-editor[data-uri]');

/** Selects a piece of the DVPD with the editor's own search. */
async function selectInEditor(app, text) {
  await app.tab('DVPD');
  await editor(app.page).click();
  await app.page.keyboard.press('ControlOrMeta+f');
  await app.page.getByRole('textbox', { name: 'Find' }).fill(text);
  await app.page.keyboard.press('Enter');
  await expect(app.page.locator('.matchesCount')).toHaveText('1 of 1');
  await app.page.keyboard.press('Escape');
}

test('typing in the DVPD changes the canvas, and both share one undo history', async ({
  app,
  page,
}) => {
  await openShop(app);
  const before = await app.exported();
  await selectInEditor(app, 'hk_order');
  await page.keyboard.type('order_key');
  await expect(app.row('order_hub', 'order_key')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(app.row('order_hub', 'hk_order')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expect(app.table('order_hub')).toHaveCount(0);
  await expect(editor(page)).not.toContainText('order_hub');
  await page.getByRole('button', { name: 'Redo' }).click();
  expect(await app.exported()).toEqual(before);
});

test('broken JSON keeps the canvas and says where; keys are completed and validated', async ({
  app,
  page,
}) => {
  await openShop(app);
  await selectInEditor(app, '"hub_key_column_name"');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.type('oops ');
  await expect(page.getByText('The canvas shows its last good state')).toBeVisible();
  await expect(app.table('order_hub')).toBeVisible();
  await app.tab('Problems');
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText(
    /The JSON is broken.*orders\.dvpd\.json:\d+:\d+/,
  );
  await page.keyboard.press('ControlOrMeta+z');

  await selectInEditor(app, '"hub_key_column_name"');
  await page.keyboard.type('"table_comm');
  await page.keyboard.press('ControlOrMeta+Space');
  await expect(page.locator('.suggest-widget')).toContainText('table_comment');
  await page.keyboard.press('Escape');
  await page.keyboard.press('ControlOrMeta+z');
  await selectInEditor(app, 'table_stereotype');
  await page.keyboard.type('table_stereotyp');
  await expect(editor(page).locator('.squiggly-error')).toBeVisible();
  await app.tab('Problems');
  await expect(page.getByRole('list', { name: 'Problems' })).toContainText(
    '"table_stereotype" is missing here',
  );
});

test('the SQL follows the dialect, and a column’s lineage lights up everywhere', async ({
  app,
  page,
}) => {
  await app.startExample();
  await app.row('customer_crm_sat', 'city').getByRole('button').click();
  await expect(app.field('crm_customers', 'city')).toHaveAttribute('data-lit', 'true');
  await expect(page.locator('.source-lines path')).toHaveCount(1);
  for (const tab of ['DDL', 'Load SQL', 'DVPD']) {
    await app.tab(tab);
    await expect(editor(page).locator('.code-lit').first()).toBeVisible();
  }
  const postgres = await app.code('Load SQL');
  await page.getByLabel('Dialect').selectOption('DuckDB');
  expect([postgres, await app.code('Load SQL')]).toEqual([
    expect.stringContaining('for PostgreSQL'),
    expect.stringContaining('for DuckDB'),
  ]);
  expect(JSON.parse(await app.code('DVPI'))).toEqual(
    JSON.parse((await app.download('DVPI')).buffer.toString()),
  );

  await page.getByRole('radio', { name: 'Mapping' }).click();
  await expect(page.locator('.react-flow .line.mapping')).toHaveCount(6);
  await expect(page.locator('.react-flow .line.mapping[data-lit=true]')).toHaveCount(1);
  await app.drag(
    page.locator('.card.source').getByRole('button', { name: 'loyalty_tier' }),
    app.table('customer_crm_sat'),
  );
  await expect(page.locator('.react-flow .line.mapping')).toHaveCount(7);
});

test('a conflict blocks SQL until one variant is used everywhere; advice can be silenced', async ({
  app,
  page,
}) => {
  await openShop(app);
  await app.drag(app.field('orders', 'buyer'), app.row('customer_hub', 'customer_no'));
  const orders = await app.document('orders');
  targetsOf(orders, 'buyer')[0].column_type = 'VARCHAR(9)';
  orders.data_vault_model[0].tables.push({
    table_name: 'sale_lnk',
    table_stereotype: 'lnk',
    link_parent_tables: ['order_hub', 'customer_hub'],
  });
  await app.importFiles([file('orders.dvpd.json', JSON.stringify(orders, null, 1))]);
  await app.submit('Replace');
  await app.tab('Load SQL');
  await expect(page.getByText(/has errors/)).toBeVisible();
  await expect(app.table('customer_hub').getByRole('button', { name: '2 problems' })).toBeVisible();

  await page.keyboard.press('F8');
  await expect(app.table('customer_hub')).toHaveAttribute('data-selected', 'true');
  await expect(editor(page).locator('.squiggly-error')).toBeVisible();
  await app.tab('Problems');
  await page.getByRole('button', { name: 'Compare' }).first().click();
  await app.dialog
    .getByRole('group', { name: 'VARCHAR(9)' })
    .getByRole('button', { name: 'Use this everywhere' })
    .click();
  await app.expectNoErrors();
  await expect(app.row('customer_hub', 'customer_no')).toContainText('varchar(9)');

  await page.getByRole('button', { name: 'Silence this advice' }).click();
  await page.getByRole('menuitem', { name: 'Silence it for this table' }).click();
  await expect(page.getByText('No problems')).toBeVisible();
});
