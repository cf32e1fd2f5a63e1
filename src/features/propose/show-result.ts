import type { Project } from '../../core/project/project';
import { tablesIn } from '../../core/proposals/first-view';
import { counted } from '../../core/wording';
import { notify } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';
import { NOTHING } from '../../state/selection';
import { MAIN_DIAGRAM, select, setPanelHidden, useView } from '../../state/view-store';

const MANY_TABLES = 24;
const MOST_IN_ONE_VIEW = 80;

/** Shows what was accepted. A large vault gets the height of the window, and opens on a subject area. */
export function showResult(before: Project): void {
  const project = currentProject();
  const added = project.vault.tables.size - before.vault.tables.size;
  const [largest] = [...project.diagrams.values()]
    .filter(({ file }) => !before.diagrams.has(file))
    .sort((a, b) => tablesIn(project, b).length - tablesIn(project, a).length);
  const area = added > MOST_IN_ONE_VIEW ? largest : undefined;
  select(NOTHING);
  useView.setState({
    mode: 'model',
    focus: undefined,
    diagram: area?.file ?? MAIN_DIAGRAM,
    spotlight: { ids: [] },
  });
  if (added > MANY_TABLES) setPanelHidden('code', true);
  const where = area ? ` This is the view ${area.name}; the others are in the menu above.` : '';
  notify(`Added ${counted(added, 'table')}.${where}`);
}
