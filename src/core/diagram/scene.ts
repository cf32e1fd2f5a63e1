import { memoize, memoizeValues } from '../collections';
import { parentsOf, type Table } from '../compiler/outline';
import type { DerivedTable } from '../derived/derived-table';
import { satellitesOf, type Vault, type VaultTable } from '../model/vault';
import type { Detail, Diagram } from '../project/diagram';
import { type Card, cardOf, columnY } from './card';
import { type DerivedShape, derivedCard, shapeOf } from './derived-card';
import type { Route } from './geometry';

export interface SceneTable {
  readonly id: string;
  readonly table: Table | DerivedShape;
  readonly card: Card;
  /** How many of its satellites are folded away. */
  readonly folded: number;
}

export interface SceneLine extends Route {
  readonly id: string;
  readonly from: string;
  readonly to: string;
  readonly kind: 'link' | 'driving' | 'satellite' | 'derived' | 'mapping';
  /** For a mapping line. */
  readonly field?: string;
  readonly column?: string;
  /** The field reaches the column only through another one's hard rule. */
  readonly isRuleInput?: boolean;
}

/** What a view shows, apart from where. */
export interface Scene {
  readonly tables: ReadonlyMap<string, SceneTable>;
  readonly lines: readonly SceneLine[];
}

const SPREAD = 16;

/** The same object for as long as the table is, so that the canvas can tell what an edit left alone. */
const sceneTableOf = memoize((subject: VaultTable) =>
  memoizeValues(
    (detail: Detail): SceneTable => ({
      id: subject.id,
      table: subject.table,
      card: cardOf(subject, detail),
      folded: 0,
    }),
  ),
);

export function modelScene(
  vault: Vault,
  diagram: Pick<Diagram, 'tables' | 'detail' | 'collapsed'>,
  derived: Iterable<DerivedTable> = [],
): Scene {
  const members = diagram.tables && new Set(diagram.tables);
  const collapsed = new Set(diagram.collapsed);
  const isMember = ({ id }: Pick<VaultTable, 'id'>): boolean => members?.has(id) ?? true;
  const tables = new Map<string, SceneTable>();
  for (const subject of vault.tables.values()) {
    const { id, table } = subject;
    if (!isMember(subject) || (table.stereotype === 'sat' && collapsed.has(table.parent.id)))
      continue;
    const folded = collapsed.has(id) ? satellitesOf(vault, id).filter(isMember).length : 0;
    const unfolded = sceneTableOf(subject)(diagram.detail);
    tables.set(id, folded > 0 ? { ...unfolded, folded } : unfolded);
  }
  for (const table of [...derived].filter(isMember)) {
    const card = derivedCard(table, diagram.detail);
    tables.set(table.id, { id: table.id, table: shapeOf(table), card, folded: 0 });
  }
  const lines: SceneLine[] = [];
  for (const child of tables.values()) lines.push(...linesToParents(child, tables, vault));
  return { tables, lines };
}

/** The ids of the tables that it hangs on, or reads. */
export function upstreamOf(table: SceneTable['table']): readonly string[] {
  return 'reads' in table ? table.reads : parentsOf(table).map(({ id }) => id);
}

export function linesToParents(
  { id, table, card }: SceneTable,
  tables: Scene['tables'],
  vault: Vault,
): SceneLine[] {
  if ('reads' in table) {
    const y = columnY(card, undefined);
    const route = { fromY: y, toY: y, spread: 0, prefersVertical: false };
    return table.reads
      .filter((from) => tables.has(from))
      .map((from) => ({ id: `${id}\n${from}`, from, to: id, kind: 'derived', ...route }));
  }
  if (table.stereotype === 'sat') {
    const parent = tables.get(table.parent.id);
    if (!parent) return [];
    const route = {
      fromY: columnY(parent.card, undefined),
      toY: columnY(card, undefined),
      spread: 0,
      prefersVertical: true,
    };
    return [{ id: `${id}\nparent`, from: parent.id, to: id, kind: 'satellite', ...route }];
  }
  if (table.stereotype !== 'lnk') return [];
  const drivingKeys = satellitesOf(vault, id).flatMap(
    (each) => (each.table.stereotype === 'sat' && each.table.drivingKeys) || [],
  );
  return table.parents.flatMap(({ hub, column }, index): SceneLine[] => {
    const parent = tables.get(hub.id);
    if (!parent) return [];
    const twins = table.parents.filter((each) => each.hub.id === hub.id);
    return [
      {
        id: `${id}\n${index}`,
        from: hub.id,
        to: id,
        kind: drivingKeys.includes(column) ? 'driving' : 'link',
        fromY: columnY(parent.card, hub.keyColumn),
        toY: columnY(card, column),
        spread:
          (twins.findIndex((each) => each.column === column) - (twins.length - 1) / 2) * SPREAD,
        prefersVertical: false,
      },
    ];
  });
}

/** The tables, their satellites, the links that touch them, the hubs of those links, and what is derived. */
export function withNeighbours(
  vault: Vault,
  ids: readonly string[],
  derived: Iterable<DerivedTable> = [],
): string[] {
  const found = new Set(ids);
  const tableOf = (id: string): Table | undefined => vault.tables.get(id)?.table;
  for (const id of ids) {
    const table = tableOf(id);
    if (table?.stereotype === 'sat') found.add(table.parent.id);
    for (const child of vault.children.get(id) ?? []) found.add(child.id);
  }
  for (const id of [...found]) {
    const table = tableOf(id);
    if (table?.stereotype === 'lnk') for (const { hub } of table.parents) found.add(hub.id);
  }
  const chosen = new Set(ids);
  for (const { id, reads } of derived) {
    if (chosen.has(id)) for (const read of reads) found.add(read);
    else if (reads.some((read) => chosen.has(read))) found.add(id);
  }
  return [...found];
}
