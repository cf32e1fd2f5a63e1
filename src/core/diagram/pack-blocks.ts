import { groupBy } from '../collections';
import type { Point } from '../project/diagram';
import type { Size } from './geometry';
import type { Membership } from './layout-columns';

const CELL = 48;
/** A step sideways counts this much less than one up or down, which makes the whole as wide as a screen. */
const ASPECT = 1.9;

/** Which cells of an unbounded grid are taken. */
class Floor {
  private readonly taken = new Set<number>();
  /** How far the last such search went. The floor only fills, so the next need not look nearer. */
  private readonly reached = new Map<string, number>();

  private static key(x: number, y: number): number {
    return x * 32_768 + y;
  }

  isFree(left: number, top: number, { width, height }: Size): boolean {
    for (let x = left; x < left + width; x++) {
      for (let y = top; y < top + height; y++) if (this.taken.has(Floor.key(x, y))) return false;
    }
    return true;
  }

  mark(left: number, top: number, { width, height }: Size): void {
    for (let x = left; x < left + width; x++) {
      for (let y = top; y < top + height; y++) this.taken.add(Floor.key(x, y));
    }
  }

  /** Walks outward in ellipses, with longer strides the farther it gets. */
  nearestFree([centreX, centreY]: Point, size: Size): Point {
    const search = [centreX, centreY, size.width, size.height].join();
    for (let radius = this.reached.get(search) ?? 0; ; radius += 1 + radius / 24) {
      this.reached.set(search, radius);
      const stops = Math.min(120, 1 + Math.ceil(radius * 6));
      for (let stop = 0; stop < stops; stop++) {
        const angle = (2 * Math.PI * stop) / stops;
        const left = Math.round(centreX + ASPECT * radius * Math.cos(angle) - size.width / 2);
        const top = Math.round(centreY + radius * Math.sin(angle) - size.height / 2);
        if (this.isFree(left, top, size)) return [left, top];
      }
    }
  }
}

/**
 * Places the blocks of a model that is too large for columns. It grows outward from the most
 * connected hub: each hub goes near those it is linked to, and each link between its hubs.
 */
export function packBlocks(
  sizes: ReadonlyMap<string, Size>,
  memberships: readonly Membership[],
): Map<string, Point> {
  const hubsOf = groupBy(memberships, ({ link }) => link);
  const linksOf = groupBy(memberships, ({ hub }) => hub);
  const floor = new Floor();
  const corners = new Map<string, Point>();
  const centres = new Map<string, Point>();

  const place = (id: string, wish: Point): Point => {
    const { width = 0, height = 0 } = sizes.get(id) ?? {};
    const cells = { width: Math.ceil(width / CELL) + 1, height: Math.ceil(height / CELL) + 1 };
    const [left, top] = floor.nearestFree(wish, cells);
    const centre: Point = [left + cells.width / 2, top + cells.height / 2];
    floor.mark(left, top, cells);
    corners.set(id, [left * CELL, top * CELL]);
    centres.set(id, centre);
    return centre;
  };
  const middle = (ids: readonly string[]): Point => {
    const points = ids.flatMap((id) => (centres.has(id) ? [centres.get(id) as Point] : []));
    const mean = (axis: 0 | 1): number =>
      points.reduce((sum, point) => sum + point[axis], 0) / Math.max(1, points.length);
    return [mean(0), mean(1)];
  };
  const hubIds = (link: string): string[] => hubsOf.get(link)?.map(({ hub }) => hub) ?? [];
  const degree = (id: string): number => linksOf.get(id)?.length ?? 0;

  for (const start of [...sizes.keys()]
    .filter((id) => !hubsOf.has(id))
    .sort((a, b) => degree(b) - degree(a))) {
    if (centres.has(start)) continue;
    place(start, [0, 0]);
    // Depth first, so that a branch settles together instead of queueing behind its cousins.
    const waiting = [start];
    for (let hub = waiting.pop(); hub !== undefined; hub = waiting.pop()) {
      for (const { link } of linksOf.get(hub) ?? []) {
        if (centres.has(link)) continue;
        const [fromX, fromY] = middle(hubIds(link));
        const [x, y] = place(link, [fromX, fromY]);
        const length = Math.hypot(x - fromX, y - fromY) || 1;
        for (const next of hubIds(link).filter((id) => !centres.has(id))) {
          place(next, [x + (7 * (x - fromX)) / length, y + (7 * (y - fromY)) / length]);
          waiting.push(next);
        }
      }
    }
  }
  const [left, top] = [0, 1].map((axis) =>
    [...corners.values()].reduce((least, point) => Math.min(least, point[axis] ?? 0), 0),
  );
  return new Map([...corners].map(([id, [x, y]]) => [id, [x - (left ?? 0), y - (top ?? 0)]]));
}
