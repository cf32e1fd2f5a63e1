import { type ColumnDraft, isSameName, type TableDraft, type TableName } from './database';
import type { Script } from './script';

// A rename also reaches the keys that name the table or column.

export function renameTable(table: TableDraft, { schema, name }: TableName, script: Script): void {
  const keys = keysTo(table, script);
  const referrers = script.database.referrersOf({ schema, name });
  for (const referrer of script.database.referrersOf(table)) referrers.add(referrer);
  const replaced = script.database.exactly({ schema, name });
  if (replaced) script.database.remove(replaced);
  script.database.remove(table);
  script.database.add(Object.assign(table, { schema, name }));
  for (const key of keys) key.target = { schema, name };
}

function keysTo(table: TableDraft, { database }: Script): TableDraft['keys'] {
  return [...database.referrersOf(table)].flatMap(({ keys, schema }) =>
    keys.filter(({ target }) => target && database.find(target, schema) === table),
  );
}

export function renameColumn(
  table: TableDraft,
  column: ColumnDraft,
  name: string,
  script: Script,
): void {
  if (column.name === name) return;
  const follow = (each: string): string => (isSameName(each, column.name) ? name : each);
  for (const key of table.keys) key.columns = key.columns.map(follow);
  for (const key of keysTo(table, script)) key.references = key.references?.map(follow);
  column.name = name;
}
