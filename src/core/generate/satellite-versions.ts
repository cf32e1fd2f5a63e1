import { hashedColumns } from '../compiler/columns';
import { type Branch, caseOf, type Name, name, onlyIf, type Sql, sql, text } from '../sql/fragment';
import { leftJoin, type Query, select, unionAll } from '../sql/statement';
import { contentRules, encodeDigest } from './hash-sql';
import { tableName } from './names';
import {
  asDelivered,
  criteriaOf,
  deliveredRows,
  drivingColumns,
  feedMarks,
  isDriven,
  type SatelliteContext,
  stagedLinkColumn,
  versionColumns,
  versionHash,
} from './satellite-rows';
import { stagedRows } from './table-load';

export const REASONS = {
  missingKey: 'The key is missing',
  missingSequence: 'The sequence value is missing',
  besideMisfit: 'Another row of this key does not fit',
  conflict: 'Rows with this key have different content',
  late: 'Late: the key has a later or equal sequence value with other content',
  knownKey: 'The key is known with other content',
  knownContent: 'Another key already has this content',
} as const;

export function deliveredKeys(context: SatelliteContext): Query {
  return select({ columns: [sql`xvw_key`], from: asDelivered(deliveredRows(context, [])) });
}

/** The keys whose stored state matters to this load. Undefined for all keys. */
export function keysConcerned(context: SatelliteContext): Query | undefined {
  const { table, rules } = context;
  if (rules.absence.length > 0 || criteriaOf(table) === 'current') return undefined;
  if (!isDriven(table)) return deliveredKeys(context);
  const hashColumn = drivingColumns(table).find((column) => !('mappings' in column));
  if (!hashColumn) return undefined;
  const delivered = stagedRows(context, (operation) => ({
    columns: [[hashColumn.name, stagedLinkColumn(context, operation, hashColumn)]],
  }));
  return select({
    columns: [name('link', table.parent.keyColumn)],
    from: sql`${tableName(table.parent)} AS link`,
    where: [sql`${name('link', hashColumn.name)} IN (\n  ${delivered}\n)`],
  });
}

/** Whether a row that equals its key's latest one can be set aside before anything else. */
export function skipsUnchangedEarly(context: SatelliteContext): boolean {
  const { table, rules } = context;
  return !rules.sequence && !table.isMultiActive && criteriaOf(table) !== 'none';
}

/** Whether each step can find the latest rows in the satellite itself, with no work table of them. */
export function readsLatestInPlace(context: SatelliteContext): boolean {
  const { table, dialect } = context;
  const isCheapToCompare = table.diffHashColumn !== undefined || hashedColumns(table).length === 0;
  return (
    dialect.favoursJoins === true &&
    skipsUnchangedEarly(context) &&
    isCheapToCompare &&
    !isDriven(table) &&
    criteriaOf(table) !== 'current'
  );
}

const LATEST_FACTS = ['xvw_load_date', 'xvw_hash', 'xvw_is_deleted'];

/** What a step that reads the latest rows in place passes on to the changes. */
export function latestFacts(context: SatelliteContext): readonly Sql[] {
  return onlyIf(readsLatestInPlace(context), ...LATEST_FACTS.map((fact) => name('latest', fact)));
}

/** The latest rows again, from the work tables that have their facts. */
export function latestOf(tables: readonly Name[]): Query {
  return unionAll(
    tables.map((from) =>
      select({
        isDistinct: true,
        columns: ['xvw_key', ...LATEST_FACTS].map((column) => name(column)),
        from,
        where: [sql`xvw_load_date IS NOT NULL`],
      }),
    ),
  );
}

/** The keys with a row that is not simply their latest stored row again. */
export function changedKeys(context: SatelliteContext, latest: Sql): Query {
  const hash = encodeDigest(sql`delivered.xvw_hash`, contentRules(context.table), context.dialect);
  return select({
    columns: [sql`delivered.xvw_key`, ...latestFacts(context)],
    from: asDelivered(deliveredRows(context, ['content', 'misfit', 'deletion'])),
    joins: [leftJoin(sql`${latest} AS latest`, sql`latest.xvw_key = delivered.xvw_key`)],
    where: [
      sql`latest.xvw_key IS NULL\n  OR latest.xvw_hash <> ${hash}\n  OR latest.xvw_is_deleted + delivered.xvw_is_deleted + delivered.xvw_is_misfit > 0`,
    ],
  });
}

/** One row for each delivered version. Identical rows collapse, and differing ones conflict. */
export function deliveredVersions(context: SatelliteContext, changed: Name | undefined): Query {
  const { table, rules } = context;
  const hasDrivingKey = rules.sequence && isDriven(table);
  const groups = [...versionColumns(context), ...onlyIf(hasDrivingKey, 'xvw_driving_key')].map(
    (column) => name(column),
  );
  const conflict = text(REASONS.conflict);
  const reasons: Branch[] = [
    [sql`max(xvw_is_misfit) = 1`, text(REASONS.besideMisfit)],
    ...onlyIf<Branch>(!table.isMultiActive, [sql`min(xvw_hash) <> max(xvw_hash)`, conflict]),
    ...onlyIf<Branch>(feedMarks(context).isDeleted, [
      sql`min(xvw_is_deleted) <> max(xvw_is_deleted)`,
      conflict,
    ]),
  ];
  const rowCount: Sql = table.isMultiActive ? sql`count(*)` : sql`1`;
  return select({
    columns: [
      ...groups,
      sql`${versionHash(context, sql`xvw_hash`)} AS xvw_hash`,
      sql`max(xvw_is_deleted) AS xvw_is_deleted`,
      sql`${rowCount} AS xvw_rows`,
      sql`${caseOf(reasons)} AS xvw_reason`,
    ],
    from: asDelivered(
      deliveredRows(context, [
        'content',
        'misfit',
        'deletion',
        ...onlyIf(hasDrivingKey, 'driving-key' as const),
      ]),
    ),
    where: [
      ...(changed ? [sql`xvw_key IN (SELECT xvw_key FROM ${changed})`] : []),
      ...onlyIf(rules.sequence, sql`xvw_sequence IS NOT NULL`),
    ],
    groupBy: groups,
  });
}
