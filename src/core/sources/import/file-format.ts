import { requireSize } from '../../limits';
import { requireMerged } from '../../merge-conflict';
import { InputError } from '../../problem';
import { UTF_8 } from '../../project/decode';
import { isCatalogue } from '../catalogue/read-catalogue';

export interface InputFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}

export type Content =
  | { readonly format: 'ddl' | 'catalogue' | 'csv' | 'json'; readonly text: string }
  | { readonly format: 'excel' | 'parquet'; readonly bytes: Uint8Array };

const MAKES_TABLE = /^[ \t]{0,40}CREATE\s[\w\s]{0,60}?\bTABLE\s/im;
const STARTS_AS_JSON = /^\s*(\{\s*"|\[\s*[{["\d\]])/;

export function isParquet(path: string): boolean {
  return /\.(parquet|parq|pq)$/i.test(path);
}

/** A file without a telling name, such as pasted text, is judged by its content. */
export function openFile({ path, bytes }: InputFile): Content {
  requireSize(path, bytes.length);
  if (/\.xls[xm]$/i.test(path)) return { format: 'excel', bytes };
  if (isParquet(path)) return { format: 'parquet', bytes };
  if (/\.(xlsb?|ods|numbers)$/i.test(path))
    throw new InputError(`${path}: This kind of workbook cannot be read. Save it as .xlsx or CSV.`);
  const text = decodeText(path, bytes);
  requireMerged(path, text);
  if (/\.(sql|ddl)$/i.test(path)) return { format: 'ddl', text };
  if (/\.(jsonl?|ndjson)$/i.test(path)) return { format: 'json', text };
  if (isCatalogue(text)) return { format: 'catalogue', text };
  if (/\.[ct]sv$/i.test(path)) return { format: 'csv', text };
  if (STARTS_AS_JSON.test(text)) return { format: 'json', text };
  return { format: MAKES_TABLE.test(text.replace(/^\uFEFF/, '')) ? 'ddl' : 'csv', text };
}

/** SQL Server's tools and Excel write UTF-16, and say so with a byte-order mark. */
export function decodeText(path: string, bytes: Uint8Array): string {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  try {
    const text = (encoding ? new TextDecoder(encoding, { fatal: true }) : UTF_8).decode(bytes);
    if (!text.slice(0, 100).includes('\0')) return text;
  } catch {
    // Refused below, like text that is full of NUL characters.
  }
  throw new InputError(`${path}: This file is not UTF-8 text. Save it as UTF-8 and try again.`);
}
