import { sourceQueryOf } from '../../core/staging/source-query';
import type { Command } from '../../state/commands';
import { showDialog, whileOpening } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';
import { useView } from '../../state/view-store';

async function openQuery(file?: string): Promise<void> {
  const { QueryDialog } = await whileOpening(import('./query-dialog'));
  showDialog(({ close }) => <QueryDialog file={file} close={close} />);
}

export const queryCommands: readonly Command[] = [
  {
    id: 'new-query',
    label: 'New source from a query',
    group: 'Sources',
    when: () => currentProject().vault.pipelines.length > 0,
    run: () => openQuery(),
  },
  {
    id: 'edit-query',
    label: 'Edit the source’s query',
    group: 'Sources',
    when() {
      const outline = currentProject().documents.get(useView.getState().source ?? '')?.outline;
      return outline !== undefined && sourceQueryOf(outline) !== undefined;
    },
    run: () => openQuery(useView.getState().source),
  },
];
