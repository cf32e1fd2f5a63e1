import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import sirv from 'sirv';
import { build } from 'vite';
import { App, file } from '../../e2e/support/app';
import { findChromium } from '../../e2e/support/find-chromium.js';
import { duration } from '../measure';

/** Builds a baseline's folder, which `open` then finds at `bench/<name>/`. */
export async function buildPage(name: string): Promise<void> {
  await build({
    root: `bench/browser/${name}`,
    base: './',
    configFile: false,
    logLevel: 'error',
    build: { outDir: `../../../dist/bench/${name}` },
  });
}

/** Serves `dist` on loopback. `open` gives a page with empty storage, at a path below `dist`. */
export async function withBrowser(
  work: (open: (path: string) => Promise<Page>) => Promise<void>,
): Promise<void> {
  const server = createServer(sirv('dist', { etag: true }));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    await work(async (path) => {
      const page = await browser.newPage({
        viewport: { width: 1366, height: 768 },
        serviceWorkers: 'block',
      });
      page.setDefaultTimeout(60_000);
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/${path}`);
      return page;
    });
  } finally {
    await browser.close();
    server.close();
  }
}

export async function importProject(page: Page, files: Map<string, string>): Promise<App> {
  const app = new App(page);
  const zip = zipSync(Object.fromEntries([...files].map(([path, text]) => [path, strToU8(text)])));
  await app.importFiles([file('project.zip', zip)]);
  await page.locator('.drawn-overview, .card').first().waitFor();
  await untilSaved(app);
  return app;
}

export async function untilSaved(app: App): Promise<void> {
  // An open dialog hides the status from a search by role.
  await app.page.getByLabel('Save status').getByText('Saved', { exact: true }).waitFor();
}

export function nextFrame(page: Page): Promise<void> {
  return page.evaluate(
    () => new Promise<void>((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  );
}

/** With BENCH_PROFILES, writes a CPU profile of the page during the work into that folder. */
export async function profiled<T>(page: Page, name: string, work: () => Promise<T>): Promise<T> {
  const folder = process.env.BENCH_PROFILES;
  if (!folder) return work();
  const session = await page.context().newCDPSession(page);
  await session.send('Profiler.enable');
  await session.send('Profiler.setSamplingInterval', { interval: 300 });
  await session.send('Profiler.start');
  const result = await work();
  const { profile } = await session.send('Profiler.stop');
  writeFileSync(join(folder, `${name.replace(/\W+/g, '-')}.cpuprofile`), JSON.stringify(profile));
  return result;
}

/** The longest task of the page during the work, or 0: the browser reports none under 50 ms. */
export async function longestTask(page: Page, work: () => Promise<unknown>): Promise<number> {
  const tasks = await page.evaluateHandle(() => {
    const lengths = [0];
    new PerformanceObserver((list) =>
      lengths.push(...list.getEntries().map(({ duration }) => duration)),
    ).observe({ type: 'longtask' });
    return lengths;
  });
  await work();
  await nextFrame(page);
  return tasks.evaluate((lengths) => Math.max(...lengths));
}

/** From the last `event` of the action to the end of the frame by which all `selectors` show something new. */
export async function reactionTime(
  page: Page,
  event: 'pointerup' | 'keydown',
  selectors: readonly string[],
  action: () => Promise<unknown>,
): Promise<number> {
  const watch = await page.evaluateHandle(
    ([type, watched]) => ({
      time: new Promise<number>((resolve) => {
        let start = Number.NaN;
        const listening = new AbortController();
        addEventListener(
          type,
          ({ timeStamp }) => {
            start = timeStamp;
          },
          { capture: true, signal: listening.signal },
        );
        // An editor draws only the lines in view, but its height follows them all.
        const shown = (): string[] =>
          watched.map((selector) => {
            const element = document.querySelector<HTMLElement>(selector);
            return `${element?.style.height} ${element?.textContent}`;
          });
        const before = shown();
        const onFrame = (): void => {
          setTimeout(() => {
            if (Number.isNaN(start) || shown().some((now, at) => now === before[at]))
              return void requestAnimationFrame(onFrame);
            listening.abort();
            resolve(performance.now() - start);
          });
        };
        requestAnimationFrame(onFrame);
      }),
    }),
    [event, selectors] as const,
  );
  await action();
  return watch.evaluate(({ time }) => time);
}

export function taskText(length: number): string {
  return length === 0 ? 'under 50 ms' : duration(length);
}
