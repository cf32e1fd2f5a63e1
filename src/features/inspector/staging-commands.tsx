import { keepCounterRecords } from '../../core/edits/counter-records';
import { satellitesOf } from '../../core/model/vault';
import { isCounter } from '../../core/staging/counters';
import { applyChange } from '../../state/apply-edit';
import type { Command } from '../../state/commands';
import { showDialog } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';
import { useView } from '../../state/view-store';
import { ComputedColumnDialog } from './computed-column-dialog';

function uncountedLink(): string | undefined {
  const { selection } = useView.getState();
  const [id = '', other] = selection.kind === 'tables' ? selection.ids : [];
  const { vault } = currentProject();
  const isLink = !other && vault.tables.get(id)?.table.stereotype === 'lnk';
  return isLink && !satellitesOf(vault, id).some(({ table }) => isCounter(table)) ? id : undefined;
}

export const stagingCommands: readonly Command[] = [
  {
    id: 'add-computed-field',
    label: 'Add a computed source column',
    group: 'Sources',
    when: () => useView.getState().source !== undefined,
    run() {
      const file = useView.getState().source ?? '';
      showDialog(({ close }) => <ComputedColumnDialog file={file} close={close} />);
    },
  },
  {
    id: 'keep-counter-records',
    label: 'Keep counter records',
    group: 'Edit',
    when: () => uncountedLink() !== undefined,
    run: () => applyChange('Keep counter records', keepCounterRecords(uncountedLink() ?? '')),
  },
];
