import { useReactFlow, useViewportStore } from '@xyflow/react';
import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react';
import { type Drawing, NOTE_SIZE } from '../../core/diagram/diagram-svg';
import { bounds, type Rect, rectAt } from '../../core/diagram/geometry';
import { currentDrawing } from '../../state/canvas-scene';
import { useGesture } from '../../state/gestures';
import { useView } from '../../state/view-store';
import { noteIndex } from './move-elements';

export const MIN_ZOOM = 0.01;

/** Below this, a card shows only its name. */
export const ROWS_ZOOM = 0.5;

/** Kept free for the floating toolbars. */
const INSET = { top: 56, right: 20, bottom: 48, left: 20 };

/** Set while a canvas is mounted. */
export const camera: { zoomBy?(factor: number): void } = {};

/** How far to shift a span so that it lies between `low` and `high`, its start taking precedence. */
function shiftInto(start: number, length: number, low: number, high: number): number {
  return Math.max(low - start, Math.min(0, high - start - length));
}

export function useCamera(drawing: Drawing, frame: RefObject<HTMLElement | null>): void {
  const flow = useReactFlow();

  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const isReady = width > 0 && flow.viewportInitialized;
  const spotlight = useView((view) => view.spotlight);
  const subject = useView((view) =>
    view.mode === 'mapping' ? `mapping ${view.source}` : `${view.diagram} ${view.focus}`,
  );
  const viewports = useRef(new Map<string, ReturnType<typeof flow.getViewport>>());
  const shown = useRef<{ subject?: string; spotlight?: typeof spotlight; size?: string }>({});
  const fitted = useRef<ReturnType<typeof flow.getViewport>>(undefined);

  useEffect(() => {
    camera.zoomBy = (factor) => void flow.zoomTo(flow.getZoom() * factor, { duration: 120 });
    useGesture.setState({
      modelPoint(screen) {
        const box = frame.current?.getBoundingClientRect();
        if (!box || currentDrawing().source) return undefined;
        const [x, y] = screen ?? [box.x + box.width / 2, box.y + box.height / 3];
        const point = flow.screenToFlowPosition({ x, y });
        return [point.x, point.y];
      },
    });
  }, [flow, frame]);

  useLayoutEffect(() => {
    if (!isReady) return;

    const free = {
      x: INSET.left,
      y: INSET.top,
      width: width - INSET.left - INSET.right,
      height: height - INSET.top - INSET.bottom,
    };
    const centredOn = (box: Rect, zoom: number): ReturnType<typeof flow.getViewport> => ({
      x: free.x + Math.max(0, free.width - box.width * zoom) / 2 - box.x * zoom,
      y: free.y + Math.max(0, free.height - box.height * zoom) / 2 - box.y * zoom,
      zoom,
    });
    const fit = (): void => {
      const box = bounds([
        ...drawing.rects.values(),
        ...drawing.notes.map(({ position }) => rectAt(position, NOTE_SIZE)),
      ]);
      if (box.width === 0) return;
      const zoom = Math.min(1, free.width / box.width, free.height / box.height);
      // A source's card is of no use without its rows, so a long one is scrolled instead.
      fitted.current = centredOn(box, Math.max(drawing.source ? ROWS_ZOOM + 0.1 : MIN_ZOOM, zoom));
      void flow.setViewport(fitted.current);
    };
    const reveal = (box: Rect): void => {
      const { x, y, zoom } = flow.getViewport();
      const dx = shiftInto(x + box.x * zoom, box.width * zoom, free.x, free.x + free.width);
      const dy = shiftInto(y + box.y * zoom, box.height * zoom, free.y, free.y + free.height);
      const isFar = zoom < ROWS_ZOOM || Math.abs(dx) > width / 2 || Math.abs(dy) > height / 2;
      void flow.setViewport(
        isFar ? centredOn(box, Math.max(zoom, 0.8)) : { x: x + dx, y: y + dy, zoom },
      );
    };

    const last = shown.current;
    const size = `${width} ${height}`;
    shown.current = { subject, spotlight, size };
    // A view that was fitted, and has not been moved since, stays fitted as the panels around it change.
    const { x, zoom } = flow.getViewport();
    if (
      last.subject === subject &&
      last.size !== size &&
      fitted.current?.x === x &&
      fitted.current.zoom === zoom
    )
      fit();
    if (last.subject !== subject) {
      if (last.subject) viewports.current.set(last.subject, flow.getViewport());
      const remembered = drawing.source ? undefined : viewports.current.get(subject);
      if (remembered) void flow.setViewport(remembered);
      else fit();
    }
    if (!spotlight || spotlight === last.spotlight) return;
    const rects = spotlight.ids.flatMap((id) => {
      const note = drawing.notes[noteIndex(id) ?? -1];
      return note ? rectAt(note.position, NOTE_SIZE) : (drawing.rects.get(id) ?? []);
    });
    if (spotlight.ids.length === 0) fit();
    else if (rects.length > 0) reveal(bounds(rects));
  }, [isReady, subject, spotlight, drawing, flow, width, height]);
}
