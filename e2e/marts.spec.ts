import { expect, test } from './support/app';

test('a dimension, a bridge and a fact are made on the canvas, run, and follow a rename', async ({
  app,
  page,
}) => {
  test.slow();
  const add = async (table, item) => {
    await app.header(table).click();
    await app.inspector.getByRole('button', { name: 'Add', exact: true }).click();
    await page.getByRole('menuitem', { name: item }).click();
  };
  await app.startExample();
  await expect(app.table('sales_fact')).toBeVisible();

  await add('book_hub', 'Dimension');
  await app.name();
  await app.inspector.getByRole('checkbox', { name: 'list_price' }).uncheck();
  const view = await app.code('DDL');
  expect(view).toContain('VIEW mart.book_dim');
  expect(view).not.toContain('list_price');

  await page.keyboard.press('f');
  await add('book_hub', 'Bridge');
  await page.getByRole('button', { name: 'Go on with order_line_lnk' }).click();
  await expect(page.getByText('Click the next hub or link from order_hub')).toBeVisible();
  await app.pick('j', 'customer');
  await page.keyboard.press('Escape');
  await expect(app.inspector.getByRole('button', { name: 'customer_hub' })).toBeVisible();
  expect(await app.code('Load SQL')).toContain('INSERT INTO mart.book_bridge');

  await app.inspector.getByRole('button', { name: 'Fact' }).click();
  await app.name('book_sales');
  await expect(app.inspector.getByRole('checkbox', { name: 'book_dim' })).toBeChecked();

  await app.command('order_line_sat');
  await page.keyboard.press('F2');
  await app.name('line');
  await app.expectNoErrors();
  await app.command('Load all');
  await app.command('book_sales_fact');
  await expect(app.table('book_sales_fact').locator('[data-rows]')).toBeVisible({
    timeout: 60_000,
  });
  await page
    .getByRole('radio', { name: /^Tables/ })
    .or(page.getByRole('tab', { name: /^Tables/ }))
    .click();
  await expect(page.getByRole('columnheader', { name: 'quantity' })).toBeVisible();

  await app.command('book_bridge');
  await page.keyboard.press('Delete');
  await expect(app.dialog).toContainText('Also deletes book_sales_fact');
  await app.submit('Delete');
  await app.expectNoErrors();
  await expect(app.table('book_sales_fact')).toHaveCount(0);
});
