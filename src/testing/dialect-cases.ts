import fc from 'fast-check';
import { bridgeOf, dimensionOf, factOf, pitOf } from './derived-cases';
import { counterPipeline, queryPipeline } from './staging-models';
import {
  changeFeed,
  FEED_FIELDS,
  fullExtract,
  hubOf,
  itemPipeline,
  pipelineOf,
  salePipeline,
  satelliteOf,
} from './test-vault';

// Few models that cross many patterns, since a load on a distributed engine takes seconds.

/** Rows from lines of cells, with `-` for NULL. */
const rowsOf = (lines) =>
  lines.split('; ').map((line) => line.split(' ').map((cell) => (cell === '-' ? null : cell)));

/** One row for each position in the lists, after a key. */
function columnsOf(lists) {
  const length = Math.max(...lists.map((values) => values.length));
  return Array.from({ length }, (_, row) => [row, ...lists.map((values) => values[row] ?? null)]);
}

function withTables(document, ...tables) {
  document.data_vault_model[0].tables.push(...tables);
  return document;
}

const hashedAs = (hash, encoding, type) => ({
  key_for_null_ghost_record: undefined,
  key_for_missing_ghost_record: undefined,
  table_key_hash_function: hash,
  diff_hash_function: hash,
  table_key_hash_encoding: encoding,
  diff_hash_encoding: encoding,
  table_key_column_type: type,
  diff_hash_column_type: type,
});

const long = (length) => ['a', 'b'].map((last) => 'x'.repeat(length - 1) + last);
const sampled = (arbitrary) => fc.sample(arbitrary, { seed: 7, numRuns: 150 }).map(String);

const VECTORS = [
  [
    'TEXT',
    [
      'a\\b',
      "it's",
      'è',
      'ß',
      '😀',
      'a\n',
      '\u00a0a\u00a0',
      ' a ',
      '',
      '\\N',
      '|',
      ...[31, 4001, 8001].flatMap(long),
    ],
  ],
  ['CHAR(5)', ['a  ', ' a']],
  ['DECIMAL(5,2)', ['0.71', '8.00', '100', '-0.50', '0']],
  ['DECIMAL(38,12)', ['0.000000000001', '12345678901234567890123456.123456789012', '0']],
  ['NUMERIC', ['100', '0.000123']],
  ['BIGINT', ['-9223372036854775808', '10']],
  [
    'DOUBLE',
    [
      '1e23',
      '1125899906842624.25',
      '0.1',
      '-0',
      '2e-3',
      'NaN',
      '-Infinity',
      ...sampled(fc.double({ noNaN: true })),
    ],
  ],
  ['REAL', ['0.1', '12.5', '1e10']],
  ['BOOLEAN', ['true', 'false']],
  ['DATE', ['2024-02-29', '0044-03-15', '1582-10-10', '9999-12-31']],
  ['TIME', ['10:00:00', '23:59:59.9']],
  ['TIMESTAMP', ['2024-03-10 02:30:00.000001', '2024-01-02 03:04:05.9', '0001-01-01']],
  ['TIMESTAMPTZ', ['2024-01-02 00:04:05.5+02', '1969-12-31 23:59:59.25+00']],
  ['UUID', ['A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11']],
  ['VARBINARY(4)', ['\\x00ff', '\\x']],
  ['JSON', ['{"a":  "|"}']],
];

