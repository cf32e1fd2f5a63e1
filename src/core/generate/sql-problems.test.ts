import { expect, it } from 'vitest';
import {
  fullExtract,
  hubOf,
  itemPipeline,
  linkOf,
  pipelineOf,
  projectOf,
  salePipeline,
} from '../../testing/test-vault';
import { isError, pathOf } from '../problem';
import { projectProblems } from '../project/project-problems';
import { loadRules } from './load-rules';

const errorsOf = (documents, profile, dialect = 'postgres') =>
  projectProblems(projectOf(documents, profile), dialect)
    .filter(isError)
    .map(({ code, place }) => `${code} ${pathOf(place).join('.')}`);
const withRoot = (more) => itemPipeline(undefined, {}, more);
const withRule = (more) => withRoot(fullExtract('info', more));
const withTarget = (type, more) => itemPipeline({ v: [type, { table_name: 'info', ...more }] });
const twiceFed = (first, second) =>
  pipelineOf(
    {
      id: ['TEXT', { table_name: 'item', relation_names: ['*'] }],
      shop: ['TEXT', { table_name: 'item', ...first }],
      other: [
        'TEXT',
        { table_name: 'item', column_name: 'shop', relation_names: ['other'], ...second },
      ],
    },
    [hubOf('item')],
  );
const RULE = 'deletion_detection_rules.0';

it.each([
  ['bad-type fields.1.field_type', itemPipeline({ v: 'INT); DROP TABLE x; --' })],
  ['bad-type fields.1.targets.0.column_type', withTarget('TEXT', { column_type: 'Varchar(20))' })],
  ['unsupported-type fields.1.targets.0.column_type', withTarget('TEXT', { column_type: 'JSON' })],
  [
    'name-too-long fields.1.targets.0.column_name',
    withTarget('TEXT', { column_name: 'ä'.repeat(32) }),
  ],
  ['bad-name fields.1.targets.0.column_name', withTarget('TEXT', { column_name: 'a\nb' })],
  ['reserved-name fields.1.targets.0.column_name', withTarget('TEXT', { column_name: 'xmin' })],
  ['bad-text fields.1.targets.0.column_comment', withTarget('TEXT', { column_comment: 'a\0' })],
  [
    'unsupported-keyword fields.1.targets.0.hash_cleansing_rules',
    withTarget('TEXT', { hash_cleansing_rules: {} }),
  ],
  [
    'unsupported-keyword fields.1.targets.0.xvw_sequence_field',
    withTarget('TEXT', { xvw_sequence_field: true }),
  ],
  ['unsupported-keyword xvw_sequence_feild', withRoot({ xvw_sequence_feild: 'colour' })],
  [
    'unsupported-keyword data_vault_model.0.tables.1.is_multiactiv',
    itemPipeline(undefined, { is_multiactiv: true }),
  ],
  [
    'unsupported-keyword fields.1.xvw_personel',
    withTarget({ field_type: 'TEXT', xvw_personel: true }),
  ],
  [
    'unsupported-keyword fields.1.targets.0.xvw_personal',
    withTarget('TEXT', { xvw_personal: true }),
  ],
  [
    'unsupported-keyword data_extraction.source_objct_name',
    withRoot({ data_extraction: { source_objct_name: 'items' } }),
  ],
  [
    'unsupported-keyword fields.2.targets.0.exclude_from_key_hash',
    twiceFed({}, { exclude_from_key_hash: true }),
  ],
  [
    'unsupported-keyword fields.2.targets.0.prio_in_key_hash',
    twiceFed({ prio_in_key_hash: 1 }, { prio_in_key_hash: 2 }),
  ],
  ['bad-constant fields.1.field_value', withTarget({ field_type: 'INTEGER', field_value: '1.5' })],
  ['unknown-field xvw_sequence_field', withRoot({ xvw_sequence_field: 'seq' })],
  ['bad-sequence fields.1.field_type', itemPipeline({ v: 'BOOLEAN' }, { xvw_sequence_field: 'v' })],
  [`unsupported-keyword ${RULE}.partition_fields`, withRule({ partition_fields: ['colour'] })],
  [`bad-deletion-rule ${RULE}.tables_to_cleanup.0`, withRule({ tables_to_cleanup: ['item'] })],
  [
    `bad-deletion-rule ${RULE}.key_fields.0`,
    withRule({ procedure: 'key_comparison', key_fields: ['colour'] }),
  ],
  [
    `bad-deletion-rule ${RULE}.xvw_operation_field`,
    withRule({ procedure: 'deletion_event_transformation' }),
  ],
  [
    'bad-driving-key data_vault_model.0.tables.3.driving_keys',
    salePipeline({}, { has_deletion_flag: false }),
  ],
  [
    'name-collision data_vault_model.0.tables.1.table_name',
    [
      itemPipeline(),
      pipelineOf({ a: ['TEXT', 'info_current'] }, [hubOf('info_current')], {
        pipeline_name: 'other',
      }),
    ],
  ],
])('reports %s', (error, documents) => {
  expect(errorsOf(documents)).toEqual([error]);
});

