import { useViewportStore } from '@xyflow/react';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { HEADER_HEIGHT } from '../../core/diagram/card';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { overlaps, type Rect } from '../../core/diagram/geometry';
import { gravestImpact, type Impact } from '../../core/migrate/change';
import { counted } from '../../core/wording';
import { changeMark } from '../../state/baseline';
import { useProject } from '../../state/project-store';
import { selectedTables } from '../../state/selection';
import { useTheme } from '../../state/theme';
import { useView } from '../../state/view-store';
import { glyphColour } from '../../ui/glyph';
import { tokenColour } from '../../ui/token-colour';

const MOST_CARDS = 200;
/** Farther out than this, not even a card's name can be read. */
const NAMES_ZOOM = { withRows: 0.2, headerOnly: 0.38 };
const LABEL = { font: '600 11px "Inter Variable", sans-serif', height: 16, padding: 4, most: 150 };
/** The colours of the cards' badges. */
const MARKS: Record<Impact, string> = {
  additive: 'success',
  'diff-hash': 'warning',
  keys: 'danger',
  incompatible: 'danger',
};
const MARK_RADIUS = 4.5;
const TOKENS = [
  ...['blue', 'green', 'amber', 'violet', 'grey', 'line', 'text', 'raised', 'accent'],
  ...Object.values(MARKS),
];

/** True while so much is in sight that one drawing stands in for the cards. */
export function useIsOverview({ rects }: Drawing): boolean {
  const [first] = rects.values();
  const namesZoom = first?.height === HEADER_HEIGHT ? NAMES_ZOOM.headerOnly : NAMES_ZOOM.withRows;
  return useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    if (zoom < namesZoom) return true;
    if (rects.size <= MOST_CARDS) return false;
    const sight = { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
    let count = 0;
    for (const rect of rects.values()) if (overlaps(rect, sight)) count++;
    return count > MOST_CARDS;
  });
}

/** Tables as coloured blocks, with as many hub names as fit: the most connected hubs first. */
export function DrawnOverview({ drawing: { scene, rects } }: { drawing: Drawing }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { transform, width, height } = useViewportStore();
  const selection = useView((view) => view.selection);
  const theme = useTheme();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the tokens change with the theme
  const colours = useMemo(
    () => new Map(TOKENS.map((token) => [token, tokenColour(token)])),
    [theme],
  );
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
    const colour = (token: string): string => colours.get(token) ?? '';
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

    pen.globalAlpha = 0.55;
    pen.strokeStyle = colour('line');
    for (const line of scene.lines) {
      const [from, to] = [onScreen(line.from), onScreen(line.to)];
      if (!from || !to || line.kind === 'satellite') continue;
      pen.moveTo(from.x + from.width / 2, from.y + from.height / 2);
      pen.lineTo(to.x + to.width / 2, to.y + to.height / 2);
    }
    pen.stroke();

    const selected = new Set(selectedTables(selection));
    for (const { id, table } of scene.tables.values()) {
      const box = onScreen(id);
      if (!box) continue;
      pen.globalAlpha = table.stereotype === 'sat' && !selected.has(id) ? 0.4 : 0.9;
      pen.fillStyle = colour(selected.has(id) ? 'accent' : glyphColour(table.stereotype));
      pen.fillRect(box.x, box.y, box.width, box.height);
    }

    const labels: Rect[] = [];
    Object.assign(pen, {
      globalAlpha: 1,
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
      const labelWidth = pen.measureText(table.name).width + 2 * LABEL.padding;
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
  }, [scene, rects, hubs, marks, transform, width, height, selection, colours]);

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
