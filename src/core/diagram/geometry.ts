import type { Point } from '../project/diagram';

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Size {
  readonly x: number;
  readonly y: number;
}

export const GRID = 8;

export function snap(value: number): number {
  return Math.round(value / GRID) * GRID;
}

export function rectAt([x, y]: Point, { width, height }: Size): Rect {
  return { x, y, width, height };
}

export function overlaps(a: Rect, b: Rect, margin = 0): boolean {
  return (
    a.x < b.x + b.width + margin &&
    b.x < a.x + a.width + margin &&
    a.y < b.y + b.height + margin &&
    b.y < a.y + a.height + margin
  );
}

export function bounds(rects: Iterable<Rect>): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return left === Infinity
    ? { x: 0, y: 0, width: 0, height: 0 }
    : { x: left, y: top, width: right - left, height: bottom - top };
}

export function horizontalCurve([x1, y1]: Point, [x2, y2]: Point): string {
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

function verticalCurve([x1, y1]: Point, [x2, y2]: Point): string {
  const middle = (y1 + y2) / 2;
  return `M${x1} ${y1}C${x1} ${middle} ${x2} ${middle} ${x2} ${y2}`;
}

export interface Route {
  /** How far below each card's top the line attaches, when it leaves sideways. */
  readonly fromY: number;
  readonly toY: number;
  /** Parts lines that would otherwise coincide. */
  readonly spread: number;
  readonly prefersVertical: boolean;
}

/** An SVG path between the facing sides of two cards. */
export function routePath(from: Rect, to: Rect, route: Route): string {
  const gapX = Math.max(to.x - from.x - from.width, from.x - to.x - to.width);
  const gapY = Math.max(to.y - from.y - from.height, from.y - to.y - to.height);
  if (route.prefersVertical ? gapY >= GRID : gapX < GRID) {
    const [upper, lower] = from.y < to.y ? [from, to] : [to, from];
    return verticalCurve(
      [upper.x + upper.width / 2 + route.spread, upper.y + upper.height],
      [lower.x + lower.width / 2 + route.spread, lower.y],
    );
  }
  const isRightward = from.x < to.x;
  return horizontalCurve(
    [from.x + (isRightward ? from.width : 0), from.y + route.fromY],
    [to.x + (isRightward ? 0 : to.width), to.y + route.toY],
  );
}

export const ALIGNMENTS = ['left', 'centre', 'right', 'top', 'middle', 'bottom'] as const;
type Alignment = (typeof ALIGNMENTS)[number];

export function align(rects: ReadonlyMap<string, Rect>, alignment: Alignment): Map<string, Point> {
  const box = bounds(rects.values());
  const index = ALIGNMENTS.indexOf(alignment);
  const share = (index % 3) / 2;
  return new Map(
    [...rects].map(([id, { x, y, width, height }]) => [
      id,
      index < 3
        ? [box.x + (box.width - width) * share, y]
        : [x, box.y + (box.height - height) * share],
    ]),
  );
}
