import { readFileSync } from 'node:fs';
import { conformanceSet } from '../src/testing/shared-data';
import { App, expect, file, test } from './support/app';
import { CUSTOMERS, openShop } from './support/shop';

const FROZEN = JSON.parse(readFileSync('src/testing/fixtures/storage-1.json', 'utf8'));

async function describeTable(app, table, text) {
  await app.header(table).click();
  await app.inspector.getByLabel('Description').fill(text);
  await app.page.keyboard.press('Enter');
}

async function store(page, records) {
  await page.goto('/');
  await page.evaluate(async (stores) => {
    const request = indexedDB.open('vaultwright');
    await new Promise((resolve) => request.addEventListener('success', resolve));
    const transaction = request.result.transaction(Object.keys(stores), 'readwrite');
    for (const [name, values] of Object.entries(stores))
      for (const value of values) transaction.objectStore(name).put(value);
    await new Promise((resolve) => transaction.addEventListener('complete', resolve));
  }, records);
  await page.reload();
}

test('a reload loses nothing, and an exported project comes back the same beside the first', async ({
  app,
  page,
}) => {
  await openShop(app);
  await app.drag(
    page.getByRole('button', { name: 'Reference', exact: true }),
    await app.spot(0.5, 0.6),
  );
  await app.name();
  const files = await app.exported('Export with sample data');
  expect(Object.keys(await app.exported()).filter((path) => path.startsWith('samples/'))).toEqual(
    [],
  );
  await expect(app.saveStatus).toHaveText('Saved');
  await page.reload();
  expect(await app.exported('Export with sample data')).toEqual(files);

  const zip = await app.download('Export with sample data');
  const single = await app.download('DVPD');
  expect(single.buffer.toString()).toBe(files[`pipelines/${single.name}`]);
  await app.command('All projects');
  await app.importFiles([zip]);
  expect(await app.exported('Export with sample data')).toEqual(files);
  await app.command('All projects');
  await expect(page.getByRole('button', { name: /^Delete Untitled/ })).toHaveCount(2);
});

test('opening and exporting the public documents changes no byte', async ({ app }) => {
  const { accepted, refused, profiles, folder } = conformanceSet();
  test.skip(!folder, 'The public data is not beside the checkout.');
  await app.importFiles(
    [...accepted, ...refused, ...profiles].map(([name, text]) => file(name, text)),
  );
  await app.submit('Import anyway');
  const files = await app.exported();
  for (const [name, text] of [...accepted, ...refused])
    expect(files[`pipelines/${name}`] === text, name).toBe(true);
});

test('a broken file is named with its line and cause, and changes nothing', async ({
  app,
  page,
}) => {
  await openShop(app);
  const before = await app.exported('Export with sample data');
  await app.importFiles([
    file('fine.csv', 'a,b\n1,2\n'),
    file('bad.dvpd.json', '{\n  "a": 1\n  "b": 2\n}'),
  ]);
  await expect(app.dialog).toContainText(
    'bad.dvpd.json:3:3: The JSON is broken: a comma is missing',
  );
  await page.keyboard.press('Escape');
  await app.importFiles([file('bad.csv', 'a,b\n1,2\n"3,4\n')]);
  await expect(app.dialog).toContainText('bad.csv:3');
  await page.keyboard.press('Escape');
  expect(await app.exported('Export with sample data')).toEqual(before);
});

test('a dropped CSV becomes a typed source, and a source can be typed in', async ({
  app,
  page,
}) => {
  await app.start('New project');
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'customers.csv'));
    return transfer;
  }, CUSTOMERS.buffer.toString());
  await app.canvas.dispatchEvent('drop', { dataTransfer });
  await expect(app.field('customers', 'customer_no')).toContainText(/int/);

  await page.getByRole('button', { name: 'New source', exact: true }).click();
  await app.dialog.getByLabel('Name').fill('stock');
  await app.dialog.getByLabel('Columns').fill('item no INTEGER\nprice money');
  await app.submit('Add source');
  await expect(app.dialog).toContainText('Line 2: "money" is not a known type');
  await app.dialog.getByLabel('Columns').fill('item no INTEGER\nprice decimal(9, 2)');
  await app.submit('Add source');
  await expect(app.field('stock', 'price')).toContainText('decimal(9,2)');
});

test('two tabs follow each other, and ask when both changed one file', async ({
  app,
  page,
  context,
}) => {
  await openShop(app);
  await expect(app.saveStatus).toHaveText('Saved');
  const [listening, deaf] = [new App(await context.newPage()), new App(await context.newPage())];
  // A tab that misses the others' messages stands for one whose write crosses theirs.
  await deaf.page.addInitScript(() =>
    Object.defineProperty(BroadcastChannel.prototype, 'onmessage', { set() {} }),
  );
  for (const tab of [listening, deaf]) await tab.page.goto(page.url());
  await listening.header('order_hub').click();
  await expect(deaf.table('order_hub')).toBeVisible();

  await describeTable(app, 'order_hub', 'from the first');
  await expect(listening.inspector.getByLabel('Description')).toHaveValue('from the first');
  await describeTable(deaf, 'order_hub', 'from the third');
  await expect(deaf.dialog).toContainText('pipelines/orders.dvpd.json was changed on both sides');
  await deaf.submit('Use the version in another tab');
  await expect(deaf.inspector.getByLabel('Description')).toHaveValue('from the first');
});

