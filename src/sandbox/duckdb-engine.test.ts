import { expect, it, vi } from 'vitest';
import { openEngine } from './node-engines';

it('a heartbeat that throws stops a running statement, and only its transaction is lost', async () => {
  const engine = await openEngine('duckdb');
  await engine.run('CREATE TABLE kept AS SELECT 1 AS n');
  // DuckDB measures its slices by the clock, which must therefore run.
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const running = engine.run(
    'BEGIN; DELETE FROM kept; SELECT max(md5(range::TEXT)) FROM range(10000000); COMMIT',
    () => Promise.reject(new Error('Cancelled.')),
  );
  vi.advanceTimersToNextTimer();
  await expect(running).rejects.toThrow('canceled');
  vi.useRealTimers();
  expect((await engine.query('FROM kept')).rows).toEqual([['1']]);
  await engine.close();
});
