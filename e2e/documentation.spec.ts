import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from './support/app';

async function followLineage(site, keyboard) {
  await site.getByRole('link', { name: 'Satellite vault.customer_crm_sat' }).click();
  await expect(site.getByRole('heading', { level: 1 })).toHaveText('customer_crm_sat');
  await site.getByRole('link', { name: 'crm_customers.city' }).first().click();
  await expect(site.getByRole('heading', { name: 'Developer sheet' })).toBeVisible();
  await site.getByRole('combobox', { name: 'Search' }).fill('book_hub isbn');
  await expect(site.getByRole('option').first()).toHaveText('isbnbook_hub');
  await keyboard.press('Enter');
  await expect(site.locator(':target, .target')).toContainText('Business key');
}

test('the documentation is read in the app, and from its exported folder', async ({
  app,
  page,
  browser,
}, info) => {
  await app.startExample();
  await app.command('Read the documentation');
  const frame = app.dialog.frameLocator('iframe');
  await followLineage(frame, page.keyboard);
  await app.dialog.getByRole('button', { name: 'Back' }).click();
  await expect(frame.getByRole('heading', { level: 1 })).toHaveText('crm_customers');
  await page.keyboard.press('Escape');
  await expect(app.dialog).toHaveCount(0);

  for (const [path, text] of Object.entries(await app.exported('Export the documentation'))) {
    mkdirSync(dirname(info.outputPath(path)), { recursive: true });
    writeFileSync(info.outputPath(path), text);
  }
  const context = await browser.newContext({ offline: true, colorScheme: 'dark' });
  const site = await context.newPage();
  const faults = [];
  site.on('console', (message) => faults.push(message.text()));
  site.on('requestfailed', (request) => faults.push(request.url()));
  await site.goto(pathToFileURL(info.outputPath('index.html')).href);
  await followLineage(site, site.keyboard);
  await expect(site.locator('body')).toHaveCSS('background-color', 'rgb(24, 25, 29)');
  expect(faults).toEqual([]);
  const { violations } = await new AxeBuilder({ page: site }).setLegacyMode().analyze();
  expect(violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))).toEqual([]);
  await context.close();
});
