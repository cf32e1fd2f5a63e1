import type { Page } from '@playwright/test';
import type { App } from '../../e2e/support/app';
import { largeProject } from '../../src/testing/large-project';
import { duration, printTable, ROUNDS, ratio, sideBySide, timed } from '../measure';
import { buildPage, importProject, nextFrame, profiled, withBrowser } from './browser';

const STEPS = 30;
const PLAIN = 'Plain React Flow';
/** Its first table's. Searching that page for a spot would take minutes. */
const PLAIN_HEADER = { x: 130, y: 108 };

/** From the start of a reload until the frame that shows the tables has been drawn. */
function openingTime(page: Page, name: string, shown: string): Promise<number> {
  return profiled(page, `open ${name}`, async () => {
    await page.reload({ waitUntil: 'commit' });
    await page.waitForFunction((selector) => document.querySelector(selector), shown);
    await nextFrame(page);
    return page.evaluate(() => performance.now());
  });
}

async function perStep(page: Page, step: (offset: number) => Promise<void>): Promise<number> {
  const total = await timed(async () => {
    for (let at = 1; at <= STEPS; at++) {
      await step(Math.min(at, STEPS - at));
      await nextFrame(page);
    }
  });
  return total / STEPS;
}

interface Spot {
  readonly x: number;
  readonly y: number;
}

/** Goes out and back, so that each round finds the same picture. */
async function dragTime(page: Page, { x, y }: Spot): Promise<number> {
  await page.mouse.move(x, y);
  await page.mouse.down();
  const time = await perStep(page, (offset) => page.mouse.move(x + 9 * offset, y + 3 * offset));
  await page.mouse.up();
  return time;
}

async function zoomTime(page: Page, { x, y }: Spot): Promise<number> {
  await page.mouse.move(x, y);
  let step = 0;
  return perStep(page, () => page.mouse.wheel(0, ++step <= STEPS / 2 ? -8 : 8));
}

/** The place nearest to the middle where the pointer meets `selector`. */
async function spotOn(page: Page, selector: string): Promise<Spot | undefined> {
  return page.evaluate((wanted) => {
    const box = document.querySelector('.react-flow')?.getBoundingClientRect() ?? new DOMRect();
    for (let reach = 0; reach < 300; reach += 3) {
      for (let turn = 0; turn < 6.3; turn += 0.2) {
        const x = box.x + box.width / 2 + reach * Math.cos(turn);
        const y = box.y + box.height / 2 + reach * Math.sin(turn) * 0.6;
        if (document.elementFromPoint(x, y)?.matches(wanted)) return { x, y };
      }
    }
    return undefined;
  }, selector);
}

/** Undefined where there is no card to take hold of. */
const GESTURES: Record<string, (page: Page) => Promise<number>> = {
  Drag: async (page) => {
    const spot = await spotOn(page, '.card-header, .card-header *');
    return spot ? dragTime(page, spot) : Number.NaN;
  },
  Pan: async (page) =>
    dragTime(page, (await spotOn(page, '.react-flow__pane')) ?? { x: 600, y: 300 }),
  Zoom: (page) => zoomTime(page, { x: 680, y: 300 }),
};

async function zoomOutTo(app: App, percent: number): Promise<void> {
  const { page } = app;
  await app.command('topic3_hub');
  for (let step = 0; step < 40; step++) {
    if (Number.parseInt(await page.locator('.zoom-level').innerText(), 10) <= percent) return;
    await page.keyboard.press('-');
    await page.waitForTimeout(160);
  }
  throw new Error(`The canvas does not zoom out to ${percent}%.`);
}

export async function run(): Promise<void> {
  await buildPage('plain-flow');
  await withBrowser(async (open) => {
    const plain = await open('bench/plain-flow/');
    const small = await importProject(await open('app/'), largeProject(20));
    const large = await importProject(await open('app/'), largeProject(2000));
    const opening = await sideBySide({
      ours: async () => {
        const time = await openingTime(large.page, 'ours', '.drawn-overview');
        await large.page.locator('.view-lines').waitFor();
        return time;
      },
      plain: () => openingTime(plain, 'plain', '.react-flow__edge'),
    });
    printTable('Opening 2,000 tables', [
      {
        Vaultwright: duration(opening.ours),
        [PLAIN]: duration(opening.plain),
        Ratio: ratio(opening.plain, opening.ours),
      },
    ]);

    const blank = await open('app/');
    await blank.goto('about:blank');
    // Any page that zooms must be able to keep the wheel from scrolling.
    await blank.evaluate(() =>
      addEventListener('wheel', (event) => event.preventDefault(), { passive: false }),
    );
    const rows: Record<string, string>[] = [];
    for (const percent of [80, 30, 4]) {
      for (const app of [small, large]) await zoomOutTo(app, percent);
      for (const [gesture, time] of Object.entries(GESTURES)) {
        const times = await sideBySide(
          {
            'Empty page': () =>
              (gesture === 'Zoom' ? zoomTime : dragTime)(blank, { x: 600, y: 300 }),
            '20 tables': () => time(small.page),
            '2,000 tables': () =>
              profiled(large.page, `${gesture} ${percent}`, () => time(large.page)),
            ...(percent === 80 &&
              gesture === 'Drag' && { [PLAIN]: () => dragTime(plain, PLAIN_HEADER) }),
          },
          Math.min(ROUNDS, 3),
        );
        if (Number.isNaN(times['2,000 tables'])) continue;
        const cells = Object.entries(times).map(([name, each]) => [name, duration(each)]);
        rows.push({ Gesture: `${gesture} at up to ${percent}%`, ...Object.fromEntries(cells) });
      }
    }
    printTable('One pointer step', rows);
  });
}
