import { MOST_COLUMNS, tooManyColumns } from '../../limits';
import { InputError } from '../../problem';
import { quoted } from '../../wording';
import type { Cursor } from './cursor';
import type { ColumnDraft, KeyDraft, TableDraft } from './database';
import { readNativeType } from './native-type';
import { portableType } from './portable-type';
import { knownTable, placeOf, type Script, tableName } from './script';
import { type Token, Unreadable, words } from './token';

// The elements of a table: what stands between the commas of CREATE TABLE, or behind ADD.

const COLUMN_OPTIONS = words(
  'NOT NULL DEFAULT PRIMARY UNIQUE REFERENCES CONSTRAINT CHECK GENERATED AS COLLATE COMMENT',
);
const FORMULA_ENDS = words('PERSISTED VIRTUAL STORED CONSTRAINT PRIMARY UNIQUE');
const INDEX_WORDS = words('KEY INDEX FULLTEXT SPATIAL');
const IGNORED = [
  'CHECK',
  'EXCLUDE USING',
  'EXCLUDE (',
  'PERIOD FOR',
  'SUPPLEMENTAL LOG',
  'DEFAULT',
  'SCOPE FOR',
];

export function readElement(cursor: Cursor, table: TableDraft, script: Script): void {
  if (cursor.accept('LIKE')) copyColumns(knownTable(cursor.path(), script), table);
  else if (!readConstraint(cursor, table, script))
    addColumn(readColumn(cursor, table, script), table);
}

export function copyColumns(from: TableDraft, to: TableDraft): void {
  for (const column of [...from.columns]) addColumn({ ...column }, to);
}

/** A column that is declared again replaces the earlier one. */
export function addColumn(column: ColumnDraft, table: TableDraft): void {
  const at = table.columns.findIndex(({ name }) => name === column.name);
  table.columns[at < 0 ? table.columns.length : at] = column;
  if (table.columns.length <= MOST_COLUMNS) return;
  const { file, line } = table.place;
  throw new InputError(`${file}:${line}: ${tooManyColumns(quoted(table.name))}`);
}

/** False when the element is a column. */
function readConstraint(cursor: Cursor, table: TableDraft, script: Script): boolean {
  const place = placeOf(script, cursor);
  const isNamed = cursor.accept('CONSTRAINT');
  const name =
    isNamed && !/^(PRIMARY|UNIQUE|FOREIGN|CHECK)$/.test(cursor.key()) ? cursor.name() : undefined;
  if (cursor.accept('FOREIGN KEY')) {
    const columns = readKeyColumns(cursor) ?? [];
    if (!cursor.accept('REFERENCES')) throw cursor.unexpected('REFERENCES');
    table.keys.push({
      kind: 'foreign',
      name,
      columns,
      place,
      ...readTarget(cursor, table, script),
    });
    return true;
  }
  const isUniqueIndex =
    cursor.sees('INDEX') && cursor.key(2) === 'UNIQUE' && isIndex(cursor, script);
  const kind = cursor.accept('PRIMARY KEY') ? 'primary' : 'unique';
  if (kind === 'unique' && !cursor.accept('UNIQUE') && !isUniqueIndex)
    return isNamed || IGNORED.some((phrase) => cursor.sees(phrase)) || isIndex(cursor, script);
  const indexName = cursor.accept('KEY', 'INDEX') && !cursor.sees('(') ? cursor.name() : name;
  const columns = readKeyColumns(cursor);
  if (columns) table.keys.push({ kind, name: indexName, columns, place });
  return true;
}

/** `KEY` and `INDEX` are column names in some databases. Then a type follows, and no columns. */
function isIndex(cursor: Cursor, script: Script): boolean {
  if (!INDEX_WORDS.has(cursor.key())) return false;
  if (script.flavour === 'mysql' || script.flavour === 'sqlserver' || cursor.key(1) === '(')
    return true;
  const hasList = cursor.key(2) === '(' || INDEX_WORDS.has(cursor.key(1));
  return hasList && !isTypeName(cursor.peek(1), script);
}

export function isTypeName(token: Token | undefined, { flavour, database }: Script): boolean {
  if (token?.kind !== 'word' && token?.kind !== 'name') return false;
  const name = token.text.toUpperCase();
  const type = { name, sizes: [], isUnsigned: false, isArray: false, flavour };
  return database.types.has(name) || portableType(type) !== undefined;
}

