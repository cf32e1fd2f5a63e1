import { menuItem } from '../../state/commands';
import { useView } from '../../state/view-store';
import type { MenuItem } from '../../ui/menu';

const ON_PANE = [
  ['new-hub', 'new-link', 'new-reference', 'add-note'],
  ['select-all', 'auto-layout', 'fit-view'],
];

const ON_SELECTION = [
  ['rename', 'map-satellite', 'map-link', 'add-effectivity', 'keep-counter-records'],
  ['add-dimension', 'add-fact', 'add-pit', 'add-bridge', 'extend-path'],
  ['mark-personal', 'unmark-personal', 'separate-personal'],
  ['show-neighbours', 'fold-satellites', 'new-view', 'add-to-view', 'remove-from-view'],
  ['align-left', 'align-centre', 'align-right', 'align-top', 'align-middle', 'align-bottom'],
  ['delete'],
];

export function canvasMenu(): MenuItem[][] {
  const groups = useView.getState().selection.kind === 'none' ? ON_PANE : ON_SELECTION;
  return groups.map((ids) => ids.map(menuItem).filter((item) => !item.disabled));
}
