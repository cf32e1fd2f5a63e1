import type { DataType } from './data-type';
import { type Name, nested, type Sql, sql } from './fragment';

export interface NamedQuery {
  readonly name: string;
  readonly comment?: string;
  readonly query: Query;
}

export interface Join {
  readonly kind: 'inner' | 'left' | 'cross';
  readonly table: Sql;
  readonly on?: readonly Sql[];
}

export interface Select {
  readonly kind: 'select';
  readonly with?: readonly NamedQuery[];
  readonly isDistinct?: boolean;
  /** Only where the dialect `hasDistinctOn`: the first row of each group, in this order. */
  readonly distinctOn?: { readonly group: readonly Sql[]; readonly order: readonly Sql[] };
  /** Asks that the columns are computed once, and not again wherever an outer query uses them. */
  readonly isFenced?: boolean;
  readonly columns: readonly Sql[];
  /** The table to make of the result, for an engine without CREATE TABLE AS. */
  readonly into?: Name;
  readonly from?: Sql;
  readonly joins?: readonly Join[];
  readonly where?: readonly Sql[];
  readonly groupBy?: readonly Sql[];
}

export interface Union {
  readonly kind: 'union';
  readonly isDistinct: boolean;
  readonly queries: readonly Query[];
}

export type Query = Select | Union;

export interface Insert {
  readonly kind: 'insert';
  readonly table: Name;
  readonly columns: readonly string[];
  readonly query: Query;
}

export interface Update {
  readonly kind: 'update';
  /** Known as `target` in the conditions. */
  readonly table: Name;
  /** Known as `source`. It has at most one row for a row of the target, and every subquery. */
  readonly source: Query;
  readonly set: readonly (readonly [column: string, value: Sql])[];
  readonly where: readonly Sql[];
}

export interface CreateTable {
  readonly kind: 'create-table';
  readonly table: Name;
  readonly columns: readonly {
    readonly name: string;
    readonly type: Sql;
    readonly isRequired?: boolean;
    readonly comment?: string;
  }[];
  readonly primaryKey?: readonly string[];
  readonly description?: string;
  /** The column that loads look rows up by, and so the one to cluster by. */
  readonly lookUpKey?: { readonly name: string; readonly type: DataType };
  readonly physical?: Physical;
}

/** Where and how a table is stored. Each dialect lists the options that it takes. */
export interface Physical {
  readonly tablespace?: string;
  readonly filegroup?: string;
  readonly compression?: 'none' | 'row' | 'page';
  readonly cluster_by?: readonly string[];
  readonly format?: 'parquet' | 'orc';
}

export interface WorkTable {
  readonly kind: 'work-table';
  readonly table: Name;
  readonly query: Query;
  /** A name that no other pipeline has, for an engine without temporary tables. */
  readonly home?: Name;
}

export type Statement = { readonly comment?: string } & (
  | CreateTable
  | {
      readonly kind: 'create-index';
      readonly name: string;
      readonly table: Name;
      readonly columns: readonly string[];
    }
  | { readonly kind: 'create-view'; readonly view: Name; readonly query: Query }
  /** A stage stays until the next load replaces it. A work table lasts for one load. */
  | {
      readonly kind: 'stage';
      readonly table: Name;
      readonly query: Query;
      /** The columns that rows are joined and grouped by, of which a planner needs statistics. */
      readonly compared: readonly string[];
    }
  | WorkTable
  | Insert
  | Update
  /** The table is known as `target` in the conditions. */
  | { readonly kind: 'delete'; readonly table: Name; readonly where: readonly Sql[] }
  /** Fails with the message when the condition holds. */
  | { readonly kind: 'guard'; readonly condition: Sql; readonly message: string }
  | { readonly kind: 'command'; readonly code: readonly Sql[] }
);

export function select(clauses: Omit<Select, 'kind'>): Select {
  return { kind: 'select', ...clauses };
}

export function unionAll(queries: readonly Query[]): Query {
  return { kind: 'union', isDistinct: false, queries };
}

export function union(queries: readonly Query[]): Query {
  return { kind: 'union', isDistinct: true, queries };
}

export function join(table: Sql, ...on: readonly Sql[]): Join {
  return { kind: 'inner', table, on };
}

export function leftJoin(table: Sql, ...on: readonly Sql[]): Join {
  return { kind: 'left', table, on };
}

export function exists(from: Sql, ...where: readonly Sql[]): Sql {
  return sql`EXISTS ${nested(select({ columns: [sql`1`], from, where }))}`;
}

export function notExists(from: Sql, ...where: readonly Sql[]): Sql {
  return sql`NOT ${exists(from, ...where)}`;
}

/** Pairs each column with its value, so that the two lists cannot drift apart. */
export function insert(
  table: Name,
  values: readonly (readonly [column: string, value: Sql])[],
  clauses: Omit<Select, 'kind' | 'columns'>,
): Insert {
  const query = select({ ...clauses, columns: values.map(([, value]) => value) });
  return { kind: 'insert', table, columns: values.map(([column]) => column), query };
}

export function command(code: readonly Sql[], comment?: string): Statement {
  return { kind: 'command', code, comment };
}

export function commented<T extends Statement>(comment: string, statement: T): T {
  return { ...statement, comment };
}
