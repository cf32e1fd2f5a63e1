import { memoize } from '../../core/collections';
import { overlaps, type Rect } from '../../core/diagram/geometry';
import type { Scene, SceneTable } from '../../core/diagram/scene';
import { glyphColour } from '../../ui/glyph';
import type { Colours } from './paint-blocks';

const HUB = { font: '600 11px "Inter Variable", sans-serif', height: 16 };
const OTHER = { font: '500 10px "Inter Variable", sans-serif', height: 14 };
const PADDING = 4;
const MOST_LABELS = 150;
/** On a narrower block, too little of a name would be left to tell it from the next. */
const NARROWEST_BLOCK = 52;
/** How far a cut name may stand out over its block, on both sides together. */
const OVERHANG = 16;

/** Who gets room first: the most connected hubs, and satellites last. */
const byRank = memoize(({ tables, lines }: Scene): SceneTable[] => {
  const degrees = new Map<string, number>();
  for (const { from } of lines) degrees.set(from, (degrees.get(from) ?? 0) + 1);
  const rank = ({ id, table: { stereotype } }: SceneTable): number =>
    stereotype === 'hub' ? 2 + (degrees.get(id) ?? 0) : Number(stereotype !== 'sat');
  return [...tables.values()].sort((a, b) => rank(b) - rank(a));
});

/** Similar names differ at their ends, so the middle goes. */
function shortened(name: string, share: number): string {
  const half = Math.max(1, Math.floor((name.length * share - 1) / 2));
  return `${name.slice(0, half)}…${name.slice(-half)}`;
}

/** Writes as many names as fit over the tables' blocks. A hub's name is never cut. */
export function paintLabels(
  pen: CanvasRenderingContext2D,
  scene: Scene,
  onScreen: (id: string) => Rect | undefined,
  screen: Rect,
  colour: Colours,
): void {
  const labels: Rect[] = [];
  Object.assign(pen, { textAlign: 'center', textBaseline: 'middle' });
  for (const subject of byRank(scene)) {
    const { name, stereotype } = subject.table;
    const isHub = stereotype === 'hub';
    const box = onScreen(subject.id);
    if (labels.length === MOST_LABELS) return;
    if (!box || !overlaps(box, screen) || (!isHub && box.width < NARROWEST_BLOCK)) continue;
    const { font, height } = isHub ? HUB : OTHER;
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const placeFor = (width: number): Rect => ({
      x: x - width / 2,
      y: y - height / 2,
      width,
      height,
    });
    const isFree = (place: Rect): boolean =>
      !labels.some((other) => overlaps(place, other, isHub ? 3 : 1));
    if (!isFree(placeFor(0))) continue;
    pen.font = font;
    const textWidth = pen.measureText(name).width;
    const whole = Math.max(box.width, textWidth + 2 * PADDING);
    const cuts = [box.width + OVERHANG, box.width, box.width - OVERHANG, NARROWEST_BLOCK];
    const label = (isHub ? [whole] : cuts.map((cut) => Math.min(cut, whole)))
      .map(placeFor)
      .find(isFree);
    if (!label) continue;
    labels.push(label);
    pen.beginPath();
    pen.roundRect(label.x, label.y, label.width, label.height, 4);
    pen.fillStyle = colour('raised');
    pen.strokeStyle = colour(glyphColour(stereotype));
    pen.fill();
    pen.stroke();
    pen.fillStyle = colour('text');
    const room = label.width - 2 * PADDING;
    pen.fillText(
      label.width === whole ? name : shortened(name, room / textWidth),
      x,
      y + 0.5,
      room,
    );
  }
}
