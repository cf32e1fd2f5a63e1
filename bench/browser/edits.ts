import type { App } from '../../e2e/support/app';
import { largeProject } from '../../src/testing/large-project';
import { duration, median, printTable, ROUNDS, ratio } from '../measure';
import {
  importProject,
  longestTask,
  profiled,
  reactionTime,
  taskText,
  untilSaved,
  withBrowser,
} from './browser';

const EDITOR = '.view-lines';
const SATELLITE = 'topic3_main_sat';
const CARD_AND_CODE = [`[data-table$=".${SATELLITE}"]`, EDITOR];
const TYPED_LINE = (largeProject(20).get('pipelines/source3.dvpd.json') ?? '')
  .split('\n')
  .findIndex((line) => line.includes('"detail_0"'));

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

async function holdColumn(app: App): Promise<void> {
  await showSatellite(app, 'DDL');
  await app.hold(app.field('source3', 'spare'), app.header(SATELLITE));
}

const undo = (app: App): Promise<void> => app.page.keyboard.press('ControlOrMeta+z');

const ACTIONS: Record<string, Action> = {
  'Drop a column': {
    prepare: holdColumn,
    act: ({ page }) => reactionTime(page, 'pointerup', CARD_AND_CODE, () => page.mouse.up()),
    finish: undo,
  },
  Undo: {
    async prepare(app) {
      await holdColumn(app);
      await app.page.mouse.up();
    },
    act: (app) => reactionTime(app.page, 'keydown', CARD_AND_CODE, () => undo(app)),
  },
  'Type in the DVPD': {
    async prepare(app) {
      await showSatellite(app, 'DVPD');
      await app.page.locator('.code-editor').click();
      await app.page.keyboard.press('ControlOrMeta+Home');
      const down = Array.from({ length: TYPED_LINE }, () => 'ArrowDown');
      for (const key of [...down, 'End', 'ArrowLeft', 'ArrowLeft'])
        await app.page.keyboard.press(key);
    },
    act: ({ page }) => reactionTime(page, 'keydown', CARD_AND_CODE, () => page.keyboard.press('1')),
    finish: (app) => app.header(SATELLITE).click(),
  },
  Search: {
    async prepare({ page }) {
      await page.keyboard.press('ControlOrMeta+k');
      await page.keyboard.type('detail_');
    },
    act: ({ page }) => reactionTime(page, 'keydown', ['.picker'], () => page.keyboard.press('3')),
    finish: ({ page }) => page.keyboard.press('Escape'),
  },
};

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
  });
}
