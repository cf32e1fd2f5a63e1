import type { Stereotype } from '../dvpd/document-schema';
import type { Note } from '../project/diagram';
import { type CardRow, HEADER_HEIGHT, kindOf, rowCentre } from './card';
import { bounds, type Rect, rectAt, routePath } from './geometry';
import type { Scene, SceneTable } from './scene';

export type DiagramColours = Readonly<
  Record<Stereotype | 'canvas' | 'surface' | 'text' | 'muted' | 'line' | 'note', string>
>;

export const NOTE_SIZE = { width: 216, height: 112 };
const MARGIN = 32;
const LETTERS: Record<SceneTable['table']['stereotype'], string> = {
  hub: 'H',
  lnk: 'L',
  sat: 'S',
  ref: 'R',
  pit: 'P',
  bridge: 'B',
  dimension: 'D',
  fact: 'F',
};

function escaped(text: string): string {
  return text
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/\p{Cc}/gu, ' ');
}

function label(x: number, y: number, fill: string, text: string, attributes = ''): string {
  return `<text x="${x}" y="${y}" fill="${fill}" dominant-baseline="central" ${attributes}>${escaped(text)}</text>`;
}

function shortened(text: string, width: number): string {
  const most = Math.floor(width / 6.6);
  return text.length > most ? `${[...text].slice(0, most - 1).join('')}…` : text;
}

function drawCard(
  title: string,
  letter: string,
  tint: string,
  rect: Rect,
  rows: readonly Pick<CardRow, 'label' | 'type' | 'role'>[],
  colours: DiagramColours,
): string {
  const { x, y, width, height } = rect;
  const lines = rows.flatMap((row, index) => [
    label(
      12,
      rowCentre(index),
      row.role === 'untracked' ? colours.muted : colours.text,
      shortened(row.label, width - 28 - row.type.length * 5.6),
      row.role === 'key' ? 'font-weight="600"' : '',
    ),
    label(
      width - 12,
      rowCentre(index),
      colours.muted,
      row.type,
      'text-anchor="end" font-size="10"',
    ),
  ]);
  return [
    `<g transform="translate(${x} ${y})">`,
    `<rect width="${width}" height="${height}" rx="8" fill="${colours.surface}" stroke="${tint}"/>`,
    `<rect x="8" y="8" width="18" height="18" rx="5" fill="${tint}"/>`,
    label(
      17,
      HEADER_HEIGHT / 2,
      colours.surface,
      letter,
      'text-anchor="middle" font-weight="700" font-size="11"',
    ),
    label(34, HEADER_HEIGHT / 2, colours.text, shortened(title, width - 44), 'font-weight="600"'),
    ...lines,
    '</g>',
  ].join('');
}

function drawTable({ table, card }: SceneTable, rect: Rect, colours: DiagramColours): string {
  const footnote = card.footnote
    ? [{ label: card.footnote, type: '', role: 'untracked' as const }]
    : [];
  const drawing = drawCard(
    table.name,
    LETTERS[table.stereotype],
    'reads' in table ? colours.muted : colours[table.stereotype],
    rect,
    [...card.keyRows, ...card.bodyRows, ...footnote],
    colours,
  );
  return `<g><title>${escaped(`${kindOf(table)} ${table.id}`)}</title>${drawing}</g>`;
}

function drawNote({ text, position: [x, y] }: Note, colours: DiagramColours): string {
  const lines = text.match(/\S.{0,29}(?=\s|$)|\S{30}/gu) ?? [];
  const height = Math.max(NOTE_SIZE.height, lines.length * 17 + 20);
  const labels = lines.map((line, index) => label(x + 10, y + 18 + index * 17, colours.text, line));
  return `<rect x="${x}" y="${y}" width="${NOTE_SIZE.width}" height="${height}" rx="6" fill="${colours.note}"/>${labels.join('')}`;
}

export interface Drawing {
  readonly scene: Scene;
  readonly rects: ReadonlyMap<string, Rect>;
  readonly notes: readonly Note[];
  /** Where a click on a table leads. */
  readonly linkOf?: (id: string) => string;
  /** The card of a Mapping view. */
  readonly source?: {
    readonly id: string;
    readonly name: string;
    readonly fields: readonly { name: string; type: string }[];
  };
}

/** A view as a picture that stands on its own. */
export function diagramSvg(
  { scene, rects, notes, source, linkOf }: Drawing,
  colours: DiagramColours,
): { svg: string; width: number; height: number } {
  const box = bounds([
    ...rects.values(),
    ...notes.map(({ position }) => rectAt(position, NOTE_SIZE)),
  ]);
  const [width, height] = [Math.ceil(box.width) + 2 * MARGIN, Math.ceil(box.height) + 2 * MARGIN];
  const lines = scene.lines.map((line) => {
    const [from, to] = [rects.get(line.from), rects.get(line.to)];
    const weight = line.kind === 'driving' ? 2.5 : 1.25;
    const dashes = line.kind === 'derived' ? ' stroke-dasharray="2 4"' : '';
    return from && to
      ? `<path d="${routePath(from, to, line)}" fill="none" stroke="${colours.line}" stroke-width="${weight}"${dashes}/>`
      : '';
  });
  const cards = [...rects].map(([id, rect]) => {
    const table = scene.tables.get(id);
    const card = table && drawTable(table, rect, colours);
    if (card) return linkOf ? `<a href="${escaped(linkOf(id))}">${card}</a>` : card;
    const rows = (source?.fields ?? []).map(({ name, type }) => ({
      label: name,
      type: type.toLowerCase(),
      role: 'content' as const,
    }));
    return id === source?.id ? drawCard(source.name, '≡', colours.muted, rect, rows, colours) : '';
  });
  const [left, top] = [box.x - MARGIN, box.y - MARGIN];
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${left} ${top} ${width} ${height}" font-family="Inter, system-ui, sans-serif" font-size="12">`,
    `<rect x="${left}" y="${top}" width="${width}" height="${height}" fill="${colours.canvas}"/>`,
    ...notes.map((note) => drawNote(note, colours)),
    ...lines,
    ...cards,
    '</svg>\n',
  ].join('\n');
  return { svg, width, height };
}
