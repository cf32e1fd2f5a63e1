import { typeOf } from '../generate/conventions';
import { idOf } from '../generate/names';
import { canonicalType, type DataType, formatDataType } from '../sql/data-type';
import { type Name, name } from '../sql/fragment';
import type { StoredColumn } from './alterations';
import { type Both, both, differs, type Pairing } from './pairing';
import type { ScriptWriter } from './script-writer';
import { typesOf, widenedValue } from './widening';

interface TypedColumn {
  readonly name: string;
  readonly type: string;
}

const folded = (column: TypedColumn): string => column.name.toLowerCase();

export function widenColumn(
  writer: ScriptWriter,
  tables: Both<Name>,
  columnName: string,
  types: Both<DataType>,
): void {
  const { dialect, alterations } = writer;
  const held = both(types, (type) => dialect.heldType(type));
  if (!differs(held, (type) => dialect.spellType(type))) return;
  const column = writer.column('after', tables, columnName);
  writer.command(
    'reshape',
    `widen ${idOf(tables.after)}.${columnName.toLowerCase()} from ${formatDataType(types.before)} to ${formatDataType(types.after)}`,
    alterations.widen?.(column, held, widenedValue(name(columnName), types, dialect)),
  );
}

function addColumns(writer: ScriptWriter, tables: Both<Name>, added: readonly TypedColumn[]): void {
  if (added.length === 0) return;
  const { alterations } = writer;
  const id = idOf(tables.after);
  const stored = (each: TypedColumn): StoredColumn => writer.column('after', tables, each.name);
  const code = alterations.addColumns(tables.after, added.map(stored));
  writer.command('reshape', `add ${added.map(folded).join(', ')} to ${id}`, code);
  for (const each of added) {
    const [column, label] = [stored(each), `${id}.${folded(each)}`];
    const condition = alterations.hasOtherType?.(column, typeOf(each.type));
    if (condition) {
      const message = `The migration is stopped: ${label} is left from an earlier model, and is no ${canonicalType(each.type)}. Rename that column first.`;
      writer.add('reshape', { kind: 'guard', condition, message });
    }
    if (column.isRequired && alterations.forbidNull)
      writer.command('finish', `require ${label}`, alterations.forbidNull(column));
  }
}

/** Gives a table its new columns, and answers with the name that each old one has now. */
export function reshapeTable<T extends TypedColumn>(
  writer: ScriptWriter,
  tables: Both<Name>,
  { kept, added, removed }: Pairing<T>,
): (before: T) => string {
  const { alterations } = writer;
  const id = idOf(tables.after);
  const wanted = new Set([...kept.map(({ after }) => after), ...added].map(folded));
  const places = new Map<T, string>();
  const placeOf = (column: T): string => places.get(column) ?? column.name;
  const stored = (column: T): StoredColumn => ({
    ...writer.column('before', tables, column.name),
    name: placeOf(column),
  });
  const rename = (column: T, to: string): void => {
    const action = `rename ${id}.${placeOf(column).toLowerCase()} to ${to.toLowerCase()}`;
    writer.command('reshape', action, alterations.renameColumn?.(stored(column), to));
    places.set(column, to);
  };

  const renamed = kept.filter((pair) => differs(pair, folded));
  const targets = new Set(renamed.map(({ after }) => folded(after)));
  const inTheWay = [
    ...removed.filter((column) => wanted.has(folded(column))),
    ...renamed.map(({ before }) => before).filter((column) => targets.has(folded(column))),
  ];
  for (const column of inTheWay) rename(column, writer.keptName(column.name));
  for (const { before, after } of renamed) rename(before, after.name);
  for (const pair of kept) widenColumn(writer, tables, pair.after.name, typesOf(pair));
  addColumns(writer, tables, added);
  for (const column of removed.map(stored).filter(({ isRequired }) => isRequired)) {
    const action = `let later rows leave ${id}.${column.name.toLowerCase()} empty`;
    writer.command('reshape', action, alterations.allowNull?.(column));
  }
  if (removed.length > 0) {
    const left = removed.map((column) => ({ ...stored(column), original: column.name }));
    writer.left.columns.set(idOf(tables.before), left);
  }
  return placeOf;
}
