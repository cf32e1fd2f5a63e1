import type { DataType } from '../sql/data-type';
import { TEXT } from '../sql/type-fit';
import type { CsvForm } from './csv-rows';
import { ISO_DATE, ISO_TIME } from './read-moment';
import type { Side } from './spelling';

// Most rows of most files need no reading: a database's own CSV reader and casts give the values
// that ours would. These patterns prove it for a row without taking it apart. They may turn down a
// good row, which is then read as usual, and must never pass one that would be read differently.

/** Rows as the file has them. An empty cell is NULL, with or without quotes. */
export interface PlainRows {
  readonly text: string;
  readonly delimiter: string;
  readonly count: number;
  /** The length of the longest row. */
  readonly longest: number;
  /** How many columns the file has, and for each field where the file has it, or -1. */
  readonly width: number;
  readonly places: readonly number[];
}

interface PlainField {
  readonly type: DataType;
  readonly place: number;
  /** The spelling that is tried first for a doubtful value, where that is known by now. */
  readonly side: Side | undefined;
}

const DELIMITERS = /^[\t;|,]$/;
/** A shorter run is not worth a statement of its own. */
const FEWEST_ROWS = 1000;
const MOST_CHARACTERS = 4_000_000;
/** This bounds what a pattern must remember. */
const LONGEST_TEXT = 50_000;
const SAFE_DIGITS = { 2: 4, 4: 9, 8: 18 };

function time(precision = 6): string {
  const fraction = precision > 0 ? `(?:\\.\\d{1,${Math.min(precision, 6)}})?` : '';
  return ISO_TIME + fraction;
}

/** Three digits after a point may be thousands, and a float would keep the sign of a zero. */
function number(whole: number, scale: number, side: Side | undefined): string {
  const notThousands = side === 0 ? '' : '(?!\\d{3}(?!\\d))';
  const fraction = scale > 0 && side !== 1 ? `(?:\\.${notThousands}\\d{1,${scale}})?` : '';
  return `(?:-(?=[0.]*[1-9]))?${whole > 0 ? `\\d{1,${whole}}` : '0'}${fraction}`;
}

function valuePattern(type: Exclude<DataType, { kind: 'text' }>, side: Side | undefined): string {
  switch (type.kind) {
    case 'integer':
      return number(SAFE_DIGITS[type.bytes], 0, side);
    case 'decimal': {
      const { precision = 18, scale = 4 } = type;
      return number(precision - scale, scale, side);
    }
    case 'float':
      return number(18, 18, side);
    case 'date':
      return ISO_DATE;
    case 'timestamp': {
      const zone = type.isZoned ? '(?:Z|[+-][01]\\d:[0-5]\\d)' : 'Z?';
      return `${ISO_DATE}[ T]${time(type.precision)}${zone}`;
    }
    case 'time':
      return time();
    case 'boolean':
      return '[01]|true|false|True|False|TRUE|FALSE';
    case 'uuid':
      return '[\\da-fA-F]{8}(?:-[\\da-fA-F]{4}){3}-[\\da-fA-F]{12}';
    case 'binary':
    case 'json':
      return '';
  }
}

function cellPattern(type: DataType, side: Side | undefined, delimiter: string): string {
  if (type.kind !== 'text') {
    const value = `(?:${valuePattern(type, side)}|)`;
    return `(?:${value}|"${value}")`;
  }
  const length = `{0,${Math.min(type.length ?? Infinity, LONGEST_TEXT)}}`;
  return `(?:"(?:[^"\\0]|"")${length}"|[^${delimiter}"\\n\\0]${length})`;
}

/** One pattern for each column of a row, or none if no row of this file is plain. */
function rowPatterns(
  delimiter: string,
  header: readonly string[],
  fields: readonly PlainField[],
): RegExp[] {
  const present = fields.filter(({ place }) => place >= 0);
  const byPlace = new Map(present.map((field) => [field.place, field]));
  const [first = ''] = header;
  if (!DELIMITERS.test(delimiter) || byPlace.size < present.length || first.includes('"'))
    return [];
  if (present.length === 0) return [];
  const mark = `[${delimiter}]`;
  const hasContent = `(?=(?:[^\\S\\n]|["${delimiter}]){0,4096}[^\\s"${delimiter}])`;
  const isNoHeader = `(?!"?${first.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}"?${mark})`;
  return header.map((_, place) => {
    const { type = TEXT, side } = byPlace.get(place) ?? {};
    const start = place === 0 ? `(?!\\uFEFF)${hasContent}${isNoHeader}` : '';
    // The last row with content is never plain, as it may be a total.
    const end = place === header.length - 1 ? `\\n${hasContent}` : mark;
    return new RegExp(start + cellPattern(type, side, delimiter) + end, 'y');
  });
}

/** The run of plain rows that starts at `offset`. */
export function plainRowsAt(
  text: string,
  offset: number,
  { delimiter, header }: CsvForm,
  fields: readonly PlainField[],
): PlainRows | undefined {
  const patterns = rowPatterns(delimiter, header, fields);
  const endOfRow = (start: number): number => {
    let at = start;
    for (const pattern of patterns) {
      pattern.lastIndex = at;
      if (!pattern.test(text)) return start;
      at = pattern.lastIndex;
    }
    return at;
  };
  let [end, count, longest] = [offset, 0, 0];
  while (count < FEWEST_ROWS || end - offset < MOST_CHARACTERS) {
    const next = endOfRow(end);
    if (next === end) break;
    longest = Math.max(longest, next - end);
    end = next;
    count++;
  }
  if (count < FEWEST_ROWS) return undefined;
  const places = fields.map(({ place }) => place);
  return { text: text.slice(offset, end), delimiter, count, longest, width: header.length, places };
}
