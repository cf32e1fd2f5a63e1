import type { Command } from '../../state/commands';
import { showDialog, whileOpening } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { showTab } from '../../state/view-store';

/** The session, and the databases behind it, are loaded on first use. */
function running(
  id: string,
  label: string,
  act: (session: typeof import('./run-session')) => unknown,
): Command {
  return {
    id,
    label,
    group: 'Run',
    when: () => currentProject().vault.pipelines.length > 0 && !useRun.getState().progress,
    async run() {
      showTab('run');
      await act(await import('./run-session'));
    },
  };
}

export const runCommands: readonly Command[] = [
  {
    ...running('load-all', 'Load all sample deliveries', ({ loadAll }) => loadAll()),
    keys: ['Shift+R'],
  },
  running('load-next', 'Load the next sample delivery', ({ load }) =>
    load((waiting) => waiting.slice(0, 1)),
  ),
  running('rebuild-vault', 'Rebuild from the persistent stage', ({ rebuild }) => rebuild()),
  running('empty-database', 'Empty the sample database', ({ emptyDatabase }) => emptyDatabase()),
  {
    id: 'erase',
    label: 'Erase a person',
    group: 'Export',
    when: () => currentProject().vault.pipelines.length > 0,
    run: async () => showDialog((await whileOpening(import('./erase-dialog'))).EraseDialog),
  },
];
