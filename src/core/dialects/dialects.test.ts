import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { derivedProject } from '../../testing/derived-cases';
import { INSERT_ONLY_CASES, UPDATING_CASES } from '../../testing/dialect-cases';
import { migrationOf } from '../../testing/migrating';
import { fullExtract, hubOf, itemPipeline, pipelineOf, projectOf } from '../../testing/test-vault';
import { renameColumn } from '../edits/columns';
import { chain } from '../edits/edit';
import { renameTable } from '../edits/tables';
import { hashedText } from '../generate/hash-text';
import { projectScripts, setLoadDate } from '../generate/scripts';
import { sqlProblems } from '../generate/sql-problems';
import { printSql } from '../sql/printer';
import { DIALECTS } from './dialects';
import { PLAIN_NUMBER_SCRIPT } from './snowflake';

const CASES = { ...INSERT_ONLY_CASES, ...UPDATING_CASES };
const GOLDEN = {
  types: CASES['texts read as every type'],
  feed: CASES['end dates and last-seen columns'],
  reference: CASES['reference tables'],
  relations: CASES['a driving key, and deletions within partitions'],
};

const scriptsOf = ({ document, derived, profile }, dialect) => [
  ...projectScripts(derivedProject(document, derived, profile), dialect).values(),
];
const problemsOf = (document, dialect, profile?) =>
  sqlProblems(projectOf(document, profile).vault.pipelines[0], dialect).map(({ code }) => code);

const codes = (settings, more?) =>
  pipelineOf(
    { code: ['TEXT', 'codes'] },
    [{ table_name: 'codes', table_stereotype: 'ref', ...settings }],
    more,
  );

// No test can run these two, so a change to their SQL has to be read.
describe.each(['snowflake', 'sqlserver'])('the SQL for %s', (dialect) => {
  it.each(Object.entries(GOLDEN))('is as reviewed: %s', async (name, each) => {
    const [ddl, load] = scriptsOf(each, dialect);
    await expect(
      [ddl, setLoadDate(dialect, '2024-01-31T06:00'), '', load].join('\n'),
    ).toMatchFileSnapshot(`golden/${dialect}-${name}.sql`);
  });

  it('is as reviewed: derived tables', async () => {
    const [ddl, , ...refreshes] = scriptsOf(CASES['derived tables'], dialect);
    await expect(
      [ddl.slice(ddl.indexOf('-- Point-in-time')), ...refreshes].join('\n'),
    ).toMatchFileSnapshot(`golden/${dialect}-derived.sql`);
  });

  it('is as reviewed: staging', async () => {
    const [ddl, load, query, listing, replay] = scriptsOf(
      CASES['a hard rule, a persistent stage, counters and a query'],
      dialect,
    );
    const between = (script, from, to) =>
      script.slice(script.indexOf(from), script.indexOf(to, script.indexOf(from)));
    const parts = [
      between(ddl, '-- Lists the kept', '-- Hub'),
      load,
      between(query, '-- Run the source query', '-- Stage the'),
      listing,
      between(replay, '-- Take the load date', '-- Stage the'),
    ];
    await expect(parts.join('\n')).toMatchFileSnapshot(`golden/${dialect}-staging.sql`);
  });

  it('is as reviewed: migration', async () => {
    const model = (colour, more, satellite) =>
      projectOf(itemPipeline({ colour, ...more }, satellite));
    const before = model('VARCHAR(10)', {}, {});
    const age = [{ field_type: 'INTEGER', field_comment: 'In years' }, 'info'];
    const after = chain(
      renameColumn('vault.info', 'COLOUR', 'shade'),
      renameTable('vault.item', 'thing'),
    )(model('VARCHAR(20)', { age }, { is_enddated: true, table_comment: 'What is known' }));
    await expect(migrationOf(before, after, dialect).script).toMatchFileSnapshot(
      `golden/${dialect}-migration.sql`,
    );
  });

  it('is as reviewed: the check for a table that comes back', async () => {
    const shops = pipelineOf({ shop: ['TEXT', 'shop'] }, [hubOf('shop')], {
      pipeline_name: 'shops',
      data_extraction: { source_object_schema: 'erp', source_object_name: 'shops' },
    });
    const { script } = migrationOf(
      projectOf(itemPipeline()),
      projectOf([itemPipeline(), shops]),
      dialect,
    );
    await expect(script.slice(0, script.indexOf('-- Note the layouts'))).toMatchFileSnapshot(
      `golden/${dialect}-returning.sql`,
    );
  });
});

