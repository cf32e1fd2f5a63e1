import { quoted } from '../../wording';
import type { Cursor } from './cursor';
import { type ColumnDraft, findColumn, isSameName, type TableDraft } from './database';
import { isTypeName, readColumn, readComment, readElement } from './elements';
import { readNativeType } from './native-type';
import { renameColumn, renameTable } from './renames';
import { knownTable, type Script, tableName } from './script';
import { Unreadable, words } from './token';

const VERBS = words('ADD DROP ALTER MODIFY CHANGE RENAME ATTACH');
const SETTINGS = words(
  'SET RESET OWNER ENABLE DISABLE NOCHECK ALGORITHM LOCK ENGINE AUTO_INCREMENT COMMENT VALIDATE CONVERT',
);
const NO_COLUMN = words(
  'PARTITION SUBPARTITION DEFAULT CHECK PERIOD SYSTEM SEARCH ROW CLUSTERING UNUSED LOB SUPPLEMENTAL',
);
const COLUMN_ACTIONS = words('SET DROP ADD RESET RESTART UNSET');

/** The cursor stands behind `ALTER TABLE`. False when the statement changes nothing that we keep. */
export function alterTable(cursor: Cursor, script: Script): boolean {
  cursor.accept('IF EXISTS');
  cursor.accept('ONLY');
  const path = cursor.path();
  cursor.accept('*');
  cursor.accept('WITH CHECK', 'WITH NOCHECK');
  let verb = '';
  let isUsed = false;
  for (const action of cursor.list()) {
    // SQL Server and Snowflake state the verb once for a whole list.
    if (VERBS.has(action.key())) verb = action.take()?.key ?? '';
    else if (SETTINGS.has(action.key()) && !(verb === 'ADD' && isColumn(action))) verb = '';
    if (verb === '' && !action.sees('COMMENT') && !action.sees('SET COMMENT')) continue;
    apply(verb, action, knownTable(path, script), script);
    isUsed = true;
  }
  return isUsed;
}

function isColumn(action: Cursor): boolean {
  return action.sees('COMMENT') && action.peek(1)?.kind === 'word';
}

function apply(verb: string, action: Cursor, table: TableDraft, script: Script): void {
  if (verb === '') {
    action.accept('SET');
    table.comment = readComment(action);
  } else if (verb === 'ATTACH') {
    action.accept('PARTITION');
    knownTable(action.path(), script).whole = table;
  } else if (verb === 'RENAME') rename(action, table, script);
  else if (action.sees('(')) {
    // Oracle puts several elements in parentheses, and several actions one behind the other.
    for (const part of action.group().list()) applyToElement(verb, part, table, script);
    while (VERBS.has(action.key()) && action.key(1) === '(') {
      const next = action.take()?.key ?? '';
      for (const part of action.group().list()) applyToElement(next, part, table, script);
    }
  } else {
    applyToElement(verb, action, table, script);
    while (verb === 'ADD' && action.seek('ADD')) applyToElement(verb, action, table, script);
  }
}

function applyToElement(verb: string, action: Cursor, table: TableDraft, script: Script): void {
  const isColumnStated = action.accept('COLUMN');
  action.accept('IF NOT EXISTS', 'IF EXISTS');
  const isNewColumn = verb === 'ADD' && isTypeName(action.peek(1), script);
  if (!isColumnStated && !isNewColumn && NO_COLUMN.has(action.key())) return;
  if (verb === 'ADD') readElement(action, table, script);
  else if (verb === 'DROP') drop(action, table, isColumnStated);
  else if (!isColumnStated && /^(CONSTRAINT|INDEX|PRIMARY|UNIQUE)$/.test(action.key())) return;
  else if (verb === 'CHANGE') {
    const column = columnNamed(action.name(), table);
    renameColumn(table, column, action.peek()?.text ?? column.name, script);
    modify(action, table, script);
  } else modify(action, table, script);
}

function columnNamed(name: string, table: TableDraft): ColumnDraft {
  const column = findColumn(table, name);
  if (!column) throw new Unreadable(`${quoted(table.name)} has no column ${quoted(name)}.`);
  return column;
}

function modify(action: Cursor, table: TableDraft, script: Script): void {
  // Changing a default or a statistic of a partition needs no column of its own.
  if (table.whole) return;
  const column = columnNamed(action.peek()?.text ?? '', table);
  if (action.key(1) !== 'TYPE' && !COLUMN_ACTIONS.has(action.key(1))) {
    const statesNull = action.rest().some(({ key }) => key === 'NULL');
    const changed = readColumn(action, table, script);
    const isRedefined = changed.type !== undefined && script.flavour !== 'oracle';
    column.type = changed.type ?? column.type;
    column.comment = changed.comment ?? column.comment;
    if (statesNull || isRedefined) column.isNotNull = changed.isNotNull;
    return;
  }
  action.skip();
  if (action.accept('TYPE', 'SET DATA TYPE')) column.type = readNativeType(action, script.flavour);
  else if (action.accept('SET NOT NULL')) column.isNotNull = true;
  else if (action.accept('DROP NOT NULL')) column.isNotNull = false;
}

function drop(action: Cursor, table: TableDraft, isColumnStated: boolean): void {
  if (!isColumnStated && action.accept('PRIMARY KEY')) {
    table.keys = table.keys.filter(({ kind }) => kind !== 'primary');
    return;
  }
  const isKey = !isColumnStated && action.accept('CONSTRAINT', 'FOREIGN KEY', 'INDEX', 'KEY');
  action.accept('IF EXISTS');
  const name = action.name();
  const column = isKey ? undefined : findColumn(table, name);
  table.columns = table.columns.filter((each) => each !== column);
  table.keys = table.keys.filter((key) =>
    column ? !key.columns.some((each) => isSameName(each, name)) : !isSameName(key.name, name),
  );
}

function rename(action: Cursor, table: TableDraft, script: Script): void {
  if (action.accept('CONSTRAINT', 'INDEX', 'KEY', 'PARTITION')) return;
  if (action.accept('TO', 'AS') || (action.key(1) !== 'TO' && !action.sees('COLUMN'))) {
    const { schema = table.schema, name } = tableName(action.path(), script);
    renameTable(table, { schema, name }, script);
    return;
  }
  action.accept('COLUMN');
  const column = columnNamed(action.name(), table);
  action.accept('TO');
  renameColumn(table, column, action.name(), script);
}
