import type { DialectName } from '../dialects/dialect-names';
import { postgres } from '../dialects/postgres';
import { nameList } from '../dialects/standard-forms';
import { type DataType, formatDataType } from '../sql/data-type';
import { asLiteral, cast, list, type Name, name, type Sql, sql, text } from '../sql/fragment';
import { printSql } from '../sql/printer';
import { type CreateTable, exists } from '../sql/statement';
import type { Both } from './pairing';

export interface StoredColumn {
  readonly table: Name;
  readonly name: string;
  /** As the table's DDL spells it. */
  readonly type: Sql;
  readonly isRequired: boolean;
  /** Part of the primary key, or of what the table is clustered by. */
  readonly isKey: boolean;
  /** Named in the table's `cluster_by`. */
  readonly isClustered: boolean;
}

type Declared = Pick<StoredColumn, 'name' | 'type'>;

/** How a database changes what exists. What is missing or answers undefined, it cannot do. */
export interface Alterations {
  /** Whether one transaction can hold DDL. */
  readonly isAtomic: boolean;
  /** For an engine that compiles a whole script against the tables as they were before it. */
  compileLate?(code: Sql): Sql;
  dropView(view: Name): Sql[];
  /**
   * For an engine that alters no column under a view: what keeps the grants on views that are
   * dropped and created again. Elsewhere a view that stays is replaced, and keeps them.
   */
  carryGrants?(views: readonly Name[], keeper: Name): Both<Sql>;
  /** For an engine in which loads have indexes. */
  dropIndex?(index: string, table: Name): Sql[];
  renameTable(table: Name, to: string, definition: CreateTable): Sql[];
  /** Without it, the rows are copied. */
  moveTable?(table: Name, schema: string): Sql[];
  renameColumn?(column: StoredColumn, to: string): Sql[] | undefined;
  /** The columns allow NULL. With `hasOtherType`, one that was left behind is taken up again. */
  addColumns(table: Name, columns: readonly Declared[]): Sql[];
  /** A condition: the column is there, with another type. */
  hasOtherType?(column: StoredColumn, type: DataType): Sql;
  /** `value` is given where the engine's own cast would not do. */
  widen?(column: StoredColumn, types: Both<DataType>, value: Sql | undefined): Sql[] | undefined;
  allowNull?(column: StoredColumn): Sql[];
  /** Without it, a column that is added to a table with rows goes on allowing NULL. */
  forbidNull?(column: StoredColumn): Sql[];
}

const alterColumn = (column: StoredColumn, action: Sql): Sql[] => [
  sql`ALTER TABLE ${column.table} ALTER COLUMN ${name(column.name)} ${action}`,
];

const declared = (column: Declared): Sql => sql`${name(column.name)} ${column.type}`;

function sibling(table: Name, other: string): Name {
  return name(...table.parts.slice(0, -1), other);
}

const standard = {
  dropView: (view) => [sql`DROP VIEW IF EXISTS ${view}`],
  renameTable: (table, to) => [sql`ALTER TABLE ${table} RENAME TO ${name(to)}`],
  renameColumn: (column, to) => [
    sql`ALTER TABLE ${column.table} RENAME COLUMN ${name(column.name)} TO ${name(to)}`,
  ],
  addColumns: (table, columns) =>
    columns.map((column) => sql`ALTER TABLE ${table} ADD COLUMN IF NOT EXISTS ${declared(column)}`),
  widen: (column, _, value) =>
    alterColumn(column, sql`SET DATA TYPE ${column.type}${value ? sql` USING ${value}` : sql``}`),
  allowNull: (column) => alterColumn(column, sql`DROP NOT NULL`),
} satisfies Partial<Alterations>;

/** A bare new name would be looked for in the session's schema. */
const renameInSchema: Alterations['renameTable'] = (table, to) => [
  sql`ALTER TABLE ${table} RENAME TO ${sibling(table, to)}`,
];

const addNewColumns: Alterations['addColumns'] = (table, columns) =>
  columns.map((column) => sql`ALTER TABLE ${table} ADD COLUMN ${declared(column)}`);

const redeclare = (column: StoredColumn, isRequired: boolean): Sql[] =>
  alterColumn(column, sql`${column.type} ${isRequired ? sql`NOT NULL` : sql`NULL`}`);

const spRename = (object: Name, to: string, kind: string): Sql[] => [
  sql`EXEC sys.sp_rename ${list([asLiteral(object), text(to.toLowerCase()), text(kind)])}`,
];

const forbidNull = (column: StoredColumn): Sql[] => alterColumn(column, sql`SET NOT NULL`);

/** As PostgreSQL's `format_type` writes it. */
function catalogueType(wanted: DataType): string {
  const type = postgres.heldType(wanted);
  if (type.kind === 'binary') return 'bytea';
  const spelling = formatDataType(type).toLowerCase();
  if (type.kind !== 'timestamp' && type.kind !== 'time') {
    return spelling
      .replace(/^char/, 'character')
      .replace('varchar', 'character varying')
      .replace('decimal', 'numeric');
  }
  return `${spelling.replace('tz', '')} ${spelling.includes('tz') ? 'with' : 'without'} time zone`;
}

