import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BUILT_IN_PROFILE_JSON } from '../core/dvpd/profile';
import { builtCli, writeFiles } from '../testing/built-cli';
import { dvpd, field, hub, link } from '../testing/dvpd-parts';
import { readFolder } from '../testing/shared-data';

const { home, main, workspace } = builtCli();

const source = (name, more = {}) =>
  dvpd([hub('shop_hub')], [field('no', 'shop_hub', {}, more)], { pipeline_name: name });
const profile = (type) => JSON.stringify({ ...BUILT_IN_PROFILE_JSON, table_key_column_type: type });
const output = (cwd, folder = 'out') => Object.fromEntries(readFolder(join(cwd, folder)));
const lines = (text) => text.split('\n').filter(Boolean);

describe('usage', () => {
  test.skipIf(process.platform === 'win32')(
    'the built file runs by itself, and explains the exit codes',
    () => {
      const { status, stdout } = spawnSync(main, ['--help'], { encoding: 'utf8' });
      expect(status).toBe(0);
      expect(stdout).toMatch(/serve.*check.*compile.*2 for wrong usage/s);
    },
  );

  test.each([
    ['', 'Usage:'],
    ['chek p', 'Did you mean check?'],
    ['compile p', '--out'],
    ['generate p --out out --dialect oracle', 'Allowed choices are postgres'],
    ['check nowhere', 'nowhere does not exist'],
    ['check p/a.dvpd.json', 'is a file'],
    ['compile p --out p/a.dvpd.json', 'is a file'],
    ['compile p --out out --profiles p', 'holds no *profile.json'],
    ['serve --port 70000', 'from 0 to 65535'],
  ])('"%s" exits with 2', (command, words) => {
    const { status, stderr } = workspace({ 'p/a.dvpd.json': source('a') }).run(
      ...command.split(' ').filter(Boolean),
    );
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
  });
});

describe('check', () => {
  const disagreeing = {
    'p/a.dvpd.json': source('a'),
    'p/deep/er/b.dvpd.json': source('b', { field_type: 'INT' }),
  };

  test('names each place from the working directory', () => {
    const { status, stderr, stdout } = workspace(disagreeing).run('check', 'p');
    expect([status, stdout]).toEqual([1, expect.stringContaining('2 errors')]);
    expect(lines(stderr)).toEqual([
      expect.stringMatching(/^p\/a\.dvpd\.json:16:18: The declarations .* \[conflict-type\]$/),
      expect.stringMatching(/^p\/deep\/er\/b\.dvpd\.json:16:18: /),
    ]);
  });

  test('prints JSON on request', () => {
    const { status, stdout, stderr } = workspace(disagreeing).run('check', 'p', '--json');
    const { errors, problems } = JSON.parse(stdout);
    expect([status, stderr, errors]).toEqual([1, '', 2]);
    expect(problems[1]).toMatchObject({
      file: 'p/deep/er/b.dvpd.json',
      line: 16,
      column: 18,
      end_column: 23,
      code: 'conflict-type',
      table: 'vault.shop_hub',
    });
  });

  test('passes with advice, and reads nothing that is not part of the model', () => {
    const { cwd, run } = workspace({
      'a.dvpd.json': `\uFEFF${dvpd([hub('h'), link('l', ['h'])], [field('no', 'h')])}`,
      'node_modules/x/b.dvpd.json': '{',
      '.git/c.dvpd.json': '{',
      'samples/orders/1.csv': Buffer.from([0xff]),
    });
    symlinkSync(cwd, join(cwd, 'loop'), 'junction');
    const { status, stderr } = run('check', '.');
    expect([status, lines(stderr)]).toEqual([0, [expect.stringContaining(': advice: ')]]);
  });

  test('fails on a folder without a project', () => {
    const { status, stderr } = workspace().run('check', '.');
    expect([status, stderr]).toEqual([1, expect.stringContaining('holds no')]);
  });

  test('keeps each problem on one line', () => {
    const text = dvpd([hub('h'), hub('two\nlines')], [field('no', 'h')]);
    expect(lines(workspace({ 'a.dvpd.json': text }).run('check', '.').stderr)).toEqual([
      expect.stringContaining('"two\\u000alines"'),
    ]);
  });
});

