// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the placeholders are the subject
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { setLoadDate } from '../core/generate/scripts';
import { openEngine } from '../sandbox/node-engines';
import { builtCli } from '../testing/built-cli';
import { changeFeed, FEED_FIELDS, itemPipeline } from '../testing/test-vault';

const { workspace } = builtCli();

function project(settings = {}) {
  const document = itemPipeline({ colour: 'TEXT', ...FEED_FIELDS }, {}, changeFeed('info'));
  document.data_vault_model[0].schema_name = '${ENV}_vault';
  return workspace({
    'p/vaultwright.json': JSON.stringify(settings),
    'p/feed.dvpd.json': JSON.stringify(document),
  });
}

test('--set gives a placeholder its value, written as NAME=VALUE', () => {
  const { run } = project();
  expect(run('check', 'p')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--set NAME=VALUE'),
  });
  expect(run('check', 'p', '--set', 'ENV=dev').status).toBe(0);
  expect(run('check', 'p', '--set', 'dev').status).toBe(2);
});

test('two environments in one database keep their deliveries, dates and feeds apart', async () => {
  const { cwd, run } = project({ placeholders: { ENV: 'dev' } });
  run('generate', 'p', '--dialect', 'duckdb', '--out', 'dev');
  run('generate', 'p', '--dialect', 'duckdb', '--out', 'prod', '--set', 'ENV=prod');
  const script = (path) => readFileSync(join(cwd, path), 'utf8');
  const engine = await openEngine('duckdb');
  onTestFinished(() => engine.close());
  await engine.run(`${script('dev/ddl.sql')} ${script('prod/ddl.sql')}
    INSERT INTO landing.dev_feed VALUES ('a', 'made up', 9, 'I');
    INSERT INTO landing.prod_feed VALUES ('a', 'real', 1, 'I');`);
  await engine.run(setLoadDate('duckdb', '2030-01-01') + script('dev/load/feed.sql'));
  await engine.run(setLoadDate('duckdb', '2024-01-01') + script('prod/load/feed.sql'));
  const { rows } = await engine.query(`SELECT d.colour, p.colour
    FROM dev_vault.info_current AS d, prod_vault.info_current AS p`);
  expect(rows).toEqual([['made up', 'real']]);
});
