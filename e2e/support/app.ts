import { readFileSync } from 'node:fs';
import { test as base, expect } from '@playwright/test';
import { unzipSync } from 'fflate';

export const file = (name, text) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(text),
});

/** The app as a user works it: by mouse and keyboard, finding things by what they are called. */
export class App {
  constructor(page) {
    this.page = page;
    this.inspector = page.getByRole('complementary', { name: 'Inspector' });
    this.dialog = page.getByRole('dialog');
    this.preview = page.getByRole('status', { name: 'Drop preview' });
    this.saveStatus = page.getByRole('status', { name: 'Save status' });
    this.canvas = page.locator('.canvas');
  }

  async start(way) {
    await this.page.goto('/');
    await this.page.getByRole('button', { name: way }).click();
    await expect(this.canvas).toBeVisible();
  }

  /** The example opens on one subject area. This goes on to the whole vault. */
  async startExample() {
    await this.start('Open the example');
    await this.inspector.getByRole('button', { name: 'Show all tables' }).click();
    await expect(this.table('book_hub')).toBeVisible();
  }

  /** Picks files with Import files, on the first screen or in a project. */
  async importFiles(files) {
    if (this.page.url() === 'about:blank') await this.page.goto('/');
    const choosing = this.page.waitForEvent('filechooser');
    await this.page.getByRole('button', { name: 'Import files' }).click();
    await (await choosing).setFiles(files);
  }

  table(name) {
    return this.page.locator(`[data-table$=".${name}"]`);
  }

  header(name) {
    return this.table(name).locator('.card-header');
  }

  row(table, column) {
    return this.table(table).locator(`[data-column="${column.toUpperCase()}"]`);
  }

  source(name) {
    return this.page.getByRole('treeitem', { name, exact: true, level: 1 });
  }

  field(source, name) {
    return this.page.locator(
      `[role=treeitem][id$="${encodeURIComponent(`/${source}.dvpd.json ${name}`)}"]`,
    );
  }

  async selectFields(source, names) {
    for (const [index, name] of names.entries()) {
      await this.field(source, name).click({ modifiers: index > 0 ? ['ControlOrMeta'] : [] });
    }
  }

  /** A point of the canvas, as shares of its width and height. */
  async spot(x, y) {
    const box = await this.canvas.boundingBox();
    return { x: box.x + box.width * x, y: box.y + box.height * y };
  }

  async centre(place) {
    if (!place.boundingBox) return place;
    const box = await place.boundingBox();
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** Presses on `from` and moves to `to`, and leaves the button down. */
  async hold(from, to) {
    const { mouse } = this.page;
    await from.hover?.();
    const start = await this.centre(await from);
    await mouse.move(start.x, start.y);
    await mouse.down();
    await mouse.move(start.x + 10, start.y + 6, { steps: 2 });
    const end = await this.centre(await to);
    await mouse.move(end.x, end.y, { steps: 3 });
  }

  /** A real drag. With `effect`, checks what the drop announces before it happens. */
  async drag(from, to, effect) {
    await this.hold(from, to);
    if (effect) await expect(this.preview).toContainText(effect);
    await this.page.mouse.up();
  }

  connector(name) {
    return this.page.getByRole('button', { name: `Connect ${name}`, exact: true });
  }

  /** Types the subject of the table that was just made, or keeps the suggested name. */
  async name(subject) {
    await expect(this.page.getByRole('textbox', { name: 'Table name' })).toBeFocused();
    if (subject) await this.page.keyboard.type(subject);
    await this.page.keyboard.press('Enter');
  }

  /** Presses a key that opens a type-ahead, and takes the first match for the query. */
  async pick(key, query = '') {
    await this.page.keyboard.press(key);
    await expect(this.dialog.getByRole('combobox')).toBeFocused();
    await this.page.keyboard.type(query);
    await this.page.keyboard.press('Enter');
    await expect(this.page.locator('.picker')).toHaveCount(0);
    await this.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
  }

  command(query) {
    return this.pick('ControlOrMeta+k', query);
  }

  async submit(action) {
    await this.dialog.getByRole('button', { name: action, exact: true }).click();
  }

  async tab(name) {
    await this.page.getByRole('tab', { name }).click();
  }

  /** Replaces what the Run tab's console holds. */
  async writeSql(text) {
    await this.page.locator('.run-console .monaco-editor').click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
  }

  /** The whole text of a code tab, by way of its Copy button. */
  async code(tab) {
    await this.tab(tab);
    await this.page.evaluate(() => navigator.clipboard.writeText(''));
    await this.page.getByRole('button', { name: 'Copy', exact: true }).click();
    const read = () => this.page.evaluate(() => navigator.clipboard.readText());
    await expect.poll(read).not.toBe('');
    return read();
  }

  async download(item) {
    const downloading = this.page.waitForEvent('download');
    await this.page.getByRole('button', { name: 'Export', exact: true }).click();
    await this.page.getByRole('menuitem', { name: item }).click();
    const download = await downloading;
    return {
      ...file(download.suggestedFilename(), ''),
      buffer: readFileSync(await download.path()),
    };
  }

  /** The files of an exported zip, as path → text. */
  async exported(item = 'Export project') {
    const entries = Object.entries(unzipSync((await this.download(item)).buffer));
    return Object.fromEntries(
      entries.map(([path, bytes]) => [path, Buffer.from(bytes).toString()]),
    );
  }

  async document(source) {
    return JSON.parse((await this.exported())[`pipelines/${source}.dvpd.json`]);
  }

  async expectNoErrors() {
    await expect(this.page.locator('.tab-count.error')).toHaveCount(0);
  }
}

/** Every test also fails on an uncaught error, a native dialog, or a request to another host. */
export const test = base.extend({
  app: async ({ page, context, baseURL }, use) => {
    const faults = [];
    context.on('weberror', (error) => faults.push(error.error().stack));
    context.on('dialog', (dialog) => {
      if (dialog.type() !== 'beforeunload') faults.push(`native ${dialog.type()}`);
      void dialog.accept();
    });
    context.on('request', (request) => {
      const url = request.url();
      if (!url.startsWith(baseURL) && !/^(blob|data):/.test(url)) faults.push(`request to ${url}`);
    });
    page.on('worker', (worker) => {
      // Only a worker made by `startWorker` is bound by the page's policy.
      if (!worker.url().startsWith('blob:')) faults.push(`worker from ${worker.url()}`);
    });
    await use(new App(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
