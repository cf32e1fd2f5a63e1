import { expect, test } from './support/app';

const cards = (page) => page.locator('[data-table]');
const mainDiagram = async (app) => JSON.parse((await app.exported())['diagrams/main.json']);

test.beforeEach(({ app }) => app.startExample());

test('search finds tables, columns, sources and commands, and ? lists the keys', async ({
  app,
  page,
}) => {
  await app.command('payment_sat');
  await expect(app.table('payment_sat')).toHaveAttribute('data-selected', 'true');
  await app.command('unit_price');
  await expect(app.row('order_line_sat', 'unit_price')).toHaveAttribute('data-selected', 'true');
  await app.command('crm_phones');
  await expect(app.source('crm_phones')).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('?');
  await expect(app.dialog).toContainText('Go to the next unmapped column');
});

test('neighbours become a named view, with folded satellites and less detail', async ({
  app,
  page,
}) => {
  await app.header('store_hub').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Show neighbours' }).click();
  await expect(cards(page)).toHaveCount(6);
  await page.getByRole('button', { name: 'Save as a view' }).click();
  await app.dialog.getByLabel('Name').fill('Stores');
  await app.submit('Add view');
  await app.header('customer_hub').click();
  await page.keyboard.press('e');
  await expect(app.table('customer_crm_sat')).toBeVisible();
  await page.keyboard.press('c');
  await expect(app.table('customer_crm_sat')).toHaveCount(0);
  await page.getByRole('radio', { name: 'Names' }).click();
  await expect(page.locator('.card-row')).toHaveCount(0);
  expect(JSON.parse((await app.exported())['diagrams/Stores.json'])).toMatchObject({
    detail: 'name',
    collapsed: ['vault.customer_hub'],
  });

  await expect(app.saveStatus).toHaveText('Saved');
  await page.reload();
  await page.getByRole('button', { name: 'View: Stores' }).click();
  await page.getByRole('menuitem', { name: 'All tables' }).click();
  await expect(app.row('customer_crm_sat', 'city')).toBeVisible();
  await expect(page.getByRole('img', { name: 'Minimap' })).toBeVisible();
});

test('tables are moved, boxed, aligned and laid out, and notes are kept', async ({ app, page }) => {
  const { positions: start } = await mainDiagram(app);
  await app.drag(app.header('genre_ref'), await app.spot(0.72, 0.74));
  expect((await mainDiagram(app)).positions['vault.genre_ref']).not.toEqual(
    start['vault.genre_ref'],
  );

  const [first, second] = [
    await app.table('order_shop_sat').boundingBox(),
    await app.centre(app.table('order_line_sat')),
  ];
  await page.keyboard.down('Shift');
  await app.drag({ x: first.x - 12, y: first.y - 10 }, second);
  await page.keyboard.up('Shift');
  await app.inspector.getByRole('button', { name: 'Align top' }).click();
  expect((await mainDiagram(app)).positions['vault.order_line_sat'][1]).toBe(
    start['vault.order_shop_sat'][1],
  );

  await page.getByRole('button', { name: 'Add a note' }).click();
  await page.keyboard.type('Ask finance');
  await page.getByRole('button', { name: 'Lay out automatically' }).click();
  await expect
    .poll(async () => (await mainDiagram(app)).positions['vault.order_hub'])
    .not.toEqual(start['vault.order_hub']);
  expect((await mainDiagram(app)).notes).toMatchObject([{ text: 'Ask finance' }]);
});

test('a view is exported as SVG and PNG', async ({ app }) => {
  const svg = (await app.download('SVG')).buffer.toString();
  expect(svg).toContain('customer_crm_sat');
  const png = (await app.download('PNG')).buffer;
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual([
    'PNG',
    2 * Number(/width="(\d+)"/.exec(svg)[1]),
  ]);
});

test('far out, one drawing stands in for the cards, and a click leads back in', async ({
  app,
  page,
}) => {
  const before = await app.centre(app.table('order_hub'));
  await page.mouse.move(before.x, before.y);
  await expect(async () => {
    await page.mouse.wheel(0, 300);
    await expect(page.getByRole('img', { name: /Overview of the model/ })).toBeVisible({
      timeout: 200,
    });
  }).toPass();
  await expect(cards(page)).toHaveCount(0);
  await page.mouse.click(before.x, before.y);
  await expect(app.table('order_hub')).toHaveAttribute('data-selected', 'true');
});

test('search keeps its best match in sight, and the keyboard gets from panel to panel', async ({
  app,
  page,
}) => {
  await app.start('Open the example');
  await page.keyboard.press('ControlOrMeta+k');
  await app.dialog.getByRole('combobox').pressSequentially('cust');
  const best = app.dialog.getByRole('option').first();
  await expect(best).toHaveAttribute('aria-selected', 'true');
  await expect(best).toBeInViewport();
  await page.keyboard.press('Escape');

  await app.tab('DVPD');
  await page.locator('.monaco-editor').click();
  await page.keyboard.press('Tab');
  await expect(page.locator('.monaco-editor :focus')).toHaveCount(0);
  await app.source('crm_phones').click();
  for (const panel of ['#canvas', '#code', '#inspector', '.top-bar', '#sources']) {
    await page.keyboard.press('F6');
    await expect(page.locator(`${panel} :focus`)).toHaveCount(1);
  }
});
