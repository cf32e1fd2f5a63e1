import type { Cursor } from './cursor';
import { readKeyColumns } from './elements';
import { placeOf, type Script, tableName } from './script';

/** The cursor stands behind `CREATE`. False for an index that makes no key of a table. */
export function createIndex(cursor: Cursor, script: Script): boolean {
  const place = placeOf(script, cursor);
  if (!cursor.accept('UNIQUE') || !cursor.seek('INDEX')) return false;
  cursor.accept('CONCURRENTLY');
  cursor.accept('IF NOT EXISTS');
  const name = cursor.sees('ON') ? undefined : cursor.path().at(-1);
  cursor.seek('ON');
  cursor.accept('ONLY');
  const table = script.database.find(tableName(cursor.path(), script), script.schema);
  const columns = readKeyColumns(cursor);
  // A filtered index leaves the other rows free to repeat.
  if (!table || !columns || cursor.seek('WHERE')) return false;
  table.keys.push({ kind: 'unique', name, columns, place });
  return true;
}
