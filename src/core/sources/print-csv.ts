import { InputError } from '../problem';
import { columnKey } from './csv-layout';
import { type CsvFile, openCsv } from './csv-rows';

// Every separator that the reader knows is quoted, so that it cannot take one for ours.
const NEEDS_QUOTES = /[",;|\p{Cc}]|^\s|\s$/u;

function printCell(cell: string | undefined = ''): string {
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

export function printCsv(rows: Iterable<readonly (string | undefined)[]>, width: number): string {
  const lines: string[] = [];
  const places = Array.from({ length: width }, (_, at) => at);
  for (const row of rows) lines.push(places.map((at) => printCell(row[at])).join(','));
  return `${lines.join('\n')}\n`;
}

export interface HeaderChange {
  readonly renamed?: readonly [from: string, to: string];
  /** Columns that the file gets, empty, if it lacks them. */
  readonly added?: readonly string[];
}

/** The same rows under a changed header. A file that needs no change, or is broken, stays as it is. */
export function withHeader(
  csv: CsvFile,
  knownNames: readonly string[],
  { renamed, added = [] }: HeaderChange,
): string {
  try {
    const { names, rows } = openCsv(csv, knownNames);
    const present = new Set(names.map(columnKey));
    const [from, to] = renamed && !present.has(columnKey(renamed[1])) ? renamed : [];
    const header = [
      ...names.map((name) => (from && to && columnKey(name) === columnKey(from) ? to : name)),
      ...added.filter((name) => !present.has(columnKey(name))),
    ];
    if (header.every((name, at) => name === names[at])) return csv.text;
    return printCsv([header, ...Array.from(rows, ({ cells }) => cells)], header.length);
  } catch (error) {
    if (error instanceof InputError) return csv.text;
    throw error;
  }
}
