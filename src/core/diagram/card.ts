import { memoize, memoizeValues } from '../collections';
import { hashedColumns, isKeyPart } from '../compiler/columns';
import type { DataColumn, Table } from '../compiler/outline';
import { personalColumns } from '../model/personal';
import type { VaultTable } from '../model/vault';
import type { Detail } from '../project/diagram';
import { canonicalType } from '../sql/data-type';
import { isCounter } from '../staging/counters';
import { counted } from '../wording';
import type { DerivedShape } from './derived-card';
import { type Size, snap } from './geometry';

// A card's size follows from its rows alone, so layout needs no browser to measure it.
export const HEADER_HEIGHT = 34;
export const ROW_HEIGHT = 20;
export const ROW_PADDING = 4;
const MOST_ROWS = 12;

export interface CardRow {
  readonly name: string;
  readonly label: string;
  readonly type: string;
  readonly role: 'hash' | 'parent' | 'key' | 'content' | 'untracked';
  readonly isPersonal?: boolean;
}

export interface Card extends Size {
  /** The rows that make up the key of a hub or link. */
  readonly keyRows: readonly CardRow[];
  readonly bodyRows: readonly CardRow[];
  /** A last line that says what is left out, or what to do next. */
  readonly footnote: string | undefined;
}

/** The Mapping view shows every column, however many. */
type CardDetail = Detail | 'complete';

function dataRow(subject: VaultTable, column: DataColumn): CardRow {
  const isKey = isKeyPart(column) || column.isMultiActiveKey;
  const role = isKey ? 'key' : column.class === 'content' ? 'content' : 'untracked';
  const type = canonicalType(column.type).toLowerCase();
  const isPersonal = personalColumns(subject).has(column.name);
  return { name: column.name, label: column.name.toLowerCase(), type, role, isPersonal };
}

function hashRow(name: string, role: 'hash' | 'parent'): CardRow {
  return { name, label: name.toLowerCase(), type: '', role };
}

function emptyNote({ table, draft }: VaultTable): string | undefined {
  if (table.stereotype === 'lnk') {
    if (table.isStructural) return undefined;
    if (table.parents.length < 2 && draft) return 'Connect hubs to it';
    return draft && 'No source has all its keys';
  }
  if (table.dataColumns.length > 0) return undefined;
  if (table.stereotype === 'hub')
    return table.isStructural ? undefined : 'Drop its business key here';
  if (table.stereotype === 'ref' || (draft && !table.trackedRelation)) return 'Drop columns here';
  const driving = table.drivingKeys?.join(', ').toLowerCase();
  return driving ? `Driven by ${driving}` : 'When the link is active';
}

export function cardWidth(title: string): number {
  // Widths step by two grid units, so that any two cards can share a centre line.
  return 216 + 2 * snap(Math.min(72, Math.max(0, (title.length - 20) * 3.5)));
}

export function cardHeight(rows: number): number {
  return HEADER_HEIGHT + (rows > 0 ? rows * ROW_HEIGHT + 2 * ROW_PADDING : 0);
}

function buildCard(subject: VaultTable, detail: CardDetail): Card {
  const { table } = subject;
  const width = cardWidth(table.name);
  if (detail === 'name')
    return { keyRows: [], bodyRows: [], footnote: undefined, width, height: HEADER_HEIGHT };
  const keyRows =
    'keyColumn' in table
      ? [
          hashRow(table.keyColumn, 'hash'),
          ...hashedColumns(table).map((column) => dataRow(subject, column)),
        ]
      : [];
  const parents =
    table.stereotype === 'lnk' ? table.parents.map(({ column }) => hashRow(column, 'parent')) : [];
  const content = table.dataColumns
    .filter((column) => !isKeyPart(column))
    .sort((a, b) => a.positionPriority - b.positionPriority)
    .map((column) => dataRow(subject, column));
  const isLong = detail === 'all' && content.length > MOST_ROWS;
  const shown =
    detail === 'keys'
      ? content.filter(({ role }) => role === 'key')
      : content.slice(0, isLong ? MOST_ROWS - 1 : undefined);
  const hidden = content.length - shown.length;
  const footnote =
    hidden > 0 ? counted(hidden, shown.length > 0 ? 'more column' : 'column') : emptyNote(subject);
  const bodyRows = [...parents, ...shown];
  return {
    keyRows,
    bodyRows,
    footnote,
    width,
    height: cardHeight(keyRows.length + bodyRows.length + (footnote ? 1 : 0)),
  };
}

const cards = memoize((subject: VaultTable) =>
  memoizeValues((detail: CardDetail) => buildCard(subject, detail)),
);

export function cardOf(subject: VaultTable, detail: CardDetail): Card {
  return cards(subject)(detail);
}

export function rowCentre(index: number): number {
  return HEADER_HEIGHT + ROW_PADDING + (index + 0.5) * ROW_HEIGHT;
}

/** How far below the card's top a column is drawn. The footnote stands for those left out. */
export function columnY(card: Card, column: string | undefined): number {
  if (column === undefined) return HEADER_HEIGHT / 2;
  const rows = card.keyRows.concat(card.bodyRows);
  const index = rows.findIndex(({ name }) => name === column);
  if (index >= 0) return rowCentre(index);
  return card.footnote ? rowCentre(rows.length) : HEADER_HEIGHT / 2;
}

/** The kind of table, in the field's words. */
export function kindOf(table: Table | DerivedShape): string {
  if ('label' in table) return table.label;
  switch (table.stereotype) {
    case 'hub':
      return 'Hub';
    case 'lnk':
      return 'Link';
    case 'ref':
      return 'Reference table';
    case 'sat':
      if (isCounter(table)) return 'Counter satellite';
      if (table.isMultiActive) return 'Multi-active satellite';
      return table.dataColumns.length === 0 && (table.trackedRelation || table.path[0] !== 'drafts')
        ? 'Effectivity satellite'
        : 'Satellite';
  }
}

const LETTER_WIDTH = 0.6;
const LINE_HEIGHT = 1.1;

/** The largest font size up to `wanted` at which the name, broken after underscores, fits the card. */
export function fittedFontSize(name: string, { width, height }: Size, wanted: number): number {
  const words = name.split(/(?<=_)/).map((word) => word.length);
  const fits = (size: number): boolean => {
    const perLine = (width - 12 - 1.2 * size) / (size * LETTER_WIDTH);
    let [lines, used] = [1, 0];
    for (const word of words) {
      if (used + word > perLine) [lines, used] = [lines + 1, 0];
      used += word;
    }
    return Math.max(...words) <= perLine && lines * size * LINE_HEIGHT <= height - 4;
  };
  let size = height === HEADER_HEIGHT ? Math.min(wanted, 15) : wanted;
  while (size > 12 && !fits(size)) size--;
  return size;
}
