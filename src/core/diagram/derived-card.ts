import { memoize } from '../collections';
import type { DerivedKind } from '../derived/definitions';
import { type DerivedTable, isRefreshed, kindLabel } from '../derived/derived-table';
import type { Detail } from '../project/diagram';
import { canonicalType } from '../sql/data-type';
import { counted } from '../wording';
import { type Card, type CardRow, cardHeight, cardWidth } from './card';

const MOST_ROWS = 8;

const ROLES = {
  key: 'hash',
  parent_key: 'parent',
  business_key: 'key',
  content: 'content',
  technical: 'untracked',
} as const;

/** As much of a derived table as a drawing needs. */
export interface DerivedShape extends Pick<DerivedTable, 'id' | 'name' | 'comment' | 'reads'> {
  readonly stereotype: DerivedKind;
  readonly label: string;
}

export const shapeOf = memoize(
  ({ id, name, comment, reads, kind, definition }: DerivedTable): DerivedShape => ({
    id,
    name,
    comment,
    reads,
    stereotype: kind,
    label: kindLabel({ definition }),
  }),
);

/** The columns that every table of its kind has are summed up in the footnote. */
export function derivedCard(table: DerivedTable, detail: Detail): Card {
  const width = cardWidth(table.name);
  if (detail === 'name')
    return { keyRows: [], bodyRows: [], footnote: undefined, width, height: cardHeight(0) };
  const satellites = table.kind === 'pit' ? table.pointers.map(({ satellite }) => satellite) : [];
  const own = table.columns.filter(
    (column) => column.class !== 'technical' && column.origins.length > 0,
  );
  const rows = [
    ...(table.kind === 'pit' ? own.slice(0, 1) : own).map(
      ({ name, type, class: kind }): CardRow => {
        const isKey = kind === 'key' || kind === 'parent_key';
        return {
          name,
          label: name,
          role: ROLES[kind],
          type: isKey ? '' : canonicalType(type).toLowerCase(),
        };
      },
    ),
    ...satellites.map(
      ({ id, name }): CardRow => ({ name: id, label: name, role: 'parent', type: '' }),
    ),
  ];
  // A fact has so many keys that they would crowd out its measures.
  const raw = new Set(table.kind === 'fact' ? table.keys.map(({ name }) => name) : []);
  const shown = rows
    .filter(({ name, role }) => !raw.has(name) && (detail === 'all' || role !== 'content'))
    .slice(0, MOST_ROWS);
  const hidden = rows.length - shown.length;
  const summary = isRefreshed(table)
    ? `Every ${table.definition.snapshots.every}`
    : kindLabel(table).replace(' dimension', '');
  const footnote = hidden > 0 ? `${summary}, ${counted(hidden, 'more column')}` : summary;
  return { keyRows: [], bodyRows: shown, footnote, width, height: cardHeight(shown.length + 1) };
}
