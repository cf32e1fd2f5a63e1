import { describe, expect, test } from 'vitest';
import {
  bookshop,
  drop,
  edited,
  errorsOf,
  fileOf,
  hashedFields,
  withSources,
} from '../../testing/editing';
import { changesBetween, withChanges } from '../project/project';
import { renameColumn } from './columns';
import { describeLosses, hashChanges } from './consequences';
import { mapAsKeyHash, moveColumns, splitSatellite } from './content';
import { deletionRules, setDelivery } from './deletion-rules';
import { feedHub } from './feed-hub';
import { guessKeyFields } from './guess-keys';
import { addParent, removeParent, swapParents } from './link-parents';
import { addLink } from './links';
import { hashFormatValues, setProfileValues } from './settings';
import { deleteSource, renameField, renameSource, retypeField } from './sources';
import { deleteTables, moveToSchema, renameTable } from './tables';
import { addLastSeen, addRecordTracking, addStatusTracking } from './tracking';
import { unmapField } from './unmap';

const NO_CHANGE = { keys: [], diffs: [] };
const ORDERS = fileOf('orders');

function shop() {
  const sources = withSources({
    customers: 'customer_no INTEGER; name; city',
    orders:
      'order_no INTEGER; buyer INTEGER; payer VARCHAR(20); line INTEGER; Ordered on DATE; total DECIMAL(9,2)',
  });
  return edited(
    sources,
    drop('customers', ['customer_no']),
    drop('customers', ['name', 'city'], 'body', 'customer_hub'),
    drop('orders', ['order_no']),
  );
}

const link = (name, fields, more = {}) =>
  addLink({
    name,
    file: ORDERS,
    hasEffectivity: true,
    drivingParents: [0],
    parents: [
      { hub: 'vault.order_hub', fields: ['order_no'] },
      { hub: 'vault.customer_hub', fields, ...more },
    ],
  });
const table = (project, name) => project.vault.tables.get(`vault.${name}`);

