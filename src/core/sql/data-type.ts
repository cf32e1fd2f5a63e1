import { memoizeValues } from '../collections';

/** A column type, apart from how any database spells it. */
export type DataType =
  | { readonly kind: 'text'; readonly length?: number; readonly isPadded: boolean }
  | { readonly kind: 'integer'; readonly bytes: 2 | 4 | 8 }
  | { readonly kind: 'decimal'; readonly precision?: number; readonly scale?: number }
  | { readonly kind: 'float'; readonly bytes: 4 | 8 }
  | { readonly kind: 'timestamp'; readonly isZoned: boolean; readonly precision?: number }
  | { readonly kind: 'binary'; readonly length?: number }
  | { readonly kind: 'boolean' | 'date' | 'time' | 'uuid' | 'json' };

type Reader = (sizes: readonly number[]) => DataType | undefined;

const plain =
  (type: DataType): Reader =>
  (sizes) =>
    sizes.length === 0 ? type : undefined;
const sized =
  (make: (size: number | undefined) => DataType, least = 1, most = Infinity): Reader =>
  ([size, ...rest]) =>
    rest.length === 0 && (size === undefined || (size >= least && size <= most))
      ? make(size)
      : undefined;
const timestamp = (isZoned: boolean): Reader =>
  sized((precision) => ({ kind: 'timestamp', isZoned, precision }), 0, 9);
const decimal: Reader = ([precision, scale = 0, ...rest]) => {
  if (precision === undefined) return { kind: 'decimal' };
  const isValid = rest.length === 0 && precision > 0 && scale <= precision;
  return isValid ? { kind: 'decimal', precision, scale } : undefined;
};

const SPELLINGS: readonly (readonly [string, Reader])[] = [
  [
    'VARCHAR,NVARCHAR,VARCHAR2,NVARCHAR2,CHARACTER VARYING,CHAR VARYING,STRING,TEXT,NTEXT,CLOB',
    sized((length) => ({ kind: 'text', length, isPadded: false })),
  ],
  [
    'CHAR,NCHAR,CHARACTER,BPCHAR',
    sized((length = 1) => ({ kind: 'text', length, isPadded: true })),
  ],
  ['SMALLINT,INT2,TINYINT', plain({ kind: 'integer', bytes: 2 })],
  ['INTEGER,INT,INT4', plain({ kind: 'integer', bytes: 4 })],
  ['BIGINT,INT8,INT64', plain({ kind: 'integer', bytes: 8 })],
  ['DECIMAL,NUMERIC,NUMBER,DEC', decimal],
  ['REAL,FLOAT4', plain({ kind: 'float', bytes: 4 })],
  ['DOUBLE,DOUBLE PRECISION,FLOAT8,FLOAT64', plain({ kind: 'float', bytes: 8 })],
  ['FLOAT', sized((bits = 53) => ({ kind: 'float', bytes: bits <= 24 ? 4 : 8 }), 1, 53)],
  ['BOOLEAN,BOOL,BIT', plain({ kind: 'boolean' })],
  ['DATE', plain({ kind: 'date' })],
  ['TIME,TIME WITHOUT TIME ZONE', sized(() => ({ kind: 'time' }), 0, 6)],
  ['TIMESTAMP,TIMESTAMP WITHOUT TIME ZONE,TIMESTAMP_NTZ,DATETIME,DATETIME2', timestamp(false)],
  ['TIMESTAMPTZ,TIMESTAMP WITH TIME ZONE,TIMESTAMP_TZ,DATETIMEOFFSET', timestamp(true)],
  ['VARBINARY,BINARY,BYTEA,BYTES,BLOB', sized((length) => ({ kind: 'binary', length }))],
  ['UUID,UNIQUEIDENTIFIER', plain({ kind: 'uuid' })],
  ['JSON,JSONB', plain({ kind: 'json' })],
];

const READERS = new Map(
  SPELLINGS.flatMap(([names, reader]) => names.split(',').map((name) => [name, reader] as const)),
);

/** Undefined for a type that is malformed or unknown. Case and spacing do not matter. */
export const parseDataType = memoizeValues((text: string): DataType | undefined => {
  const tidy = text
    .toUpperCase()
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/ ?([(),]) ?/g, '$1');
  const match = /^([A-Z\d_ ]+)(?:\((MAX|\d+(?:,\d+)*)\)([A-Z ]*))?$/.exec(tidy);
  if (!match) return undefined;
  const [, head, sizes, tail] = match;
  const numbers = sizes === undefined || sizes === 'MAX' ? [] : sizes.split(',').map(Number);
  return READERS.get(tail ? `${head} ${tail}` : `${head}`)?.(numbers);
});

/** The portable spelling, as written into DVPD documents. */
export function formatDataType(type: DataType): string {
  const withSize = (name: string, ...sizes: (number | undefined)[]): string =>
    sizes[0] === undefined ? name : `${name}(${sizes.join(',')})`;
  switch (type.kind) {
    case 'text':
      return type.length === undefined
        ? 'TEXT'
        : withSize(type.isPadded ? 'CHAR' : 'VARCHAR', type.length);
    case 'integer':
      return { 2: 'SMALLINT', 4: 'INTEGER', 8: 'BIGINT' }[type.bytes];
    case 'decimal':
      return withSize('DECIMAL', type.precision, type.scale);
    case 'float':
      return type.bytes === 4 ? 'REAL' : 'DOUBLE PRECISION';
    case 'timestamp':
      return withSize(type.isZoned ? 'TIMESTAMPTZ' : 'TIMESTAMP', type.precision);
    case 'binary':
      return withSize('VARBINARY', type.length);
    default:
      return type.kind.toUpperCase();
  }
}

/** Equal for two spellings of one type, and for malformed ones that differ in case or spacing. */
export function canonicalType(text: string): string {
  const type = parseDataType(text);
  return type ? formatDataType(type) : text.toUpperCase().replace(/\s+/g, '');
}
