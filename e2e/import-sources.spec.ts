import AxeBuilder from '@axe-core/playwright';
import { workbook } from '../src/testing/workbook';
import { expect, file, test } from './support/app';

const SHOP = `CREATE TABLE customer (id int PRIMARY KEY, name varchar(40), fax varchar(20), note text);
CREATE VIEW names AS SELECT name FROM customer;
CREATE TABLE purchase (id int PRIMARY KEY, customer_id int REFERENCES customer, total numeric(9,2));
`;

const typesOf = ({ fields }) => fields.map((field) => `${field.field_name} ${field.field_type}`);

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).include('[role=dialog]').analyze();
  expect(violations.filter(({ impact }) => /serious|critical/.test(impact))).toEqual([]);
}

test('a schema is previewed, corrected, and imported as one undo step', async ({ app, page }) => {
  await app.importFiles([file('shop.sql', `${SHOP}CREATE TABLE log (line text);`)]);
  await app.dialog.getByRole('checkbox', { name: 'Import log' }).uncheck();
  await app.dialog.getByRole('button', { name: /^customer/ }).click();
  await app.dialog.getByLabel('Source name').fill('client');
  await app.dialog.getByLabel('Name of id').fill('client_no');
  await app.dialog.getByLabel('Type of note').fill('VARCHAR(500)');
  await expectAccessible(page);
  await app.dialog.getByRole('radio', { name: /Skipped/ }).click();
  await expect(app.dialog.getByRole('listitem')).toHaveText('Line 2CREATE VIEW names');
  await app.submit('Import');

  expect(typesOf(await app.document('client'))).toContain('note VARCHAR(500)');
  expect((await app.document('purchase')).xvw_foreign_keys).toEqual([
    { fields: ['customer_id'], source: 'client', references: ['client_no'] },
  ]);
  await expect(app.source('log')).toHaveCount(0);
  await page.keyboard.press('ControlOrMeta+z');
  await expect(page.getByText('No sources yet')).toBeVisible();
});

test('two clicks make a vault, and a re-import keeps its mappings', async ({ app, page }) => {
  await app.importFiles([file('shop.sql', SHOP)]);
  await app.submit('Import and propose a model');
  await page.getByRole('button', { name: /^Accept all/ }).click();
  await expect(app.table('customer_hub')).toBeVisible();
  const before = await app.exported();

  const next = SHOP.replace('name varchar(40)', 'name varchar(80), born date').replace(
    'fax',
    'telefax',
  );
  await app.importFiles([file('shop.sql', next)]);
  await expect(app.dialog.getByRole('row', { name: /born/ })).toContainText('added');
  await expect(app.dialog.getByText('was VARCHAR(40)')).toBeVisible();
  await app.dialog.getByLabel('What happens to fax').selectOption('Renamed to telefax');
  await expectAccessible(page);
  await app.submit('Import');

  const after = await app.exported();
  const customer = JSON.parse(after['pipelines/customer.dvpd.json']);
  expect(typesOf(customer).join()).toBe(
    'id INTEGER,name VARCHAR(80),telefax VARCHAR(20),note TEXT,born DATE',
  );
  expect(customer.fields[2].targets[0].column_name).toBe('fax');
  expect(after['pipelines/purchase.dvpd.json']).toBe(before['pipelines/purchase.dvpd.json']);
  await app.expectNoErrors();
});

test('a plain CSV file goes in at once, and can be reviewed afterwards', async ({ app, page }) => {
  await app.importFiles([file('stock.csv', 'article;count\n007;3\n')]);
  await expect(app.source('stock')).toBeVisible();
  await page.getByRole('button', { name: 'Review' }).click();
  await app.dialog.getByLabel('Name of count').fill('pieces');
  await app.submit('Import');
  const files = await app.exported(/sample/);
  expect(Object.entries(files).filter(([path]) => path.startsWith('samples/'))).toEqual([
    ['samples/stock/1.csv', 'article,pieces\n007,3\n'],
  ]);
});

