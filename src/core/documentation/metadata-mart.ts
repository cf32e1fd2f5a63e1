import { batchesOf } from '../collections';
import { type Dialect, META_SCHEMA } from '../dialects/dialect';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import type { DataType } from '../sql/data-type';
import { list, name, number, onlyIf, type Sql, sql, text, typeName } from '../sql/fragment';
import { printScript, printStatement } from '../sql/printer';
import { command, type Statement } from '../sql/statement';
import { BIGINT, TEXT } from '../sql/type-fit';
import { type Catalogue, type Entry, entriesOf } from './catalogue';

/** SQL Server takes 1,000 rows in one INSERT, and BigQuery a megabyte of text. */
const ROWS_PER_INSERT = 500;
const BOOLEAN: DataType = { kind: 'boolean' };

type Value = string | number | boolean | undefined;

interface MartTable {
  readonly create: Statement;
  /** Printed one by one, as the trees of all rows would take far more memory than their text. */
  readonly fill: readonly string[];
}

function literalOf(value: Value, dialect: Dialect): Sql {
  if (value === undefined) return sql`NULL`;
  if (typeof value === 'boolean') return dialect.boolean(value);
  // PostgreSQL's text cannot hold U+0000, and clients take it for the end of the script.
  return typeof value === 'number' ? number(value) : text(value.replaceAll('\0', '\uFFFD'));
}

function martTable<Row>(
  dialect: Dialect,
  [title, description]: readonly [string, string],
  rows: readonly Row[],
  columns: Record<string, readonly [DataType, (row: Row) => Value]>,
): MartTable {
  const table = name(META_SCHEMA, `catalogue_${title}`);
  const names = list(Object.keys(columns).map((column) => name(column)));
  const tuple = (row: Row): Sql =>
    sql`(${list(Object.values(columns).map(([, read]) => literalOf(read(row), dialect)))})`;
  const inserts = batchesOf(rows, ROWS_PER_INSERT).map((batch) => {
    const insert = sql`INSERT INTO ${table} (${names}) VALUES\n  ${list(batch.map(tuple), ',\n')}`;
    return printStatement(command([insert]), dialect);
  });
  const empty: Statement = dialect.limits.isInsertOnly
    ? command([sql`TRUNCATE TABLE ${table}`])
    : { kind: 'delete', table, where: [sql`1 = 1`] };
  const declared = Object.entries(columns).map(([column, [type]]) => ({
    name: column,
    type: typeName(type),
  }));
  return {
    create: { kind: 'create-table', table, description, columns: declared },
    fill: [printStatement({ ...empty, comment: description }, dialect), ...inserts],
  };
}

/** A pipeline may be named like a table. */
function objectId({ kind, id }: Entry): string {
  return kind === 'source' ? `source:${id}` : id;
}

function martTables(catalogue: Catalogue, dialect: Dialect): MartTable[] {
  const entries = entriesOf(catalogue);
  const columns = entries.flatMap((entry) =>
    [...entry.columns.values()].map((column, at) => ({ ...column, at })),
  );
  const relations = entries.flatMap((entry) => [
    ...[...entry.parents].map((other) => ({ entry, other, kind: 'parent' })),
    ...[...entry.inputs].map((other) => ({ entry, other, kind: 'input' })),
  ]);
  const members = catalogue.areas.flatMap(({ view, tables }) =>
    tables.map((entry) => ({ view, entry })),
  );
  return [
    martTable(dialect, ['objects', 'Each source and table.'], entries, {
      object_id: [TEXT, objectId],
      object_kind: [TEXT, (entry) => entry.label],
      schema_name: [TEXT, (entry) => entry.schema],
      object_name: [TEXT, (entry) => entry.name],
      description: [TEXT, (entry) => entry.description],
    }),
    martTable(dialect, ['columns', 'Each field and column.'], columns, {
      object_id: [TEXT, ({ entry }) => objectId(entry)],
      column_name: [TEXT, (column) => column.name],
      column_position: [BIGINT, ({ at }) => at + 1],
      data_type: [TEXT, ({ type }) => type || undefined],
      column_role: [TEXT, ({ role }) => role],
      is_personal: [BOOLEAN, ({ isPersonal }) => isPersonal],
      column_rule: [TEXT, ({ rule }) => rule],
      description: [TEXT, ({ description }) => description],
    }),
    martTable(
      dialect,
      ['lineage', 'Each step from one column to another.'],
      columns.flatMap(({ to }) => to),
      {
        from_object_id: [TEXT, ({ from }) => objectId(from.entry)],
        from_column: [TEXT, ({ from }) => from.name],
        to_object_id: [TEXT, ({ to }) => objectId(to.entry)],
        to_column: [TEXT, ({ to }) => to.name],
        way: [TEXT, ({ way }) => way],
        relation_name: [TEXT, ({ relation }) => relation],
      },
    ),
    martTable(dialect, ['dependencies', 'The parents and the inputs of each object.'], relations, {
      object_id: [TEXT, ({ entry }) => objectId(entry)],
      needed_object_id: [TEXT, ({ other }) => objectId(other)],
      needed_as: [TEXT, ({ kind }) => kind],
    }),
    martTable(dialect, ['areas', 'Each subject area.'], catalogue.areas, {
      area_name: [TEXT, ({ view }) => view.name],
      area_owner: [TEXT, ({ view }) => view.owner],
      description: [TEXT, ({ view }) => view.description],
    }),
    martTable(dialect, ['area_objects', 'The tables of each subject area.'], members, {
      area_name: [TEXT, ({ view }) => view.name],
      object_id: [TEXT, ({ entry }) => objectId(entry)],
    }),
  ];
}

/** Makes the catalogue's tables where they are missing, and replaces their rows. */
export function metadataMartScript(catalogue: Catalogue): string {
  const dialect = DIALECTS[catalogue.dialect];
  const { hasTransactions, begin, beginWrites, commit } = dialect.session;
  const tables = martTables(catalogue, dialect);
  const statements = [
    command(dialect.forms.createSchema(name(META_SCHEMA))),
    ...tables.map(({ create }) => create),
    ...onlyIf(hasTransactions, command([...begin, ...beginWrites])),
  ];
  const heading = `The catalogue of ${catalogue.name} for ${DIALECT_LABELS[dialect.name]}, written by Vaultwright. It is safe to run again.`;
  const blocks = [
    printScript(heading, statements, dialect).trimEnd(),
    ...tables.flatMap(({ fill }) => fill),
    ...onlyIf(hasTransactions, printStatement(command(commit), dialect)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