describe('compile', () => {
  test('judges each document alone, goes on after bad ones, and repeats its bytes', () => {
    const { cwd, run } = workspace({
      'p/a.dvpd.json': source('same'),
      'p/b.dvpd.json': '{',
      'p/c.dvpd.json': Buffer.from(source('größe'), 'latin1'),
      'p/sub/d.dvpd.json': source('same', { field_type: 'INT' }),
      'out/b.dvpi.json': 'from when b was valid',
      'out/notes.txt': 'mine',
    });
    const { status, stderr } = run('compile', 'p', '--out', 'out');
    expect(status).toBe(1);
    expect(lines(stderr).sort()).toEqual([
      expect.stringMatching(/^p\/b\.dvpd\.json:1:2: .*\[json-syntax\]$/),
      expect.stringMatching(/^p\/c\.dvpd\.json:1:1: .*not UTF-8.*\[unreadable-file\]$/),
    ]);
    expect(Object.keys(output(cwd))).toEqual(['a.dvpi.json', 'd.dvpi.json', 'notes.txt']);
    run('compile', join(cwd, 'p'), '--out', 'again');
    expect({ ...output(cwd, 'again'), 'notes.txt': 'mine' }).toEqual(output(cwd));
  });

  test('lets two folders share an output folder', () => {
    const { cwd, run } = workspace({ 'p/a.dvpd.json': source('a'), 'q/b.dvpd.json': source('b') });
    for (const folder of ['p', 'q']) run('compile', folder, '--out', 'out');
    expect(Object.keys(output(cwd))).toEqual(['a.dvpi.json', 'b.dvpi.json']);
  });

  test.each([
    ['p/pipelines/a.dvpd.json', 'CHAR(41)'],
    ['p/pipelines', 'CHAR(41)'],
    ['p --profiles given', 'CHAR(42)'],
    ['plain/pipelines/a.dvpd.json', 'CHAR(43)'],
    ['lone/a.dvpd.json', 'CHAR(32)'],
  ])('%s takes the profile with %s', (args, type) => {
    const { cwd, run } = workspace({
      'p/vaultwright.json': '{}',
      'p/pipelines/a.dvpd.json': source('a'),
      'p/rules/x.model_profile.json': profile('CHAR(41)'),
      'given/x.model_profile.json': profile('CHAR(42)'),
      'plain/pipelines/a.dvpd.json': source('a'),
      'plain/profiles/x.model_profile.json': profile('CHAR(43)'),
      'lone/a.dvpd.json': source('a'),
      'lone/elsewhere/x.model_profile.json': profile('CHAR(44)'),
    });
    expect(run('compile', ...args.split(' '), '--out', 'out').status).toBe(0);
    expect(JSON.parse(output(cwd)['a.dvpi.json']).parse_sets[0].hashes[0].column_type).toBe(type);
  });

  test('does not fall back on the built-in profile when a profile is unreadable', () => {
    const { cwd, run } = workspace({
      'a.dvpd.json': source('a'),
      'x.model_profile.json': Buffer.from([0xff]),
    });
    expect([run('compile', '.', '--out', 'out').status, output(cwd)]).toEqual([1, {}]);
  });

  test('lets neither of two documents take one output name', () => {
    const { cwd, run } = workspace({
      'x/a.dvpd.json': source('a'),
      'y/A.dvpd.json': source('b'),
      'c.dvpd.json': source('c'),
    });
    const { status, stderr } = run('compile', '.', '--out', 'out');
    expect([status, stderr.match(/duplicate-output/g).length]).toEqual([1, 2]);
    expect(Object.keys(output(cwd))).toEqual(['c.dvpi.json']);
  });
});

describe('serve', () => {
  async function start() {
    writeFiles(home, {
      'dist/app/index.html': '<title>App</title>',
      'dist/app/db.wasm': 'w',
      'dist/app-private/note.txt': 'private',
    });
    const server = spawn(process.execPath, [main, 'serve', '--port', '0', '--no-open']);
    onTestFinished(() => server.kill());
    const [greeting] = await once(server.stdout, 'data');
    const { hostname, port } = new URL(/http:\S+/.exec(greeting)[0]);
    // Unlike fetch, this sends the path as it is given.
    const request = async (path) => {
      const [response] = await once(get({ hostname, port, path }), 'response');
      const body = (await response.toArray()).join('');
      return { status: response.statusCode, type: response.headers['content-type'], body };
    };
    return { hostname, port, request };
  }

  test('serves the app on loopback, and nothing beside it', async () => {
    const { hostname, request } = await start();
    expect(hostname).toBe('127.0.0.1');
    for (const path of [
      '/../cli/main.js',
      '/%2e%2e/cli/main.js',
      '/..%2fapp-private/note.txt',
      '/%',
      '/%00',
      '/gone.js',
    ]) {
      expect([path, (await request(path)).status]).toEqual([path, 404]);
    }
    expect(await request('/')).toMatchObject({ status: 200, body: '<title>App</title>' });
    expect(await request('/db.wasm')).toMatchObject({ type: 'application/wasm' });
  });

  test('says what to do when its port is taken', async () => {
    const { port } = await start();
    const { status, stderr } = workspace().run('serve', '--port', port, '--no-open');
    expect([status, stderr]).toEqual([1, expect.stringContaining('Choose another with --port')]);
  });
});

describe('generate', () => {
  const generate = (space) => space.run('generate', 'p', '--dialect', 'postgres', '--out', 'out');

  test('writes the same scripts each time', () => {
    const space = workspace({ 'p/a.dvpd.json': source('a'), 'p/b.dvpd.json': source('../b') });
    expect(generate(space).status).toBe(0);
    const first = output(space.cwd);
    expect(Object.keys(first)).toEqual([
      'ddl.sql',
      'load-order.json',
      'load/_._b.sql',
      'load/a.sql',
      'run-all.sql',
    ]);
    generate(space);
    expect(output(space.cwd)).toEqual(first);
  });

  test('a bad document stops no other, and leaves no stale script', () => {
    const space = workspace({
      'p/a.dvpd.json': source('a'),
      'p/b.dvpd.json': dvpd(
        [hub('other_hub')],
        [field('no', 'other_hub', {}, { field_type: 'Varchar(20))' })],
        { pipeline_name: 'b' },
      ),
      'out/load/b.sql': '-- Loads b. Written by Vaultwright.',
      'out/replay/a.sql': 'mine',
    });
    const { status, stderr } = generate(space);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^p\/b.dvpd.json:\d+:\d+: /)]);
    expect(Object.keys(output(space.cwd))).toEqual([
      'ddl.sql',
      'load-order.json',
      'load/a.sql',
      'replay/a.sql',
      'run-all.sql',
    ]);
  });
});
