import { useViewportStore } from '@xyflow/react';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { overlaps, type Rect } from '../../core/diagram/geometry';
import { gravestImpact, type Impact } from '../../core/migrate/change';
import { counted } from '../../core/wording';
import { changeMark } from '../../state/baseline';
import { useProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { useView } from '../../state/view-store';
import { paintBlocks, useColours } from './paint-blocks';

const LABEL = { font: '600 11px "Inter Variable", sans-serif', height: 16, padding: 4, most: 150 };
/** The colours of the cards' badges. */
const MARKS: Record<Impact, string> = {
  additive: 'success',
  'diff-hash': 'warning',
  keys: 'danger',
  incompatible: 'danger',
};
const MARK_RADIUS = 4.5;

/** Tables as coloured blocks, with as many hub names as fit: the most connected hubs first. */
export function DrawnOverview({ drawing }: { drawing: Drawing }): ReactNode {
  const { scene, rects } = drawing;
  const canvas = useRef<HTMLCanvasElement>(null);
  const { transform, width, height } = useViewportStore();
  const selection = useView((view) => view.selection);
  const colour = useColours();
  const labelWidths = useRef(new Map<string, number>());
  const hubs = useMemo(() => {
    const degrees = new Map<string, number>();
    for (const { from } of scene.lines) degrees.set(from, (degrees.get(from) ?? 0) + 1);
    return [...scene.tables.values()]
      .filter(({ table }) => table.stereotype === 'hub')
      .sort((a, b) => (degrees.get(b.id) ?? 0) - (degrees.get(a.id) ?? 0));
  }, [scene]);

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
      globalAlpha: 0.55,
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

    const labels: Rect[] = [];
    Object.assign(pen, {
      font: LABEL.font,
      textAlign: 'center',
      textBaseline: 'middle',
      strokeStyle: colour('blue'),
    });
    for (const { id, table } of hubs) {
      const box = onScreen(id);
      if (!box || labels.length === LABEL.most || !overlaps(box, { x: 0, y: 0, width, height }))
        continue;
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      const labelWidth =
        labelWidths.current.get(table.name) ??
        pen.measureText(table.name).width + 2 * LABEL.padding;
      labelWidths.current.set(table.name, labelWidth);
      const label = {
        x: x - labelWidth / 2,
        y: y - LABEL.height / 2,
        width: labelWidth,
        height: LABEL.height,
      };
      if (labels.some((other) => overlaps(label, other, 3))) continue;
      labels.push(label);
      pen.beginPath();
      pen.roundRect(label.x, label.y, label.width, label.height, 4);
      pen.fillStyle = colour('raised');
      pen.fill();
      pen.stroke();
      pen.fillStyle = colour('text');
      pen.fillText(table.name, x, y + 0.5);
    }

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
  }, [drawing, scene, rects, hubs, marks, transform, width, height, selection, colour]);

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
