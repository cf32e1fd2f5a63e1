import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { printBaseline } from '../core/migrate/baseline';
import { builtCli } from '../testing/built-cli';
import { postgresPrograms, startPostgres } from '../testing/postgres-server';
import { itemPipeline } from '../testing/test-vault';

const { workspace } = builtCli();
const programs = postgresPrograms();

const model = (types) => JSON.stringify(itemPipeline({ colour: 'VARCHAR(10)', ...types }));

function versions(types) {
  const space = workspace({
    'old/a.dvpd.json': model({}),
    'new/a.dvpd.json': model(types),
    'baseline.json': printBaseline({ label: 'v1', files: new Map([['a.dvpd.json', model({})]]) }),
  });
  const migrate = (older, ...more) =>
    space.run('migrate', older, 'new', '--dialect', 'postgres', ...more);
  return { ...space, migrate };
}

test.skipIf(!programs)('psql loads, migrates from a baseline and loads again', async () => {
  const { cwd, run, migrate } = versions({ colour: 'TEXT', age: 'INTEGER' });
  for (const version of ['old', 'new'])
    run('generate', version, '--dialect', 'postgres', '--out', `${version}-sql`);
  const read = (path) => readFileSync(join(cwd, path), 'utf8');
  const server = await startPostgres(programs);
  onTestFinished(server.stop);
  const script = [
    read('old-sql/ddl.sql'),
    `INSERT INTO landing.feed VALUES ('a', 'red'), ('b', 'red');`,
    read('old-sql/run-all.sql'),
    migrate('baseline.json').stdout,
    read('new-sql/ddl.sql'),
    `UPDATE landing.feed SET age = 7 WHERE id = 'b';`,
    read('new-sql/run-all.sql'),
    'SELECT id, count(*) FROM vault.info_history JOIN vault.item USING (hk_item) GROUP BY 1 ORDER BY 1;',
  ];
  const { status, output } = await server.psql(script.join('\n'), '-v', 'ON_ERROR_STOP=1');
  expect([status, output.trim()]).toEqual([0, 'a|1\nb|2']);
});

test('a change of keys is refused until successors are asked for', () => {
  const { migrate } = versions({ shop: ['TEXT', 'item'] });
  expect(migrate('old')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: vault\.item: Its key .*--successors/s),
  });
  expect(migrate('old', '--successors').stdout).toContain(
    'ALTER TABLE vault.item RENAME TO item_old_',
  );
});

test('notes in the newer project what is left behind, once, and an erasure then reaches it', () => {
  const mail = [{ field_type: 'TEXT', xvw_personal: true }, 'info'];
  const { cwd, run } = workspace({
    'old/a.dvpd.json': model({ mail }),
    'new/a.dvpd.json': model({}),
  });
  const migrate = () => run('migrate', 'old', 'new', '--dialect', 'duckdb');
  expect(migrate().stderr).toContain('Wrote new/left-behind/1.json');
  expect(migrate()).toMatchObject({ status: 0, stderr: '' });
  const erase = () => run('erase', 'new', '--hub', 'item', '--key', 'a', '--dialect', 'duckdb');
  expect(erase().stdout).toContain('UPDATE vault.info\nSET\n  mail = NULL');

  writeFileSync(join(cwd, 'new/left-behind/1.json'), '{');
  expect(erase()).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('1.json'),
  });
});

test('an error in a project is named with its place, and stops the script', () => {
  expect(versions({ age: 'AGE' }).migrate('old')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^new\/a\.dvpd\.json:1:\d+: /),
  });
});
