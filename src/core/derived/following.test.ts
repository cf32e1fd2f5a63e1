import { expect, it } from 'vitest';
import {
  bridgeOf,
  DAILY,
  dimensionOf,
  factOf,
  pitOf,
  withDerived,
} from '../../testing/derived-cases';
import { bookshop, edited, errorsOf, fileOf } from '../../testing/editing';
import { renameColumn } from '../edits/columns';
import { planGesture } from '../edits/gestures';
import { renameParentColumn } from '../edits/link-parents';
import { deleteTables, moveToSchema, renameTable } from '../edits/tables';
import { removeColumns } from '../edits/unmap';
import { projectScripts } from '../generate/scripts';
import { placeRange } from '../problem';
import { withPlaceholders } from '../project/deployed';
import { withChanges } from '../project/project';
import { loadOrder } from '../schedule/load-order';
import { printLoadOrder } from '../schedule/schedule-files';
import { derivedTables } from './derived-tables';
import { addDerived, deleteDerived, moveDerived } from './edits';
import { crossings, suggestBridge, suggestDimension, suggestFact, suggestPit } from './suggestions';

const CHOSEN = { table: 'customer_crm_sat', columns: ['email', 'city'], names: { city: 'town' } };
const DERIVED = [
  pitOf('customer_hub', ['customer_crm_sat', 'customer_phone_msat']),
  dimensionOf(2, 'customer_hub', [CHOSEN]),
  bridgeOf(
    ['order_line_lnk', 'hk_book', 'hk_order'],
    ['order_customer_lnk', 'hk_order', 'hk_customer'],
  ),
  factOf(
    'mart.bridge',
    ['order_line_sat', { table: 'order_shop_sat', key: 'hk_order', not_summed: true }],
    ['dim2'],
  ),
];
const start = withDerived(bookshop(), DERIVED);
const after = (...edits) => edited(start, ...edits);
const tableOf = (project, name) => derivedTables(project).tables.get(`mart.${name}`);
const definitionOf = (project, name) => tableOf(project, name).definition;
const contentOf = (project, name) =>
  tableOf(project, name).columns.flatMap((column) =>
    column.class === 'content' ? `${column.origins[0].table} ${column.name}` : [],
  );

it('follows tables, their keys and their columns to new names', () => {
  const project = after(
    renameTable('vault.order_hub', 'sale_hub'),
    renameTable('vault.customer_crm_sat', 'client_sat'),
    renameColumn('vault.client_sat', 'CITY', 'place'),
    renameColumn('vault.client_sat', 'EMAIL', 'mail'),
    renameParentColumn('vault.order_line_lnk', 1, 'hk_title'),
    moveToSchema('vault.customer_hub', 'core'),
    moveDerived('mart.dim2', { name: 'client_dim' }),
    moveDerived('mart.bridge', { schema: 'core' }),
  );
  expect(contentOf(project, 'client_dim')).toEqual([
    'vault.client_sat mail',
    'vault.client_sat town',
  ]);
  expect(definitionOf(project, 'pit').parent).toBe('core.customer_hub');
  expect(definitionOf(project, 'fact')).toMatchObject({
    source: 'core.bridge',
    satellites: [{}, { key: 'hk_sale' }],
    dimensions: ['mart.client_dim'],
  });
  expect(derivedTables(project).tables.get('core.bridge').definition.path).toMatchObject([
    { from: 'hk_title', to: 'hk_sale' },
    { from: 'hk_sale' },
  ]);
});

it('lets go of what is deleted, and goes with its hub or bridge', () => {
  const names = (project) => [...derivedTables(project).tables.values()].map(({ name }) => name);
  const trimmed = after(
    removeColumns('vault.customer_crm_sat', ['EMAIL']),
    deleteTables(['vault.customer_phone_msat', 'vault.order_customer_lnk']),
  );
  expect(contentOf(trimmed, 'dim2')).toEqual(['vault.customer_crm_sat town']);
  expect(definitionOf(trimmed, 'pit').satellites).toEqual(['vault.customer_crm_sat']);
  expect(definitionOf(trimmed, 'bridge').path).toHaveLength(1);
  expect(definitionOf(trimmed, 'fact').dimensions).toEqual([]);
  expect(names(after(deleteTables(['vault.customer_hub'])))).toEqual(['bridge', 'fact']);
  expect(names(after(deleteDerived(['mart.bridge'])))).toEqual(['pit', 'dim2']);
});

