import type { Command } from '../../state/commands';
import { showDialog, whileOpening } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';

export const proposeCommands: readonly Command[] = [
  {
    id: 'propose-model',
    label: 'Propose a model',
    group: 'Sources',
    keys: ['P'],
    when: () => currentProject().documents.size > 0,
    run: async () => showDialog((await whileOpening(import('./review-dialog'))).ReviewDialog),
  },
];
