import { create } from 'zustand';
import { tableId } from '../core/compiler/outline';
import type { Definition, Snapshots } from '../core/derived/definitions';
import { isRefreshed } from '../core/derived/derived-table';
import { derivedTables } from '../core/derived/derived-tables';
import { addDerived, reviseDerived } from '../core/derived/edits';
import { type Crossing, crossings, stepOf, suggestBridge } from '../core/derived/suggestions';
import { byDeliveryName, fileKind } from '../core/project/paths';
import type { Project } from '../core/project/project';
import { deliveryName, nextLoadTime, timestampText } from '../sandbox/deliveries';
import { applyEdit } from './apply-edit';
import { goTo } from './canvas-scene';
import { creationKey } from './gestures';
import { currentProject } from './project-store';
import { selectedTables } from './selection';
import { selectTable, useView } from './view-store';

/** That of another table, or else daily from the day on which the Run panel's loads begin. */
export function usualSnapshots(project: Project): Snapshots {
  const other = [...derivedTables(project).tables.values()].findLast(isRefreshed);
  if (other) return other.definition.snapshots;
  const samples = [...project.files.keys()].filter((path) => fileKind(path) === 'sample');
  const [first = ''] = samples.map(deliveryName).sort(byDeliveryName);
  return { every: 'day', start: timestampText(nextLoadTime(first, undefined)).slice(0, 10) };
}

/** Returns the new table's id, unless the edit is refused. */
export function createDerived(label: string, definition: Definition): string | undefined {
  const id = tableId(definition.schema, definition.name);
  if (!applyEdit(label, addDerived(definition), { joinKey: creationKey(id) })) return undefined;
  selectTable(id);
  return id;
}

/** The bridge whose path is being picked, or the hub or link at which a new one starts. */
export const usePath = create<{ anchor: string | undefined }>(() => ({ anchor: undefined }));

useView.subscribe(({ selection, mode }) => {
  const { anchor } = usePath.getState();
  if (anchor && (mode !== 'model' || selectedTables(selection).join() !== anchor))
    usePath.setState({ anchor: undefined });
});

/** The view stays put while a path is picked, and goes to the bridge afterwards. */
export function endPath(): void {
  const { anchor } = usePath.getState();
  usePath.setState({ anchor: undefined });
  if (anchor && derivedTables(currentProject()).tables.has(anchor)) goTo(anchor);
}

/** The ways in which the path can go on. Straight back is none. */
export function nextCrossings(project: Project, anchor: string): Crossing[] {
  const bridge = derivedTables(project).tables.get(anchor);
  if (bridge?.kind !== 'bridge') return crossings(project.vault, anchor);
  const last = bridge.steps.at(-1);
  return crossings(project.vault, last?.to.hub.id ?? '').filter(
    ({ link, from }) => link !== last?.link || from !== last.to,
  );
}

export function cross(crossing: Crossing): void {
  const project = currentProject();
  const bridge = derivedTables(project).tables.get(usePath.getState().anchor ?? '');
  if (bridge?.kind === 'bridge') {
    const path = [...bridge.definition.path.slice(0, bridge.steps.length), stepOf(crossing)];
    applyEdit('Extend the path', reviseDerived(bridge.id, { path }));
  } else {
    const definition = suggestBridge(project, crossing, usualSnapshots(project));
    usePath.setState({ anchor: createDerived('Add a bridge', definition) });
  }
}
