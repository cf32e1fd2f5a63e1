import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { builtCli, writeFiles } from '../testing/built-cli';
import { itemPipeline } from '../testing/test-vault';

const { workspace } = builtCli();

test('writes a site despite errors, and later removes only its own stale pages', () => {
  const { cwd, run } = workspace({
    'p/feed.dvpd.json': JSON.stringify(itemPipeline()),
    'p/broken.dvpd.json': '{',
  });
  const path = (file) => join(cwd, 'site', file);
  const first = run('docs', 'p', '--out', 'site', '--dialect', 'sqlserver');
  expect([first.status, first.stderr]).toEqual([1, expect.stringContaining('broken.dvpd.json:1')]);
  expect(readFileSync(path('tables/vault.info.html'), 'utf8')).toContain('colour');
  expect(readFileSync(path('metadata-mart.sql'), 'utf8')).toContain('NVARCHAR');
  expect(readFileSync(path('assets/site.css'), 'utf8')).toMatch(/--surface.*data:font\/woff2/s);

  const kept = () =>
    ['problems.html', 'sources/broken.html', 'sources/mine.html'].map((each) =>
      existsSync(path(each)),
    );
  writeFiles(cwd, { 'site/sources/mine.html': '<!doctype html>' });
  expect(kept()).toEqual([true, true, true]);
  rmSync(join(cwd, 'p/broken.dvpd.json'));
  expect(run('docs', 'p', '--out', 'site').status).toBe(0);
  expect(kept()).toEqual([false, false, true]);
});
