import { InputError } from './problem';
import { counted } from './wording';

// docs/limits.md states these.
const MEGABYTE = 1024 ** 2;
export const MOST_BYTES = 400 * MEGABYTE;
export const MOST_ZIP_BYTES = 1000 * MEGABYTE;
/** For a DVPD document, a profile, a diagram and the manifest. */
export const MOST_MODEL_BYTES = 20 * MEGABYTE;
const MOST_TABLES = 25_000;
export const MOST_COLUMNS = 4096;
/** Of one DVPD document: each table counts once for each of its relations. */
export const MOST_LOADS = 10_000;
/** Of one DVPD document: the columns and key parts of all those loads. */
export const MOST_LOADED_VALUES = 500_000;
/** For the formats that are held in memory as values: Excel, JSON and Parquet. */
const MOST_CELLS = 25_000_000;
export const DEEPEST_NESTING = 100;

/** For reading a Parquet file. The library trusts what a page says, so a damaged one can stall it. */
export function decodingSeconds(cells: number): number {
  return 10 + cells / 20_000;
}

export function decodingGivenUp(file: string): string {
  return `${file}: Reading this file passed the limit of time or memory. It is damaged, or too large.`;
}

export function tooManyColumns(table: string): string {
  return `${table} has more than ${counted(MOST_COLUMNS, 'column')}, which is the limit.`;
}

export function largerThan(most: number): string {
  return `larger than ${counted(most / MEGABYTE, 'MB', 'MB')}, which is the limit`;
}

export function requireSize(
  file: string,
  bytes: number,
  what = 'This file',
  most = MOST_BYTES,
): void {
  if (bytes > most) throw new InputError(`${file}: ${what} is ${largerThan(most)}.`);
}

export function requireCells(file: string, cells: number): void {
  if (cells <= MOST_CELLS) return;
  throw new InputError(
    `${file}: There are more than ${counted(MOST_CELLS, 'cell')}, which is the limit. Import a part of the rows.`,
  );
}

export function requireTables(file: string, tables: number): void {
  if (tables <= MOST_TABLES) return;
  throw new InputError(
    `${file}: There are more than ${counted(MOST_TABLES, 'table')}, which is the limit. Import them in parts.`,
  );
}
