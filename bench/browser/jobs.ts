import { type App, file } from '../../e2e/support/app';
import { largeProject } from '../../src/testing/large-project';
import { duration, median, printTable, ROUNDS, timed } from '../measure';
import { importProject, longestTask, profiled, taskText, untilSaved, withBrowser } from './browser';

interface Job {
  /** The size of the project. A tenth as many links meet at its first hub. */
  readonly tables: number;
  prepare?(app: App): Promise<void>;
  work(app: App): Promise<void>;
}

function schemaScript(tables: number): string {
  return Array.from({ length: tables }, (_, index) => {
    const columns = Array.from({ length: 12 }, (_, at) => `part${index}_detail${at} VARCHAR(40)`);
    const parent = Math.floor(index / 3);
    const reference = index > 0 ? [`part${parent}_id INTEGER REFERENCES part${parent}`] : [];
    return `CREATE TABLE part${index} (${[`part${index}_id INTEGER PRIMARY KEY`, ...reference, ...columns]});`;
  }).join('\n');
}

const JOBS: Record<string, Job> = {
  'Rename a hub of 200 pipelines': {
    tables: 2000,
    async prepare(app) {
      await app.command('topic0_hub');
      await app.header('topic0_hub').dblclick();
      await app.page.getByLabel('Table name').fill('party_hub');
    },
    async work(app) {
      await app.page.keyboard.press('Enter');
      await app.table('party_hub').waitFor();
    },
  },
  'Lay out 2,000 tables': {
    tables: 2000,
    prepare: (app) => app.command('topic3_hub'),
    async work({ page }) {
      await page.getByRole('button', { name: 'Lay out automatically' }).click();
      await page.locator('.drawn-overview').waitFor();
    },
  },
  'Import 300 tables, propose and accept': {
    tables: 20,
    async work(app) {
      await app.importFiles([file('parts.sql', schemaScript(300))]);
      await app.submit('Import and propose a model');
      await app.submit('Accept all');
      await app.page.locator('.drawn-overview, .card').first().waitFor();
    },
  },
  'Find and show a hub with 300 links': {
    tables: 3000,
    async work(app) {
      await app.command('topic0_hub');
      await app.header('topic0_hub').waitFor();
    },
  },
};

export async function run(): Promise<void> {
  await withBrowser(async (open) => {
    const rows: Record<string, string>[] = [];
    for (const [name, { tables, prepare, work }] of Object.entries(JOBS)) {
      const times: number[] = [];
      const tasks: number[] = [];
      for (let round = 0; round < Math.min(ROUNDS, 3); round++) {
        const app = await importProject(await open('app/'), largeProject(tables));
        await prepare?.(app);
        await app.page.waitForTimeout(1000);
        const untilDone = (): Promise<void> => work(app).then(() => untilSaved(app));
        const task = await longestTask(app.page, async () => {
          times.push(await timed(() => profiled(app.page, name, untilDone)));
        });
        tasks.push(task);
        await app.page.close();
      }
      rows.push({
        Job: name,
        'In all': duration(median(times)),
        'Longest task': taskText(median(tasks)),
      });
    }
    printTable('Long jobs', rows);
  });
}
