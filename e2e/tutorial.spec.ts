import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readFolder } from '../src/testing/shared-data';
import { expect, test } from './support/app';
import { picture, takesPictures } from './support/pictures';

const DELIVERIES = 'examples/tutorial';
const TUTORIAL = readFileSync('docs/tutorial.md', 'utf8');

/** The tutorial's code in one language, so that what it prints is what is run. */
const printed = (language) => TUTORIAL.split(`\`\`\`${language}\n`)[1].split('\n```')[0];

test.use({ deviceScaleFactor: takesPictures ? 1.5 : 1 });

test('the tutorial can be followed step by step', async ({ app, page }, { outputDir }) => {
  const run = page.getByRole('region', { name: 'Run', exact: true });
  const show = (view) => run.getByRole('radio', { name: view }).click();
  const sources = page.getByRole('tree', { name: 'Sources' });
  const cards = page.locator('[data-table]');

  await test.step('1. Import the files', async () => {
    await app.importFiles(readdirSync(DELIVERIES).map((name) => join(DELIVERIES, name)));
    await expect(app.source('customers')).toContainText('0/3');
    await expect(app.source('orders')).toContainText('0/4');
  });

  await test.step('2. Make the hubs', async () => {
    await app.drag(app.field('customers', 'customer_no'), await app.spot(0.17, 0.24), 'New hub');
    await app.name();
    await app.drag(app.field('orders', 'order_no'), await app.spot(0.83, 0.24), 'New hub');
    await app.name();
    await app.hold(app.field('orders', 'customer_no'), app.row('customer_hub', 'customer_no'));
    await expect(app.preview).toContainText('Also feed customer_hub');
    await picture(page, 'pictures/hubs', [sources.getByRole('treeitem'), cards, app.preview]);
    await page.mouse.up();
  });

  await test.step('3. Add the satellites', async () => {
    for (const [source, fields, subject] of [
      ['customers', ['name', 'city'], 'customer'],
      ['orders', ['status', 'total'], 'order'],
    ]) {
      await app.selectFields(source, fields);
      await app.drag(app.field(source, fields[0]), app.header(`${subject}_hub`), 'New satellite');
      await app.name(subject);
    }
    await app.source('customers').click();
    await app.inspector.getByLabel('Each delivery is').selectOption('A full extract');
  });

  await test.step('4. Link the hubs', async () => {
    await app.drag(app.connector('order_hub'), app.table('customer_hub'), 'New link');
    await expect(app.dialog.getByLabel('Driving key').locator(':checked')).toHaveText(
      'Each order has one customer at a time',
    );
    await app.submit('Add link');
    await expect(cards).toHaveCount(6);
    const empty = await app.spot(0.5, 0.9);
    await page.mouse.click(empty.x, empty.y);
    await page.keyboard.press('f');
    await app.expectNoErrors();
    await picture(page, 'pictures/model', [cards], 20);
  });

  await test.step('5. Read the SQL', async () => {
    await app.header('customer_sat').click();
    expect(await app.code('DDL')).toContain('VIEW vault.customer_sat_history');
    await app.source('customers').click();
    expect(await app.code('Load SQL')).toContain('FROM landing.customers');
  });

  await test.step('6. Run it', async () => {
    await app.tab('Run');
    await run.getByRole('button', { name: 'Load all' }).click();
    await expect(run).toContainText('All checks passed', { timeout: 60_000 });
    await expect(app.table('customer_hub')).toContainText('4 rows');
    await show('Tables');
    await app.header('customer_hub').click();
    await run.getByRole('gridcell', { name: 'C1', exact: true }).click();
    const events = run.getByRole('list', { name: 'Timeline' }).getByRole('listitem');
    await expect(events.locator('ins')).toHaveText(['Whitby']);
    await picture(page, 'pictures/timeline', [run.locator('.run-toolbar'), events], 0);
  });

  await test.step('7. Add a dimension', async () => {
    await app.header('customer_hub').click();
    await app.inspector.getByRole('button', { name: 'Add', exact: true }).click();
    await page.getByRole('menuitem', { name: 'Dimension' }).click();
    await app.name();
    await run.getByRole('button', { name: 'Load all' }).click();
    await expect(app.table('customer_dim').locator('[data-rows]')).toBeVisible({ timeout: 60_000 });
    await show('Console');
    await app.writeSql(printed('sql'));
    await run.getByRole('button', { name: 'Run SQL' }).click();
    const rows = TUTORIAL.match(/^\| C\d .*/gm).flatMap((row) => row.match(/[^| ]+/g));
    await expect(run.getByRole('grid', { name: 'Result' }).getByRole('gridcell')).toHaveText(rows);
  });

  await test.step('8. Export, and generate the SQL on the command line', async () => {
    for (const [path, text] of Object.entries(await app.exported('Export project'))) {
      const target = join(outputDir, 'my-vault', path);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
    }
    for (const line of printed('sh').split('\n')) {
      const [, program, ...options] = line.split(' ');
      execFileSync(process.execPath, [resolve(program), ...options], { cwd: outputDir });
    }
    const generated = Object.fromEntries(readFolder(join(outputDir, 'sql')));
    expect(Object.keys(generated)).toContain('load/orders.sql');
    expect(generated).toEqual(await app.exported('Export the SQL'));
  });
});

test.describe(() => {
  test.use({ viewport: { width: 1600, height: 940 }, deviceScaleFactor: 1 });

  if (takesPictures)
    test('the README’s picture', async ({ app, page }) => {
      await app.start('Open the example');
      await app.header('customer_crm_sat').click();
      await expect(page.locator('.monaco-editor')).toContainText('vault.customer_crm_sat');
      await page.mouse.move(0, 0);
      await picture(page, 'screenshot', [page.locator('.workspace')], 0);
    });
});
