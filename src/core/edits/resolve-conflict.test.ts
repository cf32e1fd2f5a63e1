import { expect, test } from 'vitest';
import { errorsOf } from '../../testing/editing';
import { conformanceSet } from '../../testing/shared-data';
import { openProject } from '../project/project';
import { applyEverywhere } from './resolve-conflict';

function document(name, change = () => {}) {
  const field = (field_name, table_name) => ({
    field_name,
    field_type: 'INTEGER',
    targets: [{ table_name }],
  });
  const fields = {
    a: field('a', 'x_hub'),
    b: field('b', 'x_hub'),
    c: field('c', 'y_hub'),
    d: field('d', 'x_sat'),
    e: field('e', 'x_sat'),
    r: field('r', 'z_ref'),
  };
  const tables = {
    x: { table_name: 'x_hub', table_stereotype: 'hub' },
    y: { table_name: 'y_hub', table_stereotype: 'hub' },
    link: { table_name: 'xy_lnk', table_stereotype: 'lnk', link_parent_tables: ['x_hub', 'y_hub'] },
    sat: { table_name: 'x_sat', table_stereotype: 'sat', satellite_parent_table: 'x_hub' },
    esat: {
      table_name: 'xy_esat',
      table_stereotype: 'sat',
      satellite_parent_table: 'xy_lnk',
      driving_keys: ['hk_x'],
    },
    ref: { table_name: 'z_ref', table_stereotype: 'ref' },
  };
  change(fields, tables);
  const json = {
    dvpd_version: '0.6.3',
    pipeline_name: name,
    record_source_name_expression: name,
    data_extraction: {},
    stage_properties: [{ stage_schema: 'stage' }],
    fields: Object.values(fields),
    data_vault_model: [{ schema_name: 'v', tables: Object.values(tables) }],
  };
  return [`${name}.dvpd.json`, JSON.stringify(json)];
}

const conflictsOf = ({ vault }) => [...vault.tables.values()].flatMap(({ conflicts }) => conflicts);

function settled(project, pick) {
  let current = project;
  for (let round = 0; round < 5 && conflictsOf(current).length > 0; round++) {
    const [conflict] = conflictsOf(current);
    current = applyEverywhere(conflict, conflict.variants.at(pick))(current);
  }
  return current;
}

const DIFFERENCES = {
  stereotype: (_, { ref }) => Object.assign(ref, { table_stereotype: 'hub' }),
  'key-name': (_, { x, esat }) =>
    Object.assign(x, { hub_key_column_name: 'x_key' }) &&
    Object.assign(esat, { driving_keys: ['x_key'] }),
  columns: ({ b }) => Object.assign(b, { field_name: 'other' }),
  'columns of a satellite': (fields) => delete fields.e,
  'columns that are untracked': ({ e }) =>
    Object.assign(e.targets[0], { exclude_from_change_detection: true }),
  type: ({ a }) => Object.assign(a, { field_type: 'BIGINT' }),
  'hash-order': ({ a }) => Object.assign(a.targets[0], { prio_in_key_hash: 5 }),
  parents: (_, { link }) => link.link_parent_tables.reverse(),
  'driving-keys': (_, { esat }) => delete esat.driving_keys,
  history: (_, { sat }) => Object.assign(sat, { is_enddated: true, uses_diff_hash: false }),
};

test.each(
  Object.keys(DIFFERENCES).flatMap((name) => [
    [name, 0],
    [name, -1],
  ]),
)('a conflict in %s is settled by variant %i', (name, pick) => {
  const project = openProject(new Map([document('one'), document('two', DIFFERENCES[name])]));
  expect(conflictsOf(project)[0].aspect).toBe(name.split(' ')[0]);
  const after = settled(project, pick);
  expect(errorsOf(after)).toEqual([]);
  const winner = pick === 0 ? 'one.dvpd.json' : 'two.dvpd.json';
  expect(after.files.get(winner)).toBe(project.files.get(winner));
});

test('multi-active keys must agree where they are stated', () => {
  const keyedBy = (name) =>
    document(name, (fields, { sat }) => {
      sat.is_multiactive = true;
      Object.assign(fields[name]?.targets[0] ?? {}, { is_multi_active_key: true });
    });
  const project = openProject(new Map(['d', 'e', 'silent'].map(keyedBy)));
  expect(conflictsOf(project).map(({ variants }) => variants.map(({ lines }) => lines))).toEqual([
    [['D'], ['E']],
  ]);
  expect(errorsOf(settled(project, -1))).toEqual([]);
});

const { accepted, profiles } = conformanceSet();
test.skipIf(accepted.length === 0)('the public Willibald documents can be made to agree', () => {
  const project = openProject(
    new Map([...accepted.filter(([file]) => file.startsWith('t50')), ...profiles]),
  );
  expect(project.vault.pipelines.length).toBeLessThan(10);
  expect(settled(project, -1).vault.pipelines).toHaveLength(10);
});
