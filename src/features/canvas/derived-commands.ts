import type { Hub, Link } from '../../core/compiler/outline';
import type { Definition } from '../../core/derived/definitions';
import type { Bridge } from '../../core/derived/derived-table';
import { derivedTables } from '../../core/derived/derived-tables';
import { suggestDimension, suggestFact, suggestPit } from '../../core/derived/suggestions';
import type { Project } from '../../core/project/project';
import { goTo } from '../../state/canvas-scene';
import type { Command } from '../../state/commands';
import {
  createDerived,
  endPath,
  nextCrossings,
  usePath,
  usualSnapshots,
} from '../../state/derived-actions';
import { currentProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { selectTable, useView } from '../../state/view-store';
import { chooseCrossing } from './path-picking';

/** The one selected table, if it is a bridge, or a hub or link that something loads. */
function selected(): { parent?: Hub | Link; bridge?: Bridge } {
  const [id = '', other] = selectedTables(useView.getState().selection);
  const project = currentProject();
  const [stored, derived] = [project.vault.tables.get(id), derivedTables(project).tables.get(id)];
  if (other) return {};
  if (derived?.kind === 'bridge') return { bridge: derived };
  const isParent = stored && !stored.draft && !stored.table.isStructural;
  return isParent && 'keyColumn' in stored.table ? { parent: stored.table } : {};
}

function adding<T>(
  id: string,
  label: string,
  subject: () => T | undefined,
  suggest: (project: Project, subject: T) => Definition,
): Command {
  return {
    id,
    label,
    group: 'Model',
    when: () => subject() !== undefined,
    run() {
      const chosen = subject();
      const renaming = chosen && createDerived(label, suggest(currentProject(), chosen));
      if (!renaming) return;
      goTo(renaming);
      useView.setState({ renaming });
    },
  };
}

function picking(id: string, label: string, subject: () => { id: string } | undefined): Command {
  const anchor = (): string => subject()?.id ?? '';
  return {
    id,
    label,
    group: 'Model',
    keys: ['J'],
    when: () => nextCrossings(currentProject(), anchor()).length > 0,
    // The second press is the keyboard's way to the next step.
    run() {
      if (usePath.getState().anchor) chooseCrossing(nextCrossings(currentProject(), anchor()));
      useView.setState({ mode: 'model' });
      selectTable(anchor());
      usePath.setState({ anchor: anchor() });
    },
  };
}

function factSource(): Link | Bridge | undefined {
  const { parent, bridge } = selected();
  return parent?.stereotype === 'lnk' ? parent : bridge;
}

export const derivedCommands: readonly Command[] = [
  adding('add-dimension', 'Add a dimension', () => selected().parent, suggestDimension),
  adding('add-fact', 'Add a fact', factSource, suggestFact),
  adding(
    'add-pit',
    'Add a point-in-time table',
    () => selected().parent,
    (project, parent) => suggestPit(project, parent, usualSnapshots(project)),
  ),
  picking('add-bridge', 'Add a bridge', () => selected().parent),
  picking('extend-path', 'Extend the path', () => selected().bridge),
  {
    id: 'end-path',
    label: 'End the path',
    group: 'Model',
    keys: ['Escape'],
    when: () => usePath.getState().anchor !== undefined,
    run: endPath,
  },
];
