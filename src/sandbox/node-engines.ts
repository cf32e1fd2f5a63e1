import { createRequire } from 'node:module';
import type * as Blocking from '@duckdb/duckdb-wasm/blocking';
import { duckDbEngine } from './duckdb-engine';
import type { Engine, EngineName } from './engine';

export async function openEngine(name: EngineName): Promise<Engine> {
  return name === 'duckdb' ? openDuckDb() : (await import('./postgres-engine')).openPostgres();
}

async function openDuckDb(): Promise<Engine> {
  const require = createRequire(import.meta.url);
  const duckdb: typeof Blocking = require('@duckdb/duckdb-wasm/blocking');
  const bundle = {
    mainModule: require.resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm'),
    mainWorker: '',
  };
  const bundles = { mvp: bundle, eh: bundle };
  // Unlike Node's runtime this one has no disk, so even the path that hands over rows is only memory.
  const runtime = duckdb.DEFAULT_RUNTIME;
  const database = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), runtime);
  await database.instantiate(() => undefined);
  database.open({});
  return duckDbEngine(database);
}
