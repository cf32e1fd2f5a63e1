import { describe, expect, test } from 'vitest';
import { drop, edited, fileOf, hashedFields, withSources } from '../../testing/editing';
import { computed, counterPipeline, queryPipeline, ruled } from '../../testing/staging-models';
import { itemPipeline, projectOf } from '../../testing/test-vault';
import { renameColumn } from '../edits/columns';
import { hashChanges } from '../edits/consequences';
import { keepCounterRecords } from '../edits/counter-records';
import { chain, setValue } from '../edits/edit';
import { addComputedField, setHardRule, setResultType } from '../edits/hard-rules';
import { addLink } from '../edits/links';
import { addQuerySource, setSourceQuery } from '../edits/source-queries';
import { deleteFields, renameField } from '../edits/sources';
import { moveToSchema, renameTable, setTableProperty } from '../edits/tables';
import { loadablePipelines } from '../generate/loadable-pipelines';
import { projectScripts } from '../generate/scripts';
import { compareProjects } from '../migrate/compare-projects';
import { flowsFromFields } from '../model/lineage';
import { withPlaceholders } from '../project/deployed';
import { projectProblems } from '../project/project-problems';
import { loadOrder } from '../schedule/load-order';
import { readTypedColumns } from '../sources/typed-columns';
import { counterColumn } from './counters';
import { queryReads, sourceQueryOf } from './source-query';

const [FEED, QUERY] = ['0.dvpd.json', '1.dvpd.json'];
const messages = (project, dialect) =>
  projectProblems(project, dialect)
    .filter(({ severity }) => severity !== 'advice')
    .map(({ message }) => message);
const outline = (project, file) => project.documents.get(file).outline;
const withQuery = (query) => projectOf([itemPipeline(), queryPipeline(query)]);
const columns = (text) => readTypedColumns(text.replaceAll(';', '\n'));

describe('a hard rule', () => {
  const project = projectOf(
    itemPipeline({
      colour: 'VARCHAR(10)',
      both: [computed('TEXT', `concat(ID, 'id', "colour") -- id`), 'info'],
    }),
  );
  const prefixed = setHardRule(FEED, 'id', { default: "'A' || id" })(project);
  const impacts = (before, after) =>
    compareProjects({ before, after }, 'postgres').differences.flatMap(({ name, changes }) =>
      changes.map(({ impact }) => `${name} ${impact}`),
    );

  test('follows the rename of a field, and reports one that is gone', () => {
    const renamed = chain(
      renameField(FEED, 'id', 'order'),
      renameField(FEED, 'colour', 'hue'),
    )(project);
    expect(outline(renamed, FEED).fields[2].hardRule).toEqual({
      default: `concat("order", 'id', hue) -- id`,
    });
    expect(messages(renamed)).toEqual([]);
    expect(messages(deleteFields(FEED, ['colour'])(project))).toEqual([
      expect.stringContaining(
        'At column 18 of the hard rule of both: The source delivers no "colour"',
      ),
    ]);
  });

  test('is in the lineage of the fields that it reads', () => {
    expect(flowsFromFields(project, FEED, ['colour']).map(({ column }) => column)).toEqual([
      'COLOUR',
      'BOTH',
    ]);
  });

  test('changes the keys that it feeds, unless only its layout or names change', () => {
    expect(hashChanges(project, prefixed).keys).toEqual(['item']);
    expect(impacts(project, prefixed)).toEqual([
      'vault.item keys',
      'vault.info keys',
      'feed additive',
    ]);
    const respaced = setHardRule(FEED, 'id', { default: "'A'||ID -- a prefix" })(prefixed);
    expect(hashChanges(prefixed, respaced).keys).toEqual([]);
    expect(impacts(prefixed, renameField(FEED, 'id', 'code')(respaced))).toEqual(['feed additive']);
  });

  test('gives its result type to the columns that it feeds', () => {
    const typed = edited(
      project,
      setHardRule(FEED, 'colour', { default: 'length(colour)' }),
      setResultType(FEED, 'colour', 'INTEGER'),
      addComputedField(FEED, 'one', 'INTEGER', { default: '1' }),
    );
    expect(typed.vault.tables.get('vault.info').table.dataColumns[0].type).toBe('INTEGER');
    expect(projectScripts(typed, 'postgres').get('ddl.sql')).toMatch(
      /landing.feed \(\s+id VARCHAR\(10\),\s+colour VARCHAR\(10\)\s+\)/,
    );
  });
});

