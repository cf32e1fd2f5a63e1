import { afterAll, beforeAll, expect, it } from 'vitest';
import { renameTable } from '../../core/edits/tables';
import { erasure } from '../../core/privacy/erasure-script';
import { openEngine } from '../../sandbox/node-engines';
import { personal } from '../erasing';
import { migrateTo, migrationOf } from '../migrating';
import { fullExtract, hubOf, itemPipeline, pipelineOf, projectOf, TestVault } from '../test-vault';
import { expectSameLoads, repeatLoad } from './parity';
import { openSpark } from './spark-engine';

let postgres: Awaited<ReturnType<typeof openEngine>>;
let spark: ReturnType<typeof openSpark>;
beforeAll(async () => {
  spark = openSpark();
  postgres = await openEngine('postgres');
});
afterAll(() => Promise.all([postgres.close(), spark.close()]));

const model = (types) => itemPipeline(types, { is_multiactive: true }, fullExtract('info'));
const before = model({ colour: 'VARCHAR(10)', size: 'INTEGER' });
const after = renameTable(
  'vault.item',
  'thing',
)(projectOf(model({ colour: 'TEXT', size: 'DECIMAL(14,2)', age: 'INTEGER' })));

it("gives PostgreSQL's history on Spark after a migration", async () => {
  const rows = [
    ['a', 'red', 1],
    ['a', 'blue', 2],
  ];
  const deliveries = [[...rows, ['b', 'red', 3]], rows];
  const project = await expectSameLoads(postgres, spark, { document: before, deliveries });
  const vault = new TestVault(postgres, project);
  await migrateTo(vault, after);
  await spark.run(migrationOf(project, after, 'spark').script);
  const date = '2024-04-01 00:00:00';
  await vault.load(
    rows.map((row) => [...row, null]),
    { date },
  );
  await repeatLoad(postgres, spark, after.vault.pipelines[0], date);
  const history = `SELECT concat_ws(' ', id, colour, hd_info) FROM vault.info_history
    JOIN vault.thing USING (hk_thing)`;
  const expected = await vault.column(history);
  expect(expected).toHaveLength(4);
  expect((await spark.query(history)).flat().sort()).toEqual(expected.sort());
});

it('takes up a table that comes back on Spark only with its layout', async () => {
  const other = projectOf(
    pipelineOf({ shop: ['TEXT', 'shop'] }, [hubOf('shop')], { pipeline_name: 'shops' }),
  );
  const deliveries = [[['a', 'red']]];
  const first = await expectSameLoads(postgres, spark, { document: itemPipeline(), deliveries });
  const migrate = (from, to) => spark.run(migrationOf(from, to, 'spark').script);
  await migrate(first, other);
  await expect(
    migrate(other, projectOf(itemPipeline(), { xvw_key_case: 'upper' })),
  ).rejects.toThrow('the database has vault.item already');
  await migrate(other, first);
  expect(await spark.query('SELECT colour FROM vault.info_current')).toEqual([['red']]);
});

it('writes changed comments on Spark', async () => {
  const commented = (comment) =>
    itemPipeline(
      { colour: [{ field_type: 'TEXT', field_comment: comment }, 'info'] },
      { table_comment: comment },
    );
  const older = await expectSameLoads(postgres, spark, {
    document: commented('Old'),
    deliveries: [],
  });
  await spark.run(migrationOf(older, projectOf(commented('New')), 'spark').script);
  const described = (await spark.query('DESCRIBE TABLE EXTENDED vault.info')).flat();
  expect(described.filter((cell) => cell === 'Old' || cell === 'New')).toEqual(['New', 'New']);
});

it("parses Databricks' migration", async () => {
  const grown = projectOf(model({ colour: 'TEXT', size: 'INTEGER', age: 'INTEGER' }));
  const scripts = [after, grown].map(
    (each) => migrationOf(projectOf(before), each, 'databricks').script,
  );
  expect(scripts[1]).toContain('MERGE INTO vault.info');
  for (const script of scripts) await spark.parse(script);
});

it("parses Databricks' erasure of a personal key", async () => {
  const project = projectOf(itemPipeline({ id: [personal(), 'item'], name: [personal(), 'info'] }));
  const { script } = erasure(project, { hub: 'item', key: ['a'] }, 'databricks');
  expect(script).toContain('kept in case this script fails');
  await spark.parse(script);
});
