import { expect, it } from 'vitest';
import {
  bridgeOf,
  customerSource,
  derivedProject,
  dimensionOf,
  factOf,
  pitOf,
  refreshAll,
  withDerived,
} from '../../testing/derived-cases';
import { migrateTo, migrationOf } from '../../testing/migrating';
import { onEachEngine, salePipeline, TestVault } from '../../testing/test-vault';
import { followInDerived } from '../derived/follow-vault';
import { renameColumn } from '../edits/columns';
import { renameTable } from '../edits/tables';

const NAMES = customerSource('names', ['name']);
const DERIVED = [
  pitOf('customer', ['names']),
  bridgeOf(['bought', 'hk_sale', 'hk_customer']),
  dimensionOf(2, 'customer', ['names']),
  factOf('mart.bridge', [], ['dim2']),
];
const modelOf = (names) => derivedProject([names, salePipeline()], DERIVED);

it('leaves unchanged derived tables alone', () => {
  expect(migrationOf(modelOf(NAMES), modelOf(NAMES)).script).toContain('needs no change');
});

onEachEngine((engine) => {
  it('adds derived tables, carries them over changes to the vault, and drops them', async () => {
    const vault = await TestVault.open(engine(), withDerived(modelOf(NAMES), []));
    const migrate = (project) => migrateTo(vault, project, { ddl: false });
    const counts = () =>
      vault.lines('SELECT (SELECT count(*) FROM mart.pit), (SELECT count(*) FROM mart.bridge)');
    const named = (column) =>
      vault.column(`SELECT ${column} FROM mart.fact JOIN mart.dim2 USING (dim2_key)`);
    await vault.load([['a', 'Ann']]);
    await vault.load([['s', 'a']], { pipeline: 1 });
    await migrate(modelOf(NAMES));
    await refreshAll(vault);
    expect([await counts(), await named('name')]).toEqual([['6 1'], ['Ann']]);

    const isPostgres = engine().dialect === 'postgres';
    if (isPostgres) await engine().run('GRANT SELECT ON mart.fact, mart.pit TO PUBLIC');
    const wider = structuredClone(NAMES);
    wider.fields[1].field_type = 'VARCHAR(40)';
    await migrate(modelOf(wider));
    await migrate(followInDerived(renameColumn('vault.names', 'NAME', 'label'))(vault.project));
    expect([await counts(), await named('label')]).toEqual([['6 1'], ['Ann']]);

    await migrate(followInDerived(renameTable('vault.names', 'labels'))(vault.project));
    expect(await counts()).toEqual(['0 1']);
    await refreshAll(vault);
    expect([await counts(), await named('label')]).toEqual([['6 1'], ['Ann']]);

    const granted = `SELECT relname FROM pg_class WHERE relnamespace = 'mart'::regnamespace
      AND relkind <> 'i' AND has_table_privilege('public', oid, 'SELECT') ORDER BY 1`;
    if (isPostgres) expect(await vault.column(granted)).toEqual(['fact', 'pit']);

    await migrate(withDerived(vault.project, []));
    expect(
      await vault.column(`SELECT table_name FROM information_schema.tables
        WHERE table_schema = 'mart' OR table_name LIKE '%snapshots%'`),
    ).toEqual([]);
  });
});
