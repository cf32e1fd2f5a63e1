import { allColumns } from '../compiler/columns';
import type { Satellite, Table } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { aliased, name, onlyIf, over, type Sql, sql } from '../sql/fragment';
import { join, notExists, type Select, type Statement, select } from '../sql/statement';
import { currentView, hasViews, historyView, tableName, VALID_FROM, VALID_TO } from './names';
import { isNoGhost, TechnicalColumns } from './technical-columns';

/** Whether the row `stored` is of its key's latest version. */
export function hasNoLaterRow(table: Satellite): Sql {
  const [key, loadDate] = [table.parent.keyColumn, table.profile.settings.load_date_column_name];
  return notExists(
    sql`${tableName(table)} AS later`,
    sql`${name('later', key)} = ${name('stored', key)}`,
    sql`${name('later', loadDate)} > ${name('stored', loadDate)}`,
  );
}

/** The views leave out the end date column, so they read the same with and without end-dating. */
export function viewsOf(table: Table, dialect: Dialect): Statement[] {
  if (!hasViews(table) || !('isEnddated' in table)) return [];
  const technical = new TechnicalColumns(table, dialect);
  const columns = allColumns(table)
    .filter((column) => column.class !== 'meta_load_enddate')
    .map((column) => name('stored', column.name));
  const from = sql`${tableName(table)} AS stored`;
  const parent = table.stereotype === 'sat' ? table.parent : undefined;
  const [key, loadDate] = [parent?.keyColumn ?? '', technical.loadDate];
  const real = parent ? [isNoGhost(name('stored', key), parent, dialect)] : [];
  const hasFlag = table.stereotype === 'sat' && table.hasDeletionFlag;
  const isDeleted = hasFlag ? technical.isDeleted('stored') : undefined;

  const isLatest =
    table.stereotype === 'sat' && !table.isEnddated
      ? hasNoLaterRow(table)
      : technical.isOpen('stored');
  const current = select({
    columns,
    from,
    where: [...real, isLatest, ...(isDeleted ? [sql`NOT (${isDeleted})`] : [])],
  });

  const nextDate = (alias: string): Sql =>
    sql`coalesce(\n  ${over(sql`lead(${name(alias, loadDate)})`, [name(alias, key)], [name(alias, loadDate)])},\n  ${technical.asLoadDate(technical.farFuture)}\n)`;
  // The rows of a multi-active set share one range.
  const isBySet = table.stereotype === 'sat' && table.isMultiActive && !table.isEnddated;
  const setColumns = [name('stored', key), name('stored', loadDate)];
  const sets: Select = select({
    columns: [...setColumns, aliased(nextDate('stored'), VALID_TO)],
    from,
    groupBy: setColumns,
  });
  const ownEnd = table.isEnddated ? name('stored', technical.endDate) : nextDate('stored');
  const history = select({
    with: onlyIf(isBySet, { name: 'sets', query: sets }),
    columns: [
      ...columns,
      aliased(name('stored', loadDate), VALID_FROM),
      aliased(isBySet ? name('sets', VALID_TO) : ownEnd, VALID_TO),
    ],
    from,
    joins: onlyIf(
      isBySet,
      join(
        sql`sets`,
        ...[key, loadDate].map(
          (column) => sql`${name('sets', column)} = ${name('stored', column)}`,
        ),
      ),
    ),
    where: real,
  });
  return [
    { kind: 'create-view', comment: 'What holds now', view: currentView(table), query: current },
    {
      kind: 'create-view',
      comment: `Every version, valid from ${VALID_FROM} up to but not including ${VALID_TO}`,
      view: historyView(table),
      query: history,
    },
  ];
}
