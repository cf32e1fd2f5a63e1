import { describe, expect, test } from 'vitest';
import { dvpd, field, fieldFor, hub, link, ref, sat } from '../../testing/dvpd-parts';
import { BUILT_IN_PROFILE_JSON, readProfiles } from '../dvpd/profile';
import { isError } from '../problem';
import { compileDocument } from './compile';
import { printDvpi } from './dvpi';

const wide = {
  ...BUILT_IN_PROFILE_JSON,
  model_profile_name: 'wide',
  table_key_column_type: 'CHAR(64)',
  load_date_column_name: 'loaded_at',
};
const { profiles } = readProfiles([['wide.model_profile.json', JSON.stringify(wide)]]);

function compileText(text) {
  const { pipeline, problems } = compileDocument('orders.dvpd.json', text, profiles);
  expect(problems.filter(isError)).toEqual([]);
  const { tables, parse_sets } = JSON.parse(printDvpi(pipeline));
  const [parseSet] = parse_sets;
  const table = (name) => tables.find((each) => each.table_name === name);
  const hash = (name) => parseSet.hashes.find((each) => each.hash_name === name);
  return {
    ...parseSet,
    pipeline,
    table,
    hash,
    column: (owner, name) => table(owner).columns.find((each) => each.column_name === name),
    hashed: (name) => hash(name).hash_fields.map((each) => each.field_name),
    operations: (name) => parseSet.load_operations.filter((each) => each.table_name === name),
  };
}

const compile = (...parts) => compileText(dvpd(...parts));
const shopNo = field('shop_no', 'shop_hub');
const withSat = (fields, more) =>
  compile([hub('shop_hub'), sat('shop_sat', 'shop_hub', more)], [shopNo, ...fields]);
const roles = [
  fieldFor(['buyer'], 'b', 'shop_hub', 'no'),
  fieldFor(['seller'], 's', 'shop_hub', 'no'),
];

describe('hashes', () => {
  test('take their columns by priority, then by name', () => {
    const priorities = { d: '10', c: 2.9, b: undefined, a: 0 };
    const fields = Object.entries(priorities).map(([name, prio_in_key_hash]) =>
      field(name, 'shop_hub', { prio_in_key_hash }),
    );
    const { hash, hashed } = compile([hub('shop_hub')], fields);
    expect(hashed('KEY_OF_SHOP_HUB')).toEqual(['a', 'b', 'c', 'd']);
    expect(hash('KEY_OF_SHOP_HUB').hash_fields[2].prio_in_key_hash).toBe(2);
  });

  test('leave out a column that is updated on every load', () => {
    const seen = field('seen', 'shop_sat', { update_on_every_load: true });
    const { hashed, column } = withSat([field('city', 'shop_sat'), seen]);
    expect(hashed('DIFF_OF_SHOP_SAT')).toEqual(['city']);
    expect(column('shop_sat', 'SEEN').column_class).toBe('content_untracked');
  });

  test('of a reference table have the diff hash type, not the key type', () => {
    const { column } = compile(
      [ref('land_ref', { model_profile_name: 'wide' })],
      [field('iso', 'land_ref')],
    );
    expect(column('land_ref', 'RH_LAND_REF').column_type).toBe('CHAR(32)');
  });

  test("of a parent keep the parent's profile", () => {
    const tables = [hub('shop_hub', { model_profile_name: 'wide' }), link('l', ['shop_hub'])];
    const { column } = compile(tables, [shopNo]);
    expect([column('l', 'HK_SHOP').column_type, column('l', 'LK_L').column_type]).toEqual([
      'CHAR(64)',
      'CHAR(32)',
    ]);
  });
});

describe('values', () => {
  test.each(['false', 'FALSE', 0, null])('%j turns a switch off', (off) => {
    const target = { exclude_from_key_hash: off, use_as_key_hash: off };
    const { hashed, table } = compile(
      [hub('shop_hub', { is_only_structural_element: off })],
      [field('shop_no', 'shop_hub', target)],
    );
    expect(hashed('KEY_OF_SHOP_HUB')).toEqual(['shop_no']);
    expect(table('shop_hub')).toBeDefined();
  });

  test('a comment of any shape is passed on, and reads as text', () => {
    const { table, column, pipeline } = withSat(
      [field('city', 'shop_sat', {}, { field_comment: 7 })],
      {
        table_comment: ['one', 'two'],
      },
    );
    expect(table('shop_sat').table_comment).toEqual(['one', 'two']);
    expect(column('shop_sat', 'CITY').column_content_comment).toBe(7);
    expect(pipeline.tables.map(({ comment }) => comment)).toEqual([undefined, 'one\ntwo']);
  });

  test('a long constant keeps every digit', () => {
    const text = dvpd([hub('shop_hub')], [{ ...shopNo, field_value: 77 }]);
    const { pipeline } = compileText(text.replace('77', '9007199254740993'));
    expect(pipeline.fields[0].constant).toBe('9007199254740993');
  });

  test("a table's storage component overrides its schema's", () => {
    const { table } = withSat([field('city', 'shop_sat')], { storage_component: 'Lake' });
    expect([table('shop_hub').storage_component, table('shop_sat').storage_component]).toEqual([
      '',
      'lake',
    ]);
  });
});

