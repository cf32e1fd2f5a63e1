import type { Node, NodeChangeset } from '@xyflow/react';
import { useMemo, useRef, useState } from 'react';
import { kindOf } from '../../core/diagram/card';
import { type Drawing, NOTE_SIZE } from '../../core/diagram/diagram-svg';
import { overlaps, type Rect, rectAt } from '../../core/diagram/geometry';
import type { SceneTable } from '../../core/diagram/scene';
import type { Point } from '../../core/project/diagram';
import { NOTHING, type Selection, selectedTables } from '../../state/selection';
import { select, useView } from '../../state/view-store';
import { moveElements, noteId, noteIndex } from './move-elements';

export type TableElement = Node<{ subject: SceneTable }, 'table'>;

// React Flow mounts a node without handles to measure it, in sight or not.
const NO_HANDLES: Node['handles'] = [];

function selectedIds(selection: Selection): readonly string[] {
  return selection.kind === 'notes' ? selection.indexes.map(noteId) : selectedTables(selection);
}

function selectionOf(ids: readonly string[], { scene }: Drawing): Selection {
  const tables = ids.filter((id) => scene.tables.has(id));
  if (tables.length > 0) return { kind: 'tables', ids: tables };
  const indexes = ids.flatMap((id) => noteIndex(id) ?? []);
  return indexes.length > 0 ? { kind: 'notes', indexes } : NOTHING;
}

function isSameNode(a: Node, b: Node): boolean {
  const keys = ['width', 'height', 'selected', 'draggable', 'ariaLabel'] as const;
  return (
    a.data.subject === b.data.subject &&
    a.position.x === b.position.x &&
    a.position.y === b.position.y &&
    keys.every((key) => a[key] === b[key])
  );
}

/**
 * React Flow's nodes: only those in sight, and the selected ones, which a drag takes along. Each
 * keeps its identity until its table or place changes, so an edit renders just the cards it touches.
 */
export function useElements(
  drawing: Drawing,
  sight: Rect | undefined,
): {
  nodes: Node[];
  /** Where a card is drawn, even in the middle of a drag. */
  rectOf(id: string): Rect | undefined;
  onNodesChange(changes: NodeChangeset): void;
} {
  const selection = useView((view) => view.selection);
  const [dragged, setDragged] = useState<ReadonlyMap<string, Point>>(new Map());
  const previous = useRef(new Map<string, Node>());

  const resting = useMemo(() => {
    if (!sight) return [];
    const selected = new Set(selectedIds(selection));
    const node = (
      id: string,
      type: string,
      { x, y, width, height }: Rect,
      ariaLabel: string,
      subject?: SceneTable,
    ): Node => {
      const size = { width, height };
      const next = {
        id,
        type,
        ariaLabel,
        ...size,
        position: { x, y },
        measured: size,
        handles: NO_HANDLES,
        data: { subject },
        selected: selected.has(id),
        selectable: type !== 'source',
        draggable: !drawing.source,
      };
      const earlier = previous.current.get(id);
      return earlier && isSameNode(earlier, next) ? earlier : next;
    };
    const nodes = drawing.notes.map(({ position }, index) =>
      node(noteId(index), 'note', rectAt(position, NOTE_SIZE), 'Note'),
    );
    for (const [id, rect] of drawing.rects) {
      if (!overlaps(rect, sight) && !selected.has(id)) continue;
      const subject = drawing.scene.tables.get(id);
      nodes.push(
        subject
          ? node(id, 'table', rect, `${kindOf(subject.table)} ${subject.table.name}`, subject)
          : node(id, 'source', rect, `Source ${drawing.source?.name}`),
      );
    }
    previous.current = new Map(nodes.map((each) => [each.id, each]));
    return nodes;
  }, [drawing, selection, sight]);

  const nodes = useMemo(
    () =>
      dragged.size === 0
        ? resting
        : resting.map((node) => {
            const point = dragged.get(node.id);
            return point
              ? { ...node, position: { x: point[0], y: point[1] }, dragging: true }
              : node;
          }),
    [resting, dragged],
  );

  const rectOf = (id: string): Rect | undefined => {
    const [rect, point] = [drawing.rects.get(id), dragged.get(id)];
    return rect && point ? rectAt(point, rect) : rect;
  };

  const onNodesChange = (changes: NodeChangeset): void => {
    const before = selectedIds(useView.getState().selection);
    const selected = new Set(before);
    const moves = new Map<string, Point>();
    let isDragging = false;
    for (const change of changes) {
      if (change.type === 'select' && change.selected) selected.add(change.id);
      if (change.type === 'select' && !change.selected) selected.delete(change.id);
      if (change.type === 'position' && change.position) {
        moves.set(change.id, [change.position.x, change.position.y]);
        isDragging ||= change.dragging === true;
      }
    }
    if (selected.size !== before.length || before.some((id) => !selected.has(id)))
      select(selectionOf([...selected], drawing));
    if (moves.size === 0) return;
    setDragged(isDragging ? moves : new Map());
    if (!isDragging) moveElements(moves, { isNudge: dragged.size === 0 });
  };
  return { nodes, rectOf, onNodesChange };
}
