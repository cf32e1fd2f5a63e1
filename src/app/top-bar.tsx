import {
  ChevronDown,
  Keyboard,
  Moon,
  PanelLeft,
  PanelRight,
  Redo2,
  Search,
  Sun,
  Undo2,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { SaveStatus } from '../features/projects/save-status';
import { openView, viewName } from '../features/projects/view-commands';
import { diagramOf } from '../state/canvas-scene';
import { menuItem, runCommand } from '../state/commands';
import { currentProject, projectName, useProject, useProjectStore } from '../state/project-store';
import { useTheme } from '../state/theme';
import { useView } from '../state/view-store';
import { Button, IconButton } from '../ui/button';
import { Segmented } from '../ui/form';
import { Keys } from '../ui/keys';
import { Logo } from '../ui/logo';
import { Menu, type MenuItem } from '../ui/menu';

const PROJECT_MENU = [
  ['all-projects', 'new-project', 'import-files', 'import-text'],
  ['rename-project', 'edit-naming', 'edit-profiles'],
  ['open-folder', 'bind-folder', 'unbind-folder', 'keep-as-zip'],
  ['save-baseline', 'import-baseline'],
  ['delete-project'],
];

const EXPORT_MENU = [
  ['export-project', 'export-with-samples'],
  ['export-sql', 'export-dvpd', 'export-dvpi'],
  ['show-documentation', 'export-documentation'],
  ['export-svg', 'export-png'],
  ['show-load-order', 'erase'],
];

const MODES = [
  { value: 'model', label: 'Model' },
  { value: 'mapping', label: 'Mapping' },
] as const;

function available(ids: readonly string[]): MenuItem[] {
  return ids.map(menuItem).filter(({ disabled }) => !disabled);
}

function viewMenu(): MenuItem[][] {
  const views = [...currentProject().diagrams.values()].map((diagram) => ({
    label: viewName(diagram),
    isChecked: diagram.file === useView.getState().diagram,
    onSelect: () => openView(diagram.file),
  }));
  return [views, available(['new-view', 'rename-view', 'delete-view'])];
}

export function TopBar(): ReactNode {
  const name = useProject(projectName);
  const diagram = useView((view) => view.diagram);
  const view = useProject((project) => viewName(diagramOf(project, diagram)));
  const mode = useView((state) => (state.source === undefined ? 'model' : state.mode));
  const { past, future } = useProjectStore((state) => state.history);
  const theme = useTheme();
  return (
    <header className="top-bar">
      <div className="row">
        <Menu groups={() => PROJECT_MENU.map(available)}>
          <Button tone="quiet" aria-label={`Project: ${name}`}>
            <Logo size={20} />{' '}
            <h1 className="truncated">
              <strong>{name}</strong>
            </h1>{' '}
            <ChevronDown />
          </Button>
        </Menu>
        <Menu groups={viewMenu}>
          <Button tone="quiet" aria-label={`View: ${view}`}>
            <span className="truncated">{view}</span> <ChevronDown />
          </Button>
        </Menu>
        <Segmented
          label="Canvas"
          value={mode}
          options={MODES}
          onChange={() => runCommand('toggle-mode')}
        />
      </div>
      <button type="button" className="search-button" onClick={() => runCommand('search')}>
        <Search /> <span className="spacer">Search</span> <Keys chord="Mod+K" />
      </button>
      <div className="row top-bar-end">
        <SaveStatus />
        <IconButton icon={Undo2} {...menuItem('undo')} aria-description={past.at(-1)?.label} />
        <IconButton icon={Redo2} {...menuItem('redo')} aria-description={future.at(-1)?.label} />
        <span className="top-bar-rule" />
        <IconButton icon={PanelLeft} {...menuItem('toggle-sources')} />
        <IconButton icon={PanelRight} {...menuItem('toggle-inspector')} />
        <IconButton icon={theme === 'dark' ? Sun : Moon} {...menuItem('toggle-theme')} />
        <IconButton icon={Keyboard} {...menuItem('show-keys')} />
        <Menu align="end" groups={() => EXPORT_MENU.map((ids) => ids.map(menuItem))}>
          <Button tone="primary">
            Export <ChevronDown />
          </Button>
        </Menu>
      </div>
    </header>
  );
}