test.each([
  [
    itemPipeline({ a: [ruled('TEXT', 'a); --'), 'info'] }),
    'At column 2 of the hard rule of a, as PostgreSQL reads it: This parenthesis closes none.',
  ],
  [
    itemPipeline({ a: [ruled('TEXT', { snowflake: 'a' }), 'info'] }),
    'There is no SQL for PostgreSQL',
  ],
  [itemPipeline({ a: [ruled('TEXT', { oracle: 'a' }), 'info'] }), 'xvw_hard_rule'],
  [itemPipeline({ a: [computed('TEXT', undefined), 'info'] }), 'A computed field needs'],
  [itemPipeline({ a: [ruled('TEXT', 'id', { field_value: 'x' }), 'info'] }), 'not both'],
  [itemPipeline(undefined, { xvw_is_counter: true }), 'its parent is a hub'],
  [counterPipeline({ xvw_sequence_field: 'amount' }), 'is a change feed'],
  [
    queryPipeline(['SELECT hk_item, loud', 'FROM elsewhere.t;']),
    'At line 2, column 17 of the query',
  ],
  [queryPipeline(7), 'must be SQL text'],
])('a document that cannot load gets no SQL: %#', (document, cause) => {
  const project = projectOf(document);
  expect(messages(project).join('\n')).toContain(cause);
  expect(loadablePipelines(project, 'postgres')).toEqual([]);
});

describe('a source query', () => {
  const textAfter = (query, edit) => sourceQueryOf(outline(edit(withQuery(query)), QUERY)).text;
  const toHue = renameColumn('vault.info', 'COLOUR', 'hue');

  test('tells the tables and columns that it reads', () => {
    const query = sourceQueryOf(
      outline(
        withQuery(`SELECT i.id, extract(day FROM s.dv_load_date) AS colour
      FROM vault.item i, (SELECT 1 FROM vault.info_current s JOIN other.t ON s.colour IS DISTINCT FROM t.id) x`),
        QUERY,
      ),
    );
    const known = {
      'vault.item': ['ID', 'HK_ITEM'],
      'vault.info': ['COLOUR', 'ID', 'DV_LOAD_DATE'],
    };
    expect(Object.fromEntries(queryReads(query, (id) => known[id]))).toEqual({
      'vault.item': ['ID'],
      'vault.info': ['COLOUR', 'DV_LOAD_DATE'],
      'other.t': [],
    });
  });

  test.each([
    [
      "SELECT hk_item, upper(s.colour) || 'colour' AS loud FROM vault.info_current s",
      toHue,
      "SELECT hk_item, upper(s.hue) || 'colour' AS loud FROM vault.info_current s",
    ],
    [
      'WITH c AS (SELECT hk_item, colour FROM vault.info) SELECT hk_item, colour AS loud FROM c',
      toHue,
      'WITH c AS (SELECT hk_item, hue AS colour FROM vault.info) SELECT hk_item, colour AS loud FROM c',
    ],
    [
      'SELECT hk_item, colour AS loud FROM vault.info',
      renameColumn('vault.info', 'COLOUR', 'loud'),
      'SELECT hk_item, loud FROM vault.info',
    ],
    [
      'SELECT info_current.hk_item, colour loud FROM vault.info_current',
      chain(renameTable('vault.info', 'look'), moveToSchema('vault.look', 'raw')),
      'SELECT look_current.hk_item, colour loud FROM raw.look_current',
    ],
    [
      'SELECT i.hk_item, id AS loud FROM vault.item i JOIN vault.info s ON s.hk_item = i.hk_item',
      setTableProperty('vault.item', 'hub_key_column_name', 'k'),
      'SELECT i.k AS hk_item, id AS loud FROM vault.item i JOIN vault.info s ON s.k = i.k',
    ],
    [
      'SELECT hk_item, upper(colour) AS loud FROM vault.info',
      chain(renameField(QUERY, 'loud', 'big'), renameField(QUERY, 'hk_item', 'k')),
      'SELECT hk_item AS k, upper(colour) AS big FROM vault.info',
    ],
  ])('follows a rename in %s', (query, edit, expected) => {
    expect(messages(withQuery(query))).toEqual([]);
    expect(textAfter(query, edit)).toBe(expected);
    expect(messages(edit(withQuery(query)))).toEqual([]);
  });

  test.each([
    [
      'SELECT hk_item, colour AS loud FROM vault.info, elsewhere.paints',
      '"colour" of vault.info is now called "hue"',
    ],
    [
      'WITH c AS (SELECT * FROM vault.info) SELECT hk_item, colour AS loud FROM c',
      'No table here has a column "colour"',
    ],
  ])('is left with a problem where a rename is in doubt: %s', (query, cause) => {
    expect(textAfter(query, toHue)).toBe(query);
    expect(messages(toHue(withQuery(query)))).toEqual([expect.stringContaining(cause)]);
  });

  test('loads after what it reads, and a circle is an error', () => {
    const reading = (table, name) =>
      queryPipeline(`SELECT hk_item, 'x' AS loud FROM vault.${table}`, name);
    const { waves } = loadOrder(
      projectOf([reading('b_current', 'a'), reading('info', 'b'), itemPipeline()]),
      'postgres',
    );
    expect(waves.map((wave) => wave.map(({ task }) => task.name))).toEqual([
      ['feed'],
      ['b'],
      ['a'],
    ]);
    const circle = projectOf([reading('b_current', 'a'), reading('a', 'b'), itemPipeline()]);
    expect(messages(circle)[0]).toContain(
      'a reads vault.b, which b loads; b reads vault.a, which a loads',
    );
    expect(loadablePipelines(circle, 'postgres').map(({ name }) => name)).toEqual(['feed']);
  });

  test('is refused for SQL Server where its WITH cannot be moved to the front', () => {
    const project = withQuery('WITH c (hk_item, loud) AS (SELECT 1, 2) SELECT * FROM c');
    expect(messages(project, 'postgres')).toEqual([]);
    expect(messages(project, 'sqlserver')).toEqual([
      expect.stringContaining('WITH only at the start'),
    ]);
  });

  test('has the placeholders in its schema names filled in', () => {
    const project = withPlaceholders(withQuery(`SELECT hk_item, loud FROM "$${'{env}'}_crm".t`), {
      env: 'dev',
    });
    expect(projectScripts(project, 'spark').get('load/shout.sql')).toContain('FROM dev_crm.t');
  });

  test('feeds a satellite under a stored key, a same-as link, and keeps mappings as it changes', () => {
    const text =
      'SELECT hk_customer AS k, customer_no, customer_no AS master_no, hk_customer AS m, 1 AS score FROM vault.customer_hub';
    const project = edited(
      withSources({ crm: 'customer_no TEXT' }),
      drop('crm', ['customer_no']),
      addQuerySource(
        'scores',
        { default: text },
        columns('k CHAR(32); m CHAR(32); customer_no TEXT; master_no TEXT; score INTEGER'),
      ),
      drop('scores', ['k', 'score'], 'body', 'customer_hub'),
    );
    const { pipeline } = project.documents.get(fileOf('scores'));
    expect(pipeline.operations.map(({ table, key }) => [table.name, key.directField.name])).toEqual(
      [['customer_scores_sat', 'k']],
    );

    const parents = [
      { hub: 'vault.customer_hub', fields: ['customer_no'] },
      { hub: 'vault.customer_hub', fields: ['master_no'], role: 'master' },
    ];
    const linked = edited(
      project,
      addLink({
        name: 'same_as',
        parents,
        file: fileOf('scores'),
        hasEffectivity: false,
        drivingParents: [],
      }),
    );
    expect(hashedFields(linked, 'scores').same_as).toBe('customer_no master_no');
    const { parentKeys } = linked.documents
      .get(fileOf('scores'))
      .pipeline.operations.find(({ table }) => table.name === 'same_as');
    expect(parentKeys.map(({ directField }) => directField.name)).toEqual(['k', 'm']);

    const changed = edited(
      project,
      setSourceQuery(
        fileOf('scores'),
        { default: text },
        columns('k TEXT; score BIGINT; rank INTEGER'),
      ),
    );
    expect(
      outline(changed, fileOf('scores')).fields.map(
        ({ name, type, mappings }) => `${name} ${type} ${mappings.length}`,
      ),
    ).toEqual(['k CHAR(32) 1', 'score BIGINT 1', 'rank INTEGER 0']);
  });
});

