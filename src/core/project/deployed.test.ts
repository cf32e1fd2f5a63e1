// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the placeholders are the subject
import { expect, it } from 'vitest';
import { migrationOf } from '../../testing/migrating';
import { itemPipeline } from '../../testing/test-vault';
import { projectScripts } from '../generate/scripts';
import { isError } from '../problem';
import { withPlaceholders } from './deployed';
import { openProject } from './project';
import { projectProblems } from './project-problems';

function projectWith(settings, schema = 'vault', name = 'feed') {
  const document = { ...itemPipeline(), pipeline_name: name };
  document.data_vault_model[0].schema_name = schema;
  document.stage_properties[0].stage_schema = `${schema}_stage`;
  document.data_extraction = { source_object_schema: `${schema}_in`, source_object_name: 'items' };
  return openProject(
    new Map([
      ['vaultwright.json', JSON.stringify(settings)],
      ['feed.dvpd.json', JSON.stringify(document)],
    ]),
  );
}

const sqlOf = (project, dialect = 'postgres') =>
  [...projectScripts(project, dialect).values()].join('');
const problemsOf = (project) =>
  projectProblems(project)
    .filter(({ severity }) => severity !== 'advice')
    .map(({ code, message }) => `${code}: ${message}`);

it('writes the value of a placeholder, which a caller can override, into schemas and pipelines', () => {
  const project = projectWith({ placeholders: { ENV: 'dev' } }, '${ENV}_vault');
  expect(problemsOf(project)).toEqual([]);
  expect(sqlOf(project).replaceAll('dev_reject', 'reject')).toBe(
    sqlOf(projectWith({}, 'dev_vault', 'dev_feed')),
  );
  expect(sqlOf(withPlaceholders(project, { env: 'Prod' }))).toContain('FROM prod_vault_in.items');
  expect([...project.vault.tables.keys()]).toContain('${env}_vault.item');
});

it('migrates a pipeline whose schema gains a placeholder as one that is renamed', () => {
  const after = projectWith({ placeholders: { ENV: 'dev' } }, '${ENV}_vault');
  const { script } = migrationOf(projectWith({}, 'dev_vault'), after);
  expect(script).toContain("WHEN pipeline = 'feed' THEN 'dev_feed'");
});

it('writes no SQL for a placeholder without a value', () => {
  const project = projectWith({}, '${ENV}_vault');
  expect(problemsOf(project)).toEqual(
    Array(3).fill(expect.stringContaining('unknown-placeholder')),
  );
  expect(sqlOf(project)).not.toContain('_vault');
});

it.each([
  [{ renams: [] }, 'Did you mean "renames"'],
  [{ renames: [{ kind: 'column', table: 'vault.info', from: 'a', to: 'b' }] }, 'must say in "of"'],
  [
    {
      derived_tables: [
        { kind: 'dimension', name: 'd', type: 1, parent: 'vault.item', satelites: [] },
      ],
    },
    'Did you mean "satellites"',
  ],
])('takes the lost setting in %j for an error', (settings, cause) => {
  const errors = projectProblems(projectWith(settings)).filter(isError);
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining(cause)]);
});

it('checks the name that a value makes', () => {
  const project = projectWith({ placeholders: { ENV: 'pg' } }, '${ENV}_vault');
  expect(problemsOf(project)).toContainEqual(expect.stringContaining('"pg_vault" belongs to'));
});

it.each([
  ['postgres', { tablespace: 'fast' }, 'USING INDEX TABLESPACE fast\n) TABLESPACE fast;'],
  [
    'sqlserver',
    { filegroup: 'primary', compression: 'page' },
    ') ON [primary] WITH (DATA_COMPRESSION = PAGE);',
  ],
  ['snowflake', { cluster_by: ['DV_LOAD_DATE'] }, ')\nCLUSTER BY (dv_load_date);'],
  ['bigquery', { cluster_by: ['colour', 'hk_item'] }, ')\nCLUSTER BY colour, hk_item;'],
  ['databricks', { cluster_by: ['colour'] }, 'USING delta\nCLUSTER BY (colour)\n'],
  ['spark', { format: 'orc' }, ')\nUSING orc;'],
])('gives one table its options on %s', (dialect, options, clause) => {
  const settings = {
    placeholders: { ENV: 'dev' },
    physical: { [dialect]: { '${ENV}.info': options } },
  };
  const project = projectWith(settings, '${ENV}');
  expect(problemsOf(project)).toEqual([]);
  expect(sqlOf(project, dialect).split(clause)).toHaveLength(2);
});

it('lets a narrower pattern override a wider one, and the default', () => {
  expect(sqlOf(projectWith({}), 'bigquery').match(/CLUSTER BY.*/g)).toHaveLength(2);
  const bigquery = { 'vault.info': { cluster_by: ['colour'] }, '*': { cluster_by: [] } };
  expect(sqlOf(projectWith({ physical: { bigquery } }), 'bigquery').match(/CLUSTER BY.*/g)).toEqual(
    ['CLUSTER BY colour;'],
  );
});

it.each([
  [{ postgress: {} }, 'Did you mean "postgres"'],
  [{ postgres: { '*': { filegroup: 'a' } } }, 'has no option "filegroup"'],
  [{ postgres: { '*': { tablespace: 'a; b' } } }, 'letters, digits'],
  [{ postgres: { 'vault.inf': {} } }, 'Did you mean "vault.info"'],
  [{ bigquery: { 'vault.info': { cluster_by: ['color'] } } }, 'has no column "color"'],
  [{ bigquery: { 'vault.*': { cluster_by: ['colour'] } } }, 'Name one table'],
])('explains the options %j', (physical, cause) => {
  expect(problemsOf(projectWith({ physical }))).toEqual([expect.stringContaining(cause)]);
});