/** Those on single columns are not carried, as the columns may have other names by then. */
const carryPostgresGrants: Alterations['carryGrants'] = (views, keeper) => ({
  before: sql`CREATE TEMPORARY TABLE ${keeper} ON COMMIT DROP AS
SELECT format(
  'GRANT %s ON %s TO %s%s',
  privilege_type,
  view_name,
  CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS REGROLE) AS TEXT) END,
  CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END
) AS command
FROM unnest(ARRAY[
  ${list(
    views.map((view) => text(printSql(view, postgres))),
    ',\n',
  )}
]) AS view_name
JOIN pg_class ON oid = to_regclass(view_name)
CROSS JOIN aclexplode(relacl)`,
  after: sql`DO $$
DECLARE granted TEXT;
BEGIN
  FOR granted IN SELECT command FROM ${keeper} LOOP EXECUTE granted; END LOOP;
END $$`,
});

export const ALTERATIONS: Readonly<Record<DialectName, Alterations>> = {
  postgres: {
    ...standard,
    isAtomic: true,
    carryGrants: carryPostgresGrants,
    dropIndex: (index, table) => [sql`DROP INDEX IF EXISTS ${sibling(table, index)}`],
    moveTable: (table, schema) => [sql`ALTER TABLE ${table} SET SCHEMA ${name(schema)}`],
    hasOtherType: (column, type) =>
      exists(
        sql`pg_attribute`,
        sql`attrelid = CAST(${text(printSql(column.table, postgres))} AS REGCLASS)`,
        sql`attname = ${text(column.name.toLowerCase())}`,
        sql`format_type(atttypid, atttypmod) <> ${text(catalogueType(type))}`,
      ),
    forbidNull,
  },
  // A transaction that has updated a table cannot add a constraint to it.
  duckdb: {
    ...standard,
    isAtomic: true,
    hasOtherType: (column, type) =>
      sql`typeof((SELECT ${name(column.name)} FROM ${column.table} LIMIT 0)) <> typeof(${cast(sql`NULL`, type)})`,
    widen: (column, types, value) =>
      column.isKey ? undefined : standard.widen(column, types, value),
  },
  snowflake: {
    ...standard,
    isAtomic: false,
    renameTable: renameInSchema,
    moveTable: (table, schema) => [
      sql`ALTER TABLE ${table} RENAME TO ${name(schema, ...table.parts.slice(-1))}`,
    ],
    renameColumn: (column, to) =>
      column.isClustered ? undefined : standard.renameColumn(column, to),
    addColumns: addNewColumns,
    // Only a text's length and a number's precision can grow.
    widen(column, { before, after }) {
      const isLonger = before.kind === 'text' && after.kind === 'text';
      const hasMoreDigits =
        before.kind === 'decimal' && after.kind === 'decimal' && before.scale === after.scale;
      return isLonger || hasMoreDigits
        ? standard.widen(column, { before, after }, undefined)
        : undefined;
    },
    forbidNull,
  },
  sqlserver: {
    isAtomic: true,
    compileLate: (code) => sql`EXEC (${asLiteral(code)})`,
    dropView: standard.dropView,
    dropIndex: (index, table) => [sql`DROP INDEX IF EXISTS ${name(index)} ON ${table}`],
    renameTable: (table, to) => spRename(table, to, 'OBJECT'),
    moveTable: (table, schema) => [sql`ALTER SCHEMA ${name(schema)} TRANSFER ${table}`],
    renameColumn: (column, to) => spRename(name(...column.table.parts, column.name), to, 'COLUMN'),
    addColumns: (table, columns) =>
      columns.map((column) => sql`ALTER TABLE ${table} ADD ${declared(column)} NULL`),
    widen: (column, _, value) =>
      column.isKey || value ? undefined : redeclare(column, column.isRequired),
    allowNull: (column) => redeclare(column, false),
    forbidNull: (column) => redeclare(column, true),
  },
  bigquery: {
    ...standard,
    isAtomic: false,
    // A table cannot be renamed while it has a primary key.
    renameTable(table, to, { primaryKey, lookUpKey }) {
      const rename = standard.renameTable(table, to);
      if (!primaryKey || lookUpKey?.type.kind === 'binary') return rename;
      return [
        sql`ALTER TABLE ${table} DROP PRIMARY KEY IF EXISTS`,
        ...rename,
        sql`ALTER TABLE ${sibling(table, to)} ADD PRIMARY KEY (${nameList(primaryKey)}) NOT ENFORCED`,
      ];
    },
    renameColumn: (column, to) => (column.isKey ? undefined : standard.renameColumn(column, to)),
    // A table takes five statements in ten seconds.
    addColumns: (table, columns) => [
      sql`ALTER TABLE ${table}\n  ${list(
        columns.map((column) => sql`ADD COLUMN ${declared(column)}`),
        ',\n',
      )}`,
    ],
    widen: (column, types) =>
      column.isKey || types.after.kind !== 'decimal'
        ? undefined
        : standard.widen(column, types, undefined),
  },
  // Widening in place would raise the table's protocol, and lock older readers out.
  databricks: {
    ...standard,
    isAtomic: false,
    renameTable: renameInSchema,
    addColumns: addNewColumns,
    widen: undefined,
    forbidNull,
  },
  spark: {
    isAtomic: false,
    dropView: standard.dropView,
    renameTable: renameInSchema,
    addColumns: addNewColumns,
  },
};
