import { uniqueBy } from '../../collections';
import { type DataType, formatDataType } from '../../sql/data-type';
import { TEXT } from '../../sql/type-fit';
import { quoted } from '../../wording';
import type { FoundSource, Remark } from '../findings';
import type { ForeignKey, SourceColumn } from '../source-table';
import {
  type ColumnDraft,
  type Database,
  findColumn,
  type KeyDraft,
  type Place,
  qualifiedName,
  type TableDraft,
} from './database';
import { formulaType } from './formula-type';
import { formatNativeType } from './native-type';
import { portableType } from './portable-type';
import { Unreadable } from './token';

type Warn = (place: Place, message: string) => void;

/** The tables as sources: partitions folded in, types made portable, and keys resolved. */
export function toSources(database: Database, remarks: Remark[]): FoundSource[] {
  const warn: Warn = ({ file, line }, message) =>
    remarks.push({ severity: 'warning', message: `${file}:${line}: ${message}` });
  for (const table of database.tables) {
    const whole = wholeOf(table);
    // A unique key of one partition does not hold across the others.
    if (whole !== table) whole.keys.push(...table.keys.filter(({ kind }) => kind === 'foreign'));
  }
  return [...database.tables]
    .filter((table) => !table.whole && table.columns.length > 0)
    .map((table) => ({
      name: qualifiedName(table),
      schema: table.schema,
      table: table.name,
      comment: table.comment?.trim() || undefined,
      columns: uniqueBy(table.columns, ({ name }) => name).map((column) =>
        toColumn(column, table, database, warn),
      ),
      ...toKeys(table, database, warn),
      file: table.place.file,
      isDeclared: true,
      deliveries: [],
    }));
}

function wholeOf(table: TableDraft): TableDraft {
  const chain = new Set([table]);
  for (const each of chain) if (each.whole) chain.add(each.whole);
  return [...chain].at(-1) ?? table;
}

function statedType({ type }: ColumnDraft, { types }: Database): DataType | undefined {
  return type && portableType(type.isArray ? type : (types.get(type.name) ?? type));
}

function computedType(column: ColumnDraft, table: TableDraft, database: Database): DataType {
  try {
    return formulaType(column.formula ?? [], (name) => {
      const operand = findColumn(table, name);
      return operand && statedType(operand, database);
    });
  } catch (error) {
    if (error instanceof Unreadable) return TEXT;
    throw error;
  }
}

function toColumn(
  column: ColumnDraft,
  table: TableDraft,
  database: Database,
  warn: Warn,
): SourceColumn {
  const { name, type: native, formula } = column;
  const type =
    formula && !native ? computedType(column, table, database) : statedType(column, database);
  if (!type) {
    const cause = native ? `the unknown type ${quoted(formatNativeType(native))}` : 'no type';
    warn(
      column.place,
      `${quoted(name)} of ${quoted(table.name)} has ${cause}, so it becomes TEXT.`,
    );
  }
  return {
    name,
    type: formatDataType(type ?? TEXT),
    nativeType: native ? formatNativeType(native) : formula && 'computed',
    comment: column.comment?.trim() || undefined,
    isNotNull: column.isNotNull,
  };
}

function namesIn(table: TableDraft, names: readonly string[]): string[] | undefined {
  const found = names.flatMap((name) => findColumn(table, name)?.name ?? []);
  return found.length > 0 && found.length === names.length ? found : undefined;
}

function primaryKeyOf(table: TableDraft): string[] | undefined {
  return namesIn(table, table.keys.findLast(({ kind }) => kind === 'primary')?.columns ?? []);
}

function toKeys(
  table: TableDraft,
  database: Database,
  warn: Warn,
): Pick<FoundSource, 'primaryKey' | 'uniqueKeys' | 'foreignKeys'> {
  const primaryKey = primaryKeyOf(table);
  const uniqueKeys: string[][] = [];
  const foreignKeys: ForeignKey[] = [];
  for (const key of table.keys) {
    const fields = namesIn(table, key.columns);
    const leaveOut = (cause: string): void =>
      warn(key.place, `A ${key.kind} key of ${quoted(table.name)} is left out: ${cause}.`);
    if (!fields) leaveOut(`the table has no column ${key.columns.map(quoted).join(' or ')}`);
    else if (key.kind === 'unique') uniqueKeys.push(fields);
    else if (key.kind === 'foreign') {
      const target = resolveTarget(key, table, database);
      if (target?.references.length === fields.length) foreignKeys.push({ fields, ...target });
      else leaveOut(`the files show no matching key of ${quoted(key.target?.name ?? '')}`);
    }
  }
  const asSet = (key: readonly string[]): string => JSON.stringify(key.toSorted());
  return {
    primaryKey,
    uniqueKeys: uniqueBy(uniqueKeys, asSet).filter((key) => asSet(key) !== asSet(primaryKey ?? [])),
    foreignKeys: uniqueBy(foreignKeys, (key) => JSON.stringify(key)),
  };
}

/** A table outside the files is still referred to, because it may be imported on its own. */
function resolveTarget(
  { target, references = [] }: KeyDraft,
  from: TableDraft,
  database: Database,
): Omit<ForeignKey, 'fields'> | undefined {
  if (!target) return undefined;
  const found = database.find(target, from.schema);
  if (!found) return { source: qualifiedName(target), references };
  const table = wholeOf(found);
  const names = references.length > 0 ? namesIn(table, references) : primaryKeyOf(table);
  return names && { source: qualifiedName(table), references: names };
}
