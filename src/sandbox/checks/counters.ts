import type { DataColumn } from '../../core/compiler/outline';
import type { LoadOperation } from '../../core/compiler/pipeline';
import { loadRules } from '../../core/generate/load-rules';
import { stagedKey } from '../../core/generate/satellite-rows';
import { ghostKey } from '../../core/generate/technical-columns';
import { anyOf, name, nested, sql } from '../../core/sql/fragment';
import { select, unionAll } from '../../core/sql/statement';
import { STAGED } from '../kept-delivery';
import { keyOf, loadDateOf, stored, timestamp } from '../stored-columns';
import type { Rebuild } from './delivered-rows';
import type { Difference } from './rebuild-table';

/** Right after a load, the counters of a key add up to the number of its rows in the delivery. */
export function counterDifferences(
  { database: { dialect }, load, stage, isRejected }: Rebuild,
  operations: readonly [LoadOperation, ...LoadOperation[]],
  counter: DataColumn,
): Difference[] {
  const [{ table }] = operations;
  if (table.stereotype !== 'sat') return [];
  const delivered = operations.map((operation) => {
    const key = stagedKey({ stage, dialect }, operation);
    return select({
      columns: [sql`${key} AS link_key`, sql`1 AS delivered`, sql`0 AS counted`],
      from: STAGED,
      where: [
        sql`NOT ${isRejected(table)}`,
        sql`${key} <> ${ghostKey(table.parent, 'nullKey', dialect)}`,
      ],
    });
  });
  const counted = select({
    columns: [keyOf(table), sql`0`, name('t', counter.name)],
    from: stored(table),
    where: [sql`${loadDateOf(table, dialect)} <= ${timestamp(load.loadDate)}`],
  });
  // Outside the delivered partitions, a key keeps its count.
  const isWhole = loadRules(load.pipeline)
    .of(table)
    .absence.some(({ partition }) => !partition);
  const query = sql`SELECT link_key, sum(delivered) AS delivered, sum(counted) AS counted
    FROM ${nested(unionAll([...delivered, counted]))} AS entries GROUP BY link_key
    HAVING sum(delivered) <> sum(counted) AND ${anyOf([sql`sum(delivered) > 0`, isWhole ? sql`TRUE` : sql`sum(counted) < 0`])}`;
  return [{ meaning: `have counters in ${table.name} that do not add up to the delivery`, query }];
}
