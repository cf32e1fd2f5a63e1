import { hashedColumns } from '../compiler/columns';
import { aliased, name, oneIf, onlyIf, over, sql } from '../sql/fragment';
import { join, type Query, select } from '../sql/statement';
import { contentDigest } from './hash-sql';
import { tableName } from './names';
import {
  drivingColumns,
  drivingKey,
  isDriven,
  type SatelliteContext,
  versionHash,
} from './satellite-rows';
import { type Assignment, isNoGhost } from './technical-columns';
import { hasNoLaterRow } from './views';

/** One row for each stored version of the keys, or for their latest ones only. */
export function storedVersions(
  context: SatelliteContext,
  keys: Query | undefined,
  which: 'latest' | 'all',
): Query {
  const { table, dialect, technical } = context;
  const { parent, diffHashColumn, isMultiActive } = table;
  const key = name('stored', parent.keyColumn);
  const loadDate = name('stored', technical.loadDate);
  const isLatest = which === 'latest';
  // In a join, each row of a set would be compared with all the others.
  const isByWindow = isLatest && (isMultiActive || !dialect.favoursJoins);
  const isDeleted = technical.isDeleted('stored');
  const isRemoval = isDeleted && (isLatest || table.hasDeletionFlag);
  const facts: Assignment[] = [
    ['xvw_key', key],
    ['xvw_load_date', loadDate],
    ['xvw_is_deleted', isRemoval ? oneIf(isDeleted) : sql`0`],
    ...onlyIf<Assignment>(context.rules.absence.length > 0, [
      'xvw_record_source',
      name('stored', technical.recordSource),
    ]),
  ];
  const rows = select({
    columns: facts.map(([fact, value]) => aliased(value, fact)),
    from: sql`${tableName(table)} AS stored`,
    where: [
      keys ? sql`${key} IN (\n  ${keys}\n)` : isNoGhost(key, parent, dialect),
      ...onlyIf(isLatest && !isByWindow, hasNoLaterRow(table)),
    ],
  });
  const isFlat = !isByWindow && !isMultiActive;

  const ownKey = isFlat ? key : sql`stored.xvw_key`;
  const hasDrivingKey = isLatest && isDriven(table);
  const joins = onlyIf(
    hasDrivingKey,
    join(sql`${tableName(parent)} AS link`, sql`${name('link', parent.keyColumn)} = ${ownKey}`),
  );
  const digest = contentDigest(table, (column) => name('stored', column.name), dialect);
  const ownHash = diffHashColumn ? name('stored', diffHashColumn) : digest;
  const derived = [
    ...(hasDrivingKey
      ? [
          aliased(
            drivingKey(context, ownKey, (column) => name('link', column.name)),
            'xvw_driving_key',
          ),
        ]
      : []),
    sql`${isMultiActive && !diffHashColumn ? versionHash(context, digest) : ownHash} AS xvw_hash`,
  ];
  // Only a query without a WITH is merged into the join around it, and can use its index there.
  if (isFlat) return { ...rows, columns: [...rows.columns, ...derived], joins };

  const compared = diffHashColumn
    ? [diffHashColumn]
    : hashedColumns(table).map((column) => column.name);
  const columns = [
    ...rows.columns,
    ...compared.map((column) => name('stored', column)),
    ...onlyIf(isByWindow, sql`${over(sql`max(${loadDate})`, [key])} AS xvw_latest_date`),
  ];
  const carried = facts.map(([fact]) => name('stored', fact));
  const groups = [
    ...carried,
    ...onlyIf(diffHashColumn, ownHash),
    ...onlyIf(hasDrivingKey, ...drivingColumns(table).map((column) => name('link', column.name))),
  ];
  return select({
    with: [{ name: 'stored', query: { ...rows, columns } }],
    columns: [...carried, ...derived],
    from: sql`stored`,
    joins,
    where: onlyIf(isByWindow, sql`stored.xvw_load_date = stored.xvw_latest_date`),
    groupBy: isMultiActive ? groups : [],
  });
}