describe('the stage', () => {
  test('tells apart fields that differ only in case', () => {
    const { stage_columns } = withSat([
      field('a', 'shop_sat'),
      field('A', 'shop_sat', { column_name: 'b' }),
    ]);
    expect(stage_columns.slice(-2).map((each) => each.stage_column_name)).toEqual([
      'A__BTAXL',
      'A__P7CWE',
    ]);
  });

  test('has the name that the load reads, when a field gives way to a technical column', () => {
    const fields = [field('Loaded_At', 'shop_hub', { column_name: 'no' })];
    const { stage_columns, operations } = compile([hub('shop_hub')], fields, {
      model_profile_name: 'wide',
    });
    const name = stage_columns.at(-1).stage_column_name;
    expect(name).toMatch(/^LOADED_AT__\w{5}$/);
    expect(operations('shop_hub')[0].data_mapping[0].stage_column_name).toBe(name);
  });
});

test('a structural link that nothing hangs on needs no key', () => {
  const tables = [hub('shop_hub'), link('l', [], { is_only_structural_element: true })];
  expect(compile(tables, [shopNo, field('line', 'l')]).operations('l')).toEqual([]);
});

describe('extension keywords', () => {
  const keys = (entry) => Object.keys(entry).filter((key) => key.startsWith('x'));

  test('follow their last word, in whatever case the names are written', () => {
    const target = { column_name: 'Town', xa_all: 1, xa_hash_xc: 1, xa_xhl: 1 };
    const { column, hash, operations } = withSat([field('city', 'Shop_Sat', target)]);
    expect(keys(column('shop_sat', 'TOWN'))).toEqual(['xa_all', 'xa_hash_xc']);
    expect(keys(hash('DIFF_OF_SHOP_SAT').hash_fields[0])).toEqual(['xa_all', 'xa_xhl']);
    expect(keys(operations('shop_sat')[0].data_mapping[0])).toEqual(['xa_all', 'xa_xhl']);
  });

  test('of a "*" mapping reach the load of each relation', () => {
    const land = field('land', 'shop_hub', { relation_names: ['*'], xa_n: 1 });
    const { operations } = compile([hub('shop_hub')], [land, ...roles]);
    expect(operations('shop_hub').map(({ data_mapping }) => data_mapping[0].xa_n)).toEqual([1, 1]);
  });

  test('stay with their relation when one field serves two', () => {
    const targets = ['a', 'b'].map((each) => ({
      table_name: 'shop_hub',
      relation_names: [each],
      xa_xh: each,
    }));
    const { hashes } = compile([hub('shop_hub')], [{ ...shopNo, targets }]);
    expect(hashes.map(({ hash_fields }) => hash_fields[0].xa_xh)).toEqual(['a', 'b']);
  });

  test('of a link parent stay with that role', () => {
    const parents = [
      { table_name: 'shop_hub', relation_name: 'buyer', xa_n: 1 },
      { table_name: 'shop_hub', relation_name: 'seller' },
    ];
    const { column } = compile([hub('shop_hub'), link('l', parents)], roles);
    expect([keys(column('l', 'HK_SHOP_BUYER')), keys(column('l', 'HK_SHOP_SELLER'))]).toEqual([
      ['xa_n'],
      [],
    ]);
  });
});

test('passes long integers through with every digit', () => {
  const document = dvpd(
    [hub('shop_hub', { x_id: 'A' })],
    [{ ...shopNo, x_ids: ['B', 'A', '9007199254740993'] }],
  );
  const text = document.replaceAll('"A"', '9007199254740993').replace('"B"', '-9007199254740995');
  const dvpi = printDvpi(compileText(text).pipeline).replace(/\s/g, '');
  expect(dvpi).toContain('"x_id":9007199254740993');
  expect(dvpi).toContain('"x_ids":[-9007199254740995,9007199254740993,"9007199254740993"]');
});