describe('mapping', () => {
  test('a second source takes the hub’s column name, and widens a key that is too narrow', () => {
    const before = shop();
    const after = edited(before, drop('orders', ['payer'], 'key', 'customer_hub'));
    expect(table(after, 'customer_hub').table.dataColumns).toMatchObject([
      { name: 'CUSTOMER_NO', type: 'VARCHAR(64)' },
    ]);
    expect(hashChanges(before, after)).toEqual(NO_CHANGE);
  });

  test('a column name that would need quoting is made plain', () => {
    const project = edited(shop(), drop('orders', ['Ordered on'], 'body', 'order_hub'));
    expect(table(project, 'orders_sat').table.dataColumns[0].name).toBe('ORDERED_ON');
  });

  test('a second role does not add rows to a link that was there before', () => {
    const project = edited(
      shop(),
      link('buyer_lnk', ['buyer']),
      drop('orders', ['line'], 'key', 'buyer_lnk'),
      link('payer_lnk', ['payer'], { role: 'payer' }),
    );
    expect(hashedFields(project, 'orders')).toEqual({
      order_hub: 'order_no',
      customer_hub: 'buyer',
      'customer_hub PAYER': 'payer',
      buyer_lnk: 'line order_no buyer',
      buyer_esat: 'line order_no buyer',
      payer_lnk: 'order_no payer',
      payer_esat: 'order_no payer',
    });
  });

  test('a drawn link starts to load once one source has all its keys', () => {
    const parents = [
      { hub: 'vault.order_hub', fields: [] },
      { hub: 'vault.customer_hub', fields: [] },
    ];
    const drawn = edited(
      shop(),
      addLink({
        name: 'x_lnk',
        file: undefined,
        parents,
        hasEffectivity: true,
        drivingParents: [],
      }),
    );
    expect(table(drawn, 'x_esat').draft).toBeDefined();
    const fed = edited(drawn, drop('orders', ['buyer'], 'key', 'customer_hub'));
    expect(hashedFields(fed, 'orders').x_esat).toBe('order_no buyer');
    expect(JSON.parse(fed.files.get('diagrams/main.json')).drafts).toEqual([]);
  });

  test('a table becomes a draft when its last mapping goes, and what hung on it too', () => {
    const before = edited(shop(), link('buyer_lnk', ['buyer']));
    const after = edited(before, unmapField(ORDERS, 'buyer'));
    expect(Object.keys(hashedFields(after, 'orders'))).toEqual(['order_hub']);
    expect(describeLosses(before, after)[0]).toBe(
      'No source loads buyer_lnk and buyer_esat any more; they stay as drafts.',
    );
    expect(table(after, 'customer_hub').draft).toBeUndefined();
  });

  test('removing one role keeps the other', () => {
    const project = edited(
      shop(),
      link('buyer_lnk', ['buyer']),
      link('payer_lnk', ['payer'], { role: 'payer' }),
      unmapField(ORDERS, 'payer'),
    );
    expect(Object.keys(hashedFields(project, 'orders'))).toEqual([
      'order_hub',
      'customer_hub',
      'buyer_lnk',
      'buyer_esat',
    ]);
  });

  test('parents are added, reordered and removed', () => {
    const payer = { hub: 'vault.customer_hub', fields: ['payer'], role: 'payer' };
    const three = edited(
      shop(),
      link('x_lnk', ['buyer']),
      addParent('vault.x_lnk', payer.hub, 'payer', new Map([[ORDERS, payer]])),
    );
    const swapped = edited(three, swapParents('vault.x_lnk', 1));
    expect(hashedFields(swapped, 'orders').x_lnk).toBe('order_no payer buyer');
    expect(hashChanges(three, swapped).keys).toEqual(['x_lnk']);
    expect(hashedFields(edited(swapped, removeParent('vault.x_lnk', 0)), 'orders').x_lnk).toBe(
      'payer buyer',
    );
  });

  test('columns are split off and moved back', () => {
    const before = edited(shop(), setDelivery(fileOf('customers'), { kind: 'full' }));
    const split = edited(before, splitSatellite(before, 'vault.customers_sat', ['CITY']).edit);
    const rules = (project) =>
      deletionRules(project.documents.get(fileOf('customers')).outline).map(
        ({ raw }) => raw.tables_to_cleanup,
      );
    expect(hashedFields(split, 'customers')).toMatchObject({
      customers_sat: 'name',
      customer_city_sat: 'city',
    });
    expect(rules(split)).toEqual([['customers_sat', 'customer_city_sat']]);
    const merged = edited(
      split,
      moveColumns('vault.customer_city_sat', ['CITY'], 'vault.customers_sat'),
    );
    expect(hashChanges(before, merged)).toEqual(NO_CHANGE);
    expect(rules(merged)).toEqual([['customers_sat']]);
  });

  test('tracking satellites and a last-seen column leave the key as it is', () => {
    const before = shop();
    const after = edited(
      before,
      ...[addStatusTracking, addRecordTracking, addLastSeen].map((add) =>
        add(ORDERS, 'vault.order_hub'),
      ),
    );
    expect(Object.keys(hashedFields(after, 'orders'))).toEqual([
      'order_hub',
      'order_status_sat',
      'order_tracking_sat',
    ]);
    expect(table(after, 'order_hub').table.dataColumns[1]).toMatchObject({
      name: 'LAST_SEEN_AT',
      isUpdatedOnEveryLoad: true,
    });
    expect(hashChanges(before, after)).toEqual(NO_CHANGE);
  });

  test('a delivered hash key makes the hub a parent only', () => {
    const project = edited(
      shop(),
      retypeField(ORDERS, 'payer', 'CHAR(32)'),
      mapAsKeyHash(ORDERS, 'payer', 'vault.customer_hub'),
      drop('orders', ['total'], 'body', 'customer_hub'),
    );
    const { operations } = project.documents.get(ORDERS).pipeline;
    expect(operations.map(({ table: { name }, key }) => [name, key.directField?.name])).toEqual([
      ['order_hub', undefined],
      ['customer_orders_sat', 'payer'],
    ]);
  });

  test('composite keys are paired by name, and a shared part is filled in', () => {
    const project = edited(
      withSources({ a: 'company; person; boss', b: 'person_no; the_company' }),
      drop('a', ['company', 'person']),
    );
    expect(
      guessKeyFields(project, fileOf('b'), 'vault.a_hub', ['person_no', 'the_company']),
    ).toEqual(['the_company', 'person_no']);
    expect(guessKeyFields(project, fileOf('a'), 'vault.a_hub', ['boss'])).toEqual([
      'company',
      'boss',
    ]);
    expect(() =>
      feedHub(fileOf('a'), { hub: 'vault.a_hub', fields: ['company', 'boss'] })(project),
    ).toThrow(/Name the role/);
  });
});

