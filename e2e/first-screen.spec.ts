import { gzipSync } from 'node:zlib';
import { expect, test } from './support/app';

test('the first screen loads under 300 kB of compressed script', async ({ app, page }) => {
  const scripts = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response));
  await app.page.goto('/');
  await expect(page.getByRole('button', { name: 'Open the example' })).toBeVisible();
  const bodies = await Promise.all(scripts.map((script) => script.body()));
  const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(300_000);
});
