import { STEREOTYPES } from '../dvpd/document-schema';
import type { Point } from '../project/diagram';
import { bounds, overlaps, type Rect, rectAt, type Size, snap } from './geometry';
import { type Scene, type SceneTable, upstreamOf } from './scene';

const MARGIN = 24;
const SATELLITE_GAP = 40;
const STEP = 32;

export function placedRects(
  scene: Scene,
  positions: ReadonlyMap<string, Point>,
): Map<string, Rect> {
  const rects = new Map<string, Rect>();
  for (const { id, card } of scene.tables.values()) {
    const position = positions.get(id);
    if (position) rects.set(id, rectAt(position, card));
  }
  return rects;
}

/** The first wish that is free, or else the free place nearest to the first wish. */
export function freePlace(size: Size, wishes: readonly Point[], taken: readonly Rect[]): Point {
  const isFree = (point: Point): boolean =>
    !taken.some((rect) => overlaps(rectAt(point, size), rect, MARGIN));
  const snapped = wishes.map(([x, y]): Point => [snap(x), snap(y)]);
  const [x, y] = snapped[0] ?? [0, 0];
  let place = snapped.find(isFree);
  for (let ring = 1; !place; ring++) {
    const directions: Point[] = [
      [0, 1],
      [0, -1],
      [1, 0],
      [-1, 0],
      [1, 1],
      [-1, 1],
      [1, -1],
      [-1, -1],
    ];
    place = directions
      .map(([dx, dy]): Point => [x + dx * ring * STEP, y + dy * ring * STEP])
      .find(isFree);
  }
  return place;
}

function wishesFor({ table, card }: SceneTable, rects: ReadonlyMap<string, Rect>): Point[] {
  const parents = [...new Set(upstreamOf(table).flatMap((id) => rects.get(id) ?? []))];
  const [parent] = parents;
  if (!parent) {
    const all = bounds(rects.values());
    return [[rects.size > 0 ? all.x + all.width + 320 : 0, all.y]];
  }
  if (table.stereotype === 'sat') {
    const rows = [parent.y + parent.height + SATELLITE_GAP, parent.y - card.height - SATELLITE_GAP];
    const centred = parent.x + (parent.width - card.width) / 2;
    return [0, 1, -1].flatMap((shift) =>
      rows.map((y): Point => [centred + shift * (card.width + MARGIN + 8), y]),
    );
  }
  if (parents.length === 1 || 'reads' in table)
    return [1, -1].map((side) => [parent.x + side * (parent.width + 80), parent.y]);
  const mean = (of: (rect: Rect) => number): number =>
    parents.reduce((sum, rect) => sum + of(rect), 0) / parents.length;
  return [[mean((rect) => rect.x + rect.width / 2) - card.width / 2, mean((rect) => rect.y)]];
}

/** Places the tables that have no position yet, near their parents, and moves no other. */
export function placeNewTables(
  scene: Scene,
  positions: ReadonlyMap<string, Point>,
  wishes: ReadonlyMap<string, Point> = new Map(),
): Map<string, Point> {
  const rects = placedRects(scene, positions);
  const rank = ({ table }: SceneTable): number =>
    'reads' in table ? STEREOTYPES.length : STEREOTYPES.indexOf(table.stereotype);
  const unplaced = [...scene.tables.values()]
    .filter(({ id }) => !rects.has(id))
    .sort((a, b) => rank(a) - rank(b));
  const placed = new Map<string, Point>();
  for (const subject of unplaced) {
    const wish = wishes.get(subject.id);
    const place = freePlace(subject.card, wish ? [wish] : wishesFor(subject, rects), [
      ...rects.values(),
    ]);
    placed.set(subject.id, place);
    rects.set(subject.id, rectAt(place, subject.card));
  }
  return placed;
}

/** The cards that an edit made larger, with their earlier size. */
export function grownTables(before: Scene, after: Scene): Map<string, Size> {
  const grown = new Map<string, Size>();
  for (const { id, card } of after.tables.values()) {
    const earlier = before.tables.get(id)?.card;
    if (earlier && (earlier.height < card.height || earlier.width < card.width))
      grown.set(id, earlier);
  }
  return grown;
}

/** Those of them that now run into another. */
export function outgrownTables(
  grown: ReadonlyMap<string, Size>,
  scene: Scene,
  positions: ReadonlyMap<string, Point>,
): string[] {
  const rects = placedRects(scene, positions);
  return [...grown].flatMap(([id, earlier]) => {
    const rect = rects.get(id);
    const collides = (own: Rect): boolean =>
      [...rects.values()].some((other) => other !== rect && overlaps(own, other, 4));
    return rect && collides(rect) && !collides(rectAt([rect.x, rect.y], earlier)) ? id : [];
  });
}
