import { derivedTables } from '../../core/derived/derived-tables';
import { deleteDerived } from '../../core/derived/edits';
import { deleteNotes } from '../../core/edits/diagrams';
import { chain, outlineOf, vaultTable } from '../../core/edits/edit';
import { deleteSource } from '../../core/edits/sources';
import { deleteTables } from '../../core/edits/tables';
import { removeColumns } from '../../core/edits/unmap';
import { documentStem } from '../../core/project/paths';
import { listed } from '../../core/wording';
import { applyDeletion, applyEdit } from '../../state/apply-edit';
import { goTo } from '../../state/canvas-scene';
import type { Command } from '../../state/commands';
import { askName, notify } from '../../state/dialogs';
import { currentProject, travel, useProjectStore } from '../../state/project-store';
import { renameColumnTo, renameFieldTo, renameSourceTo } from '../../state/renames';
import { NOTHING } from '../../state/selection';
import { select, useView } from '../../state/view-store';

function renaming(): (() => void) | undefined {
  const { selection } = useView.getState();
  const ask = (title: string, initial: string, submit: (name: string) => void) => (): void =>
    askName({ title, label: 'Name', initial, action: 'Rename', submit });
  const only = (names: readonly string[]): string | undefined =>
    names.length === 1 ? names[0] : undefined;
  switch (selection.kind) {
    case 'tables': {
      const id = only(selection.ids);
      if (id === undefined) return undefined;
      return () => {
        goTo(id);
        useView.setState({ renaming: id });
      };
    }
    case 'columns': {
      const column = only(selection.columns);
      return column === undefined
        ? undefined
        : ask('Rename the column', column.toLowerCase(), (name) =>
            renameColumnTo(selection.table, column, name),
          );
    }
    case 'fields': {
      const field = only(selection.fields);
      return field === undefined
        ? undefined
        : ask('Rename the source column', field, (name) =>
            renameFieldTo(selection.file, field, name),
          );
    }
    case 'source':
      return () =>
        ask('Rename the source', outlineOf(currentProject(), selection.file).name, (name) =>
          renameSourceTo(selection.file, name),
        )();
    default:
      return undefined;
  }
}

async function deleteSelection(): Promise<void> {
  const { selection, diagram } = useView.getState();
  const project = currentProject();
  if (selection.kind === 'tables') {
    const { ids } = selection;
    const { tables: derived } = derivedTables(project);
    const names = ids.map((id) => (derived.get(id) ?? vaultTable(project, id).table).name);
    const edit = chain(deleteDerived(ids), deleteTables(ids.filter((id) => !derived.has(id))));
    await applyDeletion(`Delete ${listed(names, 3)}`, edit, ids);
  } else if (selection.kind === 'columns') {
    const columns = vaultTable(project, selection.table)
      .table.dataColumns.map(({ name }) => name)
      .filter((name) => selection.columns.includes(name));
    if (columns.length === 0)
      notify('A hash column goes only with its table, or with its hub in a link.');
    else
      await applyDeletion(
        `Delete ${listed(
          columns.map((name) => name.toLowerCase()),
          3,
        )}`,
        removeColumns(selection.table, columns),
      );
  } else if (selection.kind === 'source') {
    await applyDeletion(
      `Delete the source ${documentStem(selection.file)}`,
      deleteSource(selection.file),
    );
  } else if (
    selection.kind === 'notes' &&
    applyEdit('Delete note', deleteNotes(diagram, selection.indexes))
  ) {
    select(NOTHING);
  }
}

/** A field with text that is not committed yet has its own undo. The editor shares the project's. */
function isTyping(): boolean {
  return (
    document.activeElement?.matches(
      ':is(input:not([type=checkbox]), textarea):not([data-settled], .inputarea)',
    ) ?? false
  );
}

function travelling(direction: 'undo' | 'redo', label: string, keys: readonly string[]): Command {
  return {
    id: direction,
    label,
    group: 'Edit',
    keys,
    worksInText: true,
    when: () =>
      useProjectStore.getState().history[direction === 'undo' ? 'past' : 'future'].length > 0,
    yieldsKeys: isTyping,
    run() {
      useView.setState({ renaming: undefined });
      travel(direction);
    },
  };
}

const kind = (): string => useView.getState().selection.kind;

export const editCommands: readonly Command[] = [
  travelling('undo', 'Undo', ['Mod+Z']),
  travelling('redo', 'Redo', ['Mod+Shift+Z', 'Mod+Y']),
  {
    id: 'rename',
    label: 'Rename',
    group: 'Edit',
    keys: ['F2'],
    when: () => renaming() !== undefined,
    run: () => renaming()?.(),
  },
  {
    id: 'delete',
    label: 'Delete',
    group: 'Edit',
    keys: ['Delete', 'Backspace'],
    when: () => kind() !== 'none' && kind() !== 'fields',
    run: deleteSelection,
  },
  {
    id: 'deselect',
    label: 'Clear the selection',
    group: 'Edit',
    keys: ['Escape'],
    when: () => kind() !== 'none',
    run: () => select(NOTHING),
  },
];
