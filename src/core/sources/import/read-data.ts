import { InputError } from '../../problem';
import { snakeCase } from '../../project/naming';
import { listed, quoted } from '../../wording';
import { columnKey } from '../csv-layout';
import { openCsv } from '../csv-rows';
import type { Remark } from '../findings';
import { readJson } from '../records/read-json';
import { isRecord, type Value } from '../records/value';
import type { Hint, Origin } from './data-set';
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
  onDecoding: (cells: number) => void,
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
      const records = await readParquet(path, content.bytes, types, onDecoding);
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
