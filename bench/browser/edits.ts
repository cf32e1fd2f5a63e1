import { type App, file } from '../../e2e/support/app';
import { largeProject } from '../../src/testing/large-project';
import { duration, median, printTable, ROUNDS, ratio, timed } from '../measure';
import {
  importProject,
  longestTask,
  nextFrame,
  profiled,
  reactionTime,
  untilSaved,
  withBrowser,
} from './browser';

const EDITOR = '.view-lines';
const SATELLITE = 'topic3_main_sat';

interface Action {
  prepare(app: App): Promise<void>;
  act(app: App): Promise<number>;
  finish?(app: App): Promise<void>;
}

async function showSatellite(app: App, tab: string): Promise<void> {
  await app.command('spare source3');
  await app.command(SATELLITE);
  await app.tab(tab);
  await app.page.locator(EDITOR).waitFor();
}

/** The satellite's DDL is scrolled to its last column, where the new one will show. */
async function holdColumn(app: App): Promise<void> {
  await showSatellite(app, 'DDL');
  await app.hold(app.field('source3', 'spare'), app.header(SATELLITE));
}

const undo = (app: App): Promise<void> => app.page.keyboard.press('ControlOrMeta+z');

const ACTIONS: Record<string, Action> = {
  'Drop a column': {
    prepare: holdColumn,
    act: ({ page }) =>
      reactionTime(page, 'pointerup', `[data-table$=".${SATELLITE}"]`, () => page.mouse.up()),
    finish: undo,
  },
  Undo: {
    async prepare(app) {
      await holdColumn(app);
      await app.page.mouse.up();
    },
    act: (app) =>
      reactionTime(app.page, 'keydown', `[data-table$=".${SATELLITE}"]`, () => undo(app)),
  },
  'Type in the DVPD': {
    async prepare(app) {
      await showSatellite(app, 'DVPD');
      await app.page.locator('.code-editor').click();
      await app.page.keyboard.press('ControlOrMeta+Home');
      for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'End', 'ArrowLeft', 'ArrowLeft'])
        await app.page.keyboard.press(key);
    },
    act: ({ page }) => reactionTime(page, 'keydown', EDITOR, () => page.keyboard.press('1')),
    finish: (app) => app.header(SATELLITE).click(),
  },
  Search: {
    async prepare({ page }) {
      await page.keyboard.press('ControlOrMeta+k');
      await page.keyboard.type('detail_');
    },
    act: ({ page }) => reactionTime(page, 'keydown', '.picker', () => page.keyboard.press('3')),
    finish: ({ page }) => page.keyboard.press('Escape'),
  },
};

function schemaScript(tables: number): string {
  return Array.from({ length: tables }, (_, index) => {
    const columns = Array.from({ length: 12 }, (_, at) => `part${index}_detail${at} VARCHAR(40)`);
    const parent = Math.floor(index / 3);
    const reference = index > 0 ? [`part${parent}_id INTEGER REFERENCES part${parent}`] : [];
    return `CREATE TABLE part${index} (${[`part${index}_id INTEGER PRIMARY KEY`, ...reference, ...columns]});`;
  }).join('\n');
}

const taskText = (length: number): string => (length === 0 ? 'under 50 ms' : duration(length));

async function job(
  app: App,
  name: string,
  work: () => Promise<unknown>,
): Promise<Record<string, string>> {
  let total = 0;
  const longest = await longestTask(app.page, async () => {
    total = await timed(() => profiled(app.page, name, work));
  });
  return { Job: name, 'In all': duration(total), 'Longest task': taskText(longest) };
}

export async function run(): Promise<void> {
  await withBrowser(async (open) => {
    const small = await importProject(await open('app/'), largeProject(20));
    const large = await importProject(await open('app/'), largeProject(2000));
    const rows: Record<string, string>[] = [];
    for (const [name, { prepare, act, finish }] of Object.entries(ACTIONS)) {
      const results = [small, large].map((app) => ({
        app,
        times: [] as number[],
        tasks: [] as number[],
      }));
      for (let round = 0; round < 2 * ROUNDS - 1; round++) {
        for (const { app, times, tasks } of results) {
          await prepare(app);
          await untilSaved(app);
          await app.page.waitForTimeout(200);
          const task = await longestTask(app.page, async () => {
            times.push(await profiled(app.page, name, () => act(app)));
            await untilSaved(app);
          });
          tasks.push(task);
          await finish?.(app);
        }
      }
      const [few, many] = results.map(({ times }) => median(times));
      rows.push({
        Edit: name,
        '20 tables': duration(few),
        '2,000 tables': duration(many),
        Ratio: ratio(many, few),
        'Longest task at 2,000': taskText(median(results[1].tasks)),
      });
    }
    printTable('From an edit to its picture', rows);

    const { page } = large;
    await large.command('topic0_hub');
    await large.header('topic0_hub').dblclick();
    await page.getByLabel('Table name').fill('party_hub');
    const renaming = await job(large, 'Rename a hub of 200 pipelines', async () => {
      await page.keyboard.press('Enter');
      await large.table('party_hub').waitFor();
      await untilSaved(large);
    });
    const layout = await job(large, 'Lay out 2,000 tables', async () => {
      await page.getByRole('button', { name: 'Lay out automatically' }).click();
      await page.locator('.drawn-overview').waitFor();
      await untilSaved(large);
    });
    await small.page.goto(small.page.url().replace(/#.*/, ''));
    await nextFrame(small.page);
    const importing = await job(small, 'Import 300 tables and propose', async () => {
      await small.importFiles([file('parts.sql', schemaScript(300))]);
      await small.submit('Import and propose a model');
      await small.submit('Accept all');
      await small.page.locator('.drawn-overview, .card').first().waitFor();
      await untilSaved(small);
    });
    printTable('Long jobs', [renaming, layout, importing]);
  });
}
