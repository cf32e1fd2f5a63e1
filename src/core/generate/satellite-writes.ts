import { type Name, name, nested, onlyIf, type Sql, sql } from '../sql/fragment';
import {
  commented,
  exists,
  type Insert,
  insert,
  join,
  notExists,
  type Statement,
  select,
  unionAll,
} from '../sql/statement';
import { rememberSequences } from './change-feed';
import { LOAD_DATE } from './constants';
import { contentDigest } from './hash-sql';
import { tableName } from './names';
import {
  asDelivered,
  deliveredRows,
  feedMarks,
  type SatelliteContext,
  sameColumns,
  versionColumns,
} from './satellite-rows';
import {
  columnsFrom,
  firstOfEach,
  greatestFirst,
  originOf,
  stagedValues,
  untrackedColumns,
  updatedColumns,
} from './table-load';
import type { Assignment } from './technical-columns';

export const IS_CHANGE = sql`change.xvw_is_change = 1`;

/** `mayEnd` says whether keys can end that no delivered row names. */
export function satelliteWrites(
  context: SatelliteContext,
  changes: Name,
  mayEnd: boolean,
): Statement[] {
  const { table, rules, dialect } = context;
  const endings = onlyIf(table.isEnddated, endReplacedRows(context, changes));
  const delivered = insertDelivered(context, changes);
  const implied = onlyIf(mayEnd && table.hasDeletionFlag, insertImplied(context, changes));
  const updates = updatedColumns(table).length > 0 ? [updateOnEveryLoad(context, changes)] : [];
  const sequences = onlyIf(rules.sequence, rememberSequences(context, changes));
  if (dialect.session.hasTransactions) {
    return [...endings, delivered, ...implied, ...updates, ...sequences];
  }
  // The one insert is the point of no return: the sequence values count only from then on, and
  // what follows it, a later run does too.
  // It would not repeat a feed's ending that has no row of its own, so that comes first.
  const endsFirst = rules.sequence && !table.hasDeletionFlag;
  return [
    ...sequences,
    ...onlyIf(endsFirst, ...endings),
    asOneInsert(delivered, implied),
    ...onlyIf(!endsFirst, ...endings),
    ...onlyIf(table.isEnddated, endOvertakenRows(context)),
    ...updates,
  ];
}

/** The other inserts fill the first one's leading columns. */
function asOneInsert(first: Insert, others: readonly Insert[]): Insert {
  const padded = others.map(({ query, columns }) =>
    query.kind === 'select'
      ? {
          ...query,
          columns: [...query.columns, ...first.columns.slice(columns.length).map(() => sql`NULL`)],
        }
      : query,
  );
  return { ...first, query: unionAll([first.query, ...padded]) };
}

function endOvertakenRows({ table, technical }: SatelliteContext): Statement {
  const key = (alias: string): Sql => name(alias, table.parent.keyColumn);
  const date = (alias: string): Sql => name(alias, technical.loadDate);
  return {
    kind: 'update',
    comment: `${table.name}: end the rows that a failed load left open`,
    table: tableName(table),
    source: select({
      columns: [key('stored'), date('stored'), sql`min(${date('later')}) AS xvw_end`],
      from: sql`${tableName(table)} AS stored`,
      joins: [join(sql`${tableName(table)} AS later`, sql`${key('later')} = ${key('stored')}`)],
      where: [technical.isOpen('stored'), sql`${date('later')} > ${date('stored')}`],
      groupBy: [key('stored'), date('stored')],
    }),
    set: [[technical.endDate, sql`source.xvw_end`]],
    where: [key, date].map((column) => sql`${column('target')} = ${column('source')}`),
  };
}

function dateOf({ rules, dialect }: SatelliteContext, step: Sql): Sql {
  return rules.sequence ? dialect.addMicroseconds(LOAD_DATE, step) : LOAD_DATE;
}

function changeValues(context: SatelliteContext, mayBeDeleted: boolean): Assignment[] {
  const { table, technical, rules } = context;
  const endDate = sql`coalesce(${dateOf(context, sql`change.xvw_next_step`)}, ${technical.farFuture})`;
  return [
    [table.parent.keyColumn, sql`change.xvw_key`],
    ...(table.diffHashColumn ? [[table.diffHashColumn, sql`change.xvw_hash`] as const] : []),
    ...technical.values({
      ...originOf(context),
      loadDate: dateOf(context, sql`change.xvw_step`),
      isDeleted: mayBeDeleted ? sql`change.xvw_is_deleted = 1` : undefined,
      endDate: rules.sequence ? endDate : undefined,
    }),
  ];
}

