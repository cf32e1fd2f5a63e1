import {
  type FileMetaData,
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { compressors, decompressLz4Raw } from 'hyparquet-compressors';
import { requireCells, requireSize } from '../../limits';
import { InputError } from '../../problem';
import { requireSoundPages } from './parquet-pages';
import { jsonText, leafOf } from './parquet-types';
import { Literal, type Value } from './value';

type Reader = (value: unknown) => Value;

const COMPRESSORS = {
  ...compressors,
  // The library fails on the empty page of a column that holds only NULL.
  LZ4_RAW: (input: Uint8Array, length: number): Uint8Array =>
    length === 0 ? new Uint8Array() : decompressLz4Raw(input, length),
};

const raw = <T>(value: T): T => value;
// The library would round these to JavaScript's numbers and dates, or refuse them.
const DECODED_HERE = /^(DECIMAL|JSON|BSON|INTERVAL)$/;
const PARSERS = {
  timestampFromMilliseconds: raw,
  timestampFromMicroseconds: raw,
  timestampFromNanoseconds: raw,
  dateFromDays: raw,
};

/** The records of the file. `types` gets each column's type, by its path. `onStart` gets the number of cells. */
export async function readParquet(
  file: string,
  bytes: Uint8Array,
  types: Map<string, string>,
  onStart?: (cells: number) => void,
): Promise<Value[]> {
  try {
    const buffer = new Uint8Array(bytes).buffer;
    const metadata = parquetMetadata(buffer);
    const cells = requireFit(file, buffer, metadata);
    onStart?.(cells);
    const read = structReader(parquetSchema(metadata), [], types);
    const schema = metadata.schema.map((element) =>
      DECODED_HERE.test(element.converted_type ?? '')
        ? { ...element, converted_type: undefined }
        : element,
    );
    const options = {
      metadata: { ...metadata, schema },
      compressors: COMPRESSORS,
      parsers: PARSERS,
    };
    const rows = await parquetReadObjects({ ...options, file: buffer, utf8: false });
    // A file without rows still has columns.
    return rows.length > 0 ? rows.map(read) : [read(null)];
  } catch (error) {
    if (error instanceof InputError || !(error instanceof Error)) throw error;
    throw new InputError(
      `${file}: This is no Parquet file, or it is damaged or encrypted (${error.message}).`,
    );
  }
}

function requireFit(
  file: string,
  buffer: ArrayBuffer,
  { row_groups, num_rows }: FileMetaData,
): number {
  const chunks = row_groups.flatMap(({ columns }) => columns.flatMap((c) => c.meta_data ?? []));
  const total = (sizes: readonly bigint[]): number => sizes.reduce((a, b) => a + Number(b), 0);
  const cells = Math.max(
    Number(num_rows),
    total(row_groups.map((group) => group.num_rows)),
    total(chunks.map((c) => c.num_values)),
  );
  requireCells(file, cells);
  requireSize(file, total(chunks.map((c) => c.total_uncompressed_size)), 'The unpacked content');
  for (const chunk of chunks) requireSoundPages(buffer, chunk);
  return cells;
}

function listReader(item: Reader): Reader {
  return (list) => (Array.isArray(list) ? list.map(item) : []);
}

function structReader(node: SchemaTree, path: string[], types: Map<string, string>): Reader {
  const members = node.children.map((child) => {
    const { name, repetition_type } = child.element;
    const read = reader(child, [...path, name], types);
    return { name, read: repetition_type === 'REPEATED' ? listReader(read) : read };
  });
  return (struct) =>
    new Map(members.map(({ name, read }) => [name, read(struct && Object(struct)[name])]));
}

/** Follows the library in what counts as a list or a map. */
function reader(node: SchemaTree, path: string[], types: Map<string, string>): Reader {
  const { element, children } = node;
  const repeated = children.length === 1 ? children[0] : undefined;
  const inner = repeated?.element.repetition_type === 'REPEATED' ? repeated : undefined;
  if (inner && element.converted_type === 'LIST' && inner.children.length <= 1)
    return listReader(reader(inner.children[0] ?? inner, path, types));
  if (inner?.children[1] && element.converted_type === 'MAP') {
    const value = reader(inner.children[1], [...path, 'value'], types);
    const entry = ([key, each]: [string, unknown]): Value =>
      new Map([
        ['key', key],
        ['value', value(each)],
      ]);
    return (map) => Object.entries(map ?? {}).map(entry);
  }
  const isVariant = element.logical_type?.type === 'VARIANT';
  if (children.length > 0 && !isVariant) return structReader(node, path, types);
  const { type, print } = isVariant ? { type: 'JSON', print: jsonText } : leafOf(element);
  types.set(JSON.stringify(path), type);
  const wrap = (text: string): Value =>
    /^(DECIMAL|REAL|DOUBLE)/.test(type) ? new Literal(text) : text;
  return (value) => (value === null || value === undefined ? null : wrap(print(value)));
}
