import { derivedTables } from '../../core/derived/derived-tables';
import { NOTE_SIZE } from '../../core/diagram/diagram-svg';
import { ALIGNMENTS, align, rectAt } from '../../core/diagram/geometry';
import { freePlace } from '../../core/diagram/placement';
import { withNeighbours } from '../../core/diagram/scene';
import { addNote, setMembers } from '../../core/edits/diagrams';
import { setValue } from '../../core/edits/edit';
import { satellitesOf } from '../../core/model/vault';
import { DETAIL_LEVELS } from '../../core/project/diagram';
import { applyEdit } from '../../state/apply-edit';
import { currentDrawing, diagramOf, FOCUS_LAYOUT, setPlaced } from '../../state/canvas-scene';
import type { Command } from '../../state/commands';
import { useGesture } from '../../state/gestures';
import { currentProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { select, useView } from '../../state/view-store';
import { exportPicture } from './export-picture';
import { moveElements, noteId } from './move-elements';
import { runLayout } from './run-layout';
import { camera } from './use-camera';

const selected = (): readonly string[] => selectedTables(useView.getState().selection);
const isModel = (): boolean => !currentDrawing().source;
const isSavedView = (): boolean => isModel() && !useView.getState().focus;
const hasTables = (): boolean => currentDrawing().rects.size > 0;
const fitAll = (): void => useView.setState({ spotlight: { ids: [] } });

async function layOut(): Promise<void> {
  const { scene } = currentDrawing();
  const positions = await runLayout([...scene.tables.values()]);
  if (!positions || currentDrawing().scene !== scene) return;
  moveElements(positions, { label: 'Lay out' });
  fitAll();
}

function showNeighbours(): void {
  const { diagram, focus } = useView.getState();
  const ids = withNeighbours(
    currentProject().vault,
    selected(),
    derivedTables(currentProject()).tables.values(),
  );
  // A view first gains the neighbours that it lacks. Once it has them, they are shown on their own.
  const { tables } = diagramOf(currentProject(), diagram);
  const members = new Set(tables);
  if (isSavedView() && tables && ids.some((id) => !members.has(id))) {
    applyEdit('Show neighbours', setMembers(diagram, 'tables', ids, true));
    fitAll();
    return;
  }
  setPlaced(FOCUS_LAYOUT, new Map());
  useView.setState({ mode: 'model', focus: [...new Set([...(focus ?? []), ...ids])] });
  fitAll();
}

function foldable(): string[] {
  const { vault } = currentProject();
  const ids = selected().length > 0 ? selected() : [...currentDrawing().scene.tables.keys()];
  return ids.filter((id) => satellitesOf(vault, id).length > 0);
}

function foldSatellites(): void {
  const { diagram } = useView.getState();
  const { collapsed } = diagramOf(currentProject(), diagram);
  const folds = !foldable().every((id) => collapsed.includes(id));
  applyEdit(
    folds ? 'Fold satellites' : 'Unfold satellites',
    setMembers(diagram, 'collapsed', foldable(), folds),
  );
}

function newNote(): void {
  const { diagram } = useView.getState();
  const { rects, notes } = currentDrawing();
  const taken = [...rects.values(), ...notes.map(({ position }) => rectAt(position, NOTE_SIZE))];
  const point = freePlace(NOTE_SIZE, [useGesture.getState().modelPoint() ?? [0, 0]], taken);
  if (!applyEdit('Add note', addNote(diagram, point))) return;
  select({ kind: 'notes', indexes: [notes.length] });
  useView.setState({ spotlight: { ids: [noteId(notes.length)] } });
}

export const canvasCommands: readonly Command[] = [
  {
    id: 'zoom-in',
    label: 'Zoom in',
    group: 'View',
    keys: ['+', '='],
    run: () => camera.zoomBy?.(1.25),
  },
  {
    id: 'zoom-out',
    label: 'Zoom out',
    group: 'View',
    keys: ['-'],
    run: () => camera.zoomBy?.(0.8),
  },
  { id: 'fit-view', label: 'Fit to the window', group: 'View', keys: ['F'], run: fitAll },
  {
    id: 'show-neighbours',
    label: 'Show neighbours',
    group: 'View',
    keys: ['E'],
    when: () => selected().length > 0,
    run: showNeighbours,
  },
  {
    id: 'fold-satellites',
    label: 'Fold or unfold satellites',
    group: 'View',
    keys: ['C'],
    when: () => isSavedView() && foldable().length > 0,
    run: foldSatellites,
  },
  ...DETAIL_LEVELS.map(
    (level, index): Command => ({
      id: `detail-${level}`,
      label: { name: 'Show names only', keys: 'Show keys only', all: 'Show all columns' }[level],
      group: 'View',
      keys: [String(index + 1)],
      when: isModel,
      run: () =>
        applyEdit('Change detail', setValue(useView.getState().diagram, ['detail'], level)),
    }),
  ),
  {
    id: 'select-all',
    label: 'Select all tables',
    group: 'Edit',
    keys: ['Mod+A'],
    when: hasTables,
    run: () => select({ kind: 'tables', ids: [...currentDrawing().scene.tables.keys()] }),
  },
  { id: 'add-note', label: 'Add a note', group: 'Arrange', when: isSavedView, run: newNote },
  {
    id: 'auto-layout',
    label: 'Lay out automatically',
    group: 'Arrange',
    keys: ['Shift+L'],
    when: () => isModel() && hasTables(),
    run: layOut,
  },
  ...ALIGNMENTS.map(
    (alignment): Command => ({
      id: `align-${alignment}`,
      label: `Align ${alignment}`,
      group: 'Arrange',
      when: () => isModel() && selected().length > 1,
      run: () =>
        moveElements(
          align(
            new Map([...currentDrawing().rects].filter(([id]) => selected().includes(id))),
            alignment,
          ),
          { label: 'Align' },
        ),
    }),
  ),
  {
    id: 'export-svg',
    label: 'Export the view as SVG',
    group: 'Export',
    when: hasTables,
    run: () => exportPicture('svg'),
  },
  {
    id: 'export-png',
    label: 'Export the view as PNG',
    group: 'Export',
    when: hasTables,
    run: () => exportPicture('png'),
  },
];
