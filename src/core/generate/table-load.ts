import type { DataColumn, Table } from '../compiler/outline';
import type { LoadOperation, Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { aliased, type Name, name, number, over, type Sql, sql } from '../sql/fragment';
import {
  exists,
  type Join,
  type Query,
  type Statement,
  select,
  unionAll,
  type WorkTable,
} from '../sql/statement';
import { LOAD_DATE, LOAD_ID } from './constants';
import { typeOf } from './conventions';
import type { TableRules } from './load-rules';
import type { Stage } from './stage';
import type { Assignment, RowOrigin, TechnicalColumns } from './technical-columns';

/** What a pattern is given to load one table. */
export interface LoadContext<T extends Table = Table> {
  readonly pipeline: Pipeline;
  readonly dialect: Dialect;
  readonly stage: Stage;
  readonly table: T;
  readonly operations: readonly LoadOperation[];
  readonly rules: Readonly<TableRules>;
  readonly technical: TechnicalColumns;
  workTable(purpose: string): Name;
}

interface Rejection {
  readonly reason: Sql;
  readonly join?: Join;
  /** Holds for every row that has a reason, and is known without the join. */
  readonly isSuspect?: Sql;
}

/** What a pattern gives back. */
export interface TableLoad {
  /** Work tables and guards. They all see the vault as it was before the load. */
  readonly prepare: readonly Statement[];
  readonly write: readonly Statement[];
  /** For each operation that can reject a staged row: why it does, or NULL. */
  readonly rejections: readonly Rejection[];
  readonly insertedCount: Sql;
}

interface OperationRows {
  readonly columns: readonly Assignment[];
  readonly where?: readonly Sql[];
}

/** The rows of all of a table's operations, as one set. */
export function stagedRows(
  { operations, stage }: LoadContext,
  rowsOf: (operation: LoadOperation) => OperationRows,
): Query {
  return unionAll(
    operations.map((operation) => {
      const { columns, where } = rowsOf(operation);
      const selected = columns.map(([column, value]) => aliased(value, column));
      return select({ columns: selected, from: stage.table, where });
    }),
  );
}

export function stagedValues(
  { stage }: LoadContext,
  { values }: LoadOperation,
  isWanted: (column: DataColumn) => boolean = () => true,
): Assignment[] {
  return values
    .filter(({ column }) => isWanted(column))
    .map((value) => [value.column.name, stage.value(value).value]);
}

export function columnsFrom(
  alias: string,
  columns: readonly { readonly name: string }[],
): Assignment[] {
  return columns.map((column) => [column.name, name(alias, column.name)]);
}

export function originOf({ pipeline }: LoadContext): RowOrigin {
  return { loadDate: LOAD_DATE, loadId: LOAD_ID, recordSource: pipeline.recordSource };
}

/** Of rows that differ only in untracked columns, the `delivered` one with the greatest values counts. */
export function greatestFirst({ dialect }: LoadContext, columns: readonly DataColumn[]): Sql[] {
  return columns.flatMap((column) => {
    const type = typeOf(column.type);
    const value = name('delivered', column.name);
    const isText = type.kind === 'text' || type.kind === 'json';
    const ordered = isText ? sql`${dialect.plainText(value, type)}${dialect.byteOrder}` : value;
    return [sql`CASE WHEN ${value} IS NULL THEN 1 ELSE 0 END`, sql`${ordered} DESC`];
  });
}

export function untrackedColumns(table: Table): DataColumn[] {
  return table.dataColumns.filter((column) => column.class === 'content_untracked');
}

export function updatedColumns(table: Table): DataColumn[] {
  return table.dataColumns.filter((column) => column.isUpdatedOnEveryLoad);
}

export function countOf(from: Sql, ...where: readonly Sql[]): Sql {
  const conditions = where.reduce<Sql>(
    (before, each, index) => sql`${before} ${index === 0 ? sql`WHERE` : sql`AND`} ${each}`,
    sql``,
  );
  return sql`(SELECT count(*) FROM ${from}${conditions})`;
}

export function workTable(comment: string, table: Name, query: Query): Statement & WorkTable {
  return { kind: 'work-table', comment, table, query };
}

export function stopIf(
  condition: Sql,
  { pipeline }: Pick<LoadContext, 'pipeline'>,
  cause: string,
): Statement {
  return { kind: 'guard', condition, message: `The load of ${pipeline.name} is stopped: ${cause}` };
}

export function shareGuards(context: LoadContext, deleted: Sql, active: Sql): Statement[] {
  return context.rules.absence.flatMap(({ mostDeletedShare: share }) => {
    if (share === undefined) return [];
    const percent = Number((share * 100).toFixed(4));
    const cause = `it would delete more than ${percent}% of ${context.table.id}. Check that the delivery is complete, or raise xvw_max_deleted_share.`;
    return stopIf(sql`${deleted}\n  > ${number(share)} * ${active}`, context, cause);
  });
}

/** Another pipeline, or a change feed's microseconds, may have left rows from a later time. */
export function laterRowsGuard(
  context: LoadContext,
  from: Sql,
  loadDate: Sql,
  ...where: readonly Sql[]
): Statement {
  const isLater = sql`${loadDate} >= ${context.technical.asLoadDate(LOAD_DATE)}`;
  const cause = `${context.table.id} has rows that are not older than its load date. Give a later one.`;
  return stopIf(exists(from, ...where, isLater), context, cause);
}

/** One row of each group. The conditions know the rows as `delivered`. */
export function firstOfEach(
  { syntax }: Dialect,
  rows: Query,
  group: readonly Sql[],
  order: readonly Sql[],
  where: readonly Sql[] = [],
): Query {
  const delivered = { name: 'delivered', query: rows };
  const all = select({ columns: [sql`*`], from: sql`delivered`, where });
  if (syntax.hasDistinctOn) return { ...all, with: [delivered], distinctOn: { group, order } };
  const rank = over(sql`row_number()`, group, order.length > 0 ? order : group);
  const ranked = { ...all, columns: [sql`*`, sql`${rank} AS xvw_rank`] };
  return select({
    with: [delivered, { name: 'ranked', query: ranked }],
    columns: [sql`*`],
    from: sql`ranked`,
    where: [sql`xvw_rank = 1`],
  });
}

export function misfitRejections({ operations, stage }: LoadContext): TableLoad['rejections'] {
  return operations.flatMap((operation) => {
    const reason = stage.misfit(operation);
    return reason ? [{ reason }] : [];
  });
}
