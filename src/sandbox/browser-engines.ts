import duckDbWorker from '@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js?url';
import duckDbModule from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { duckDbEngine } from './duckdb-engine';
import type { Engine, EngineName } from './engine';
import { startWorker } from './start-worker';

/** Every file comes from the app's own bundle, and only when its engine is first chosen. */
export async function openBrowserEngine(name: EngineName): Promise<Engine> {
  if (name === 'postgres') return (await import('./postgres-engine')).openPostgres();
  const { AsyncDuckDB, VoidLogger } = await import('@duckdb/duckdb-wasm');
  const database = new AsyncDuckDB(new VoidLogger(), startWorker(duckDbWorker, 'classic'));
  await database.instantiate(new URL(duckDbModule, location.origin).href);
  await database.open({});
  return duckDbEngine(database);
}
