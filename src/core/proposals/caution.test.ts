import { expect, onTestFinished, test } from 'vitest';
import { openEngine } from '../../sandbox/node-engines';
import { fileOf } from '../../testing/editing';
import { accepted, csv, fromSql, imported, modelOf, proposalFor } from '../../testing/proposing';
import { TestVault } from '../../testing/test-vault';
import { decide } from './decide';

test('a key that only its name suggests drives nothing until it is confirmed', async () => {
  const project = await fromSql(
    'CREATE TABLE boats (boat_id int, tons int); CREATE TABLE trips (trip_id int, boat_id int);',
  );
  const confirmed = decide([fileOf('trips')], { key: ['trip_id'] })(project);
  expect([project, confirmed].map((each) => modelOf(accepted(each)).trip_boat_esat)).toEqual([
    'trip_boat_lnk',
    'trip_boat_lnk | driven by hk_trip',
  ]);
});

test.each([
  ['account_status', 'account_id int PRIMARY KEY, status text'],
  ['stock', 'sku char(6) PRIMARY KEY, quantity int'],
  ['ref_contact', 'code char(2) PRIMARY KEY, email text'],
  ['contact_type', 'id int PRIMARY KEY, name text, email text'],
])('%s is no code list, whose missing rows would be ended', async (table, columns) => {
  const project = await fromSql(`CREATE TABLE ${table} (${columns});`);
  expect(proposalFor(project, table).shape).toBe('hub');
});

test('a list whose samples come in parts is no code list, whatever its name', async () => {
  const part = (from) => csv('code,label', 5, (row) => `c${from + row},text ${row}`);
  const shapeOf = async (second) =>
    proposalFor(
      await imported({ 'ref_reason_1.csv': part(0), 'ref_reason_2.csv': second }),
      'ref_reason',
    ).shape;
  expect([await shapeOf(part(0)), await shapeOf(part(5))]).toEqual(['reference', 'hub']);
});

const DATED_ROWS = [
  `CREATE TABLE boats (boat_id int PRIMARY KEY, tons int); CREATE TABLE fees
   (boat_id int REFERENCES boats, day date, fee int, PRIMARY KEY (boat_id, day));`,
  'CREATE TABLE fees (fee_id int, valid_from date, fee int, PRIMARY KEY (fee_id, valid_from));',
];

test.each(DATED_ROWS)(
  'an increment of one row leaves the others of its key current: %s',
  async (ddl) => {
    const engine = await openEngine('duckdb');
    onTestFinished(() => engine.close());
    const project = accepted(await fromSql(ddl));
    const pipeline = project.vault.pipelines.findIndex(({ name }) => name === 'fees');
    const { id } = project.vault.pipelines[pipeline].tables.find(
      ({ stereotype }) => stereotype === 'sat',
    );
    const vault = await TestVault.open(engine, project);
    await vault.load(
      [
        [1, '2024-01-01', 10],
        [1, '2024-02-01', 20],
      ],
      { pipeline },
    );
    await vault.load([[1, '2024-02-01', 21]], { pipeline });
    expect(await vault.column(`SELECT fee FROM ${id}_current ORDER BY 1`)).toEqual(['10', '21']);
  },
);

test.each(DATED_ROWS)(
  'a full extract, or the user’s choice, gives sets of rows: %s',
  async (ddl) => {
    const project = await fromSql(ddl);
    const shape = ddl.includes('boats') ? 'multi-active' : 'hub';
    for (const decision of [{ delivery: 'full' }, { shape }]) {
      const { centre } = proposalFor(decide([fileOf('fees')], decision)(project), 'fees');
      expect(centre.satellites.map(({ isMultiActive }) => isMultiActive)).toEqual([true]);
    }
  },
);

test('a multi-active satellite is told what keeps its rows apart', async () => {
  const project = decide([fileOf('fees')], { delivery: 'full' })(await fromSql(DATED_ROWS[0]));
  const { table } = accepted(project).vault.tables.get('vault.boat_fee_msat');
  expect(table.dataColumns.map((each) => each.isMultiActiveKey)).toEqual([true, undefined]);
});
