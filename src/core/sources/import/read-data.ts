import { groupBy, memoize } from '../../collections';
import { InputError } from '../../problem';
import { snakeCase } from '../../project/naming';
import { byDeliveryName } from '../../project/paths';
import { listed, quoted } from '../../wording';
import { columnKey } from '../csv-layout';
import { openCsv } from '../csv-rows';
import type { Delivery, Remark } from '../findings';
import { FlatTable } from '../records/flat-table';
import { readJson } from '../records/read-json';
import { splitRecords } from '../records/split-records';
import { isRecord, type Value } from '../records/value';
import type { DataSet, Hint, Origin } from './data-set';
import type { Content } from './file-format';
import { type PathMeaning, stemOf } from './name-deliveries';

/** One table of one file. */
export type Piece = Origin & {
  readonly source: string;
  /** Its name if it turns out to be no delivery of `source`, but a source of its own. */
  readonly ownName: string;
  readonly columns: readonly string[];
  /** A sheet that is no table is passed over, where a file would be an error. */
  readonly isSheet?: boolean;
} & (
    | { readonly text: string; readonly hints: readonly Hint[] }
    | { readonly records: readonly Value[]; readonly types: ReadonlyMap<string, string> }
  );

const UNNAMED_SHEET = /^(sheet|tabelle|feuil|hoja|foglio|blad|planilha|arkusz)\s?\d*$/i;

export async function readPieces(
  path: string,
  content: Content,
  { source, label, folder }: PathMeaning,
  remarks: Remark[],
): Promise<Piece[]> {
  const stem = stemOf(path);
  const ownName = folder && snakeCase(stem) === snakeCase(source) ? `${folder}_${stem}` : stem;
  const base = { file: path, label, source, ownName };
  switch (content.format) {
    case 'excel': {
      const all = await (await import('../read-excel')).readExcel(path, content.bytes);
      const tables = all.filter(({ isNote }) => !isNote);
      const sheets = tables.length > 0 ? tables : all;
      for (const { name } of all.filter((sheet) => !sheets.includes(sheet))) {
        const message = `${path}[${name}]: This sheet has a single cell, so it is left out.`;
        remarks.push({ severity: 'warning', message });
      }
      if (sheets.length === 0) throw new InputError(`${path}: Every sheet is empty.`);
      return sheets.map(({ name, text, aboveFractions }) => {
        const file = `${path}[${name}]`;
        const numbers = new Set([...aboveFractions].map(columnKey));
        const columns = headerOf({ file, text });
        const hints = columns.map((each) => ({
          name: each,
          hasNumbers: numbers.has(columnKey(each)),
        }));
        const sheetName = UNNAMED_SHEET.test(name) ? `${source}_${name}` : name;
        const names = sheets.length > 1 && { source: sheetName, ownName: `${ownName}_${name}` };
        return { ...base, ...names, file, text, columns, hints, isSheet: sheets.length > 1 };
      });
    }
    case 'parquet': {
      const types = new Map<string, string>();
      const { readParquet } = await import('../records/read-parquet');
      const records = await readParquet(path, content.bytes, types);
      return [{ ...base, records, types, columns: keysOf(records) }];
    }
    case 'json': {
      const { sets, leftOut } = readJson(path, content.text);
      if (leftOut.length > 0) {
        const message = `${path}: The records are imported, without ${listed(leftOut.map(quoted))} beside them.`;
        remarks.push({ severity: 'warning', message });
      }
      return sets.map(({ name, records }) => ({
        ...base,
        ...(name !== undefined && { source: name, ownName: `${ownName}_${name}` }),
        records,
        types: new Map(),
        columns: keysOf(records),
      }));
    }
    default:
      return [
        { ...base, text: content.text, hints: [], columns: headerOf({ ...base, ...content }) },
      ];
  }
}

/** Empty for a header that cannot be read. The reading of the rows then says why. */
function headerOf(csv: { file: string; text: string }): readonly string[] {
  try {
    return openCsv(csv).names;
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

function keysOf(records: readonly Value[]): string[] {
  return records.slice(0, 100).flatMap((record) => (isRecord(record) ? [...record.keys()] : []));
}

/** The deliveries of each source. Files that share a name but few columns are separate sources. */
export function groupPieces(
  pieces: readonly Piece[],
): { name: string; pieces: [Piece, ...Piece[]] }[] {
  const inOrder = pieces.toSorted((a, b) => byDeliveryName(a.label ?? '', b.label ?? ''));
  const named = groupBy(inOrder, (piece) => `${'text' in piece} ${snakeCase(piece.source)}`);
  return [...named.values()].flatMap((namesakes) => {
    const groups: [Piece, ...Piece[]][] = [];
    for (const piece of namesakes) {
      const group = groups.find(([first]) => isAlike(first.columns, piece.columns));
      if (group) group.push(piece);
      else groups.push([piece]);
    }
    return groups.map((group) => ({
      name: groups.length > 1 ? group[0].ownName : group[0].source,
      pieces: group,
    }));
  });
}

const columnKeys = memoize((names: readonly string[]) => new Set(names.map(columnKey)));

/** At least half of the shorter list of names is in the other. */
export function isAlike(a: readonly string[], b: readonly string[]): boolean {
  const [left, right] = [columnKeys(a), columnKeys(b)];
  const shared = [...left].filter((name) => right.has(name));
  return shared.length * 2 >= Math.min(left.size, right.size);
}

export function toDataSets(name: string, pieces: readonly Piece[]): DataSet[] {
  const deliveries: Delivery[] = [];
  const hints: Hint[] = [];
  const table = new FlatTable(name);
  const types = new Map<string, string>();
  for (const [index, piece] of pieces.entries()) {
    if ('text' in piece) {
      deliveries.push({ file: piece.file, label: piece.label, text: piece.text });
      hints.push(...piece.hints.filter(({ hasNumbers }) => hasNumbers));
    } else {
      table.addDelivery(piece.file, index, piece.records);
      for (const [path, type] of piece.types) types.set(path, type);
    }
  }
  if (deliveries.length > 0) return [{ name, deliveries, hints }];
  const origins = pieces.map(({ file, label }) => ({ file, label }));
  const sets = splitRecords(table, origins, (path) => types.get(JSON.stringify(path)));
  if (sets.length > 0) return sets;
  throw new InputError(
    `${origins[0]?.file}:1: ${quoted(name)} has no records to take columns from.`,
  );
}
