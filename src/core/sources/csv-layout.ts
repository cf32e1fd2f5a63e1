import Papa from 'papaparse';
import { groupBy } from '../collections';

/** How a CSV file is laid out, judged by its first rows. */
interface CsvLayout {
  readonly delimiter: string;
  /** How many rows with content stand above the header. */
  readonly titleRows: number;
  /** The header has a space after each separator, so such a space belongs to no value. */
  readonly isSpaced: boolean;
}

const ROWS_TO_JUDGE = 60;
const CHARACTERS_TO_JUDGE = 200_000;

// On a tie the earlier one wins: a comma is the likeliest to be part of a value.
const DELIMITERS = ['\t', ';', '|', ','];

export function hasContent(cell: string): boolean {
  return cell.trim() !== '';
}

/** Equal for a header and a field that differ only in case, padding or Unicode form. */
export function columnKey(name: string): string {
  return name
    .normalize('NFC')
    .trim()
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .toLowerCase();
}

export function findLayout(text: string, knownNames: readonly string[]): CsvLayout {
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  const known = new Set(knownNames.map(columnKey));
  // Under a wrong separator a quote never closes, and the first row would be the whole file.
  const start = text.slice(0, text.indexOf('\n', CHARACTERS_TO_JUDGE) + 1 || undefined);
  const candidates = (declared ? [declared] : DELIMITERS).map((delimiter) =>
    judge(start, delimiter, known),
  );
  const best = candidates.reduce((a, b) =>
    (b.namesFound - a.namesFound || b.evenRows - a.evenRows || b.width - a.width) > 0 ? b : a,
  );
  // A single column has no separator, so the commas in its values are just commas.
  const isSingleColumn = best.width === 1 && best.namesFound <= 1;
  return isSingleColumn ? { ...best, delimiter: Papa.UNIT_SEP } : best;
}

/** Drops the space after each separator that stands outside quotes. */
export function withoutSpacing(text: string, delimiter: string): string {
  const mark = `\\u{${delimiter.charCodeAt(0).toString(16)}}`;
  return text.replace(new RegExp(`(?:^|(${mark}) ?)((?:"[^"]*")+)|(${mark}) `, 'gmu'), '$1$2$3');
}

interface Candidate extends CsvLayout {
  readonly width: number;
  readonly evenRows: number;
  readonly namesFound: number;
}

function judge(text: string, delimiter: string, known: ReadonlySet<string>): Candidate {
  const rows: string[][] = [];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    fastMode: false,
    step: ({ data }, parser) => {
      if (data.some(hasContent)) rows.push(data);
      if (rows.length === ROWS_TO_JUDGE) parser.abort();
    },
  });
  const filled = rows.map((row) => row.filter(hasContent).length);
  const named = rows.map((row) => row.filter((cell) => known.has(columnKey(cell))).length);
  const namesFound = Math.max(0, ...named);

  const usual = [...groupBy(rows, (row) => row.length).values()].reduce<string[][]>(
    (a, b) => (b.length > a.length || (b.length === a.length && a[0]?.length === 1) ? b : a),
    [],
  );
  const usualWidth = usual[0]?.length ?? 1;
  const mostFilled = Math.max(0, ...usual.map((row) => row.filter(hasContent).length));
  // A title or a note fills few cells. A header that is merely short must stay the header.
  const isHeader = (row: readonly string[], index: number): boolean => {
    const count = filled[index] ?? 0;
    return count * 2 > mostFilled && (row.length >= usualWidth || count > 2);
  };
  const titleRows = namesFound > 0 ? named.indexOf(namesFound) : rows.findIndex(isHeader);
  const width = rows[titleRows]?.length ?? 1;
  const evenRows = width > 1 ? rows.filter((row) => row.length === width).length : 0;
  const later = rows[titleRows]?.slice(1).filter(hasContent) ?? [];
  const isSpaced = later.length > 0 && later.every((cell) => cell.startsWith(' '));
  return { delimiter, titleRows: Math.max(0, titleRows), isSpaced, width, evenRows, namesFound };
}
