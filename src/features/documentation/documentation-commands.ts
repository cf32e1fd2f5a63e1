import type { Command } from '../../state/commands';
import { showDialog, whileOpening } from '../../state/dialogs';

export const documentationCommands: readonly Command[] = [
  {
    id: 'show-documentation',
    label: 'Read the documentation',
    group: 'Export',
    run: async () =>
      showDialog((await whileOpening(import('./documentation-dialog'))).DocumentationDialog),
  },
  {
    id: 'export-documentation',
    label: 'Export the documentation',
    group: 'Export',
    run: async () => (await import('./export-documentation')).exportDocumentation(),
  },
];