test('an ambiguous date order is asked about', async ({ app }) => {
  await app.importFiles([file('visits.csv', 'id,came,left\n1,01/02/2024,03/02/2024\n')]);
  await app.submit('Import');
  await expect(app.dialog.getByRole('alert')).toContainText('Say how');
  await app.dialog.getByRole('radio', { name: 'Day first: 2024-02-01' }).click();
  await app.submit('Import');
  const dates = (await app.document('visits')).fields.slice(1);
  expect(dates).toMatchObject(Array(2).fill({ field_type: 'DATE', xvw_date_order: 'day-first' }));
});

test('sheets are picked from a workbook', async ({ app }) => {
  const bytes = workbook({
    Prices: [
      ['item', 'price'],
      ['tea', 1.234],
    ],
    Notes: [['note'], ['x']],
  });
  await app.importFiles([file('list.xlsx', bytes)]);
  await app.dialog.getByRole('checkbox', { name: 'Import notes' }).uncheck();
  await app.submit('Import');
  expect(typesOf(await app.document('prices'))).toContain('price DECIMAL(18,4)');
  await expect(app.source('notes')).toHaveCount(0);
});

test('pasted text is previewed, also as the result of a catalogue query', async ({ app, page }) => {
  await app.start('New project');
  await page.evaluate(() => navigator.clipboard.writeText('code\tlabel\nA\tAlpha\n'));
  await page.keyboard.press('ControlOrMeta+v');
  await expect(app.dialog.getByRole('row', { name: /label/ })).toContainText('Alpha');
  await app.submit('Cancel');

  await page.getByRole('button', { name: 'From a database' }).click();
  await app.dialog.getByRole('radio', { name: 'Oracle' }).click();
  await expect(app.dialog.getByLabel('Query')).toHaveValue(/all_tab_columns/);
  await expectAccessible(page);
  await app.dialog.getByLabel('Result').fill('oracle:column\tHR\tSTAFF\tHIRED\t1\tDATE\tNO');
  await app.submit('Preview');
  await app.submit('Import');
  expect(typesOf(await app.document('staff'))).toEqual(['HIRED TIMESTAMP(0)']);
});

test('a cancelled or refused reading leaves the project as it was', async ({ app, page }) => {
  await app.start('New project');
  await app.importFiles([file('orders.json', '[{"id": 1},\n {"id": }]')]);
  await expect(app.dialog).toContainText('orders.json:2:');
  await app.submit('Close');

  // The reader's script is held back, so the reading lasts for as long as the test needs.
  await page.context().route(/read-worker/, () => {});
  await app.importFiles([file('stock.csv', 'article,count\nA,3\n')]);
  await expect(app.dialog.getByRole('progressbar')).toBeVisible();
  await app.submit('Cancel');
  await expect(app.dialog).toHaveCount(0);
  await expect(page.getByText('No sources yet')).toBeVisible();
});

test('a long import that is cancelled keeps its preview, and can be started again', async ({
  app,
  page,
}) => {
  await app.start('New project');
  await app.importFiles([file('shop.sql', SHOP)]);
  await app.dialog.getByLabel('Source name').fill('client');
  // The clock leaps, so the work pauses, and the message that would resume it is lost.
  await page.evaluate(() => {
    const { postMessage } = MessagePort.prototype;
    let now = performance.now();
    performance.now = () => (now += 30);
    MessagePort.prototype.postMessage = function (message, ...rest) {
      if (message !== undefined) return postMessage.call(this, message, ...rest);
      MessagePort.prototype.postMessage = postMessage;
      delete performance.now;
    };
  });
  await app.submit('Import and propose a model');
  await expect(app.dialog.getByRole('progressbar')).toBeVisible();
  await app.submit('Cancel');
  await expect(app.dialog.getByLabel('Source name')).toHaveValue('client');
  await expect(page.getByText('No sources yet')).toBeVisible();
  await app.submit('Import');
  await expect(app.source('client')).toBeVisible();
});
