import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { openEngine } from '../../sandbox/node-engines';
import { bookshop } from '../../testing/editing';
import {
  hubOf,
  itemPipeline,
  pipelineOf,
  projectOf,
  satelliteOf,
  TestVault,
} from '../../testing/test-vault';
import { projectScripts } from '../generate/scripts';
import { isLoad, loadOrder } from './load-order';
import { printLoadOrder, runAllScript } from './schedule-files';
import { inWaves } from './waves';

const keys = (name, hub, more = {}) =>
  pipelineOf({ id: ['VARCHAR(10)', hub] }, [hubOf(hub)], { pipeline_name: name, ...more });
const items = (name) => itemPipeline(undefined, {}, { pipeline_name: name });
const reading = (table) => ({
  data_extraction: { source_object_schema: 'vault', source_object_name: table },
});
const orderOf = (documents, dialect = 'postgres') =>
  JSON.parse(printLoadOrder(loadOrder(projectOf(documents), dialect)));

it('keeps loads of one hub apart only where the database has no locks', () => {
  const documents = [keys('a', 'item'), keys('b', 'item'), keys('c', 'shop')];
  expect(orderOf(documents).waves).toEqual([['a', 'b', 'c']]);
  const { waves, loads } = orderOf(documents, 'duckdb');
  expect(waves).toEqual([['a', 'c'], ['b']]);
  expect(loads[2]).toEqual({
    name: 'b',
    script: 'load/b.sql',
    wave: 2,
    source: 'landing.b',
    writes: ['vault.item'],
    depends_on: ['a'],
    reasons: [{ load: 'a', reason: 'shared', table: 'vault.item' }],
  });
});

it('gives the loads of one satellite a fixed order', () => {
  expect(orderOf([items('b'), items('a')]).waves).toEqual([['a'], ['b']]);
});

it('loads a parent before the pipeline that only names it', () => {
  const child = pipelineOf(
    { hk: ['CHAR(32)', { table_name: 'item', use_as_key_hash: true }], size: ['TEXT', 'sizes'] },
    [hubOf('item', { is_only_structural_element: true }), satelliteOf('sizes', 'item')],
    { pipeline_name: 'a' },
  );
  expect(orderOf([child, keys('z', 'item')]).loads.map(({ reasons }) => reasons)).toEqual([
    [],
    [{ load: 'z', reason: 'parent', table: 'vault.item' }],
  ]);
});

it('places everything once, after what it needs, and joins all that share a claim by a path', () => {
  const task = fc.record({
    needs: fc.array(fc.nat(11), { maxLength: 2 }),
    claims: fc.subarray([...'abcd']),
  });
  const holds = (tasks) => {
    const ids = [...tasks.keys()];
    const needsOf = (id) => tasks[id].needs.filter((other) => other > id && other < tasks.length);
    const placed = inWaves(
      ids,
      (id) => needsOf(id).map((item) => ({ item, cause: '' })),
      (id) => new Map(tasks[id].claims.map((claim) => [claim, claim])),
    ).flatMap((wave, at) => wave.map((each) => ({ ...each, at })));
    expect(placed.map(({ item }) => item).sort()).toEqual(ids.toSorted());
    const earlier = new Map();
    for (const [index, { item, after, at }] of placed.entries()) {
      earlier.set(item, new Set(after.flatMap((need) => [need.item, ...earlier.get(need.item)])));
      const rivals = placed
        .slice(0, index)
        .filter((other) =>
          tasks[other.item].claims.some((claim) => tasks[item].claims.includes(claim)),
        );
      expect([...earlier.get(item)]).toEqual(
        expect.arrayContaining([...needsOf(item), ...rivals.map((each) => each.item)]),
      );
      expect(placed.filter((other) => earlier.get(item).has(other.item) && other.at >= at)).toEqual(
        [],
      );
    }
  };
  fc.assert(fc.property(fc.array(task, { maxLength: 12 }), holds), { seed: 7 });
});

it('still orders loads that read each other', () => {
  expect(orderOf([keys('a', 'x', reading('y')), keys('b', 'y', reading('x'))]).waves).toEqual([
    ['b'],
    ['a'],
  ]);
});

it('runs a load that reads the vault after the one that fills it', async () => {
  const engine = await openEngine('duckdb');
  onTestFinished(() => engine.close());
  const vault = await TestVault.of(engine, [keys('a', 'copy', reading('item')), items('z')]);
  const { project } = vault;
  const { dialect } = engine;
  await engine.run(`INSERT INTO landing.z VALUES ('1', 'red')`);
  await engine.run(runAllScript(loadOrder(project, dialect), projectScripts(project, dialect)));
  expect(await vault.column('SELECT id FROM vault.copy WHERE dv_load_id > 0')).toEqual(['1']);
});

it('runs loads one at a time where there are no transactions', () => {
  const { waves } = loadOrder(bookshop(), 'databricks');
  const loads = waves.flatMap((wave) => wave.filter(({ task }) => isLoad(task)).length || []);
  expect(loads).toEqual(Array(9).fill(1));
});
