import {
  Background,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
  useReactFlow,
} from '@xyflow/react';
import { DrawnOverview } from './drawn-overview';
import '@xyflow/react/dist/base.css';
import { type MouseEvent, type ReactNode, useRef } from 'react';
import { GRID, overlaps } from '../../core/diagram/geometry';
import { drawingOf, goTo } from '../../state/canvas-scene';
import { usePath } from '../../state/derived-actions';
import { useGesture } from '../../state/gestures';
import { useProject } from '../../state/project-store';
import { NOTHING, selectedTables } from '../../state/selection';
import { select, selectTable, useView } from '../../state/view-store';
import { RightClickMenu } from '../../ui/menu';
import { canvasMenu } from './canvas-menu';
import { CanvasOverlays } from './canvas-overlays';
import './canvas.css';
import './cards.css';
import './card-rows.css';
import './card-badges.css';
import './card-handles.css';
import './path-picking.css';
import { NoteNode } from './note-node';
import { SourceLines } from './source-lines';
import { SourceNode } from './source-node';
import { TableLines } from './table-lines';
import { TableNode } from './table-node';
import { MIN_ZOOM, useCamera } from './use-camera';
import { useElements } from './use-elements';
import { usePlacement } from './use-placement';
import { useSight } from './use-sight';

const NODE_TYPES = { table: TableNode, source: SourceNode, note: NoteNode };
const MULTI_SELECT_KEYS = ['Control', 'Meta'];
const GRID_STEP: [number, number] = [GRID, GRID];
const START = { x: 40, y: 80, zoom: 0.9 };

function selectUnderPointer({ target }: MouseEvent): void {
  const id =
    target instanceof Element
      ? target.closest<HTMLElement>('[data-table]')?.dataset.table
      : undefined;
  const isOnPane = target instanceof Element && target.matches('.react-flow__pane');
  if (isOnPane) select(NOTHING);
  else if (id !== undefined && !selectedTables(useView.getState().selection).includes(id))
    selectTable(id);
}

function Surface(): ReactNode {
  const project = useProject();
  const drawing = useView((view) => drawingOf(project, view));
  const held = useGesture((state) => state.held?.kind);
  const isPicking = usePath((path) => path.anchor !== undefined);
  const frame = useRef<HTMLDivElement>(null);
  const sight = useSight(drawing);
  const isOverview = !sight;
  const { nodes, rectOf, onNodesChange } = useElements(drawing, sight);
  const flow = useReactFlow();
  const onPaneClick = ({ clientX, clientY }: MouseEvent): void => {
    const point = { ...flow.screenToFlowPosition({ x: clientX, y: clientY }), width: 0, height: 0 };
    const reach = isOverview ? 6 / flow.getZoom() : 0;
    const hit = [...drawing.rects].find(
      ([id, rect]) => drawing.scene.tables.has(id) && overlaps(rect, point, reach),
    );
    if (hit && isOverview) goTo(hit[0]);
    else select(NOTHING);
  };
  usePlacement(drawing);
  useCamera(drawing, frame);
  return (
    <div ref={frame} className="canvas" data-held={held} data-picking={isPicking}>
      {sight && <SourceLines drawing={drawing} frame={frame} rectOf={rectOf} />}
      <RightClickMenu groups={canvasMenu}>
        <div
          className="canvas-surface"
          data-drop="canvas"
          onContextMenuCapture={selectUnderPointer}
        >
          <ReactFlow
            nodes={nodes}
            nodeTypes={NODE_TYPES}
            onNodesChange={onNodesChange}
            onPaneClick={onPaneClick}
            defaultViewport={START}
            minZoom={MIN_ZOOM}
            maxZoom={1.6}
            onlyRenderVisibleElements
            snapToGrid
            snapGrid={GRID_STEP}
            nodesConnectable={false}
            selectionMode={SelectionMode.Partial}
            multiSelectionKeyCode={MULTI_SELECT_KEYS}
            deleteKeyCode={null}
            panActivationKeyCode={null}
            zoomOnDoubleClick={false}
            attributionPosition="bottom-right"
            aria-label="Diagram"
          >
            {sight && <Background gap={16} size={1.2} />}
            {sight && <TableLines lines={drawing.scene.lines} sight={sight} rectOf={rectOf} />}
          </ReactFlow>
        </div>
      </RightClickMenu>
      {isOverview && <DrawnOverview drawing={drawing} />}

      <CanvasOverlays drawing={drawing} isOverview={isOverview} />
    </div>
  );
}

export function Canvas(): ReactNode {
  return (
    <ReactFlowProvider>
      <Surface />
    </ReactFlowProvider>
  );
}
