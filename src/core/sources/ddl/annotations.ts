import type { Cursor } from './cursor';
import { findColumn, type NativeType } from './database';
import { parseNativeType, readNativeType } from './native-type';
import { renameColumn, renameTable } from './renames';
import { type Script, tableName } from './script';

// The statements beside the tables that still shape them: comments, types and renames.
// Each reader returns false when its statement turns out to concern something else.

const PROPERTY_PARAMETERS =
  'name value level0type level0name level1type level1name level2type level2name'.split(' ');

function setComment(
  path: readonly string[],
  column: string | undefined,
  text: string | undefined,
  script: Script,
): boolean {
  const table = script.database.find(tableName(path, script), script.schema);
  const subject = table && column !== undefined ? findColumn(table, column) : table;
  if (subject) subject.comment = text;
  return subject !== undefined;
}

/** The cursor stands behind `COMMENT ON`. */
export function commentOn(cursor: Cursor, script: Script): boolean {
  const isColumn = cursor.accept('COLUMN');
  if (!isColumn && !cursor.accept('TABLE')) return false;
  const path = cursor.path();
  cursor.accept('IS');
  if (!isColumn) return setComment(path, undefined, cursor.text(), script);
  return setComment(path.slice(0, -1), path.at(-1), cursor.text(), script);
}

/** The cursor stands at the name of one of SQL Server's procedures. */
export function callProcedure(cursor: Cursor, script: Script): boolean {
  const kind = cursor.peek()?.kind;
  const procedure = kind === 'word' || kind === 'name' ? cursor.path().at(-1)?.toLowerCase() : '';
  if (procedure === 'sp_rename') return rename(cursor, script);
  if (procedure === 'sp_addtype') {
    const [name, base] = cursor.list().map((part) => part.peek()?.text);
    if (name === undefined || base === undefined) return false;
    const type = parseNativeType(base, script.flavour);
    return addType(name, type, script);
  }
  if (!/^sp_(add|update)extendedproperty$/.test(procedure ?? '')) return false;
  const given = new Map(
    cursor.list().map((part, index) => {
      const name = part.key(1) === '=' ? part.key().slice(1).toLowerCase() : undefined;
      const value = part.peek(name === undefined ? 0 : 2);
      return [name ?? PROPERTY_PARAMETERS[index], value?.key === 'NULL' ? undefined : value?.text];
    }),
  );
  const is = (parameter: string, value: string): boolean =>
    given.get(parameter)?.toUpperCase() === value;
  const isOfColumn = is('level2type', 'COLUMN');
  if (!is('name', 'MS_DESCRIPTION') || !is('level1type', 'TABLE')) return false;
  if (given.get('level2type') && !isOfColumn) return false;
  const path = [given.get('level0name') ?? '', given.get('level1name') ?? ''];
  const column = isOfColumn ? given.get('level2name') : undefined;
  return setComment(path, column, given.get('value'), script);
}

function rename(cursor: Cursor, script: Script): boolean {
  const [object = '', name, kind = 'OBJECT'] = cursor
    .list()
    .map((part) => part.peek(part.key(1) === '=' ? 2 : 0)?.text);
  const path = object.replace(/[[\]]/g, '').split('.');
  const isColumn = kind.toUpperCase() === 'COLUMN';
  const table = script.database.find(tableName(isColumn ? path.slice(0, -1) : path, script));
  const column = table && isColumn ? findColumn(table, path.at(-1) ?? '') : undefined;
  if (!table || !name?.trim() || (!column && kind.toUpperCase() !== 'OBJECT')) return false;
  if (column) renameColumn(table, column, name, script);
  else renameTable(table, { schema: table.schema, name }, script);
  return true;
}

/** The cursor stands behind `TYPE` or `DOMAIN`. */
export function createType(cursor: Cursor, script: Script): boolean {
  const name = cursor.path().at(-1) ?? '';
  cursor.accept('FROM', 'AS', 'IS');
  const isComposite =
    cursor.peek()?.kind === 'symbol' ||
    /^(|TABLE|OBJECT|VARRAY|RANGE|UNDER|OID|FORCE|AUTHID)$/.test(
      cursor.peek()?.text.toUpperCase() ?? '',
    );
  const type = isComposite
    ? parseNativeType('TEXT', script.flavour)
    : readNativeType(cursor, script.flavour);
  return addType(name, type, script);
}

function addType(name: string, type: NativeType, { database }: Script): true {
  const base = type.isArray ? undefined : database.types.get(type.name);
  database.types.set(name.toUpperCase(), base ?? type);
  return true;
}
