import { afterAll, beforeAll, vi } from 'vitest';
import { duckdb } from '../core/dialects/duckdb';
import type { Engine } from '../sandbox/engine';
import { openEngine } from '../sandbox/node-engines';

/** DuckDB as a stand-in for the engines that have no transactions. The result returns it in a test. */
export function withoutTransactions() {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openEngine('duckdb');
    const session = { ...duckdb.session, hasTransactions: false, begin: [], commit: [] };
    vi.spyOn(duckdb, 'session', 'get').mockReturnValue(session);
  });
  afterAll(() => engine.close());
  return () => engine;
}
