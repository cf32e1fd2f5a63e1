import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import Papa from 'papaparse';
import readWorkbook from 'read-excel-file/universal';
import { workbook } from '../src/testing/workbook';
import { inTemporaryFolder, vaultwright, writeFolder } from './command-line';
import { duration, printTable, ROUNDS, ratio, sideBySide, timed } from './measure';
import { SALES_COLUMNS, salesCsv, salesRows } from './sales';

interface Importer {
  readonly file: string;
  readonly unit: string;
  /** A small size, and a large one. The third is ten times that. */
  readonly sizes: readonly [number, number];
  write(size: number): string | Uint8Array;
  /** What the library below the importer does with the same bytes. */
  library?(bytes: Uint8Array<ArrayBuffer>): unknown;
}

const tables = (count: number): number[] => Array.from({ length: count }, (_, at) => at);
const CONTENT = SALES_COLUMNS.slice(1);
/** Each table refers to one with a lower number, and the first to itself. */
const parentOf = (table: number): string => `topic${Math.floor(table / 3)}`;

function script(count: number): string {
  return tables(count)
    .map(
      (at) => `CREATE TABLE shop.topic${at} (topic${at}_no INTEGER PRIMARY KEY,
        parent_no INTEGER REFERENCES shop.${parentOf(at)}, ${CONTENT.map(([name, type]) => `${name} ${type}`)});`,
    )
    .join('\n');
}

function catalogue(count: number): string {
  const rows = tables(count).flatMap((at) => {
    const row = (kind: string, ...values: unknown[]): unknown[] => [
      `postgres:${kind}`,
      'shop',
      `topic${at}`,
      ...Array.from({ length: 7 }, (_, place) => values[place]),
    ];
    const columns = [[`topic${at}_no`, 'INTEGER'], ['parent_no', 'INTEGER'], ...CONTENT];
    return [
      row('table', '', 0),
      ...columns.map(([name, type], place) => row('column', name, place + 1, type)),
      row('primary', `topic${at}_no`, 1, `key${at}`),
      row('foreign', 'parent_no', 1, `parent${at}`, '', 'shop', parentOf(at), `${parentOf(at)}_no`),
    ];
  });
  return Papa.unparse(rows);
}

function json(count: number): string {
  const [names, ...rows] = salesRows(count);
  return JSON.stringify(rows.map((row) => Object.fromEntries(names.map((n, at) => [n, row[at]]))));
}

function parquet(count: number): Uint8Array {
  const [names, ...rows] = salesRows(count);
  const columnData = names.map((name, at) => ({
    name: `${name}`,
    data: rows.map((row) => row[at]),
  }));
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const schema = { unit: 'tables', sizes: [10, 200] } as const;
const data = { unit: 'rows', sizes: [100, 10_000] } as const;
const csv = {
  ...data,
  file: 'sales.csv',
  library: (bytes: Uint8Array) => Papa.parse(textOf(bytes)),
};

const IMPORTERS: Record<string, Importer> = {
  'DDL script': { ...schema, file: 'shop.sql', write: script },
  Catalogue: { ...schema, file: 'shop.csv', write: catalogue },
  'CSV, 7 columns': { ...csv, write: salesCsv },
  'CSV, 300 columns': { ...csv, sizes: [10, 300], write: (count) => salesCsv(count, 300) },
  Excel: {
    ...data,
    sizes: [100, 4000],
    file: 'sales.xlsx',
    write: (count) => workbook({ sales: salesRows(count) }),
    library: ({ buffer }) => readWorkbook(buffer),
  },
  JSON: { ...data, file: 'sales.json', write: json, library: (bytes) => JSON.parse(textOf(bytes)) },
  Parquet: {
    ...data,
    file: 'sales.parquet',
    write: parquet,
    library: ({ buffer }) => parquetReadObjects({ file: buffer }),
  },
};

export async function run(): Promise<void> {
  await inTemporaryFolder(async (folder) => {
    const out = join(folder, 'out');
    const rows: Record<string, string>[] = [];
    for (const [name, { file, unit, sizes, write, library }] of Object.entries(IMPORTERS)) {
      let before: Record<'plain' | 'proposing', number> | undefined;
      for (const size of [...sizes, sizes[1] * 10]) {
        const bytes = new Uint8Array(Buffer.from(write(size)));
        const path = join(writeFolder(folder, [[file, bytes]]), file);
        const importing = (options: string[]) => async (): Promise<number> => {
          rmSync(out, { recursive: true, force: true });
          return vaultwright(['import', path, '--out', out, ...options]).milliseconds;
        };
        const times = await sideBySide(
          {
            plain: importing([]),
            proposing: importing(['--propose']),
            library: () => timed(() => library?.(bytes)),
          },
          Math.min(ROUNDS, 3),
        );
        const growth = (key: 'plain' | 'proposing'): string =>
          before && size > sizes[1] ? ` (${ratio(times[key], before[key])})` : '';
        rows.push({
          Importer: name,
          Input: `${size.toLocaleString('en')} ${unit}`,
          '`import`': duration(times.plain) + growth('plain'),
          'With `--propose`': duration(times.proposing) + growth('proposing'),
          'Its library alone, warm': library ? duration(times.library) : '',
        });
        before = times;
      }
    }
    printTable('The importers, with the growth for ten times the input', rows);
  });
}
