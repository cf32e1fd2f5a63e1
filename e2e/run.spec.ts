import AxeBuilder from '@axe-core/playwright';
import { expect, file, test } from './support/app.js';

const panel = (page) => page.getByRole('region', { name: 'Run', exact: true });
const button = (page, name) => panel(page).getByRole('button', { name, exact: true });
const show = (page, view) => panel(page).getByRole('radio', { name: view }).click();

async function openRun(app) {
  await app.startExample();
  await app.tab('Run');
}

async function attach(page, source, ...files) {
  const choosing = page.waitForEvent('filechooser');
  await button(page, `Attach samples to ${source}`).click();
  await (await choosing).setFiles(files);
}

async function loadUpTo(page, source, delivery) {
  await button(page, `${source} ${delivery}, waiting`).click();
  await page.getByRole('menuitem', { name: /^Load/ }).click();
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).include('.run').analyze();
  expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
}

test('the example loads on DuckDB, tells its history, and a damaged vault fails', async ({
  app,
  page,
}) => {
  await openRun(app);
  await button(page, 'Load all').click();
  await expect(button(page, 'All checks passed')).toBeVisible({ timeout: 60_000 });
  await expect(app.table('customer_hub')).toContainText('+1');
  await expectAccessible(page);

  await show(page, 'Tables');
  await app.header('customer_crm_sat').click();
  const grid = page.getByRole('grid', { name: 'Rows of customer_crm_sat' });
  await grid.locator('.hash').first().click();
  await expect(page.getByRole('complementary', { name: 'Hashed text' })).toContainText(
    'C001Its MD5 is the stored hash',
  );
  await expectAccessible(page);
  for (let step = 0; step < 7; step++) await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Enter');
  const moves = page
    .getByRole('list', { name: 'Timeline' })
    .getByRole('listitem')
    .filter({ hasText: 'customer_crm_sat' });
  await expect(moves.locator('ins')).toHaveText(['York', 'Leeds']);
  await expectAccessible(page);

  await show(page, 'Console');
  await app.writeSql("DELETE FROM vault.customer_crm_sat WHERE name = 'Hugo Brandt'");
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('grid', { name: 'Result' })).toBeVisible();
  await show(page, 'Checks');
  await button(page, 'Run the checks').click();
  await expect(button(page, '2 checks failed')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole('grid', { name: /neither in customer_crm_sat/ })).toContainText(
    'Hugo Brandt',
  );
  await expectAccessible(page);
});

test('on PostgreSQL, a doubtful date is asked about and a misfit is listed', async ({
  app,
  page,
}) => {
  await openRun(app);
  await panel(page).getByRole('combobox', { name: 'Database' }).selectOption('PostgreSQL');
  const rows =
    'Customer_No;Name;Email;City;Joined_On;Home_Store\nC1;Al;;Hull;01/02/2024;\nC2;Bo;;Hull;soon;';
  await attach(page, 'crm_customers', file('2025-01-01.csv', rows));
  await button(page, 'Load next').click();
  await expect(panel(page).getByRole('alert')).toContainText('2025-01-01.csv:2: "01/02/2024"', {
    timeout: 60_000,
  });
  await button(page, 'Day first: 2024-02-01').click();
  await button(page, '1 value does not fit').click({ timeout: 60_000 });
  await expect(page.getByRole('grid', { name: 'Values that do not fit' })).toContainText(
    '2025-01-01.csv3joined_on"soon" is no date',
  );

  await show(page, 'Console');
  await app.writeSql('SELECT joined_on, left(version(), 10) FROM vault.customer_crm_sat_current');
  await button(page, 'Run SQL').click();
  await expect(page.getByRole('gridcell')).toHaveText(['2024-02-01', 'PostgreSQL']);

  await page.getByRole('button', { name: /^Undo/ }).click();
  await expect(panel(page)).toContainText('these results are out of date');
});

test('a large delivery can be cancelled, loaded and scrolled to its end', async ({ app, page }) => {
  await openRun(app);
  const rows = Array.from({ length: 100_000 }, (_, index) => `G${100_000 + index},Genre`);
  await attach(
    page,
    'catalogue_genres',
    file('2025-01-01.csv', `genre_code,genre_name\n${rows.join('\n')}`),
  );
  await button(page, 'Load next').click();
  await button(page, 'Cancel').click();
  await expect(button(page, 'Load all')).toBeVisible();
  await loadUpTo(page, 'catalogue_genres', '2025-01-01');
  await expect(page.getByRole('region', { name: 'Loads' })).toContainText('+100,000', {
    timeout: 60_000,
  });

  await show(page, 'Tables');
  await panel(page)
    .getByRole('button', { name: /^genre_ref/ })
    .click();
  await page.getByRole('grid').press('End');
  await expect(page.getByRole('gridcell', { name: 'G199999' })).toBeVisible();
  expect(await page.getByRole('grid').getByRole('row').count()).toBeLessThan(60);
});

test('a source without samples runs on generated rows', async ({ app, page }) => {
  await app.importFiles('examples/bookshop/pipelines/crm_phones.dvpd.json');
  await app.tab('Run');
  await expect(panel(page)).toContainText('No sample data yet');
  await button(page, 'Generate rows for crm_phones').click();
  await button(page, 'Load all').click();
  await expect(button(page, 'All checks passed')).toBeVisible({ timeout: 60_000 });
  await expect(app.table('customer_hub')).toContainText('9 rows');
});