it.each(Object.keys(CASES))("keeps to the rules of each engine's client for %s", (name) => {
  const sqlServer = scriptsOf(CASES[name], 'sqlserver').join('');
  expect(sqlServer).toContain('COMMIT');
  expect(sqlServer).not.toMatch(/^ +WITH \w+ AS|\|\||\b(TRUE|FALSE)\b|\$\(/m);
  expect(scriptsOf(CASES[name], 'snowflake')[1].split('$$')).toHaveLength(3);
  expect(scriptsOf(CASES[name], 'databricks').join('')).not.toContain('${');
});

it("writes a float in Snowflake's JavaScript as TypeScript does", () => {
  const plainNumber = new Function('X', printSql(PLAIN_NUMBER_SCRIPT, DIALECTS.snowflake));
  const hash = projectOf(itemPipeline({ v: 'DOUBLE' })).vault.pipelines[0].hashes.at(-1);
  const values = [
    1e23,
    2 ** 50 + 0.25,
    -0,
    0.1,
    ...fc.sample(fc.double(), { seed: 7, numRuns: 500 }),
  ];
  expect(values.map(plainNumber)).toEqual(
    values.map((each) => hashedText(hash, [String(each)]).text),
  );
});

it.each([
  ['snowflake', '"ORDER"', String.raw`'it\'s \\ \u0024$ \u0026x $(y)\u000a'`],
  ['bigquery', '`order`', String.raw`'it\'s \\ $$ &x $(y)\u000a'`],
  [
    'sqlserver',
    '[order]',
    String.raw`(CAST(N'' AS NVARCHAR(MAX)) + N'it''s \ $$ &x $' + N'(y)' + NCHAR(10))`,
  ],
])('quotes names and texts for %s', (dialect, name, literal) => {
  const { quoteName, quoteText } = DIALECTS[dialect];
  expect([quoteName('Item'), quoteName('order')]).toEqual(['item', name]);
  expect(quoteText("it's \\ $$ &x $(y)\n")).toBe(literal);
});

it.each([
  ['spark', 'bad-name', itemPipeline(undefined, {}, { pipeline_name: 'two words' })],
  ['spark', 'needs-update', itemPipeline(undefined, { is_enddated: true })],
  [
    'spark',
    'needs-update',
    itemPipeline({
      seen: ['DATE', { table_name: 'info', update_on_every_load: true }],
      colour: 'TEXT',
    }),
  ],
  ['spark', 'needs-update', codes({ is_enddated: true })],
  ['spark', 'needs-update', codes({}, fullExtract('codes', { partitioning_fields: ['code'] }))],
  ['databricks', 'bad-name', itemPipeline({ 'a;b': 'TEXT' })],
  ['bigquery', 'bad-name', itemPipeline({ 'a.b': 'TEXT' })],
  ['bigquery', 'bad-name', itemPipeline({ _table_suffix: 'TEXT' })],
  ['snowflake', 'bad-name', itemPipeline({ a$$b: 'TEXT' })],
  ['snowflake', 'reserved-name', itemPipeline({ current_date: 'DATE' })],

  [
    'sqlserver',
    'name-too-long',
    pipelineOf({ id: ['TEXT', 'x'.repeat(129)] }, [hubOf('x'.repeat(129))]),
  ],
])('refuses for %s what it cannot express: %s', (dialect, code, document) => {
  expect(problemsOf(document, dialect)).toContain(code);
  expect(problemsOf(document, 'duckdb')).toEqual([]);
});

it('refuses a key that SQL Server cannot index', () => {
  expect(problemsOf(itemPipeline(), 'sqlserver', { table_key_column_type: 'TEXT' })).toEqual([
    'unsupported-type',
  ]);
});
