import { readFileSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import Papa from 'papaparse';
import { sharedFolder } from '../src/testing/shared-data';
import { expect, file, test } from './support/app';

const willibald = sharedFolder('willibald');
const customers = {
  source: 'kunde',
  path: `${willibald}/period-1/kunde.csv`,
  key: 'KundeID',
  content: ['Vorname', 'KKFirma'],
  count: 300,
};
const orders = {
  source: 'bestellung',
  path: `${willibald}/period-1/bestellung.csv`,
  key: 'BestellungID',
  content: ['Bestelldatum', 'Rabatt'],
  count: 800,
};

const rowsOf = ({ path }) =>
  Papa.parse(readFileSync(path, 'utf8'), { header: true, skipEmptyLines: true }).data;

function sqlValue(text) {
  if (text === '') return null;
  return text.replace(/^(\d\d)\.(\d\d)\.(\d{4})$/, '$3-$2-$1').replace(/^(\d+),(\d+)$/, '$1.$2');
}

async function deliver(database, source) {
  for (const row of rowsOf(source)) {
    const values = Object.values(row).map(sqlValue);
    await database.query(
      `INSERT INTO landing.${source.source} VALUES (${values.map((_, index) => `$${index + 1}`)})`,
      values,
    );
  }
}

test('Willibald is modelled from the palette, and the SQL loads it', async ({ app, page }) => {
  test.skip(!willibald, 'The public data is not beside the checkout.');
  const palette = (kind) =>
    page.getByRole('toolbar', { name: 'Palette' }).getByRole('button', { name: kind, exact: true });
  await app.start('New project');
  await app.importFiles(
    [customers, orders].map(({ source, path }) => file(`${source}.csv`, readFileSync(path))),
  );
  await expect(app.source(orders.source)).toBeVisible();

  for (const [subject, { source, key, content }, x] of [
    ['customer', customers, 0.17],
    ['order', orders, 0.84],
  ]) {
    await app.drag(palette('Hub'), await app.spot(x, 0.18), 'New hub');
    await app.name(subject);
    await app.drag(
      app.field(source, key),
      app.table(`${subject}_hub`),
      `Make ${key} the key of ${subject}_hub`,
    );
    await app.drag(
      palette('Satellite'),
      app.header(`${subject}_hub`),
      `New satellite of ${subject}_hub`,
    );
    await app.name();
    await app.field(source, content[0]).click();
    await app.field(source, content[1]).click({ modifiers: ['Shift'] });
    await app.drag(app.field(source, content[0]), app.table(`${subject}_sat`), `to ${subject}_sat`);
    await expect(app.field(source, content[1])).toHaveAttribute('data-status', 'mapped');
  }
  await expect(page.locator('[data-table]')).toHaveCount(4);
  await app.command('Fit to the window');
  await app.drag(
    app.field(orders.source, customers.key),
    app.row('customer_hub', customers.key),
    'Also feed customer_hub',
  );
  await app.drag(app.connector('order_hub'), app.table('customer_hub'), 'New link between');
  await app.submit('Add link');
  await expect(app.table('order_customer_lnk')).toBeVisible();

  await page.keyboard.press('Escape');
  const ddl = await app.code('DDL');
  const loads = [];
  for (const { source } of [customers, orders]) {
    await app.source(source).click();
    loads.push(await app.code('Load SQL'));
  }
  const database = new PGlite();
  await database.exec(ddl);
  await deliver(database, customers);
  await deliver(database, orders);
  const tables = [
    'customer_hub',
    'order_hub',
    'order_customer_lnk',
    'customer_sat',
    'order_sat',
    'order_customer_esat',
  ];
  const loadAndCount = async () => {
    for (const load of loads) await database.exec(load);
    const counts = tables.map(
      (table) =>
        `(SELECT count(*) FROM vault.${table} WHERE dv_record_source IN ('${customers.source}', '${orders.source}')) AS ${table}`,
    );
    return (await database.query(`SELECT ${counts}`)).rows[0];
  };
  const [customerCount, orderCount] = [customers.count, orders.count];
  const first = await loadAndCount();
  expect(Object.values(first)).toEqual([
    customerCount,
    orderCount,
    orderCount,
    customerCount,
    orderCount,
    orderCount,
  ]);
  expect(await loadAndCount()).toEqual(first);
  await database.close();

  const exported = await app.exported('Export the SQL');
  expect(exported).toEqual({
    'ddl.sql': ddl,
    'load-order.json': expect.stringContaining('"waves"'),
    'run-all.sql': expect.stringContaining(loads[1]),
    [`load/${customers.source}.sql`]: loads[0],
    [`load/${orders.source}.sql`]: loads[1],
  });
});
