import { memoize, sameItems } from '../core/collections';
import { type DerivedTables, derivedTables } from '../core/derived/derived-tables';
import type { Drawing } from '../core/diagram/diagram-svg';
import { mappingScene, SOURCE_CARD } from '../core/diagram/mapping-scene';
import { placedRects } from '../core/diagram/placement';
import { modelScene, type Scene } from '../core/diagram/scene';
import { type Diagram, type Point, readDiagram } from '../core/project/diagram';
import type { Project } from '../core/project/project';
import { currentProject } from './project-store';
import type { Selection } from './selection';
import { MAIN_DIAGRAM, select, useView, type View } from './view-store';

/** Remembers the latest result, for as long as the arguments stay the same. */
function rememberLatest<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  let latest: { args: A; result: R } | undefined;
  return (...args) => {
    if (!latest || !sameItems(latest.args, args)) latest = { args, result: compute(...args) };
    return latest.result;
  };
}

export function diagramOf(project: Project, file: string): Diagram {
  return project.diagrams.get(file) ?? readDiagram(file, '{}');
}

export function positionsOf(
  project: Project,
  { diagram, placed }: Pick<View, 'diagram' | 'placed'>,
): Map<string, Point> {
  return new Map([...(placed.get(diagram) ?? []), ...diagramOf(project, diagram).positions]);
}

/** The key under which a neighbourhood is laid out. It has no file, so nothing of it is saved. */
export const FOCUS_LAYOUT = 'neighbours';

const scenes = memoize((vault: Project['vault']) =>
  rememberLatest(
    (derived: DerivedTables, diagram: Diagram, focus: View['focus']): Scene =>
      modelScene(
        vault,
        focus ? { detail: diagram.detail, tables: focus, collapsed: [] } : diagram,
        derived.tables.values(),
      ),
  ),
);

export function sceneOfView(project: Project, file: string, focus?: View['focus']): Scene {
  return scenes(project.vault)(derivedTables(project), diagramOf(project, file), focus);
}

const modelDrawing = rememberLatest(
  (
    scene: Scene,
    diagram: Diagram | undefined,
    placed: ReadonlyMap<string, Point> | undefined,
  ): Drawing => ({
    scene,
    rects: placedRects(scene, new Map([...(placed ?? []), ...(diagram?.positions ?? [])])),
    notes: diagram?.notes ?? [],
  }),
);

const mappingDrawing = rememberLatest(
  (vault: Project['vault'], outline: Parameters<typeof mappingScene>[1]): Drawing => {
    const scene = mappingScene(vault, outline);
    const rects = new Map([[SOURCE_CARD, scene.source], ...placedRects(scene, scene.positions)]);
    return {
      scene,
      rects,
      notes: [],
      source: { id: SOURCE_CARD, name: outline.name, fields: outline.fields },
    };
  },
);

/** What the canvas shows now, and where. */
export function drawingOf(
  project: Project,
  view: Pick<View, 'mode' | 'source' | 'diagram' | 'focus' | 'placed'>,
): Drawing {
  const outline =
    view.mode === 'mapping' && view.source !== undefined
      ? project.documents.get(view.source)?.drawn
      : undefined;
  if (outline) return mappingDrawing(project.vault, outline);
  const diagram = diagramOf(project, view.diagram);
  const scene = sceneOfView(project, view.diagram, view.focus);
  return modelDrawing(
    scene,
    view.focus ? undefined : diagram,
    view.placed.get(view.focus ? FOCUS_LAYOUT : view.diagram),
  );
}

export function currentDrawing(): Drawing {
  return drawingOf(currentProject(), useView.getState());
}

export function setPlaced(layout: string, positions: ReadonlyMap<string, Point>): void {
  useView.setState(({ placed }) => ({ placed: new Map([...placed, [layout, positions]]) }));
}

/** Selects a table or its columns and brings it into sight, on another view if this one lacks it. */
export function goTo(id: string, selection: Selection = { kind: 'tables', ids: [id] }): void {
  select(selection);
  const isDrawn = (): boolean => currentDrawing().scene.tables.has(id);
  if (!isDrawn()) useView.setState({ mode: 'model', focus: undefined });
  if (!isDrawn()) useView.setState({ diagram: MAIN_DIAGRAM });
  const table = currentProject().vault.tables.get(id)?.table;
  const shown = !isDrawn() && table?.stereotype === 'sat' ? table.parent.id : id;
  useView.setState({ spotlight: { ids: [shown] } });
}
