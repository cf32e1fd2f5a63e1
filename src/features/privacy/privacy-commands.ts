import {
  markColumns,
  markFields,
  mixesPersonal,
  separatePersonal,
} from '../../core/edits/personal';
import { isMarkedPersonal, personalColumns } from '../../core/model/personal';
import type { VaultTable } from '../../core/model/vault';
import { applyChange, applyEdit } from '../../state/apply-edit';
import { goTo } from '../../state/canvas-scene';
import type { Command } from '../../state/commands';
import { notifyError } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { useView } from '../../state/view-store';

/** Whether each selected column or field is personal. */
function selectedMarks(): boolean[] {
  const { selection } = useView.getState();
  const { vault, documents } = currentProject();
  if (selection.kind === 'fields') {
    return (documents.get(selection.file)?.outline?.fields ?? [])
      .filter(({ name }) => selection.fields.includes(name))
      .map(isMarkedPersonal);
  }
  const subject = selection.kind === 'columns' && vault.tables.get(selection.table);
  if (!subject) return [];
  return subject.table.dataColumns
    .filter(({ name }) => selection.columns.includes(name))
    .map(({ name }) => personalColumns(subject).has(name));
}

function marking(id: string, label: string, isPersonal: boolean): Command {
  return {
    id,
    label,
    group: 'Edit',
    when: () => selectedMarks().includes(!isPersonal),
    run() {
      const { selection } = useView.getState();
      if (selection.kind === 'fields')
        applyEdit(label, markFields(selection.file, selection.fields, isPersonal));
      else if (selection.kind === 'columns')
        applyEdit(label, markColumns(selection.table, selection.columns, isPersonal));
    },
  };
}

function mixedSatellite(): VaultTable | undefined {
  const [id = '', other] = selectedTables(useView.getState().selection);
  const subject = currentProject().vault.tables.get(id);
  return subject && !other && mixesPersonal(subject) ? subject : undefined;
}

async function separate(): Promise<void> {
  try {
    const { edit, id } = separatePersonal(currentProject(), mixedSatellite()?.id ?? '');
    if (await applyChange('Move the personal columns', edit, 'Move')) goTo(id);
  } catch (error) {
    notifyError(error);
  }
}

export const privacyCommands: readonly Command[] = [
  marking('mark-personal', 'Mark as personal', true),
  marking('unmark-personal', 'Mark as not personal', false),
  {
    id: 'separate-personal',
    label: 'Move personal columns to their own satellite',
    group: 'Edit',
    when: () => mixedSatellite() !== undefined,
    run: separate,
  },
];