describe('renaming', () => {
  test('a hub is renamed in every document and diagram, with its key and the driving keys', () => {
    const before = bookshop();
    const after = edited(before, renameTable('vault.customer_hub', 'client_hub'));
    expect([...changesBetween(before.files, after.files).keys()].sort()).toEqual([
      'diagrams/Customers.json',
      'diagrams/main.json',
      ...['crm_customers', 'crm_phones', 'shop_orders'].map(fileOf),
      'vaultwright.json',
    ]);
    expect(
      [...after.files].filter(
        ([path, text]) => /^(pipelines|diagrams)\//.test(path) && text.includes('customer_hub'),
      ),
    ).toEqual([]);
    expect(table(after, 'customer_store_esat').table.drivingKeys).toEqual(['HK_CLIENT']);
    const back = edited(after, renameTable('vault.client_hub', 'customer_hub'));
    expect(back.files).toEqual(before.files);
  });

  test('a column keeps its place in the hash', () => {
    const before = shop();
    const after = edited(
      before,
      renameColumn('vault.customers_sat', 'CITY', 'town'),
      renameField(fileOf('customers'), 'name', 'a_name'),
    );
    expect(hashedFields(before, 'customers').customers_sat).toBe('city name');
    expect(hashedFields(after, 'customers').customers_sat).toBe('city a_name');
    expect(table(after, 'customers_sat').table.dataColumns.map(({ name }) => name)).toEqual([
      'NAME',
      'TOWN',
    ]);
  });

  test('a source takes its file and its samples along', () => {
    const { files } = edited(bookshop(), renameSource(fileOf('crm_phones'), 'phones'));
    expect([...files.keys()].filter((path) => path.includes('phones')).sort()).toEqual([
      fileOf('phones'),
      ...['03', '04', '05'].map((day) => `samples/phones/2025-03-${day}.csv`),
    ]);
  });

  test('a table moves to another schema in every document', () => {
    const project = edited(bookshop(), moveToSchema('vault.order_hub', 'Sales'));
    expect(project.vault.tables.get('sales.order_hub').declarations).toHaveLength(4);
    expect(project.diagrams.get('diagrams/main.json').positions.has('sales.order_hub')).toBe(true);
  });

  test('a name that is taken is refused', () => {
    expect(() => renameTable('vault.order_hub', 'Book_Hub')(bookshop())).toThrow(
      'There is already a table named "book_hub".',
    );
  });
});

describe('consequences', () => {
  test('deleting a hub says what goes with it', () => {
    const before = bookshop();
    const after = edited(before, deleteTables(['vault.store_hub']));
    expect(describeLosses(before, after, ['vault.store_hub'])).toEqual([
      'Also deletes customer_store_lnk, customer_store_esat, store_takings_sat, payment_lnk and payment_sat.',
      'Removes 9 column mappings.',
    ]);
  });

  test('deleting a source keeps its tables as drafts', () => {
    expect(
      table(edited(bookshop(), deleteSource(fileOf('crm_phones'))), 'customer_phone_msat').draft,
    ).toBeDefined();
  });

  test.each([
    ['sha-1', 'base64'],
    ['sha-256', 'hex'],
    ['md5', 'binary'],
  ])('%s in %s changes every key, and gives SQL', (name, encoding) => {
    const before = shop();
    const after = edited(
      before,
      setProfileValues('_default', hashFormatValues('table_key', name, encoding)),
    );
    expect(hashChanges(before, after)).toEqual({ keys: ['customer_hub', 'order_hub'], diffs: [] });
  });

  test('an edit that would touch broken JSON is refused, and the canvas keeps the last good state', () => {
    const broken = withChanges(shop(), [[ORDERS, '{ "oops"']]);
    expect(table(broken, 'order_hub')).toBeDefined();
    expect(errorsOf(broken)).toHaveLength(1);
    expect(() => renameTable('vault.order_hub', 'x')(broken)).toThrow(
      /JSON of pipelines\/orders.dvpd.json is broken/,
    );
  });
});
