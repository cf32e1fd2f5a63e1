import { derivedTables, hasTable } from '../core/derived/derived-tables';
import { followInDerived } from '../core/derived/follow-vault';
import { grownTables, outgrownTables, placeNewTables } from '../core/diagram/placement';
import type { Scene } from '../core/diagram/scene';
import { describeHashChanges, describeLosses, hashChanges } from '../core/edits/consequences';
import { setMembers, setPositions } from '../core/edits/diagrams';
import type { Edit } from '../core/edits/edit';
import { followedInQueries } from '../core/edits/follow-in-sql';
import type { Point } from '../core/project/diagram';
import type { Project } from '../core/project/project';
import { diagramOf, positionsOf, sceneOfView } from './canvas-scene';
import { choose, notifyError } from './dialogs';
import { workedOut } from './long-edit';
import { commit, currentProject, useProjectStore } from './project-store';
import { useView } from './view-store';

/** More new tables than this are left to the automatic layout. */
export const MOST_PLACED_ONE_BY_ONE = 8;

interface EditOptions {
  /** See `HistoryStep`. */
  readonly joinKey?: string;
  /** Where new tables should go. */
  readonly wishes?: ReadonlyMap<string, Point>;
}

/** New tables join the open view and get their place in the same undo step that makes them. */
function withPlaces(before: Project, edited: Project, wishes: EditOptions['wishes']): Project {
  const view = useView.getState();
  const added = [...edited.vault.tables.keys(), ...derivedTables(edited).tables.keys()].filter(
    (id) => !hasTable(before, id),
  );
  const isUnchanged =
    (edited.vault === before.vault && derivedTables(edited) === derivedTables(before)) ||
    diagramOf(edited, view.diagram).problems.length > 0;
  if (isUnchanged || added.length > MOST_PLACED_ONE_BY_ONE) return edited;
  const after = setMembers(view.diagram, 'tables', added, true)(edited);
  const sceneOf = (project: Project): Scene => sceneOfView(project, view.diagram);
  const scene = sceneOf(after);
  const grown = grownTables(sceneOf(before), scene);
  if (added.length + grown.size === 0) return after;
  const wanted = new Map(wishes);
  const known = positionsOf(after, view);
  const positions = new Map([...known].filter(([id]) => hasTable(after, id)));
  // A renamed table keeps its place, even one that the diagram's file does not hold yet.
  const [vacated, ...others] = [...known].filter(
    ([id]) => !positions.has(id) && hasTable(before, id),
  );
  if (vacated && others.length === 0 && added.length === 1 && added[0] && !positions.has(added[0]))
    wanted.set(added[0], vacated[1]);
  const outgrown = outgrownTables(grown, scene, positions);
  const staying = new Map([...positions].filter(([id]) => !outgrown.includes(id)));
  if ([...scene.tables.keys()].filter((id) => !positions.has(id)).length > MOST_PLACED_ONE_BY_ONE)
    return after;
  const placed = placeNewTables(scene, staying, new Map([...positions, ...wanted]));
  return placed.size === 0
    ? after
    : setPositions(view.diagram, new Map([...staying, ...placed]))(after);
}

/** Applies the edit as one undo step. A refusal is thrown, for a form to show in place. */
export function commitEdit(label: string, edit: Edit, { joinKey, wishes }: EditOptions = {}): void {
  const before = currentProject();
  const after = followedInQueries(followInDerived(edit))(before);
  if (after !== before) commit(label, withPlaces(before, after, wishes), joinKey);
}

/** Applies the edit as one undo step. A refusal is shown as a notice, and gives false. */
export function applyEdit(label: string, edit: Edit, options?: EditOptions): boolean {
  try {
    commitEdit(label, edit, options);
    return true;
  } catch (error) {
    notifyError(error);
    return false;
  }
}

/** As `applyEdit`, for an edit that may reach every document. */
export async function applyLongEdit(
  label: string,
  edit: Edit,
  options?: EditOptions,
): Promise<boolean> {
  const ready = await readied(label, edit);
  return ready !== undefined && applyEdit(label, ready, options);
}

/** Undefined after a refusal, which is shown, a cancel, or a change to another project. */
async function readied(label: string, edit: Edit): Promise<Edit | undefined> {
  const { id, project } = useProjectStore.getState();
  const ready = await workedOut(label, edit, project).catch((error) => void notifyError(error));
  return useProjectStore.getState().id === id ? ready : undefined;
}

/** What the edit would do to existing hashes, in sentences. */
export function hashWarnings(edit: Edit): string[] {
  const project = currentProject();
  return describeHashChanges(hashChanges(project, edit(project)));
}

async function applyIfAgreed(
  label: string,
  edit: Edit,
  action: string,
  linesOf: (ready: Edit) => string[],
): Promise<boolean> {
  const ready = await readied(label, edit);
  if (!ready) return false;
  try {
    const lines = linesOf(ready);
    const choices = [{ value: 'yes', label: action, tone: 'danger' }] as const;
    if (lines.length > 0 && !(await choose({ title: `${label}?`, lines, choices }))) return false;
  } catch (error) {
    notifyError(error);
    return false;
  }
  return applyEdit(label, ready);
}

/** Applies an edit that may change hashes, and says so first if it does. */
export function applyChange(label: string, edit: Edit, action = 'Change hashes'): Promise<boolean> {
  return applyIfAgreed(label, edit, action, hashWarnings);
}

/** Applies a deletion, and first says what goes with it. `meant` are the tables that were asked for. */
export function applyDeletion(
  label: string,
  edit: Edit,
  meant: readonly string[] = [],
): Promise<boolean> {
  return applyIfAgreed(label, edit, label.split(' ')[0] ?? 'Delete', (ready) => {
    const before = currentProject();
    const after = followInDerived(ready)(before);
    return [
      ...describeLosses(before, after, meant),
      ...describeHashChanges(hashChanges(before, after)),
    ];
  });
}
