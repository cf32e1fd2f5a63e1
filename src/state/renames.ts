import { tableId } from '../core/compiler/outline';
import { derivedTables } from '../core/derived/derived-tables';
import { moveDerived } from '../core/derived/edits';
import { renameColumn } from '../core/edits/columns';
import { outlineOf, vaultTable } from '../core/edits/edit';
import { renameParentColumn } from '../core/edits/link-parents';
import { renamedPath, renameField, renameSource } from '../core/edits/sources';
import { keyProperty } from '../core/edits/table-names';
import { moveToSchema, renameTable, setTableProperty } from '../core/edits/tables';
import { applyEdit, applyLongEdit } from './apply-edit';
import { selectFields } from './field-selection';
import { creationKey } from './gestures';
import { currentProject } from './project-store';
import { select, selectTable, setSourceOpen, useView } from './view-store';

// A name is also an identity, so the view has to follow each rename.

function followTable(from: string, to: string): void {
  const follow = (id: string): string => (id === from ? to : id);
  useView.setState(({ focus, placed }) => ({
    focus: focus?.map(follow),
    placed: new Map(
      [...placed].map(([layout, points]) => [
        layout,
        new Map([...points].map(([id, point]) => [follow(id), point])),
      ]),
    ),
  }));
  selectTable(to);
}

export async function renameTableTo(id: string, name: string): Promise<void> {
  const derived = derivedTables(currentProject()).tables.get(id);
  const { schema } = derived ?? vaultTable(currentProject(), id).table;
  const edit = derived ? moveDerived(id, { name }) : renameTable(id, name);
  if (await applyLongEdit('Rename table', edit, { joinKey: creationKey(id) }))
    followTable(id, tableId(schema, name.trim()));
}

export async function moveTableTo(id: string, schema: string): Promise<void> {
  const derived = derivedTables(currentProject()).tables.get(id);
  const { name } = derived ?? vaultTable(currentProject(), id).table;
  if (
    await applyLongEdit(
      'Change schema',
      derived ? moveDerived(id, { schema }) : moveToSchema(id, schema),
    )
  )
    followTable(id, tableId(schema.trim(), name));
}

export async function renameColumnTo(id: string, column: string, name: string): Promise<void> {
  const { table } = vaultTable(currentProject(), id);
  const position =
    table.stereotype === 'lnk' ? table.parents.findIndex((parent) => parent.column === column) : -1;
  const isKey = 'keyColumn' in table && table.keyColumn === column;
  const edit = isKey
    ? setTableProperty(id, keyProperty(table.stereotype), name.trim() || undefined)
    : position >= 0
      ? renameParentColumn(id, position, name)
      : renameColumn(id, column, name);
  const wasSelected = useView.getState().selection.kind === 'columns';
  if ((await applyLongEdit('Rename column', edit)) && wasSelected)
    select({ kind: 'columns', table: id, columns: [name.trim().toUpperCase()] });
}

export function renameSourceTo(file: string, name: string): void {
  const path = renamedPath(outlineOf(currentProject(), file), name);
  if (!applyEdit('Rename source', renameSource(file, name))) return;
  select({ kind: 'source', file: path });
  setSourceOpen(path, true);
}

export function renameFieldTo(file: string, field: string, name: string): void {
  if (applyEdit('Rename source column', renameField(file, field, name)))
    selectFields(file, [name.trim()]);
}
