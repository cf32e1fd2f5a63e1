import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { builtCli } from '../testing/built-cli';
import { postgresPrograms, startPostgres } from '../testing/postgres-server';
import { counterPipeline } from '../testing/staging-models';
import { itemPipeline } from '../testing/test-vault';

const programs = postgresPrograms();
const { workspace } = builtCli();
const FILES = {
  'shop/feed.dvpd.json': JSON.stringify(
    counterPipeline({ xvw_persistent_stage: true }, "'A-' || account"),
  ),
  'shop/items.dvpd.json': JSON.stringify(itemPipeline(undefined, {}, { pipeline_name: 'items' })),
};

it.skipIf(!programs)('rebuilds a vault through psql, by the commands of the manual', async () => {
  const server = await startPostgres(programs);
  onTestFinished(() => server.stop());
  const psql = async (script, ...options) => {
    const { status, output, errors } = await server.psql(
      script,
      '-v',
      'ON_ERROR_STOP=1',
      ...options,
    );
    expect(status, errors).toBe(0);
    return output;
  };
  const { cwd, run } = workspace(FILES);
  run('generate', 'shop', '--dialect', 'postgres', '--out', 'sql');
  const script = (path) => readFileSync(join(cwd, 'sql', path), 'utf8');
  await psql(script('ddl.sql'));
  for (const rows of ["('a', 5), ('a', 5)", "('a', 5), ('b', 1)"])
    await psql(
      `TRUNCATE landing.feed; INSERT INTO landing.feed VALUES ${rows};\n${script('load/feed.sql')}`,
    );
  const history = () =>
    psql('SELECT counter, hk_booking, dv_load_date FROM vault.tally WHERE counter <> 0 ORDER BY 1');
  const before = await history();
  expect(before.match(/^-?\d/gm)).toEqual(['-1', '1', '2']);

  await psql(
    `ALTER SCHEMA vault RENAME TO old; ALTER SCHEMA vault_meta RENAME TO old_meta;\n${script('ddl.sql')}`,
  );
  writeFileSync(
    join(cwd, 'deliveries.csv'),
    await psql(script('kept-deliveries.sql'), '--csv', '-P', 'tuples_only=off'),
  );
  const rebuild = (...more) =>
    run('rebuild', 'shop', 'deliveries.csv', '--dialect', 'postgres', ...more);
  expect(rebuild()).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('--partial'),
  });
  const { stdout, stderr, status } = rebuild('--partial');
  expect([status, stderr]).toEqual([0, 'warning: Not rebuilt: items has no persistent stage.\n']);
  await psql(stdout);
  expect(await history()).toBe(before);
});

it.each([
  ['items,2024-01-01 00:00:00', /list.csv:2:1: "items" is no pipeline with a persistent stage/],
  ['feed,yesterday', /list.csv:2:1: This is not a pipeline and a load date/],
])('prints no script for a list with the line %s', (line, message) => {
  const { run } = workspace({ ...FILES, 'list.csv': `feed,2024-01-01 00:00:00\n${line}\n` });
  expect(run('rebuild', 'shop', 'list.csv', '--dialect', 'postgres')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});