/** Undefined for a key over an expression, which says nothing about the columns themselves. */
export function readKeyColumns(cursor: Cursor): string[] | undefined {
  while (!cursor.isDone && !cursor.sees('(')) cursor.skip();
  const names = cursor
    .group()
    .list()
    .map((part) => {
      if (part.sees('(')) return undefined;
      const name = part.name();
      // MySQL can index the first characters of a column, which makes the whole unique too.
      const isPrefix = part.sees('(') && part.peek(1)?.kind === 'number';
      return part.peek()?.kind === 'symbol' && !isPrefix ? undefined : name;
    });
  const columns = names.filter((name) => name !== undefined);
  return columns.length > 0 && columns.length === names.length ? columns : undefined;
}

function readTarget(
  cursor: Cursor,
  table: TableDraft,
  script: Script,
): Pick<KeyDraft, 'target' | 'references'> {
  const target = tableName(cursor.path(), script);
  script.database.referrersOf(target).add(table);
  return { target, references: cursor.sees('(') ? (readKeyColumns(cursor) ?? []) : [] };
}

/** Adds the keys that the column declares to the table, but not the column itself. */
export function readColumn(cursor: Cursor, table: TableDraft, script: Script): ColumnDraft {
  const place = placeOf(script, cursor);
  const column: ColumnDraft = { name: cursor.name(), type: undefined, isNotNull: false, place };
  if (!cursor.isDone && !COLUMN_OPTIONS.has(cursor.key()))
    column.type = readNativeType(cursor, script.flavour);
  let name: string | undefined;
  const addKey = (kind: KeyDraft['kind'], target = {}): void => {
    table.keys.push({ kind, name, columns: [column.name], place, ...target });
  };
  while (!cursor.isDone) {
    requireComma(cursor, script);
    if (cursor.accept('CONSTRAINT')) name = cursor.name();
    else if (cursor.accept('NOT NULL')) column.isNotNull = true;
    else if (cursor.sees('PRIMARY KEY (') || cursor.sees('FOREIGN KEY ('))
      readConstraint(cursor, table, script);
    else if (cursor.accept('PRIMARY KEY')) addTrailingKey(cursor, 'primary');
    else if (cursor.accept('UNIQUE')) addTrailingKey(cursor, 'unique');
    else if (cursor.accept('REFERENCES')) addKey('foreign', readTarget(cursor, table, script));
    else if (cursor.sees('COMMENT') || cursor.sees('OPTIONS'))
      column.comment = readComment(cursor) ?? column.comment;
    else if (!column.type && cursor.accept('AS')) column.formula = readFormula(cursor);
    else if (!cursor.accept('IS NOT NULL')) cursor.skip();
  }
  return column;

  // SQL Server lets a key over several columns follow the last column without a comma.
  function addTrailingKey(rest: Cursor, kind: KeyDraft['kind']): void {
    rest.accept('CLUSTERED', 'NONCLUSTERED');
    const columns = rest.sees('(') ? readKeyColumns(rest) : [column.name];
    if (columns) table.keys.push({ kind, name, columns, place });
  }
}

const OPTION_WORDS = words(
  'DEFAULT AS SET COLLATE CHARSET CONSTRAINT REFERENCES UPDATE CURRENT USING ENCODE WITH FOR ON',
);

/** Without this, a lost comma would silently take the next column for options of this one. */
function requireComma(cursor: Cursor, script: Script): void {
  const [token, next] = [cursor.peek(), cursor.peek(1)];
  const isName = token?.kind === 'word' || token?.kind === 'name';
  if (!token?.startsLine || !isName || next?.line !== token.line) return;
  if (!OPTION_WORDS.has(token.key) && next.key !== 'SET' && isTypeName(next, script))
    throw new Unreadable(`A comma is missing before ${quoted(token.text)}.`, token.line);
}

function readFormula(cursor: Cursor): readonly Token[] {
  const tokens = cursor.rest();
  while (!cursor.isDone && !FORMULA_ENDS.has(cursor.key())) cursor.skip();
  return tokens.slice(0, tokens.length - cursor.rest().length);
}

/** `COMMENT 'text'`, `COMMENT = 'text'` or `OPTIONS (description = 'text')`. */
export function readComment(cursor: Cursor): string | undefined {
  if (cursor.take()?.key === 'COMMENT') {
    cursor.accept('=');
    return cursor.text();
  }
  const options = cursor.sees('(') ? cursor.group() : undefined;
  return options?.seek('DESCRIPTION =') ? options.text() : undefined;
}
