import { hashedColumns } from '../core/compiler/columns';
import type { DataColumn, Hub, Link, Reference, Satellite, Table } from '../core/compiler/outline';
import { inUtc, loadDateInUtc } from '../core/derived/spans';
import type { Dialect } from '../core/dialects/dialect';
import { conventionsOf, typeOf } from '../core/generate/conventions';
import { hashLiteral } from '../core/generate/hash-sql';
import { nameGiver, tableName } from '../core/generate/names';
import { aliased, cast, list, name, type Sql, sql, text } from '../core/sql/fragment';
import { type Join, leftJoin } from '../core/sql/statement';
import { TEXT, TIMESTAMP } from '../core/sql/type-fit';
import type { Database } from './database';

// How to read a vault table's rows. The table is known as `t`, unless an alias is given.

export type KeyedTable = Hub | Link | Satellite;

export function stored(table: Table, alias = 't'): Sql {
  return sql`${tableName(table)} AS ${name(alias)}`;
}

export function keyOwner(table: KeyedTable): Hub | Link {
  return table.stereotype === 'sat' ? table.parent : table;
}

export function keyOf(table: KeyedTable, alias = 't'): Sql {
  return name(alias, keyOwner(table).keyColumn);
}

export function keyLiteral(table: KeyedTable, hash: string, dialect: Dialect): Sql {
  return hashLiteral(hash, conventionsOf(keyOwner(table).profile).key, dialect);
}

export function isGhost(table: Table, dialect: Dialect, alias = 't'): Sql {
  if (table.stereotype === 'ref') return sql`(1 = 0)`;
  const { nullKey, missingKey } = conventionsOf(keyOwner(table).profile);
  const ghosts = [nullKey, missingKey].map((key) => keyLiteral(table, key, dialect));
  return sql`(${keyOf(table, alias)} IN (${list(ghosts)}))`;
}

export function loadDateOf(table: Table, dialect: Dialect, alias = 't'): Sql {
  return loadDateInUtc(table, alias, dialect);
}

export function endDateOf(
  { profile: { settings } }: Satellite | Reference,
  dialect: Dialect,
  alias = 't',
): Sql {
  const column = name(alias, settings.load_enddate_column_name);
  return inUtc(column, settings.load_enddate_column_type, dialect);
}

export function timestamp(value: string): Sql {
  return cast(text(value), TIMESTAMP);
}

export function isDeletion(table: Table, alias = 't'): Sql {
  if (table.stereotype !== 'sat' || !table.hasDeletionFlag) return sql`(1 = 0)`;
  const flag = cast(name(alias, table.profile.settings.deletion_flag_column_name), TEXT);
  return sql`(lower(left(${flag}, 1)) IN ('t', 'y', '1'))`;
}

/** Binary values as hex, and every other value as the engine prints it. */
export function readable(value: Sql, type: string, dialect: Dialect): Sql {
  const parsed = typeOf(type);
  return parsed.kind === 'binary' ? dialect.plainText(value, parsed) : value;
}

interface KeyPart {
  readonly column: DataColumn;
  /** The column name, with the role where a link has one. */
  readonly label: string;
  readonly value: Sql;
  /** The hub whose business key this is, with its hash key in this row. */
  readonly of?: { readonly hub: Hub; readonly hash: Sql; readonly linkColumn?: string };
}

/** The business keys that a row's hash keys stand for, and the joins that fetch them. */
export function businessKeys(
  { tables, dialect }: Database,
  table: Table,
): { joins: Join[]; parts: KeyPart[] } {
  const declared = table.stereotype === 'ref' ? undefined : keyOwner(table);
  const owner = declared && tables.get(declared.id);
  if (table.stereotype === 'ref' || (owner?.stereotype !== 'hub' && owner?.stereotype !== 'lnk')) {
    return { joins: [], parts: [] };
  }
  const partsOf = (each: Table, alias: string, of?: KeyPart['of'], role?: string): KeyPart[] =>
    hashedColumns(each).map((column) => ({
      column,
      label: (role ? `${column.name} (${role})` : column.name).toLowerCase(),
      value: readable(name(alias, column.name), column.type, dialect),
      of,
    }));

  const alias = table.stereotype === 'sat' ? 'p' : 't';
  const joins =
    alias === 'p'
      ? [leftJoin(stored(owner, 'p'), sql`${keyOf(owner, 'p')} = ${keyOf(table)}`)]
      : [];
  if (owner.stereotype === 'hub') {
    return { joins, parts: partsOf(owner, alias, { hub: owner, hash: keyOf(table) }) };
  }
  const parts = owner.parents.flatMap(({ hub: { id }, column, relation }, index) => {
    const hub = tables.get(id);
    if (hub?.stereotype !== 'hub') return [];
    const [hash, hubAlias] = [name(alias, column), `h${index}`];
    joins.push(leftJoin(stored(hub, hubAlias), sql`${keyOf(hub, hubAlias)} = ${hash}`));
    const role = relation === '/' ? undefined : relation;
    return partsOf(hub, hubAlias, { hub, hash, linkColumn: column }, role);
  });
  return { joins, parts: [...parts, ...partsOf(owner, alias)] };
}

/** As the columns of a query, each under its label, made unique. */
export function labelled(parts: readonly { label: string; value: Sql }[]): Sql[] {
  const give = nameGiver();
  return parts.map(({ label, value }) => aliased(value, give(label)));
}
