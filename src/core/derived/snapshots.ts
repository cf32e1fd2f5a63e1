import { type Dialect, META_SCHEMA } from '../dialects/dialect';
import { fingerprinted, LOADS_TABLE } from '../generate/names';
import {
  anyOf,
  cast,
  list,
  type Name,
  name,
  nested,
  number,
  onlyIf,
  type Sql,
  sql,
  text,
  typeName,
} from '../sql/fragment';
import { literal } from '../sql/literal';
import {
  leftJoin,
  type NamedQuery,
  notExists,
  type Query,
  type Statement,
  select,
  unionAll,
} from '../sql/statement';
import { BIGINT, TIMESTAMP } from '../sql/type-fit';
import type { Snapshots } from './definitions';
import { type Bridge, derivedName, type Pit, SNAPSHOT } from './derived-table';

export const LOADS_SEEN = 'loads_seen';

const STEPS = {
  hour: { unit: sql`HOUR`, size: 1, mostInYear: 366 * 24 },
  day: { unit: sql`HOUR`, size: 24, mostInYear: 366 },
  week: { unit: sql`HOUR`, size: 7 * 24, mostInYear: 53 },
  month: { unit: sql`MONTH`, size: 1, mostInYear: 12 },
} as const;

/** Lists the snapshots that have been taken, each with the number of loads that it has seen. */
export function snapshotTable(table: Pit | Bridge): Name {
  return name(META_SCHEMA, fingerprinted(`${table.name}_snapshots`, table.id));
}

export function snapshotTableDdl(table: Pit | Bridge): Statement {
  return {
    kind: 'create-table',
    comment: `The snapshots that ${table.name} has`,
    table: snapshotTable(table),
    columns: [
      { name: SNAPSHOT, type: typeName(TIMESTAMP), isRequired: true },
      { name: LOADS_SEEN, type: typeName(BIGINT), isRequired: true },
    ],
    primaryKey: [SNAPSHOT],
  };
}

/** Where a snapshot cannot be taken again, it waits until no load can be dated before it. */
function reach(loaders: readonly string[], { limits }: Dialect): NamedQuery {
  if (!limits.isInsertOnly) {
    const query = select({ columns: [sql`max(load_date) AS xvw_time`], from: LOADS_TABLE });
    return { name: 'reach', comment: 'The date of the latest load', query };
  }
  const lastDates = select({
    columns: [sql`max(load_date) AS load_date`],
    from: LOADS_TABLE,
    where: [sql`pipeline IN (${list(loaders.map(text))})`],
    groupBy: [sql`pipeline`],
  });
  const passed = sql`CASE WHEN count(*) = ${number(loaders.length)} THEN min(load_date) END`;
  return {
    name: 'reach',
    comment: 'The date that all pipelines of these tables have reached',
    query: select({
      columns: [sql`${passed} AS xvw_time`],
      from: sql`${nested(lastDates)} AS each_last`,
    }),
  };
}

/** Counts with digits, as no way to make a series is known to every engine. */
function schedule({ every, start }: Snapshots, dialect: Dialect): NamedQuery[] {
  const { unit, size, mostInYear } = STEPS[every];
  const timeOf = (count: Sql): Sql =>
    dialect.addTime(
      literal(start, TIMESTAMP),
      unit,
      size > 1 ? sql`${number(size)} * ${count}` : count,
    );
  const cross = (table: Sql) => ({ kind: 'cross', table }) as const;
  const year = cast(dialect.timestampText(sql`reach.xvw_time`, ['year']), BIGINT);
  const enough = sql`${number(mostInYear)} * (${year} - ${number(Number(start.slice(0, 4)) - 1)})`;
  const isNeeded = anyOf([sql`a.n = 0`, sql`1000 * a.n <= ${enough}`]);
  const digits = Array.from({ length: 10 }, (_, digit) =>
    select({ columns: [sql`${number(digit)} AS n`] }),
  );
  const isReached = dialect.limits.isInsertOnly
    ? sql`${timeOf(sql`n`)} <= xvw_time`
    : anyOf([sql`n = 0`, sql`${timeOf(sql`(n - 1)`)} < xvw_time`]);
  return [
    { name: 'digits', query: unionAll(digits) },
    {
      name: 'thousand',
      query: select({
        columns: [sql`100 * a.n + 10 * b.n + c.n AS n`],
        from: sql`digits AS a`,
        joins: [cross(sql`digits AS b`), cross(sql`digits AS c`)],
      }),
    },
    {
      name: 'numbers',
      query: select({
        // SQL Server may work out a time before it filters, and a millionth week overflows.
        columns: [sql`CASE WHEN ${isNeeded} THEN 1000 * a.n + b.n END AS n`, sql`reach.xvw_time`],
        from: sql`reach`,
        joins: [cross(sql`thousand AS a`), cross(sql`thousand AS b`)],
        where: [sql`reach.xvw_time IS NOT NULL`, isNeeded],
      }),
    },
    {
      name: 'schedule',
      comment: `Every ${every}, up to ${dialect.limits.isInsertOnly ? 'that date' : 'the first snapshot that holds that load'}`,
      query: select({
        columns: [sql`${timeOf(sql`n`)} AS xvw_snapshot`],
        from: sql`numbers`,
        where: [isReached],
      }),
    },
  ];
}

/**
 * The snapshots that are missing, or that a load has been dated into since they were taken. Loads
 * are counted, since they may commit in another order than that of their ids and dates.
 */
export function dueSnapshots(
  table: Pit | Bridge,
  loaders: readonly string[],
  dialect: Dialect,
): Query {
  const moments = unionAll([
    select({
      columns: [sql`xvw_snapshot AS xvw_time`, sql`0 AS xvw_is_load`],
      from: sql`schedule`,
    }),
    select({
      columns: [sql`load_date`, sql`1`],
      from: LOADS_TABLE,
      where: [sql`table_name IN (${list(table.reads.map(text))})`],
    }),
  ]);
  const counted = select({
    columns: [
      sql`xvw_time`,
      sql`xvw_is_load`,
      sql`sum(xvw_is_load) OVER (ORDER BY xvw_time) AS xvw_loads`,
    ],
    from: sql`moments`,
  });
  return select({
    with: [
      reach(loaders, dialect),
      ...schedule(table.definition.snapshots, dialect),
      { name: 'moments', query: moments },
      { name: 'counted', comment: 'The loads up to each snapshot', query: counted },
    ],
    columns: [
      sql`counted.xvw_time AS ${name(SNAPSHOT)}`,
      sql`${cast(sql`counted.xvw_loads`, BIGINT)} AS ${name(LOADS_SEEN)}`,
    ],
    from: sql`counted`,
    joins: [
      leftJoin(
        sql`${snapshotTable(table)} AS taken`,
        sql`${name('taken', SNAPSHOT)} = counted.xvw_time`,
      ),
    ],
    where: [
      sql`counted.xvw_is_load = 0`,
      anyOf([
        sql`${name('taken', SNAPSHOT)} IS NULL`,
        ...onlyIf(
          !dialect.limits.isInsertOnly,
          sql`${name('taken', LOADS_SEEN)} <> counted.xvw_loads`,
          notExists(derivedName(table)),
        ),
      ]),
    ],
  });
}
