import { addView, deleteView, renameView, setMembers } from '../../core/edits/diagrams';
import { satellitesOf } from '../../core/model/vault';
import type { Diagram } from '../../core/project/diagram';
import { diagramPath } from '../../core/project/paths';
import { applyEdit, commitEdit } from '../../state/apply-edit';
import { diagramOf } from '../../state/canvas-scene';
import type { Command } from '../../state/commands';
import { askName, showDialog } from '../../state/dialogs';
import { currentProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { MAIN_DIAGRAM, useView } from '../../state/view-store';
import { bestMatches, Picker, type PickerOption } from '../../ui/picker';

export function viewName({ file, name }: Diagram): string {
  return file === MAIN_DIAGRAM ? 'All tables' : name;
}

export function openView(diagram: string): void {
  useView.setState({ diagram, focus: undefined, mode: 'model' });
}

/** A hub or link brings its satellites along. */
function chosenTables(): string[] {
  const { vault } = currentProject();
  const ids = selectedTables(useView.getState().selection);
  return [
    ...new Set(
      ids.flatMap((id) => [id, ...satellitesOf(vault, id).map((satellite) => satellite.id)]),
    ),
  ];
}

function otherViews(): Diagram[] {
  return [...currentProject().diagrams.values()].filter(
    ({ file, tables }) => tables && file !== useView.getState().diagram,
  );
}

function askForView(
  title: string,
  action: string,
  initial: string,
  edit: (name: string) => Parameters<typeof commitEdit>[1],
): void {
  const submit = (name: string): void => {
    commitEdit(title, edit(name));
    openView(diagramPath(name.trim()));
  };
  askName({ title, label: 'Name', initial, action, submit });
}

function viewOptions(query: string): PickerOption[] {
  return bestMatches(otherViews(), query, viewName, 50).map(({ file, name }) => ({
    id: file,
    group: 'Views',
    label: name,
    run: () => applyEdit('Add to a view', setMembers(file, 'tables', chosenTables(), true)),
  }));
}

const current = (): Diagram => diagramOf(currentProject(), useView.getState().diagram);
const isNamedView = (): boolean => current().file !== MAIN_DIAGRAM;
const setMode = (mode: 'model' | 'mapping'): void => useView.setState({ mode });

export const viewCommands: readonly Command[] = [
  {
    id: 'toggle-mode',
    label: 'Switch between Model and Mapping',
    group: 'View',
    keys: ['M'],
    when: () => currentProject().documents.size > 0,
    run: () => setMode(useView.getState().mode === 'model' ? 'mapping' : 'model'),
  },
  {
    id: 'show-all-tables',
    label: 'Show all tables',
    group: 'View',
    when: isNamedView,
    run: () => openView(MAIN_DIAGRAM),
  },
  {
    id: 'new-view',
    label: 'New view of the selection',
    group: 'View',
    run: () =>
      askForView('New view', 'Add view', '', (name) =>
        addView(name, useView.getState().focus ?? chosenTables()),
      ),
  },
  {
    id: 'add-to-view',
    label: 'Add to a view',
    group: 'View',
    when: () => chosenTables().length > 0 && otherViews().length > 0,
    run: () =>
      showDialog(({ close }) => (
        <Picker
          label="Add to a view"
          placeholder="Find a view"
          optionsFor={viewOptions}
          close={close}
        />
      )),
  },
  {
    id: 'remove-from-view',
    label: 'Remove from this view',
    group: 'View',
    when: () => chosenTables().length > 0 && current().tables !== undefined,
    run: () =>
      applyEdit(
        'Remove from the view',
        setMembers(current().file, 'tables', chosenTables(), false),
      ),
  },
  {
    id: 'rename-view',
    label: 'Rename this view',
    group: 'View',
    when: isNamedView,
    run: () =>
      askForView('Rename the view', 'Rename', current().name, (name) =>
        renameView(current().file, name),
      ),
  },
  {
    id: 'delete-view',
    label: 'Delete this view',
    group: 'View',
    when: isNamedView,
    run: () => applyEdit('Delete the view', deleteView(current().file)),
  },
];
