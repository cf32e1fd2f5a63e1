import { readFileSync } from 'node:fs';
import { expect, test } from './support/app';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const mark = (app, table) => app.table(table).locator('[data-impact]');

async function downloaded(page, name) {
  const downloading = page.waitForEvent('download');
  await button(page, name).click();
  return readFileSync(await (await downloading).path(), 'utf8');
}

test.beforeEach(({ app }) => app.startExample());

test('changes since the baseline are marked, classed and scripted', async ({ app, page }) => {
  await app.tab('Changes');
  await button(page, 'Save as baseline').click();
  await expect(page.getByText('No changes', { exact: true })).toBeVisible();
  await app.header('customer_hub').click();
  await page.keyboard.press('F2');
  await app.name('client');
  await expect(mark(app, 'client_hub')).toHaveText('changed');
  expect(await downloaded(page, 'migration.sql')).toContain('customer_hub RENAME TO client_hub;');

  await app.command('order_line_lnk');
  await app.inspector.getByRole('button', { name: 'Move book_hub up' }).click();
  await app.submit('Change hashes');
  await expect(mark(app, 'order_line_lnk')).toHaveText('changes keys');
  await expect(button(page, 'migration.sql')).toBeDisabled();
  await page.getByLabel('Begin successors').check();
  await expect(page.getByRole('region', { name: 'Migration script' })).toContainText(
    'RENAME TO order_line_lnk_old_',
  );

  await app.header('order_line_lnk').hover();
  await expect(async () => {
    await page.mouse.wheel(0, 300);
    await expect(page.getByRole('img', { name: /with \d+ changed tables/ })).toBeVisible({
      timeout: 200,
    });
  }).toPass();
});

test('an exported version can be the baseline', async ({ app, page }) => {
  const older = await app.download('Export project');
  await app.command('email crm_customers');
  await app.inspector.getByRole('button', { name: 'Remove the mapping to' }).click();
  await app.submit('Remove');
  await app.tab('Changes');
  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Compare with an older version').click();
  await (await choosing).setFiles(older);
  await expect(page.getByRole('list', { name: 'Changes' })).toContainText(
    'The column email is no longer loaded',
  );
  await expect(page.locator('.card [data-impact="diff-hash"]')).toHaveCount(1);
});

test('the load order is drawn, explained and exported', async ({ app, page }) => {
  await page.getByLabel('Dialect').selectOption('duckdb');
  await app.command('Show the load order');
  await page.getByRole('list', { name: 'Wave 2' }).getByRole('button').first().click();
  await expect(app.dialog.getByRole('status')).toContainText('cannot write at the same time');
  const { waves } = JSON.parse(await downloaded(page, 'load-order.json'));
  const names = waves.flat().map((name) => name.replace('refresh ', ''));
  await expect(app.dialog.getByRole('listitem').locator('.truncated')).toHaveText(names);
  expect(
    (await downloaded(page, 'run-all.sql')).match(/(?<=^-- (Loads |Refreshes mart\.))\w+/gm),
  ).toEqual(names);
});