const SPELLINGS = {
  'VARCHAR(3)': ['é😀c', 'abcd', 'abc ', '"\\\n\t\u0001'],
  SMALLINT: [' 12 ', '8.00', '-32768', '+7', '32768', '1.5', '', '1\n', '9'.repeat(50)],
  'DECIMAL(4,2)': ['.5', '012.340', '5.', '1.005', '100', '1,5', '.', 'NaN'],
  DOUBLE: ['0.25', '1e22', '0.12345678901234567890', '1e999'],
  DATE: ['2024-02-29', '2024-01-01T00:00Z', '2023-02-29', '0000-01-01', '2024-01-01 10:00'],
  TIME: ['10:00', '10:00:01.5000000', '24:00'],
  'TIMESTAMP(0)': [
    '2024-01-01T10:00Z',
    '2024-01-01',
    '2024-01-01 10:00:00.5',
    '2024-01-01 10:00:00+02',
  ],
  TIMESTAMPTZ: ['2024-01-01 10:00+02', '2024-01-01T10:00:00.25-0330', '2024-01-01', 'soon'],
  BOOLEAN: ['Yes', '0', '2'],
  UUID: ['A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 'a0'],
  'VARBINARY(2)': ['00fF', '001122', '0'],
};

const AWKWARD = `'; -- $$ \\ \${x} &y\nDROP TABLE x;`;
const seen = (table, more) => ({ table_name: table, update_on_every_load: true, ...more });

const inVault = (entry) =>
  JSON.parse(JSON.stringify({ ...entry, schema: 'vault' }).replaceAll('mart.', 'vault.'));

export const INSERT_ONLY_CASES = {
  'hash vectors': {
    document: itemPipeline(Object.fromEntries(VECTORS.map(([type], index) => [`v${index}`, type]))),
    profile: { content_for_missing_number: -1, content_for_missing_timestamp: '1900-01-01T00:00' },
    deliveries: [columnsOf(VECTORS.map(([, values]) => values))],
  },
  'texts read as every type': {
    document: itemPipeline(
      Object.fromEntries(
        Object.keys(SPELLINGS).map((type, index) => [
          `v${index}`,
          ['TEXT', { table_name: 'info', column_type: type }],
        ]),
      ),
    ),
    deliveries: [
      Object.values(SPELLINGS)
        .flatMap((values, column, all) =>
          values.map((value) => all.map((_, index) => (index === column ? value : null))),
        )
        .map((cells, key) => [key, ...cells]),
    ],
  },
  'full extracts and multi-active sets': {
    document: withTables(
      itemPipeline(
        { colour: ['VARCHAR(10)', 'info', 'colours'] },
        {},
        fullExtract('info', { xvw_max_deleted_share: 0.9 }),
      ),
      satelliteOf('colours', 'item', { is_multiactive: true, uses_diff_hash: false }),
    ),
    profile: hashedAs('sha-256', 'binary', 'BINARY(32)'),
    deliveries: ['1 A; 1 A; 2 -; 3 x; 3 y; 4 D; - C', '1 B; 2 \\N; 3 y; 3 x', '1 A; 3 x; 4 D'].map(
      rowsOf,
    ),
  },
  'a change feed with a driving key': {
    document: withTables(
      salePipeline(
        { note: ['TEXT', 'notes'], ...FEED_FIELDS, seq: ['VARCHAR(20)'] },
        {},
        changeFeed('active'),
      ),
      satelliteOf('notes', 'sale'),
    ),
    deliveries: [
      'a 1 A 1 I; b 1 A 2 I',
      'a 1 A 9 B; a 2 B 9 U; a 1 A 10 U; b - - 11 D',
      'a 2 B 9 U; a 3 C 5 U; b 2 B 12 I; c 1 C - I',
    ].map(rowsOf),
  },
  'a driving key, and deletions within partitions': {
    document: withTables(
      salePipeline(
        { note: ['TEXT', 'notes'] },
        {},
        fullExtract('notes', {
          partitioning_fields: ['customer'],
          join_path: ['bought', 'active', 'customer'],
        }),
      ),
      satelliteOf('notes', 'sale', { is_multiactive: true }),
    ),
    profile: {
      ...hashedAs('sha-1', 'base64', 'CHAR(28)'),
      xvw_key_case: 'upper',
      deletion_flag_column_type: 'INTEGER',
      load_process_id_column_type: 'VARCHAR(20)',
      load_date_column_type: 'TIMESTAMPTZ',
    },
    deliveries: ['größe 1 A; b 1 B; c 1 C; d 3 D', 'GRÖßE 1 A; c 2 C; d - D'].map(rowsOf),
  },
  'derived tables': {
    document: withTables(
      salePipeline(
        { name: ['TEXT', 'names'], amount: ['DECIMAL(5,2)', 'amounts', 'sizes'] },
        {},
        fullExtract('names'),
      ),
      satelliteOf('names', 'customer'),
      satelliteOf('sizes', 'customer', { is_multiactive: true }),
      satelliteOf('amounts', 'bought'),
    ),
    derived: [
      pitOf('customer', ['names'], { every: 'month', start: '2023-12-31' }),
      {
        ...bridgeOf(['bought', 'hk_sale', 'hk_customer'], ['bought', 'hk_customer', 'hk_sale']),
        snapshots: { every: 'month', start: '2023-12-31' },
      },
      dimensionOf(1, 'sale', []),
      dimensionOf(2, 'customer', ['names', 'sizes']),
      factOf('mart.bridge', [{ table: 'amounts', not_summed: true }], ['dim1', 'dim2']),
    ].map(inVault),
    // On these days a snapshot is final at once, and so is the same where it cannot be taken again.
    dates: ['2023-12-31', '2024-01-31'],
    deliveries: ['a 1 A 1.5; b 1 A 2; c 2 B 4; d - - -', 'a 1 C 1.5; b 3 D 8'].map(rowsOf),
  },
  'a hard rule, a persistent stage, counters and a query': {
    document: [
      counterPipeline(
        {
          xvw_persistent_stage: true,
          ...fullExtract('tally', { partitioning_fields: ['account'], xvw_max_deleted_share: 0.9 }),
        },
        "concat('A-', account) -- it's a prefix",
      ),
      queryPipeline(
        [
          'WITH sums AS (SELECT hk_booking, sum(counter) AS n FROM vault.tally GROUP BY hk_booking)',
          "SELECT b.hk_account, CASE WHEN sum(n) > 1 THEN 'many' ELSE 'one' END AS loud",
          'FROM sums JOIN vault.booking AS b ON b.hk_booking = sums.hk_booking',
          'WHERE n > 0 GROUP BY b.hk_account',
        ],
        'shout',
        {},
        'account',
      ),
    ],
    deliveries: ['a 5; a 5.00; b -; c 1', 'a 5; b 7; b x'].map(rowsOf),
  },
  'compare criteria, under awkward names': {
    document: pipelineOf(
      {
        order: [{ field_type: 'TEXT', field_comment: AWKWARD }, 'order'],
        'two words': ['TEXT', 'by_key', 'by_data', 'by_current'],
        feed: [{ field_type: 'TIME', field_value: '$'.concat('{CURRENT_TIME}') }, 'every'],
      },
      [
        hubOf('order', { table_comment: AWKWARD }),
        ...['key', 'data', 'current'].map((each) =>
          satelliteOf(`by_${each}`, 'order', { compare_criteria: each }),
        ),
        satelliteOf('every', 'order', { compare_criteria: 'none' }),
      ],
      { record_source_name_expression: AWKWARD },
    ),
    deliveries: ['1 A; 3 C', '1 B; 2 A; 4 C'].map(rowsOf),
  },
};

export const UPDATING_CASES = {
  'end dates and last-seen columns': {
    document: itemPipeline(
      {
        colour: 'VARCHAR(10)',
        ...FEED_FIELDS,
        seq: ['INTEGER', seen('info'), seen('item', { exclude_from_key_hash: true })],
      },
      { is_enddated: true },
      changeFeed('info'),
    ),
    deliveries: ['1 A 1 I; 2 A 2 I', '1 B 3 U; 1 A 4 U; 2 A 5 U', '1 - 6 D'].map(rowsOf),
  },
  'reference tables': {
    document: pipelineOf({ code: ['TEXT', 'plain', 'kept'], label: ['TEXT', 'plain', 'kept'] }, [
      { table_name: 'plain', table_stereotype: 'ref', uses_diff_hash: false },
      { table_name: 'kept', table_stereotype: 'ref', is_enddated: true },
    ]),
    deliveries: ['a x; a x; b -', 'a y; b -'].map(rowsOf),
  },
};
