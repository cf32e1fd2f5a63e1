import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { App, test as base, expect } from './support/app';

const FOLDER = process.env.APP_DIR ?? 'dist/app';
const PLACE = '/tools/vault%20wright/';

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, stop };
}

/** A plain static host. In its next release every script has a new name, and the old ones are gone. */
async function staticHost() {
  const files = sirv(FOLDER);
  const scripts = readdirSync(`${FOLDER}/assets`).filter((name) => name.endsWith('.js'));
  const names = new RegExp(`(?<![\\w.-])(${scripts.join('|')})`, 'g');
  const host = { isUpdated: false, asked: [] };
  const server = await listening((request, response) => {
    host.asked.push(request.url);
    if (!request.url.startsWith(PLACE)) return response.writeHead(404).end();
    const path = request.url.slice(PLACE.length) || 'index.html';
    if (!host.isUpdated || !/\.(js|html)$/.test(path))
      return files(Object.assign(request, { url: `/${path}` }), response);
    if (/^assets\/(?!next-)/.test(path)) return response.writeHead(404).end();
    response.setHeader('Content-Type', path.endsWith('.js') ? 'text/javascript' : 'text/html');
    const text = readFileSync(`${FOLDER}/${path.replace('next-', '')}`, 'utf8');
    response.end(text.replace(names, 'next-$1').replace('const VERSION = "', '$&next'));
  });
  return Object.assign(host, server);
}

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = await staticHost();
    await use(host);
    host.stop();
  },
  baseURL: ({ host }, use) => use(host.origin + PLACE),
});
test.use({ serviceWorkers: 'allow' });

async function loadAll({ page }, database) {
  const panel = page.getByRole('region', { name: 'Run', exact: true });
  await panel.getByRole('combobox', { name: 'Database' }).selectOption(database);
  await panel.getByRole('button', { name: 'Load all', exact: true }).click();
  await expect(panel.getByRole('button', { name: 'All checks passed' })).toBeVisible({
    timeout: 60_000,
  });
}

const entryOf = (page) => page.locator('script[type=module]').getAttribute('src');
const keptEntries = (page) =>
  page.evaluate(async () => {
    const requests = await (await caches.open((await caches.keys())[0])).keys();
    return requests.filter(({ url }) => url.includes('/index.html')).length;
  });

test('under a sub-path: outlasts an update, works offline, and reaches no other host', async ({
  app,
  page,
  context,
  host,
}) => {
  test.slow();
  await page.goto('./');
  await expect(page.getByText('Ready to work offline')).toBeVisible({ timeout: 60_000 });
  expect(host.asked.filter((path) => !path.startsWith(PLACE))).toEqual([]);

  // The first tab has loaded no editor, layout or database when its files leave the host.
  [host.isUpdated, host.asked] = [true, []];
  const second = new App(await context.newPage());
  await second.page.goto('./');
  await second.page.getByRole('button', { name: 'New project' }).click();
  await second.page
    .getByRole('toolbar', { name: 'Palette' })
    .getByRole('button', { name: 'Hub', exact: true })
    .click();
  await second.name('kept');
  await second.page.getByRole('button', { name: 'Reload', exact: true }).click();
  await expect.poll(() => entryOf(second.page)).toContain('next-');
  await expect(second.table('kept_hub')).toBeVisible();
  expect(host.asked.filter((path) => path.endsWith('.wasm'))).toEqual([]);
  await second.page.close();

  host.stop();
  expect(await entryOf(page)).not.toContain('next-');
  await page.getByRole('button', { name: 'Open the example' }).click();
  await expect(page.locator('.monaco-editor')).toContainText('CREATE');
  const place = () => app.table('store_hub').locator('..').getAttribute('style');
  const before = await place();
  await app.command('Lay out automatically');
  await expect.poll(place).not.toBe(before);
  await app.tab('Run');
  await loadAll(app, 'DuckDB');

  const reached = [];
  const other = await listening((request, response) => {
    reached.push(request.url);
    response.end();
  });
  const reach = (url) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'reached',
      () => 'refused',
    );
  expect(page.workers().length).toBeGreaterThan(2);
  for (const scope of [page, ...page.workers()])
    expect(await scope.evaluate(reach, other.origin)).toBe('refused');
  // The other host does hear from a page without the policy.
  const control = await context.browser().newPage();
  await control.goto(`${other.origin}/control`);
  await control.close();
  other.stop();
  expect(reached[0]).toBe('/control');

  expect(await keptEntries(page)).toBe(2);
  await page.reload();
  expect(await entryOf(page)).toContain('next-');
  await expect(app.table('store_hub')).toBeVisible();
  await expect.poll(() => keptEntries(page)).toBe(1);
});