it('refuses a stage that would replace the source', () => {
  const source = {
    data_extraction: { source_object_schema: 'stage', source_object_name: 'feed_stage' },
  };
  expect(errorsOf(withRoot(source))).toContain('name-collision stage_properties.0');
});

it.each([
  ['key_for_null_ghost_record', '$lib.null_key()$'],
  ['table_key_hash_function', 'crc32'],
  ['diff_hash_column_type', 'CHAR(20)'],
  ['load_date_column_type', 'DATE'],
])("reports a profile's unusable %s once for all pipelines", (key, value) => {
  expect(
    errorsOf([itemPipeline(), withRoot({ pipeline_name: 'other' })], { [key]: value }),
  ).toEqual([`unusable-profile ${key}`]);
});

it('gives no SQL for a misspelt profile key, and passes over a misspelt comment', () => {
  const document = itemPipeline(undefined, { table_coment: 'Colours' });
  expect(errorsOf(document, { xvw_key_cas: 'upper' })).toEqual(['unsupported-keyword xvw_key_cas']);
});

it("judges by the dialect's own limits", () => {
  const document = withTarget('DECIMAL(50,40)', { column_name: 'a'.repeat(64) });
  expect(errorsOf(document, {}, 'duckdb')).toEqual(['unsupported-type fields.1.field_type']);
});

it("refuses more hashes than a row of PostgreSQL's stage has room for", () => {
  const others = Array.from({ length: 200 }, (_, index) => `other_${index}`);
  const document = pipelineOf(
    Object.fromEntries(['item', ...others].map((name) => [name, ['INTEGER', name]])),
    [
      hubOf('item'),
      ...others.flatMap((name) => [hubOf(name), linkOf(`to_${name}`, ['item', name])]),
    ],
  );
  expect(errorsOf(document)).toEqual(['too-many-columns data_vault_model']);
  expect(errorsOf(document, {}, 'duckdb')).toEqual([]);
});

it('refuses a load past the tables or the length of one BigQuery query', () => {
  const hubs = (count) => {
    const names = Array.from({ length: count }, (_, index) => `hub_${index}`);
    const fields = Object.fromEntries(names.map((name) => [name, ['INTEGER', name]]));
    return pipelineOf(
      fields,
      names.map((name) => hubOf(name)),
    );
  };
  const wide = (count) =>
    itemPipeline(
      Object.fromEntries(
        Array.from({ length: count }, (_, index) => [`column_${index}`, ['DATE', 'info']]),
      ),
    );
  const refused = ['load-too-large data_vault_model'];
  expect(errorsOf(hubs(90), {}, 'bigquery')).toEqual([]);
  expect(errorsOf(hubs(100), {}, 'bigquery')).toEqual(refused);
  expect(errorsOf(hubs(100), {}, 'duckdb')).toEqual([]);
  expect(errorsOf(wide(500), {}, 'bigquery')).toEqual([]);
  expect(errorsOf(wide(5000), {}, 'bigquery')).toEqual(refused);
});

it('lets a key that cannot change the load pass', () => {
  expect(errorsOf(withRoot({ xvw_note: 'hello', xother_sequence: 1 }))).toEqual([]);
  expect(errorsOf(withRoot({ data_extraction: { source_object_type: 'view' } }))).toEqual([]);
  expect(errorsOf(twiceFed({ prio_in_key_hash: 1 }, {}))).toEqual([]);
});

it.each([
  withRoot({ xvw_sequence_field: 'COLOUR' }),
  withRoot({ data_extraction: { xvw_sequence_field: 'colour' } }),
  withRule({ xvw_sequence_field: 'colour' }),
  itemPipeline(undefined, { xvw_sequence_field: 'colour' }),
  itemPipeline({ colour: [{ field_type: 'TEXT', xvw_sequence_field: true }, 'info'] }),
])('finds the sequence field in place %#', (document) => {
  const [pipeline] = projectOf(document).vault.pipelines;
  expect(loadRules(pipeline).of(pipeline.tables[1]).sequence.name).toBe('colour');
});
