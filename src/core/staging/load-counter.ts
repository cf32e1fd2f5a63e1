import type { DataColumn } from '../compiler/outline';
import { typeOf } from '../generate/conventions';
import { tableName } from '../generate/names';
import { keysInPartition } from '../generate/partition-sql';
import { type SatelliteContext, stagedKey } from '../generate/satellite-rows';
import {
  countOf,
  laterRowsGuard,
  misfitRejections,
  originOf,
  shareGuards,
  stagedRows,
  type TableLoad,
  workTable,
} from '../generate/table-load';
import { ghostKey, isNoGhost } from '../generate/technical-columns';
import { anyOf, cast, name, nested, onlyIf, sql } from '../sql/fragment';
import { commented, insert, select, unionAll } from '../sql/statement';

/** Books, for each key, the difference between its delivered rows and the sum of its counters. */
export function loadCounter(context: SatelliteContext, counter: DataColumn): TableLoad {
  const { table, dialect, technical, rules } = context;
  const { parent } = table;
  const key = name('stored', parent.keyColumn);
  const from = sql`${tableName(table)} AS stored`;
  const delivered = stagedRows(context, (operation) => {
    const staged = stagedKey(context, operation);
    return {
      columns: [
        ['xvw_key', staged],
        ['xvw_delivered', sql`1`],
        ['xvw_booked', sql`0`],
      ],
      where: [sql`${staged} <> ${ghostKey(parent, 'nullKey', dialect)}`],
    };
  });
  const booked = select({
    columns: [
      sql`${key} AS xvw_key`,
      sql`0 AS xvw_delivered`,
      sql`${name('stored', counter.name)} AS xvw_booked`,
    ],
    from,
    where: [isNoGhost(key, parent, dialect)],
  });
  const balances = select({
    columns: [
      sql`xvw_key`,
      sql`sum(xvw_delivered) AS xvw_delivered`,
      sql`sum(xvw_booked) AS xvw_booked`,
    ],
    from: sql`${nested(unionAll([delivered, booked]))} AS entries`,
    groupBy: [sql`xvw_key`],
  });
  const partitions = rules.absence.flatMap(({ partition }) => partition ?? []);
  // Snowflake and BigQuery may refuse a correlated subquery beside an OR.
  const isReached = partitions.map(
    (partition) =>
      sql`balance.xvw_key IN ${nested(keysInPartition(context, partition, parent.keyColumn))}`,
  );
  const changes = context.workTable('changes');
  const query = select({
    with: [{ name: 'balance', query: balances }],
    columns: [sql`xvw_key`, sql`xvw_delivered - xvw_booked AS xvw_counter`],
    from: sql`balance`,
    where: [
      sql`xvw_delivered <> xvw_booked`,
      ...onlyIf(
        partitions.length === rules.absence.length,
        anyOf([sql`xvw_delivered > 0`, ...isReached]),
      ),
    ],
  });
  const values = [
    [parent.keyColumn, sql`change.xvw_key`] as const,
    ...technical.values(originOf(context)),
    [counter.name, cast(sql`change.xvw_counter`, typeOf(counter.type))] as const,
  ];
  return {
    prepare: [
      workTable(`${table.name}: the keys whose number of rows has changed`, changes, query),
      laterRowsGuard(
        context,
        from,
        name('stored', technical.loadDate),
        sql`${key} IN (SELECT xvw_key FROM ${changes})`,
      ),
      ...shareGuards(
        context,
        sql`(SELECT coalesce(-sum(xvw_counter), 0) FROM ${changes} WHERE xvw_counter < 0)`,
        nested(
          select({ ...booked, columns: [sql`coalesce(sum(${name('stored', counter.name)}), 0)`] }),
        ),
      ),
    ],
    write: [
      commented(
        `${table.name}: insert the counter records`,
        insert(tableName(table), values, { from: sql`${changes} AS change` }),
      ),
    ],
    rejections: misfitRejections(context),
    insertedCount: countOf(changes),
  };
}
