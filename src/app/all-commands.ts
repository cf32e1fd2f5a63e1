import { canvasCommands } from '../features/canvas/canvas-commands';
import { derivedCommands } from '../features/canvas/derived-commands';
import { TAB_LABELS, TABS } from '../features/code/code-panel';
import { queryCommands } from '../features/code/query-commands';
import { documentationCommands } from '../features/documentation/documentation-commands';
import { editCommands } from '../features/inspector/edit-commands';
import { stagingCommands } from '../features/inspector/staging-commands';
import { loadOrderCommands } from '../features/load-order/load-order-commands';
import { mappingCommands } from '../features/mapping/mapping-commands';
import { baselineCommands } from '../features/migrate/baseline-commands';
import { CommandPalette } from '../features/palette/command-palette';
import { KeysHelp } from '../features/palette/keys-help';
import { privacyCommands } from '../features/privacy/privacy-commands';
import { problemCommands } from '../features/problems/problem-commands';
import { exportCommands } from '../features/projects/export-commands';
import { viewCommands } from '../features/projects/view-commands';
import { proposeCommands } from '../features/propose/propose-commands';
import { runCommands } from '../features/run/run-commands';
import { NamingDialog } from '../features/settings/naming-dialog';
import { ProfilesDialog } from '../features/settings/profiles-dialog';
import { sourceCommands } from '../features/sources/source-commands';
import type { Command } from '../state/commands';
import { showDialog } from '../state/dialogs';
import { type PanelName, setPanelHidden, showTab, useView } from '../state/view-store';
import { panelFocusCommands } from './panel-focus';

function toggling(panel: PanelName, label: string, key: string): Command {
  const run = (): void => setPanelHidden(panel, !useView.getState().hiddenPanels.includes(panel));
  return {
    id: `toggle-${panel}`,
    label: `Show or hide the ${label}`,
    group: 'View',
    keys: [key],
    run,
  };
}

/** The commands of an open project. Of two with the same key, the first that applies is run. */
export const workspaceCommands: readonly Command[] = [
  {
    id: 'search',
    label: 'Search',
    group: 'Help',
    keys: ['Mod+K'],
    worksInText: true,
    run: () => showDialog(CommandPalette),
  },
  ...mappingCommands,
  ...sourceCommands,
  ...queryCommands,
  ...stagingCommands,
  ...proposeCommands,
  ...derivedCommands,
  ...editCommands,
  ...privacyCommands,
  ...problemCommands,
  ...runCommands,
  ...canvasCommands,
  ...viewCommands,
  ...TABS.map(
    (tab): Command => ({
      id: `show-${tab}`,
      label: `Show the ${TAB_LABELS[tab]} tab`,
      group: 'View',
      run: () => showTab(tab),
    }),
  ),
  toggling('sources', 'sources', '['),
  toggling('inspector', 'inspector', ']'),
  toggling('code', 'bottom panel', 'B'),
  ...panelFocusCommands,
  {
    id: 'edit-naming',
    label: 'Edit the naming convention',
    group: 'Project',
    run: () => showDialog(NamingDialog),
  },
  {
    id: 'edit-profiles',
    label: 'Edit the model profiles',
    group: 'Project',
    run: () => showDialog(ProfilesDialog),
  },
  ...baselineCommands,
  ...exportCommands,
  ...loadOrderCommands,
  ...documentationCommands,
  {
    id: 'show-keys',
    label: 'List the keys',
    group: 'Help',
    keys: ['?'],
    run: () => showDialog(KeysHelp),
  },
];
