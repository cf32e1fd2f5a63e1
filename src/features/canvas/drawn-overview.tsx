import { useViewportStore } from '@xyflow/react';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { Drawing } from '../../core/diagram/diagram-svg';
import type { Rect } from '../../core/diagram/geometry';
import { gravestImpact, type Impact } from '../../core/migrate/change';
import { counted } from '../../core/wording';
import { changeMark } from '../../state/baseline';
import { useProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { useView } from '../../state/view-store';
import { paintBlocks, useColours } from './paint-blocks';
import { paintLabels } from './paint-labels';

/** The colours of the cards' badges. */
const MARKS: Record<Impact, string> = {
  additive: 'success',
  'diff-hash': 'warning',
  keys: 'danger',
  incompatible: 'danger',
};
const MARK_RADIUS = 4.5;
/** More lines than this are drawn faintly, or they would bury the tables. */
const MOST_FULL_LINES = 400;

/** Tables as coloured blocks, with as many names as fit. */
export function DrawnOverview({ drawing }: { drawing: Drawing }): ReactNode {
  const { scene, rects } = drawing;
  const canvas = useRef<HTMLCanvasElement>(null);
  const { transform, width, height } = useViewportStore();
  const selection = useView((view) => view.selection);
  const colour = useColours();

  const project = useProject((current) => current);
  const marks = useMemo(
    () =>
      [...scene.tables.keys()].flatMap((id) => {
        const mark = changeMark(project, id);
        return mark ? { id, token: MARKS[gravestImpact(mark.changes)] } : [];
      }),
    [scene, project],
  );

  useLayoutEffect(() => {
    const pen = canvas.current?.getContext('2d');
    if (!pen) return;
    const [offsetX, offsetY, zoom] = transform;
    const onScreen = (id: string): Rect | undefined => {
      const rect = rects.get(id);
      return (
        rect && {
          x: offsetX + rect.x * zoom,
          y: offsetY + rect.y * zoom,
          width: rect.width * zoom,
          height: rect.height * zoom,
        }
      );
    };
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);

    pen.save();
    pen.transform(zoom, 0, 0, zoom, offsetX, offsetY);
    // Lines under a pixel wide, each stroked alone, are the quickest for a browser to draw.
    Object.assign(pen, {
      globalAlpha: scene.lines.length > MOST_FULL_LINES ? 0.55 : 1,
      lineWidth: 0.99 / zoom / devicePixelRatio,
      strokeStyle: colour('line'),
    });
    for (const line of scene.lines) {
      const [from, to] = [rects.get(line.from), rects.get(line.to)];
      if (!from || !to || line.kind === 'satellite') continue;
      pen.beginPath();
      pen.moveTo(from.x + from.width / 2, from.y + from.height / 2);
      pen.lineTo(to.x + to.width / 2, to.y + to.height / 2);
      pen.stroke();
    }
    paintBlocks(pen, drawing, colour);
    pen.fillStyle = colour('accent');
    for (const rect of selectedTables(selection).flatMap((id) => rects.get(id) ?? []))
      pen.fillRect(rect.x, rect.y, rect.width, rect.height);
    pen.restore();

    paintLabels(pen, scene, onScreen, { x: 0, y: 0, width, height }, colour);

    // A dot keeps its size, so that a change is found at any zoom.
    Object.assign(pen, { strokeStyle: colour('raised'), lineWidth: 1.5 });
    for (const { id, token } of marks) {
      const box = onScreen(id);
      if (!box) continue;
      pen.beginPath();
      pen.arc(box.x + box.width, box.y, MARK_RADIUS, 0, 2 * Math.PI);
      pen.fillStyle = colour(token);
      pen.fill();
      pen.stroke();
    }
  }, [drawing, scene, rects, marks, transform, width, height, selection, colour]);

  const changed = marks.length > 0 ? `, with ${counted(marks.length, 'changed table')}` : '';
  return (
    <canvas
      ref={canvas}
      className="drawn-overview"
      width={width * devicePixelRatio}
      height={height * devicePixelRatio}
      role="img"
      aria-label={`Overview of the model${changed}. Zoom in, or click a table.`}
    />
  );
}
