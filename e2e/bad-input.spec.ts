import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { zipSync } from 'fflate';
import { dvpd, field, hub } from '../src/testing/dvpd-parts';
import { SOUND_PARQUET, STALLING_PARQUET } from '../src/testing/stalling-parquet';
import { App, expect, file, test } from './support/app';

const shop = (key = {}) =>
  file('shop.dvpd.json', dvpd([hub('shop_hub')], [field('no', 'shop_hub', {}, key)]));

async function describeShop(app, text) {
  await app.header('shop_hub').click();
  await app.inspector.getByLabel('Description').fill(text);
  await app.page.keyboard.press('Enter');
}

test('what was shown as saved survives a full storage, conflict markers and a killed tab', async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const browser = await context.newCDPSession(page);
  await browser.send('Storage.overrideQuotaForOrigin', { origin: baseURL, quotaSize: 1_000_000 });
  await app.importFiles([shop()]);
  await describeShop(app, 'first');
  await expect(app.saveStatus).toHaveText('Saved');

  const conflict = '<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> theirs\n';
  for (const name of ['vaultwright.json', 'a.csv']) {
    await app.importFiles([file(name, conflict)]);
    await expect(app.dialog).toContainText(/:1:.* git conflict markers. Finish the merge/);
    await page.keyboard.press('Escape');
  }

  const rows = randomBytes(1_500_000)
    .toString('hex')
    .replace(/.{200}/g, 'x$&\n');
  await app.importFiles([file('large.csv', `code\n${rows}`)]);
  await expect(app.saveStatus).toHaveText('Not saved');
  await expect(page.getByRole('alert').filter({ hasText: 'storage is full' })).toBeVisible();
  await page.getByRole('button', { name: /^Undo/ }).first().click();
  // The browser takes its own time to give back the room of a refused write.
  await browser.send('Storage.overrideQuotaForOrigin', { origin: baseURL });
  await describeShop(app, 'second');
  await expect(app.saveStatus).toHaveText('Saved');

  const address = page.url();
  await describeShop(app, 'second, and then some');
  browser.send('Page.crash').catch(() => undefined);
  await page.waitForEvent('crash');
  const next = new App(await context.newPage());
  await next.page.goto(address);
  await next.header('shop_hub').click();
  await expect(next.inspector.getByLabel('Description')).toHaveValue(/^second/);
  await next.expectNoErrors();
});