test('two sources cannot share a counter satellite', () => {
  const project = projectOf([counterPipeline(), counterPipeline({ pipeline_name: 'other' })]);
  expect(messages(project)[0]).toContain('both the balance here and the balance of other');
});

test('one edit moves the measures into a link’s key, and counts its rows within the partition', () => {
  const [file, hubs] = [fileOf('sales'), ['shop', 'book']];
  const rule = {
    procedure: 'stage_comparison',
    tables_to_cleanup: ['sale_sat'],
    partitioning_fields: ['shop_no'],
  };
  const before = edited(
    withSources({ sales: 'shop_no TEXT; book_no TEXT; amount DECIMAL(8,2); note TEXT' }),
    ...hubs.map((hub) => drop('sales', [`${hub}_no`])),
    addLink({
      name: 'sale_lnk',
      parents: hubs.map((hub) => ({ hub: `vault.${hub}_hub`, fields: [`${hub}_no`] })),
      file,
      hasEffectivity: false,
      drivingParents: [],
    }),
    drop('sales', ['amount', 'note'], 'body', 'sale_lnk'),
    renameTable('vault.sales_sat', 'sale_sat'),
    setValue(file, ['deletion_detection_rules'], [rule]),
  );
  const after = edited(before, keepCounterRecords('vault.sale_lnk'));
  expect(hashedFields(after, 'sales')).toMatchObject({
    sale_lnk: 'amount shop_no book_no',
    sale_sat: 'note',
  });
  expect(counterColumn(after.vault.tables.get('vault.sale_counter_sat').table).name).toBe(
    'COUNTER',
  );
  expect(outline(after, file).raw.deletion_detection_rules).toEqual([
    rule,
    { ...rule, tables_to_cleanup: ['sale_counter_sat'] },
  ]);
});