test('a full disk is reported, with an offer to export', async ({ app, page }) => {
  await openShop(app);
  await expect(app.saveStatus).toHaveText('Saved');
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value) {
      if (window.isFull) throw new DOMException('No room', 'QuotaExceededError');
      return put.call(this, value);
    };
    window.isFull = true;
  });
  await describeTable(app, 'order_hub', 'unsaved');
  await expect(app.saveStatus).toHaveText('Not saved');
  await expect(
    page
      .getByRole('alert')
      .filter({ hasText: 'storage is full' })
      .getByRole('button', { name: 'Export now' }),
  ).toBeVisible();
  await page.evaluate('window.isFull = false');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(app.saveStatus).toHaveText('Saved');
  await page.reload();
  expect((await app.exported())['pipelines/orders.dvpd.json']).toContain('unsaved');
});

test('a bound folder gets only changed files, gives outside changes, and asks when both changed', async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    window.showDirectoryPicker = () => navigator.storage.getDirectory();
  });
  const onDisk = (name, text) =>
    page.evaluate(
      async ([fileName, newText]) => {
        const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle(
          'pipelines',
        );
        const handle = await folder.getFileHandle(`${fileName}.dvpd.json`);
        if (newText) await new Blob([newText]).stream().pipeTo(await handle.createWritable());
        const content = await handle.getFile();
        return { text: await content.text(), time: content.lastModified };
      },
      [name, text],
    );
  await openShop(app);
  await app.command('Keep in a folder');
  await expect(page.getByText('Sample data stays in the browser')).toBeVisible();
  expect(
    await page.evaluate(async () =>
      (await Array.fromAsync((await navigator.storage.getDirectory()).keys())).sort(),
    ),
  ).toEqual(['diagrams', 'pipelines', 'profiles', 'vaultwright.json']);

  const customers = await onDisk('customers');
  await describeTable(app, 'order_hub', 'from the app');
  await expect(async () =>
    expect((await onDisk('orders')).text).toContain('from the app'),
  ).toPass();
  expect(await onDisk('customers')).toEqual(customers);

  const { text } = await onDisk('orders');
  await onDisk('orders', text.replace('from the app', 'from git'));
  await expect(app.inspector.getByLabel('Description')).toHaveValue('from git');

  await expect(app.saveStatus).toHaveText('Saved');
  await page.reload();
  await describeTable(app, 'customer_hub', 'after a reload');
  await expect(async () =>
    expect((await onDisk('customers')).text).toContain('after a reload'),
  ).toPass();

  // A hidden page does not look at the folder, so these two changes cross.
  await page.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
  await onDisk('orders', text.replace('from the app', 'from a colleague'));
  await describeTable(app, 'order_hub', 'mine');
  await expect(app.dialog).toContainText('changed on both sides');
  expect((await onDisk('orders')).text).toContain('from a colleague');
  await app.submit('Keep the version here');
  await expect(async () => expect((await onDisk('orders')).text).toContain('mine')).toPass();
});

test('what storage version 1 holds opens whole', async ({ app, page }) => {
  await store(page, FROZEN);
  await page.getByRole('button', { name: /^Frozen/ }).click();
  await expect(app.table('supplier_hub')).toBeVisible();
  expect(await app.exported('Export with sample data')).toEqual(
    Object.fromEntries(FROZEN.files.map(({ path, text }) => [path, text])),
  );
});

const NEWER = {
  storage: { ...FROZEN, projects: [{ ...FROZEN.projects[0], storageVersion: 99 }] },
  'project format': {
    ...FROZEN,
    files: [
      ...FROZEN.files,
      { project: 'frozen', path: 'vaultwright.json', text: '{ "format_version": 99 }' },
    ],
  },
};

for (const [what, records] of Object.entries(NEWER)) {
  test(`a newer ${what} opens read-only`, async ({ app, page }) => {
    await store(page, records);
    await page.getByRole('button', { name: /^Frozen/ }).click();
    await expect(app.saveStatus).toHaveText('Read-only');
    const before = await app.exported();
    await describeTable(app, 'store_hub', 'refused');
    expect(await app.exported()).toEqual(before);
  });
}

test('a crash in one panel leaves the rest, and export, working', async ({ app, page }) => {
  await page.route('**/code-editor-*.js', (route) => route.abort());
  await app.start('Open the example');
  await expect(page.getByText('The editor stopped working')).toBeVisible();
  await describeTable(app, 'store_hub', 'still editable');
  expect((await app.exported())['pipelines/crm_customers.dvpd.json']).toContain('still editable');
});
