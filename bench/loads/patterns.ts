import { dvpd, hub, link, ref, sat } from '../../src/testing/dvpd-parts';
import { duration, printTable, ratio, sideBySide } from '../measure';
import { fieldOf } from './orders-source';
import { scriptsOf, withWarehouse } from './warehouse';

interface Pattern {
  readonly fields: readonly object[];
  readonly tables: readonly object[];
  readonly settings?: object;
  readonly derived?: readonly object[];
  /** The rows of the large case. The small one has a tenth. */
  readonly rows: number;
  /** Of which the last is timed. Default: two. */
  readonly deliveries?: number;
  /** The columns of row `n`, which is one of `rows`, in the delivery of `day`. */
  values(rows: number): string;
  /** A table, and how many rows the timed script must add to it. */
  adds(rows: number): [table: string, count: number];
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const hubOf = (name: string): object => hub(name, { hub_key_column_name: `hk_${name}` });
const linkOf = (name: string, parents: string[]): object =>
  link(name, parents, { link_key_column_name: `hk_${name}` });
const satOf = (name: string, parent: string, more = {}): object =>
  sat(name, parent, { diff_hash_column_name: `hd_${name}`, ...more });

const ID = fieldOf('id', 'VARCHAR(20)', 'item');
const STATE = fieldOf('state', 'INTEGER', 'info');
const item = (more = {}): object[] => [hubOf('item'), satOf('info', 'item', more)];
/** Differs from the day before in one row of twenty. */
const CHANGING = 'CASE WHEN n % 20 = 0 THEN day ELSE 0 END';
const fewChanged = (rows: number): [string, number] => ['vault.info', rows / 20];
const rule = (procedure: string, more = {}): object => ({
  deletion_detection_rules: [{ procedure, tables_to_cleanup: ['info'], ...more }],
});
const SNAPSHOTS = { every: 'day', start: '2024-01-01' };
const PAIR = {
  fields: [ID, fieldOf('owner', 'VARCHAR(20)', 'owner')],
  tables: [
    hubOf('item'),
    hubOf('owner'),
    linkOf('owning', ['item', 'owner']),
    satOf('info', 'owning', { driving_keys: ['hk_item'] }),
  ],
  values: () => `n, n % 1000 + ${CHANGING}`,
};

const PATTERNS: Record<string, Pattern> = {
  '300 columns': {
    fields: [ID, STATE, ...times(299, (at) => fieldOf(`text_${at}`, 'VARCHAR(20)', 'info'))],
    tables: item(),
    rows: 20_000,
    values: () => `n, ${CHANGING}, ${times(299, (at) => `n % ${at + 2}`)}`,
    adds: fewChanged,
  },
  // A row of PostgreSQL has no room for the hashes of 300.
  'One source with 100 links to a hub': {
    fields: [ID, ...times(100, (at) => fieldOf(`other_${at}`, 'INTEGER', `other_${at}`))],
    tables: [
      hubOf('item'),
      ...times(100, (at) => [
        hubOf(`other_${at}`),
        linkOf(`link_${at}`, ['item', `other_${at}`]),
      ]).flat(),
    ],
    rows: 5000,
    values: () => `n, ${times(100, () => `n + ${CHANGING}`)}`,
    adds: (rows) => ['vault.link_0', rows / 20],
  },
  'Dates and numbers from text': {
    fields: [
      ID,
      ...['INTEGER', 'DECIMAL(12,2)', 'DATE', 'TIMESTAMP'].map((column_type, at) => ({
        ...fieldOf(`value_${at}`, 'TEXT'),
        targets: [{ table_name: 'info', column_type }],
      })),
    ],
    tables: item(),
    rows: 100_000,
    values: () =>
      `n, ${CHANGING}, n / 4.0::real, DATE '2020-01-01' + n % 999, DATE '2020-01-01' + n * INTERVAL '1 s'`,
    adds: fewChanged,
  },
  'End-dating, and deletion by absence': {
    fields: [ID, STATE],
    tables: item({ is_enddated: true }),
    settings: rule('stage_comparison'),
    rows: 200_000,
    values: (rows) => `n + ${rows} * ${CHANGING}, 1`,
    adds: (rows) => ['vault.info', rows / 10],
  },
  '50 versions of every key': {
    fields: [ID, STATE],
    tables: item(),
    rows: 10_000,
    deliveries: 50,
    values: () => 'n, day % 2',
    adds: (rows) => ['vault.info', rows],
  },
  '100 multi-active sets': {
    fields: [ID, STATE],
    tables: item({ is_multiactive: true }),
    rows: 200_000,
    values: () => `n % 100, n + ${CHANGING}`,
    adds: fewChanged,
  },
  'Driving keys': { ...PAIR, rows: 200_000, adds: (rows) => ['vault.info', rows / 10] },
  'A change feed of 100 keys': {
    fields: [ID, STATE, fieldOf('seq', 'BIGINT')],
    tables: item(),
    settings: { xvw_sequence_field: 'seq' },
    rows: 100_000,
    values: (rows) => `n % 100, n, n + day * ${rows}`,
    adds: (rows) => ['vault.info', rows],
  },
  'A reference table': {
    fields: [fieldOf('id', 'VARCHAR(20)', 'info'), STATE],
    tables: [ref('info', { is_enddated: true, diff_hash_column_name: 'hd_info' })],
    rows: 100_000,
    values: () => `n, ${CHANGING}`,
    adds: fewChanged,
  },
  'Point-in-time refresh': {
    fields: [ID, STATE],
    tables: item(),
    derived: [
      {
        kind: 'pit',
        name: 'derived',
        parent: 'vault.item',
        satellites: ['vault.info'],
        snapshots: SNAPSHOTS,
      },
    ],
    rows: 100_000,
    deliveries: 5,
    values: () => `n, ${CHANGING}`,
    // The two ghosts have a row too.
    adds: (rows) => ['mart.derived', rows + 2],
  },
  'Bridge refresh': {
    ...PAIR,
    derived: [
      {
        kind: 'bridge',
        name: 'derived',
        path: [{ link: 'vault.owning', from: 'hk_item', to: 'hk_owner' }],
        snapshots: SNAPSHOTS,
      },
    ],
    rows: 100_000,
    deliveries: 3,
    adds: (rows) => ['mart.derived', rows],
  },
};

/** All that comes before the timed script, and that script. */
function scriptsFor(pattern: Pattern, rows: number): { before: string; timed: string } {
  const script = scriptsOf({
    'vaultwright.json': JSON.stringify({ derived_tables: pattern.derived ?? [] }),
    'orders.dvpd.json': dvpd(pattern.tables, pattern.fields, pattern.settings),
  });
  const [load, refresh] = [script('load/orders.sql'), script('refresh/derived.sql')];
  const days = times(pattern.deliveries ?? 2, (index) => [
    `TRUNCATE landing.orders;
    INSERT INTO landing.orders SELECT ${pattern.values(rows)} FROM generate_series(1, ${rows}) AS n, CAST(${index + 1} AS INTEGER) AS day;`,
    `SET vaultwright.load_date = '${new Date(Date.UTC(2024, 0, index + 1)).toISOString()}'; ${load}`,
    ...(refresh ? [refresh] : []),
  ]).flat();
  return { before: script('ddl.sql') + days.slice(0, -1).join('\n'), timed: days.at(-1) ?? '' };
}

export async function run(): Promise<void> {
  await withWarehouse(async (warehouse) => {
    const table: Record<string, string>[] = [];
    for (const [name, pattern] of Object.entries(PATTERNS)) {
      const timer = async (database: string, rows: number): Promise<() => Promise<number>> => {
        const { before, timed } = scriptsFor(pattern, rows);
        await warehouse.prepare(database, before);
        const [target, added] = pattern.adds(rows);
        const count = `SELECT count(*) FROM ${target}`;
        const expected = String(Number(await warehouse.run(database, count)) + added);
        return () => warehouse.time(database, timed, count, expected);
      };
      const { small, large } = await sideBySide(
        {
          small: await timer('small', pattern.rows / 10),
          large: await timer('large', pattern.rows),
        },
        3,
      );
      table.push({
        Pattern: name,
        Rows: pattern.rows.toLocaleString('en'),
        Time: duration(large),
        'With a tenth of the rows': duration(small),
        Growth: ratio(large, small),
      });
    }
    printTable('Other loads on PostgreSQL', table);
  });
}
