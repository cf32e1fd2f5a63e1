import Papa from 'papaparse';
import { MOST_COLUMNS, tooManyColumns } from '../limits';
import { requireMerged } from '../merge-conflict';
import { InputError } from '../problem';
import { counted, quoted } from '../wording';
import { columnKey, findLayout, hasContent, withoutSpacing } from './csv-layout';

/** One file of a source's data. */
export interface CsvFile {
  readonly file: string;
  readonly text: string;
}

export interface CsvRow {
  /** Where the row starts in the file, counted from 1. */
  readonly line: number;
  /** One per column name. */
  readonly cells: readonly string[];
}

interface CsvTable {
  readonly headerLine: number;
  readonly names: readonly string[];
  /** Parses as it is read, so that a large file is never held as rows. Can be read once. */
  readonly rows: Iterable<CsvRow>;
}

export interface CsvForm {
  readonly delimiter: string;
  /** As the file has it. */
  readonly header: readonly string[];
}

/** Offered the text at the start of a row. Returns how many characters of whole rows it has taken. */
export type Shortcut = (text: string, offset: number, form: CsvForm) => number;

/** Enough for the header, which is all that many callers want. */
const FIRST_STRETCH = 100;
const ROWS_PER_STRETCH = 5000;
const LOOKS_LIKE_A_VALUE = /^-?\d[\d.,:/ -]*$/;
const TOTAL = /^((grand|sub) ?)?(totals?|sum|summe|gesamt(summe)?):?$/i;

/** `knownNames`, the columns that the caller expects, help to find the header. */
export function openCsv(
  csv: CsvFile,
  knownNames: readonly string[] = [],
  shortcut?: Shortcut,
): CsvTable {
  const { file } = csv;
  const unmarked = csv.text.replace(/^\uFEFF+/, '');
  const text = unmarked.includes('\r') ? unmarked.replace(/\r\n?/g, '\n') : unmarked;
  requireMerged(file, text);
  const { delimiter, titleRows, isSpaced } = findLayout(text, knownNames);
  const body = isSpaced ? withoutSpacing(text, delimiter) : text;
  let passOver = (_offset: number): number => 0;
  const records = readRecords(file, body, delimiter, (offset) => passOver(offset));
  for (let skipped = 0; skipped < titleRows; skipped++) records.next();
  const header = records.next().value;
  if (!header)
    throw new InputError(`${file}:1: The file is empty. It needs a row of column names.`);

  const names = readNames(file, header, knownNames);
  const places = names.flatMap((name, index) => (name ? index : []));
  const width = (places.at(-1) ?? 0) + 1;
  if (shortcut && places.length === names.length)
    passOver = (offset) => shortcut(body, offset, { delimiter, header: header.cells });

  function* rows(): Generator<CsvRow> {
    let last: CsvRow | undefined;
    for (const { line, cells } of records) {
      const isEven = cells.length === width && places.length === width;
      const stray = isEven ? -1 : cells.findIndex((cell, at) => !names[at] && hasContent(cell));
      if (stray >= 0 && stray < names.length) {
        throw new InputError(
          `${file}:${line}: Column ${stray + 1} has values but no name in line ${header?.line}. Name it, and keep to one header row.`,
        );
      }
      if (stray >= 0 || cells.length < width) {
        throw new InputError(
          `${file}:${line}: This row has ${counted(cells.length, 'value')}, but the header in line ${header?.line} has ${counted(width, 'column')}. Check its separators and quotes, or remove it if it is no data.`,
        );
      }
      if (width > 1 && cells[0] === header?.cells[0] && cells.join() === header?.cells.join()) {
        throw new InputError(
          `${file}:${line}: This row repeats the header. Keep to one table with one header row.`,
        );
      }
      last = { line, cells: isEven ? cells : places.map((place) => cells[place] ?? '') };
      yield last;
    }
    if (last && isTotal(last.cells)) {
      throw new InputError(`${file}:${last.line}: The last row looks like a total. Remove it.`);
    }
  }
  return { headerLine: header.line, names: names.filter(Boolean), rows: rows() };
}

/** An empty name marks a column that must stay empty. */
function readNames(file: string, { line, cells }: CsvRow, known: readonly string[]): string[] {
  const names = cells.map((cell) => cell.normalize('NFC').trim().replace(/\s+/g, ' '));
  const refuse = (cause: string): InputError => new InputError(`${file}:${line}: ${cause}`);
  if (names.filter(Boolean).length > MOST_COLUMNS) throw refuse(tooManyColumns('The header'));
  if (names.some((name) => /\p{Cc}/u.test(name))) {
    throw refuse('This is no CSV text. Save the file as CSV in UTF-8.');
  }
  const [first = ''] = names;
  if (LOOKS_LIKE_A_VALUE.test(first) && !known.includes(first)) {
    throw refuse(`${quoted(first)} is a value, not a column name. Add a header row above it.`);
  }
  const seen = new Set<string>();
  for (const name of names.filter(Boolean)) {
    // Fields that differ only in case can each have their column, if it is spelled exactly.
    const isToldApart = (): boolean =>
      known.includes(name) && names.indexOf(name) === names.lastIndexOf(name);
    if (seen.has(columnKey(name)) && !isToldApart())
      throw refuse(`Two columns are named ${quoted(name)}. Rename one.`);
    seen.add(columnKey(name));
  }
  // R and pandas write their row numbers under an empty name.
  return first === '' && !seen.has('column_1') ? names.with(0, 'column_1') : names;
}

export function isTotal(cells: readonly string[]): boolean {
  const [label = '', ...sums] = cells.filter(hasContent).map((cell) => cell.trim());
  const isSum = (cell: string): boolean => LOOKS_LIKE_A_VALUE.test(cell);
  return TOTAL.test(label) && sums.length > 0 && sums.every(isSum);
}

/** The rows that have content, parsed a stretch at a time. */
function* readRecords(
  file: string,
  text: string,
  delimiter: string,
  passOver: (offset: number) => number,
): Generator<CsvRow, undefined> {
  // The parser may search the whole rest for a quote, so the number of stretches is kept small.
  const mostRows = Math.max(ROWS_PER_STRETCH, Math.floor(text.length / 2000));
  let [offset, line, stretchRows] = [0, 1, FIRST_STRETCH];
  const advance = (end: number): void => {
    for (let at = text.indexOf('\n', offset); at >= 0 && at < end; at = text.indexOf('\n', at + 1))
      line++;
    offset = end;
  };
  while (offset < text.length) {
    const taken = passOver(offset);
    if (taken > 0) {
      advance(offset + taken);
      stretchRows = FIRST_STRETCH;
    }
    const stretch: CsvRow[] = [];
    const start = offset;
    // The leading line break keeps the parser from dropping a value's U+FEFF as a byte-order mark.
    const from = start > 0 ? start - 1 : 0;
    Papa.parse<string[]>(text.slice(from), {
      delimiter,
      newline: '\n',
      fastMode: false,
      step: ({ data, errors, meta }, parser) => {
        if (errors[0]) throw new InputError(`${file}:${line}: ${quoteProblem(errors[0])}`);
        if (data.some(hasContent)) stretch.push({ line, cells: data });
        advance(from + meta.cursor);
        if (stretch.length === stretchRows) parser.abort();
      },
    });
    yield* stretch;
    stretchRows = Math.min(mostRows, stretchRows * 2);
  }
}

function quoteProblem({ code }: Papa.ParseError): string {
  return code === 'MissingQuotes'
    ? 'A quote opens in this row and never closes. Close it, or double it if it is part of the value.'
    : 'A quoted value in this row goes on after its closing quote. Double the quotes inside a value.';
}
