import { mappingsOf, type Outline, type Table } from '../compiler/outline';
import type { Vault } from '../model/vault';
import type { Point } from '../project/diagram';
import { hardRules } from '../staging/hard-rules';
import { cardHeight, cardOf, cardWidth, columnY, rowCentre } from './card';
import type { Rect } from './geometry';
import { linesToParents, type Scene, type SceneLine, type SceneTable } from './scene';

/** No table id can equal this, as each holds a dot. */
export const SOURCE_CARD = 'source';

const COLUMN_GAP = 168;
const CARD_GAP = 24;

interface MappingScene extends Scene {
  readonly source: Rect;
  readonly positions: ReadonlyMap<string, Point>;
}

/** One source as a card, the tables that its columns feed, and behind them those it feeds by keys alone. */
export function mappingScene(vault: Vault, outline: Outline): MappingScene {
  const rowOf = new Map(outline.fields.map(({ name }, index) => [name, index]));
  const meanRow = (table: Table): number => {
    const rows = mappingsOf(table).map(({ field }) => rowOf.get(field) ?? 0);
    return rows.reduce((sum, row) => sum + row, 0) / Math.max(1, rows.length);
  };
  const tables = new Map<string, SceneTable>();
  for (const { id } of outline.tables) {
    const subject = vault.tables.get(id);
    if (subject)
      tables.set(id, { id, table: subject.table, card: cardOf(subject, 'complete'), folded: 0 });
  }

  const source = {
    x: 0,
    y: 0,
    width: cardWidth(outline.name) + 24,
    height: cardHeight(outline.fields.length),
  };
  const mapped = outline.tables
    .filter((table) => mappingsOf(table).length > 0)
    .sort((a, b) => meanRow(a) - meanRow(b));
  const keyed = outline.tables.filter((table) => mappingsOf(table).length === 0);
  const positions = new Map<string, Point>();
  let x = source.width + COLUMN_GAP;
  for (const column of [
    mapped,
    keyed.filter(({ stereotype }) => stereotype !== 'sat'),
    keyed.filter(({ stereotype }) => stereotype === 'sat'),
  ]) {
    const cards = column.flatMap(({ id }) => tables.get(id) ?? []);
    let y =
      (source.height - cards.reduce((sum, { card }) => sum + card.height + CARD_GAP, -CARD_GAP)) /
      2;
    for (const { id, card } of cards) {
      positions.set(id, [x, y]);
      y += card.height + CARD_GAP;
    }
    x += Math.max(0, ...cards.map(({ card }) => card.width + COLUMN_GAP / 2));
  }

  const mappingLines = mapped.flatMap((table) =>
    mappingsOf(table).flatMap(({ field, column, path }): SceneLine[] => {
      const card = tables.get(table.id)?.card;
      const name = column?.name ?? ('keyColumn' in table ? table.keyColumn : undefined);
      if (!card) return [];
      const route = {
        fromY: rowCentre(rowOf.get(field) ?? 0),
        toY: columnY(card, name),
        spread: 0,
        prefersVertical: false,
      };
      return [
        {
          id: path.join(),
          from: SOURCE_CARD,
          to: table.id,
          kind: 'mapping',
          field,
          column: name,
          ...route,
        },
      ];
    }),
  );
  const reads = new Map([...hardRules(outline)].map(([{ name }, rule]) => [name, rule.reads]));
  const ruleLines = mappingLines.flatMap((line) =>
    (reads.get(line.field ?? '') ?? [])
      .filter(({ name }) => name !== line.field)
      .map(({ name }) => ({
        ...line,
        id: `${line.id} ${name}`,
        field: name,
        fromY: rowCentre(rowOf.get(name) ?? 0),
        isRuleInput: true,
      })),
  );
  const keyLines = keyed
    .flatMap(({ id }) => tables.get(id) ?? [])
    .flatMap((child) => linesToParents(child, tables, vault))
    .map((line) => ({ ...line, prefersVertical: false }));
  return { tables, lines: [...mappingLines, ...ruleLines, ...keyLines], source, positions };
}
