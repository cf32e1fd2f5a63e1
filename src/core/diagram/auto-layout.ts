import type { ElkNode } from 'elkjs/lib/elk-api';
import { groupBy, unique } from '../collections';
import type { Point } from '../project/diagram';
import { HEADER_HEIGHT } from './card';
import { bounds, type Rect, snap } from './geometry';
import { assignColumns, type Membership } from './layout-columns';
import { packBlocks } from './pack-blocks';
import { type SceneTable, upstreamOf } from './scene';

const GAP = 24;
const SATELLITE_GAP = 40;

/** With more hubs and links than this, columns grow far taller than any screen. */
const MOST_IN_COLUMNS = 60;

const ELK_OPTIONS = {
  'elk.algorithm': 'layered',
  'elk.direction': 'RIGHT',
  'elk.aspectRatio': '1.8',
  'elk.edgeRouting': 'POLYLINE',
  'elk.spacing.nodeNode': '48',
  'elk.spacing.componentComponent': '56',
  'elk.spacing.edgeNode': '24',
  'elk.layered.spacing.nodeNodeBetweenLayers': '56',
  'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX',
  'elk.layered.thoroughness': '20',
};

/** A hub or link with its satellites in rows above and below, which leaves its sides free for lines. */
interface Block {
  readonly head: SceneTable;
  readonly rects: ReadonlyMap<string, Rect>;
  readonly box: Rect;
}

function buildBlock(head: SceneTable, satellites: readonly SceneTable[]): Block {
  const rects = new Map<string, Rect>([
    [head.id, { x: 0, y: 0, width: head.card.width, height: head.card.height }],
  ]);
  const perRow =
    satellites.length <= 6
      ? Math.ceil(satellites.length / 2)
      : Math.ceil(Math.sqrt(satellites.length));
  let [top, bottom] = [0, head.card.height];
  for (
    let start = 0, isBelow = true;
    start < satellites.length;
    start += perRow, isBelow = !isBelow
  ) {
    const row = satellites.slice(start, start + perRow);
    const height = Math.max(...row.map(({ card }) => card.height));
    let x = (head.card.width - row.reduce((sum, { card }) => sum + card.width + GAP, -GAP)) / 2;
    for (const { id, card } of row) {
      const y = isBelow ? bottom + SATELLITE_GAP : top - SATELLITE_GAP - card.height;
      rects.set(id, { x, y, width: card.width, height: card.height });
      x += card.width + GAP;
    }
    if (isBelow) bottom += SATELLITE_GAP + height;
    else top -= SATELLITE_GAP + height;
  }
  return { head, rects, box: bounds(rects.values()) };
}

function elkNode({ head, box }: Block): ElkNode {
  const y = HEADER_HEIGHT - box.y;
  return {
    id: head.id,
    width: box.width,
    height: box.height,
    layoutOptions: { 'elk.portConstraints': 'FIXED_POS' },
    ports: [
      { id: `${head.id}\nin`, x: 0, y, layoutOptions: { 'elk.port.side': 'WEST' } },
      { id: `${head.id}\nout`, x: box.width, y, layoutOptions: { 'elk.port.side': 'EAST' } },
    ],
  };
}

type RunElk = (graph: ElkNode) => Promise<ElkNode>;

async function inColumns(
  blocks: ReadonlyMap<string, Block>,
  memberships: readonly Membership[],
  runElk: RunElk,
): Promise<Map<string, Point>> {
  const columns = assignColumns(
    memberships,
    (id) => blocks.get(id)?.box ?? { width: 0, height: 0 },
  );
  const edges = memberships.map(({ hub, link }, index) => {
    const [from, to] =
      (columns.get(hub) ?? 0) < (columns.get(link) ?? 0) ? [hub, link] : [link, hub];
    return { id: String(index), sources: [`${from}\nout`], targets: [`${to}\nin`] };
  });
  const { children = [] } = await runElk({
    id: 'model',
    layoutOptions: ELK_OPTIONS,
    children: [...blocks.values()].map(elkNode),
    edges,
  });
  return new Map(children.map(({ id, x = 0, y = 0 }) => [id, [x, y]]));
}

function blocksOf(tables: readonly SceneTable[]): [Map<string, Block>, Membership[]] {
  const ids = new Set(tables.map(({ id }) => id));
  const byParent = groupBy(tables, ({ table }) =>
    table.stereotype === 'sat' && ids.has(table.parent.id) ? table.parent.id : undefined,
  );
  const heads = byParent.get(undefined) ?? [];
  const blocks = new Map(
    heads.map((head) => [head.id, buildBlock(head, byParent.get(head.id) ?? [])]),
  );
  const memberships = heads.flatMap(({ id, table }) =>
    unique(upstreamOf(table))
      .filter((hub) => blocks.has(hub))
      .map((hub) => ({ hub, link: id })),
  );
  return [blocks, memberships];
}

function positionsIn(
  blocks: ReadonlyMap<string, Block>,
  corners: ReadonlyMap<string, Point>,
): Map<string, Point> {
  const positions = new Map<string, Point>();
  for (const [id, { rects, box }] of blocks) {
    const [x, y] = corners.get(id) ?? [0, 0];
    for (const [table, rect] of rects)
      positions.set(table, [snap(x + rect.x - box.x), snap(y + rect.y - box.y)]);
  }
  return positions;
}

/** A layout that needs no ELK, and takes any number of tables. */
export function packedLayout(tables: readonly SceneTable[]): Map<string, Point> {
  const [blocks, memberships] = blocksOf(tables);
  const sizes = new Map([...blocks].map(([id, { box }]) => [id, box]));
  return positionsIn(blocks, packBlocks(sizes, memberships));
}

/** Positions for the tables, with satellites at their parents and no overlap. ELK is passed in. */
export async function autoLayout(
  tables: readonly SceneTable[],
  runElk: RunElk,
): Promise<Map<string, Point>> {
  const [blocks, memberships] = blocksOf(tables);
  if (blocks.size > MOST_IN_COLUMNS) return packedLayout(tables);
  return positionsIn(blocks, await inColumns(blocks, memberships, runElk));
}
