import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync, truncateSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { foldedPath, pathGiver } from '../core/project/paths';
import { builtCli, writeFiles } from '../testing/built-cli';
import { dvpd, field, hub } from '../testing/dvpd-parts';
import { ODD_NAMES } from '../testing/odd-names';
import { readFolder } from '../testing/shared-data';

import { SOUND_PARQUET, STALLING_PARQUET } from '../testing/stalling-parquet';
import { stallingFiles } from './parquet-trial';

const { main, workspace } = builtCli();

const source = (name, table = 'shop_hub', more = {}) =>
  dvpd([hub(table)], [field('no', table)], { pipeline_name: name, ...more });
const filesIn = (cwd, folder) => new Map(readFolder(join(cwd, folder)));
const paths = (cwd, folder) => [...filesIn(cwd, folder).keys()];
const GENERATE = ['generate', 'p', '--dialect', 'duckdb', '--out', 'out'];

function expectPortable(written) {
  expect(written.map(pathGiver())).toEqual(written);
  expect(new Set(written.map(foldedPath)).size).toBe(written.length);
}

test('each odd name gets its own files in the output folder, or an error', () => {
  const { cwd, run } = workspace(
    Object.fromEntries(ODD_NAMES.map((name, at) => [`p/${at}.dvpd.json`, source(name, name)])),
  );
  const { stderr } = run(...GENERATE);
  const refused = new Set(stderr.match(/^p\/\d+(?=\S+ (?!warning))/gm));
  const scripts = paths(cwd, 'out/load');
  expect(scripts.length + refused.size).toBe(ODD_NAMES.length);
  expect(scripts).toEqual(expect.arrayContaining(['__proto__.sql', '_CON.sql', '_._x.sql']));
  run('docs', 'p', '--out', 'site');
  const tables = new Set(ODD_NAMES.map((name) => name.toLowerCase()));
  expect(paths(cwd, 'site/tables')).toHaveLength(tables.size);
  expect(paths(cwd, 'site/sources')).toHaveLength(ODD_NAMES.length);
  expectPortable(paths(cwd, '.'));
  expect(readdirSync(cwd).sort()).toEqual(['out', 'p', 'site']);
});

test('import keeps a source and a sample for each odd name', () => {
  const { cwd, run } = workspace({
    'a.json': JSON.stringify(
      Object.fromEntries(ODD_NAMES.map((name, at) => [name, [{ [`id${at}`]: at }]])),
    ),
  });
  expect(run('import', 'a.json', '--out', 'p')).toMatchObject({ status: 0, stderr: '' });
  expect(paths(cwd, 'p/samples')).toHaveLength(ODD_NAMES.length);
  expect(JSON.parse(run('check', 'p', '--json').stdout).documents).toBe(ODD_NAMES.length);
  expectPortable(paths(cwd, '.'));
});

test('the scripts of a removed or broken pipeline go, and the user’s own stay', () => {
  const { cwd, run } = workspace({
    'p/a.dvpd.json': source('a'),
    'p/b.dvpd.json': source('b', 'shop_hub', { xvw_persistent_stage: true }),
    'p/c.dvpd.json': source('c'),
  });
  run(...GENERATE);
  expect(paths(cwd, 'out')).toContain('replay/b.sql');
  rmSync(join(cwd, 'p/b.dvpd.json'));
  const copy = filesIn(cwd, 'out').get('load/b.sql');
  writeFiles(cwd, { 'p/c.dvpd.json': '{', 'out/load/my-b.sql': copy });
  run(...GENERATE);
  expect(paths(cwd, 'out').sort().join(' ')).toBe(
    'ddl.sql load-order.json load/a.sql load/my-b.sql run-all.sql',
  );
});

test.skipIf(process.platform === 'win32')('Ctrl+C leaves the old output whole', async () => {
  const many = Array.from({ length: 400 }, (_, at) => [`p/${at}.dvpd.json`, source(`s${at}`)]);
  const { cwd } = workspace({ ...Object.fromEntries(many), 'out/index.html': 'old' });
  const watcher = watch(join(cwd, 'out'));
  const child = spawn(process.execPath, [main, 'docs', 'p', '--out', 'out'], {
    cwd,
    stdio: 'ignore',
  });
  await once(watcher, 'change');
  child.kill('SIGINT');
  watcher.close();
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
  expect(readdirSync(join(cwd, 'out'))).toEqual(['index.html']);
  expect(filesIn(cwd, 'out').get('index.html')).toBe('old');
});

test('a Parquet file that stalls the library is given up, and the next is read', async () => {
  const { cwd, run } = workspace({ 'a.parquet': STALLING_PARQUET, 'b.parquet': SOUND_PARQUET });
  const [a, b] = ['a.parquet', 'b.parquet'].map((file) => join(cwd, file));
  const patience = [0.5, 60];
  expect([...(await stallingFiles([a, b], main, () => patience.shift()))]).toEqual([a]);
  expect(run('import', 'b.parquet', '--out', 'p')).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['check p', 'p/b.dvpd.json', '20 MB'],
  ['compile p --out out', 'p/b.dvpd.json', '20 MB'],
  ['run p', 'p/samples/a/1.csv', '400 MB'],
  ['import a.csv --out out', 'a.csv', '400 MB'],
  ['migrate baseline.json p --dialect duckdb', 'baseline.json', '400 MB'],
  ['rebuild p a.csv --dialect duckdb', 'a.csv', '400 MB'],
])('%s refuses a huge %s without reading it', (command, path, limit) => {
  const { cwd, run } = workspace({ 'p/a.dvpd.json': source('a'), [path]: '' });
  truncateSync(join(cwd, path), 401 * 1024 ** 2);
  const { status, stderr } = run(...command.split(' '));
  expect([status, stderr]).toEqual([1, expect.stringContaining(`${limit}, which is the limit`)]);
  expect(stderr).toContain(path);
});
