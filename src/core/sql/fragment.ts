import type { DataType } from './data-type';
import type { NamedQuery, Query } from './statement';

export interface Name {
  readonly kind: 'name';
  /** Schema, table or alias, and column, as far as given. */
  readonly parts: readonly string[];
  /** A table that lasts for one load. The dialect knows where those are kept. */
  readonly isWork?: boolean;
}

/** A hard rule or a source query. Only `userSql` makes one, and it is printed in parentheses. */
export interface UserSql {
  readonly kind: 'user';
  readonly lines: readonly string[];
  /** A leading WITH taken apart, for an engine that cannot nest one. */
  readonly parts?: {
    readonly named: readonly (readonly [name: string, query: UserSql])[];
    readonly body: UserSql;
  };
}

/** A piece of SQL. A user's text gets in as a name or a literal, which the printer quotes. */
export type Sql =
  | { readonly kind: 'fragment'; readonly code: readonly string[]; readonly values: readonly Sql[] }
  | Name
  | UserSql
  | { readonly kind: 'text'; readonly value: string }
  /** SQL as a literal, for a command that takes its SQL as text. */
  | { readonly kind: 'code'; readonly inner: Sql }
  | { readonly kind: 'number'; readonly value: number | bigint }
  | { readonly kind: 'type'; readonly type: DataType; readonly isCast?: boolean }
  | { readonly kind: 'list'; readonly items: readonly Sql[]; readonly separator: Separator }
  /** Named queries that precede a whole statement. */
  | { readonly kind: 'with'; readonly queries: readonly NamedQuery[]; readonly body: Sql }
  | Query;

type Separator = ', ' | ',\n' | '\n' | ' || ' | '\n  AND ' | ' AND ' | ' OR ';

/** A value of several lines takes the indentation of the line that it is put into. */
export function sql(code: TemplateStringsArray, ...values: readonly Sql[]): Sql {
  return { kind: 'fragment', code, values };
}

export function name(...parts: readonly string[]): Name {
  return { kind: 'name', parts };
}

export function workName(table: string): Name {
  return { kind: 'name', parts: [table], isWork: true };
}

export function text(value: string): Sql {
  return { kind: 'text', value };
}

export function asLiteral(inner: Sql): Sql {
  return { kind: 'code', inner };
}

export function number(value: number | bigint): Sql {
  return { kind: 'number', value };
}

export function typeName(type: DataType): Sql {
  return { kind: 'type', type };
}

export function list(items: readonly Sql[], separator: Separator = ', '): Sql {
  return { kind: 'list', items, separator };
}

export function cast(value: Sql, type: DataType): Sql {
  return sql`CAST(${value} AS ${{ kind: 'type', type, isCast: true }})`;
}

export function concatenated(...texts: readonly Sql[]): Sql {
  return list(texts, ' || ');
}

export function aliased(value: Sql, alias: string): Sql {
  const isNamedSo = value.kind === 'name' && value.parts.at(-1) === alias;
  return isNamedSo ? value : sql`${value} AS ${name(alias)}`;
}

/** In parentheses, on lines of its own. */
export function nested(inner: Sql): Sql {
  return sql`(\n  ${inner}\n)`;
}

export function anyOf(conditions: readonly Sql[]): Sql {
  return conditions.length === 1 ? list(conditions) : sql`(${list(conditions, ' OR ')})`;
}

export function allOf(conditions: readonly Sql[]): Sql {
  return list(conditions, ' AND ');
}

export type Branch = readonly [condition: Sql, result: Sql];

export function caseOf(branches: readonly Branch[], otherwise?: Sql): Sql {
  if (branches.length === 0) return otherwise ?? sql`NULL`;
  const lines = branches.map(([condition, result]) => sql`WHEN ${condition} THEN ${result}`);
  const last = otherwise ? [sql`ELSE ${otherwise}`] : [];
  return sql`CASE\n  ${list([...lines, ...last], '\n')}\nEND`;
}

/** 1 or 0. Not every engine can store or aggregate the value of a condition. */
export function oneIf(condition: Sql): Sql {
  return sql`CASE WHEN ${condition} THEN 1 ELSE 0 END`;
}

export function over(call: Sql, partition: readonly Sql[], order: readonly Sql[] = []): Sql {
  const ordered = order.length > 0 ? sql` ORDER BY ${list(order)}` : sql``;
  return sql`${call} OVER (PARTITION BY ${list(partition)}${ordered})`;
}

/** For spreading into a list: the items where the condition holds, and otherwise none. */
export function onlyIf<T>(condition: unknown, ...items: readonly T[]): readonly T[] {
  return condition ? items : [];
}
