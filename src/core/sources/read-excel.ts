import { strFromU8, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { InputError } from '../problem';
import { findLayout, hasContent } from './csv-layout';
import { kindOf } from './infer-type';
import { printCsv } from './print-csv';
import { readNumber } from './read-number';
import { Literal } from './records/value';
import { workbookParts } from './workbook-parts';

interface Sheet {
  readonly name: string;
  /** As CSV, with a line for each row of the sheet. */
  readonly text: string;
  /** The texts that stand above a number with a fraction. One of them is its column's name. */
  readonly aboveFractions: ReadonlySet<string>;
  /** It has a single cell, as a cover sheet does. */
  readonly isNote: boolean;
}

const SIGNIFICANT_DIGITS = 15;
const DAMAGE =
  'This workbook is damaged, has a password, or is no .xlsx file. Save it again as .xlsx.';
const UNPACKED = { level: 0, mtime: '2000-01-02' } as const;
const ROWS_FOR_NAMES = 60;

/** The sheets that have content. */
export async function readExcel(file: string, bytes: Uint8Array): Promise<Sheet[]> {
  try {
    const parts = workbookParts(file, bytes, DAMAGE);
    const firstDay = firstDayOf(parts);
    const sheets = await readWorkbook(zipSync(parts, UNPACKED), { trim: false, parseNumber });
    return sheets
      .filter(({ data }) => data.length > 0)
      .map(({ sheet, data }) => toSheet(sheet, data, firstDay));
  } catch (error) {
    if (error instanceof InputError || !(error instanceof Error)) throw error;
    throw new InputError(`${file}: ${DAMAGE} (${error.message})`);
  }
}

/** The day that the workbook counts from. A time of day is stored as a moment of that day. */
function firstDayOf({ 'xl/workbook.xml': xml }: Record<string, Uint8Array>): string {
  return xml && /date1904="(1|true)"/.test(strFromU8(xml)) ? '1904-01-01' : '1899-12-30';
}

/** Excel stores 17 digits and shows 15, so that 0.1 + 0.2 is 0.3. */
function parseNumber(stored: string): Literal {
  if (/^-?\d+$/.test(stored)) return new Literal(stored);
  const shown = Number(stored).toPrecision(SIGNIFICANT_DIGITS);
  return new Literal(readNumber(shown, '.') ?? stored);
}

function momentText(date: Date, firstDay: string): string {
  // The library rounds down, which can leave a whole second one millisecond short.
  const time = date.getTime() + (date.getUTCMilliseconds() === 999 ? 1 : 0);
  const [day = '', clock = ''] = new Date(time)
    .toISOString()
    .replace(/(\.000)?Z$/, '')
    .split('T');
  if (day === firstDay) return clock;
  return clock === '00:00:00' ? day : `${day} ${clock}`;
}

function toSheet(name: string, data: readonly (readonly unknown[])[], firstDay: string): Sheet {
  const cellText = (cell: unknown): string => {
    if (cell instanceof Literal) return cell.text;
    return cell instanceof Date ? momentText(cell, firstDay) : String(cell ?? '');
  };
  const width = data[0]?.length ?? 0;
  const places = Array.from({ length: width }, (_, at) => at).filter((at) =>
    data.some((row) => cellText(row[at]) !== ''),
  );
  const hasFraction = (cell: unknown): boolean =>
    cell instanceof Literal && cell.text.includes('.');
  const top = data.filter((row) => row.some((cell) => cell !== null)).slice(0, ROWS_FOR_NAMES);
  const aboveFractions = places
    .filter((at) => data.some((row) => hasFraction(row[at])))
    .flatMap((at) => top.map((row) => cellText(row[at])));
  const rows = data.map((row) => places.map((at) => cellText(row[at])));
  nameSideColumns(rows);
  return {
    name,
    text: printCsv(rows, places.length),
    aboveFractions: new Set(aboveFractions),
    isNote: top.length === 1 && places.length === 1,
  };
}

/** People keep notes and formulas to the right of a table, under no name. */
function nameSideColumns(rows: string[][]): void {
  const top = rows.filter((row) => row.some(hasContent)).slice(0, ROWS_FOR_NAMES);
  const { titleRows } = findLayout(printCsv(top, top[0]?.length ?? 0), []);
  const [header = [], first = []] = top.slice(titleRows);
  // Words right below the gap are more likely the second row of a merged header.
  if (first.every((cell) => kindOf(cell.trim()) === 'text') && !first.every(hasContent)) return;
  for (let at = header.findLastIndex(hasContent) + 1; at < header.length; at++)
    header[at] = `column_${at + 1}`;
}
