import { expect, it } from 'vitest';
import { changeFeed, FEED_FIELDS, salePipeline, TestVault } from '../../testing/test-vault';
import { withoutTransactions } from '../../testing/without-transactions';
import { duckdb } from '../dialects/duckdb';
import { printScript } from '../sql/printer';
import { loadStatements } from './load-statements';
import { setLoadDate } from './scripts';

const engine = withoutTransactions();

it('completes a change feed that failed after any of its writes, with each version once', async () => {
  const document = salePipeline(FEED_FIELDS, { is_enddated: true }, changeFeed('active'));
  const feed = [
    ['a', 2, 2, 'U'],
    ['a', 1, 3, 'U'],
  ];
  let writes = 1;
  for (let done = 1; done <= writes; done++) {
    const vault = await TestVault.of(engine(), document);
    await vault.load([['a', 1, 1, 'I']]);
    const statements = loadStatements(vault.project.vault.pipelines[0], duckdb);
    const isWrite = ({ kind }) => kind === 'insert' || kind === 'update';
    const first = statements.findIndex(isWrite);
    writes = statements.filter(isWrite).length;
    await engine().run(`DELETE FROM landing.feed;
      INSERT INTO landing.feed VALUES ${feed.map((row) => `('${row.join("', '")}')`)};
      ${setLoadDate('duckdb', '2024-01-02')}
      ${printScript('', [...statements.slice(0, first + done), statements.at(-2)], duckdb)}`);
    await vault.load(feed, { date: '2024-01-03' });

    const ranges = await vault.ranges();
    const day = ranges[0].at(-1);
    expect(ranges, `after ${done}`).toEqual([
      `a 1 1 ${day}`,
      `a 2 ${day} ${day}.1`,
      `a 1 ${day}.1 open`,
    ]);
    expect(await vault.column('SELECT count(*) FROM vault.active_history')).toEqual(['5']);
    expect(await vault.rejects()).toEqual([]);
  }
  expect(writes).toBeGreaterThan(5);
});
