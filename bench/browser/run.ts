import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { inTemporaryFolder, vaultwright, writeFolder } from '../command-line';
import { duration, median, printTable, ROUNDS, ratio, timed } from '../measure';
import { SALES_DOCUMENT, salesCsv } from '../sales';
import { buildPage, importProject, profiled, untilSaved, withBrowser } from './browser';

const ROWS = Number(process.env.BENCH_ROWS ?? 1_000_000);
const MODEL = new Map([['pipelines/sales.dvpd.json', SALES_DOCUMENT]]);
const PATIENCE = { timeout: 600_000 };

/** Looks on every frame, where a locator would wait up to half a second between two looks. */
function untilShown(page: Page, selector: string, text = ''): Promise<unknown> {
  return page.waitForFunction(
    ([where, wanted]) =>
      [...document.querySelectorAll(where)].some((each) => each.textContent.includes(wanted)),
    [selector, text],
    PATIENCE,
  );
}

/** For each stage, the time from the click to its end. */
async function timesAfterClick(
  page: Page,
  button: string,
  stages: readonly (readonly [selector: string, text: string])[],
): Promise<number[]> {
  await page.getByRole('button', { name: button, exact: true }).hover();
  const start = performance.now();
  await page.mouse.down();
  await page.mouse.up();
  const times: number[] = [];
  for (const [selector, text] of stages) {
    await untilShown(page, selector, text);
    times.push(performance.now() - start);
  }
  return times;
}

async function plainLoad(page: Page, csv: string, hasKeys: boolean): Promise<number[]> {
  await page.getByLabel('CSV file').setInputFiles(csv);
  await page.getByLabel('Primary keys').setChecked(hasKeys);
  const times = await timesAfterClick(page, 'Load', [
    ['output', 'Reading'],
    ['output', `${ROWS} and ${ROWS} rows`],
  ]);
  await page.close();
  return times;
}

export async function run(): Promise<void> {
  await buildPage('plain-duckdb');
  await inTemporaryFolder(async (folder) => {
    const text = salesCsv(ROWS);
    const csv = join(writeFolder(folder, [['sales.csv', text]]), 'sales.csv');
    const rounds: Record<string, number>[] = [];
    await withBrowser(async (open) => {
      const app = await importProject(await open('app/'), MODEL);
      const { page } = app;
      await app.source('sales').click();
      const imported = await profiled(page, 'import', () =>
        timed(async () => {
          await app.importFiles([csv]);
          await untilShown(page, '.notices', 'Imported sales.');
          await untilSaved(app);
        }),
      );
      // The samples are profiled in a worker, which would take a core from the load.
      const profile = await timed(() => untilShown(page, '.profile-bars'));
      await app.tab('Run');
      for (let round = 0; round < Math.min(ROUNDS, 3); round++) {
        const [, bare] = await plainLoad(await open('bench/plain-duckdb/'), csv, false);
        const [plainStart, keyed] = await plainLoad(await open('bench/plain-duckdb/'), csv, true);
        const [start, counts, checks] = await timesAfterClick(page, 'Load all', [
          ['.run-status', 'Reading'],
          ['.card-badges', `+${ROWS.toLocaleString('en')}`],
          ['.run-status', 'All checks passed'],
        ]);
        await page.getByRole('button', { name: 'Empty the database' }).click();
        rounds.push({ bare, keyed, plainStart, imported, profile, start, counts, checks });
      }
    });
    const time = (key: string): number => median(rounds.map((round) => round[key]));
    const compared = (work: string, key: string): Record<string, string> => ({
      Work: work,
      Time: duration(time(key)),
      'Against the same tables': ratio(time(key), time('keyed')),
      'Against tables without keys': ratio(time(key), time('bare')),
    });
    const project = writeFolder(join(folder, 'project'), [...MODEL, ['samples/sales/1.csv', text]]);
    const usage = vaultwright(['run', project]);
    printTable(`${ROWS.toLocaleString('en')} rows into a hub and a satellite, from the click`, [
      compared('Plain DuckDB, tables without keys', 'bare'),
      compared('Plain DuckDB, the same primary keys', 'keyed'),
      compared('Run panel, until the counts', 'counts'),
      compared('Run panel, until the checks are done', 'checks'),
      { Work: 'Of that, starting DuckDB: plain', Time: duration(time('plainStart')) },
      { Work: 'Of that, starting DuckDB: Run panel', Time: duration(time('start')) },
      { Work: 'Importing the file, until it is saved, once', Time: duration(time('imported')) },
      { Work: 'Profiling it afterwards, in a worker, once', Time: duration(time('profile')) },
      {
        Work: '`vaultwright run` with its checks, once',
        Time: `${duration(usage.milliseconds)}, ${usage.megabytes.toFixed(0)} MB`,
      },
    ]);
  });
}
