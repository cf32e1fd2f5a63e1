import { expect, it } from 'vitest';
import { exampleFiles, failedChecks, loadedSandbox } from '../testing/sandbox-runs';
import { openEngine } from './node-engines';

it('erases a customer from the whole sample database, which still passes its checks', async () => {
  const engine = await openEngine('duckdb');
  const files = exampleFiles('bookshop');
  const late = 'samples/crm_customers/2025-03-05.csv';
  files.set(late, `${files.get(late)}C001,Ada Okafor,ada@example.com,Leeds,Ada's day,LDS,gold\n`);
  const { sandbox, rows } = await loadedSandbox(engine, files);
  const tablesWith = async (value) => {
    const tables = await rows(
      `SELECT table_schema || '.' || table_name FROM information_schema.tables`,
    );
    const found = [];
    for (const [table] of tables)
      if (JSON.stringify(await rows(`SELECT * FROM ${table}`)).includes(value)) found.push(table);
    return found;
  };
  expect(await tablesWith('ada@example.com')).toContain('vault_meta.rejects');

  await sandbox.erase({ hub: 'customer_hub', key: ['C001'] });
  for (const value of ['Okafor', 'ada@example.com', '07700 900101'])
    expect(await tablesWith(value)).toEqual([]);
  expect(await tablesWith('ben@example.com')).toContain('vault.customer_crm_sat');
  expect(await failedChecks(sandbox)).toEqual({});
  await engine.close();
});