function endReplacedRows(context: SatelliteContext, changes: Name): Statement {
  const { table, technical, rules } = context;
  const keys = [sql`xvw_key`, sql`xvw_latest_date`];
  return {
    kind: 'update',
    comment: `${table.name}: end the rows that are replaced`,
    table: tableName(table),
    source: select({
      columns: [
        ...keys,
        sql`${technical.asEndDate(dateOf(context, sql`min(xvw_step)`))} AS xvw_end`,
      ],
      from: sql`${changes} AS change`,
      where: [IS_CHANGE],
      groupBy: rules.sequence ? keys : [],
    }),
    set: [[technical.endDate, sql`source.xvw_end`]],
    where: [
      sql`${name('target', table.parent.keyColumn)} = source.xvw_key`,
      sql`${name('target', technical.loadDate)} = source.xvw_latest_date`,
      technical.isOpen('target'),
    ],
  };
}

function insertDelivered(context: SatelliteContext, changes: Name): Insert {
  const { table } = context;
  const values = changeValues(context, feedMarks(context).isDeleted !== undefined);
  const comment = `${table.name}: insert the new versions`;
  const isStored = [IS_CHANGE, sql`change.xvw_is_delivered = 1`];
  if (table.dataColumns.length === 0 && !table.isMultiActive) {
    return commented(
      comment,
      insert(tableName(table), values, { from: sql`${changes} AS change`, where: isStored }),
    );
  }
  const rows = select({
    columns: [
      sql`change.*`,
      ...columnsFrom('delivered', table.dataColumns).map(([, value]) => value),
    ],
    from: asDelivered(deliveredRows(context, [], (operation) => stagedValues(context, operation))),
    joins: [
      join(
        sql`${changes} AS change`,
        ...sameColumns('change', 'delivered', versionColumns(context)),
      ),
    ],
    where: isStored,
  });
  const version = versionColumns(context).map((column) => name(column));
  const order = greatestFirst(context, untrackedColumns(table));
  const chosen = table.isMultiActive ? rows : firstOfEach(context.dialect, rows, version, order);
  return commented(
    comment,
    insert(tableName(table), [...values, ...columnsFrom('change', table.dataColumns)], {
      from: sql`${nested(chosen)} AS change`,
    }),
  );
}

function insertImplied(context: SatelliteContext, changes: Name): Insert {
  return commented(
    `${context.table.name}: insert a deletion row for each key that ends`,
    insert(tableName(context.table), changeValues(context, true), {
      from: sql`${changes} AS change`,
      where: [IS_CHANGE, sql`change.xvw_is_delivered = 0`],
    }),
  );
}

function updateOnEveryLoad(context: SatelliteContext, changes: Name): Statement {
  const { table, technical, rules, dialect } = context;
  const columns = updatedColumns(table);
  const rows = deliveredRows(context, ['content', 'deletion'], (operation) =>
    stagedValues(context, operation, (column) => column.isUpdatedOnEveryLoad),
  );
  const sameVersion = sameColumns('change', 'delivered', versionColumns(context));
  // A feed's changes list every version that counts; otherwise they list those that do not.
  const isAccepted = rules.sequence
    ? exists(sql`${changes} AS change`, ...sameVersion, sql`change.xvw_reason IS NULL`)
    : notExists(sql`${changes} AS change`, ...sameVersion, sql`change.xvw_reason IS NOT NULL`);
  const key = name('target', table.parent.keyColumn);
  const isDeleted = technical.isDeleted('target');
  const content = contentDigest(table, (column) => name('target', column.name), dialect);
  const chosen = firstOfEach(
    dialect,
    rows,
    [sql`xvw_key`, ...onlyIf(table.isMultiActive, sql`xvw_hash`)],
    [...onlyIf(rules.sequence, sql`xvw_sequence DESC`), ...greatestFirst(context, columns)],
    [sql`xvw_is_deleted = 0`, isAccepted],
  );
  const storedKey = name('stored', table.parent.keyColumn);
  const latest = select({
    columns: [
      sql`${storedKey} AS xvw_key`,
      sql`max(${name('stored', technical.loadDate)}) AS xvw_date`,
    ],
    from: sql`${tableName(table)} AS stored`,
    where: [sql`${storedKey} IN (SELECT xvw_key FROM chosen)`],
    groupBy: [storedKey],
  });
  return {
    kind: 'update',
    comment: `${table.name}: refresh the columns that every load updates, in each key's current row`,
    table: tableName(table),
    source: select({
      with: [
        { name: 'chosen', query: chosen },
        { name: 'latest', query: latest },
      ],
      columns: [sql`chosen.*`, sql`latest.xvw_date`],
      from: sql`chosen`,
      joins: [join(sql`latest`, sql`latest.xvw_key = chosen.xvw_key`)],
    }),
    set: columnsFrom('source', columns),
    where: [
      sql`${key} = source.xvw_key`,
      ...onlyIf(table.isMultiActive, sql`${content} = source.xvw_hash`),
      ...(isDeleted ? [sql`NOT (${isDeleted})`] : []),
      sql`${name('target', technical.loadDate)} = source.xvw_date`,
    ],
  };
}