it('follows a column into another satellite', () => {
  const held = { kind: 'columns', table: 'vault.customer_crm_sat', columns: ['CITY'] };
  const { edit, table } = planGesture(start, held, { kind: 'body', table: 'vault.customer_hub' });
  const project = after(edit);
  expect(contentOf(project, 'dim2')).toEqual(['vault.customer_crm_sat email', `${table} town`]);
  expect(definitionOf(project, 'pit').satellites).toContain(table);
});

it('keeps a table as the same object until something that it reads changes', () => {
  const file = fileOf('shop_order_lines');
  const fresh = withDerived(bookshop(), DERIVED);
  const typed = withChanges(fresh, [[file, `${fresh.files.get(file)}\n`]]);
  const isKept = (name) => tableOf(fresh, name) === tableOf(typed, name);
  expect(['pit', 'dim2', 'bridge', 'fact'].map(isKept)).toEqual([true, true, false, false]);
});

it('suggests sound tables for every hub and link', () => {
  const parents = [...start.vault.tables.values()].filter(({ table }) => 'keyColumn' in table);
  const suggestions = parents.flatMap(({ table }) => [
    (project) => suggestDimension(project, table),
    (project) => suggestPit(project, table, DAILY),
    (project) => suggestBridge(project, crossings(project.vault, table.id)[0], DAILY),
    ...(table.stereotype === 'lnk' ? [(project) => suggestFact(project, table)] : []),
  ]);
  const project = edited(
    withDerived(start, []),
    ...suggestions.map((suggest) => (current) => addDerived(suggest(current))(current)),
  );
  expect(derivedTables(project).tables.size).toBe(suggestions.length);
  expect(definitionOf(project, 'order_line_fact').satellites).toEqual([
    { table: 'vault.order_line_sat' },
  ]);
});

it.each([
  [pitOf('nothing', []), 'unknown-table', '"vault.nothing"'],
  [pitOf('customer_hub', ['payment_sat']), 'unreachable-table', '"vault.payment_sat"'],
  [pitOf('genre_ref', []), 'bad-derived-table', '"vault.genre_ref"'],
  [pitOf('book_hub', [], { every: 'day', start: '2024-02-30' }), 'wrong-value', '"2024-02-30"'],
  [{ ...pitOf('book_hub', []), kind: 'cube' }, 'wrong-value', '"cube"'],
  [dimensionOf(1, 'customer_hub', [{ ...CHOSEN, columns: ['cty'] }]), 'unknown-column', '"cty"'],
  [
    dimensionOf(1, 'customer_hub', [{ ...CHOSEN, names: { city: 'email' } }]),
    'name-collision',
    '"email"',
  ],
  [bridgeOf(['order_line_lnk', 'hk_book', 'hk_store']), 'unknown-column', '"hk_store"'],
  [
    factOf('vault.order_customer_lnk', ['order_shop_sat', 'customer_phone_msat']),
    'bad-derived-table',
    '"vault.customer_phone_msat"',
  ],
])('reports %j at its place', (entry, code, marked) => {
  const project = withDerived(start, [entry]);
  const text = project.files.get('vaultwright.json');
  const found = derivedTables(project).problems.map((problem) => {
    const { offset, length } = placeRange(problem.place, text);
    return [problem.code, text.slice(offset, offset + length)];
  });
  expect(found).toEqual([[code, marked]]);
  expect(projectScripts(project, 'postgres').get('ddl.sql')).not.toMatch(/CREATE .* mart\./);
});

it("refuses the name of a satellite's view, and fills in a placeholder in the schema", () => {
  const pit = pitOf('book_hub', []);
  const clash = withDerived(start, [{ ...pit, schema: 'vault', name: 'payment_sat_current' }]);
  expect(errorsOf(clash).join()).toContain('name-collision');
  const open = withDerived(start, [{ ...pit, schema: '$'.concat('{env}_mart') }]);
  expect(errorsOf(open).join()).toContain('unknown-placeholder');
  const scripts = projectScripts(withPlaceholders(open, { env: 'test' }), 'postgres');
  expect(scripts.get('refresh/pit.sql')).toContain('INSERT INTO test_mart.pit');
});

it('refreshes after the loads that it reads', () => {
  const { loads } = JSON.parse(printLoadOrder(loadOrder(start, 'postgres')));
  expect(loads.find(({ script }) => script === 'refresh/bridge.sql').depends_on.sort()).toEqual([
    'shop_order_lines',
    'shop_orders',
  ]);
});
