import { expect, it, onTestFinished } from 'vitest';
import { openEngine } from '../../sandbox/node-engines';
import { ref } from '../../testing/dvpd-parts';
import { erase, expectErased, KEPT, personal } from '../../testing/erasing';
import { migrateTo } from '../../testing/migrating';
import { itemPipeline, pipelineOf, projectOf, TestVault } from '../../testing/test-vault';
import { projectScripts } from '../generate/scripts';
import { isError } from '../problem';
import { withChanges } from '../project/project';
import { projectProblems } from '../project/project-problems';

const PEOPLE = itemPipeline({ mail: [personal(), 'info'] });

const listOf = (mail, more = {}) =>
  pipelineOf(
    { id: ['VARCHAR(10)', 'staff'], mail: [mail, 'staff'] },
    [ref('staff', { diff_hash_column_name: 'hd' })],
    more,
  );

const queried = (mail) =>
  listOf(mail, {
    pipeline_name: 'list',
    data_extraction: { xvw_query: 'SELECT hk_item AS id, mail FROM vault.info_current' },
  });

const beside = (settings, more = {}) =>
  pipelineOf(
    { id: ['VARCHAR(10)', 'staff'], mail: [personal('TEXT', settings)] },
    [ref('staff', { diff_hash_column_name: 'hd' })],
    { pipeline_name: 'list', ...more },
  );

it.each([
  ['is marked', listOf(personal(), { pipeline_name: 'list' }), 1],
  [
    'needs encryption',
    listOf({ field_type: 'TEXT', needs_encryption: true }, { pipeline_name: 'list' }),
    1,
  ],
  ['is only in its rejects', beside({}), 1],
  ['is ignored', beside({ xvw_ignored: true }), 0],
  ['is ignored, but kept', beside({ xvw_ignored: true }, KEPT), 1],
  ['a query makes of a personal one', queried('TEXT'), 1],
  ['is declared to tell of nobody', queried({ field_type: 'TEXT', xvw_personal: false }), 0],
])('judges a reference table with a column that %s', (_, list, count) => {
  const project = projectOf([PEOPLE, list]);
  const errors = projectProblems(project).filter(isError);
  expect(errors.map(({ code }) => code)).toEqual(Array(count).fill('personal-reference'));
  expect(projectScripts(project, 'duckdb').has('load/list.sql')).toBe(count === 0);
});

it('writes no view over a satellite whose source it refuses', () => {
  const document = itemPipeline({ mail: [personal(), 'info', 'staff'] });
  document.data_vault_model[0].tables.push(ref('staff', { diff_hash_column_name: 'hd' }));
  const derived_tables = [
    {
      kind: 'dimension',
      name: 'item_dim',
      type: 1,
      parent: 'vault.item',
      satellites: [{ table: 'vault.info' }],
    },
  ];
  const project = withChanges(projectOf(document), [
    ['vaultwright.json', JSON.stringify({ derived_tables })],
  ]);
  expect(projectScripts(project, 'duckdb').get('ddl.sql')).toContain('No SQL for mart.item_dim');
});

it('fails an erasure while a former reference table has a column that is personal by now', async () => {
  const engine = await openEngine('duckdb');
  onTestFinished(() => engine.close());
  const vault = await TestVault.of(engine, listOf('TEXT'));
  await vault.load([['1', 'SECRET']]);
  await migrateTo(vault, projectOf(PEOPLE));
  await expect(erase(vault, 'item', '1')).rejects.toThrow('NOT complete');
  await engine.run('DROP TABLE vault.staff CASCADE');
  await expectErased(vault, 'item', '1');
});