test('a stranger’s SQL waits to be run, and then reaches no server and no file', async ({
  app,
  page,
  context,
}, testInfo) => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).unref();
  await once(server.on('connection', () => connections++).listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${server.address().port}/a.csv`;
  const engines = [];
  context.on(
    'request',
    (request) => request.url().endsWith('.wasm') && engines.push(request.url()),
  );

  const data_extraction = { xvw_query: `SELECT no FROM read_csv('${address}')` };
  const query = dvpd([hub('far_hub')], [field('no', 'far_hub')], {
    pipeline_name: 'far',
    data_extraction,
  });
  const zip = zipSync({
    'shop.dvpd.json': shop({ xvw_hard_rule: 'upper(no)' }).buffer,
    'far.dvpd.json': Buffer.from(query),
    'samples/orders/1.csv': Buffer.from('no\na\n'),
  });
  await app.importFiles([file('theirs.zip', zip)]);
  await app.source('far').click();
  for (const tab of ['Load SQL', 'Problems', 'Run']) await app.tab(tab);
  const panel = page.getByRole('region', { name: 'Run', exact: true });
  await expect(panel.getByRole('button', { name: 'Load all', exact: true })).toBeVisible();
  expect(engines).toEqual([]);

  await panel.getByRole('button', { name: 'Load all', exact: true }).click();
  await expect(panel).toContainText(/cannot run the query of far.*disabled/, { timeout: 60_000 });
  expect(engines).not.toEqual([]);

  await panel.getByRole('combobox', { name: 'Database' }).selectOption('PostgreSQL');
  await panel.getByRole('button', { name: 'Load all', exact: true }).click();
  await expect(panel).toContainText(/read_csv.* does not exist/, { timeout: 60_000 });
  await panel.getByRole('radio', { name: 'Console' }).click();
  const secret = testInfo.outputPath('secret.csv');
  writeFileSync(secret, 'SECRET');
  const database = address.replace('http', 'postgres');
  const attempts = [
    `PERFORM pg_read_file('${secret}')`,
    `PERFORM lo_import('${secret}')`,
    `COPY (SELECT 1) TO '${secret}'`,
    `LOAD '${address}'`,
    `CREATE EXTENSION dblink; PERFORM dblink_connect('${database}')`,
    `CREATE SUBSCRIPTION s CONNECTION '${database}' PUBLICATION p WITH (create_slot = false)`,
  ].map((each) => `BEGIN ${each}; EXCEPTION WHEN OTHERS THEN INSERT INTO refused VALUES (1); END;`);
  await app.writeSql(`CREATE TEMP TABLE refused (n INT); DO $$ BEGIN ${attempts.join(' ')} END $$;
    SELECT count(*) FROM refused`);
  await page.keyboard.press('ControlOrMeta+Enter');
  await expect(page.getByRole('gridcell')).toHaveText([`${attempts.length}`]);
  expect(readFileSync(secret, 'utf8')).toBe('SECRET');
  expect(connections).toBe(0);
  server.close();
});

test('a Parquet file that stalls its reader is given up, and the next is read', async ({
  app,
  page,
}) => {
  await page.clock.install();
  await app.importFiles([file('a.parquet', STALLING_PARQUET), file('b.parquet', SOUND_PARQUET)]);
  await expect(page.getByRole('dialog', { name: 'Reading' })).toContainText('a.parquet');
  await expect(async () => {
    await page.clock.fastForward(11_000);
    await expect(app.dialog).toContainText('a.parquet: Reading this file passed', {
      timeout: 2000,
    });
  }).toPass();
  await expect(app.dialog).toContainText('Import 1 source');
});

test('odd names stay inside a bound folder, and a renamed source takes its samples along', async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    window.showDirectoryPicker = () => navigator.storage.getDirectory();
  });
  await app.importFiles([shop()]);
  await expect(app.table('shop_hub')).toBeVisible();
  await app.command('Keep in a folder');
  await page.evaluate(async () => {
    let folder = await navigator.storage.getDirectory();
    for (const name of ['samples', 'orders'])
      folder = await folder.getDirectoryHandle(name, { create: true });
    const handle = await folder.getFileHandle('1.csv', { create: true });
    await new Blob(['no\na\n']).stream().pipeTo(await handle.createWritable());
    dispatchEvent(new Event('focus'));
  });
  const samplesOnDisk = () =>
    page.evaluate(async () => {
      const samples = await (await navigator.storage.getDirectory()).getDirectoryHandle('samples');
      const found = [];
      for await (const folder of samples.values())
        for await (const name of folder.keys()) found.push(`${folder.name}/${name}`);
      return found;
    });
  await expect(page.locator('.profile-bars')).toBeVisible();
  expect(await app.exported('Export with sample data')).toHaveProperty(['samples/orders/1.csv']);

  let name = 'orders';
  for (const [wanted, stored] of [
    ['../x', '_._x'],
    ['CON', '_CON'],
    ['con', '_con'],
  ]) {
    await app.source(name).click();
    await page.keyboard.press('F2');
    await app.dialog.getByLabel('Name').fill(wanted);
    await app.submit('Rename');
    await expect.poll(samplesOnDisk).toEqual([`${stored}/1.csv`]);
    name = wanted;
  }
});

test('typing that changes a hash says so', async ({ app, page }) => {
  await app.importFiles([shop()]);
  await app.source('orders').click();
  await app.tab('DVPD');
  await page.locator('.monaco-editor[data-uri]').click();
  await page.keyboard.press('ControlOrMeta+f');
  await page.getByRole('textbox', { name: 'Find' }).fill('VARCHAR(20)');
  await expect(page.locator('.matchesCount')).toHaveText(/of 1$/);
  await page.keyboard.press('Escape');
  await page.keyboard.type('DATE');
  await expect(page.getByText(/^Changes the hash keys of shop_hub/)).toBeVisible();
});
