import type { Command } from '../../state/commands';
import { showDialog, whileOpening } from '../../state/dialogs';

export const loadOrderCommands: readonly Command[] = [
  {
    id: 'show-load-order',
    label: 'Show the load order',
    group: 'Export',
    run: async () =>
      showDialog((await whileOpening(import('./load-order-dialog'))).LoadOrderDialog),
  },
];
