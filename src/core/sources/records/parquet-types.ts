import { bytesToHex } from '@noble/hashes/utils.js';
import type { SchemaElement } from 'hyparquet';
import { withoutTrailingZeros } from '../read-number';

/** A Parquet column's portable type, and the exact text of a value as the library decodes it. */
interface Leaf {
  readonly type: string;
  print(value: unknown): string;
}

const UNIT_DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 } as const;
const TEXT_DECODER = new TextDecoder('utf-8', { ignoreBOM: true });
const LAST_MILLISECOND = 8.64e15;

function wholeNumber(value: unknown): bigint {
  if (!(value instanceof Uint8Array)) return BigInt(String(value));
  return BigInt.asIntN(value.length * 8, BigInt(`0x0${bytesToHex(value)}`));
}

function decimalText(unscaled: bigint, scale: number): string {
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${unscaled < 0 ? '-' : ''}${digits.slice(0, point)}${scale ? '.' : ''}${digits.slice(point)}`;
}

/** `YYYY-MM-DD HH:MM:SS.F`, for a count of fractions of a second since 1970. */
function momentText(value: unknown, digits: number): string {
  const [count, perSecond] = [wholeNumber(value), 10n ** BigInt(digits)];
  const fraction = ((count % perSecond) + perSecond) % perSecond;
  const milliseconds = Number((count - fraction) / perSecond) * 1000;
  if (Math.abs(milliseconds) > LAST_MILLISECOND) return count < 0 ? '-infinity' : 'infinity';
  const rest = withoutTrailingZeros(String(fraction).padStart(digits, '0'));
  return new Date(milliseconds).toISOString().slice(0, -5).replace('T', ' ') + (rest && `.${rest}`);
}

/** The fewest digits that give the same 32-bit number: 0.1, and not 0.10000000149. */
function realText(value: unknown): string {
  for (let digits = 6; digits <= 9; digits++) {
    const short = Number(Number(value).toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

export function jsonText(value: unknown): string {
  return JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? String(each) : each));
}

function plainText(value: unknown): string {
  if (value instanceof Uint8Array) return TEXT_DECODER.decode(value);
  return typeof value === 'object' ? jsonText(value) : String(value);
}

function temporalLeaf({ type, converted_type, logical_type }: SchemaElement): Leaf | undefined {
  const [, oldKind, oldUnit] = /^(TIME|TIMESTAMP)_(\w+)$/.exec(converted_type ?? '') ?? [];
  const stated = logical_type && 'unit' in logical_type ? logical_type : undefined;
  const kind = type === 'INT96' ? 'TIMESTAMP' : (stated?.type ?? oldKind);
  const unit = stated?.unit ?? (oldUnit === 'MILLIS' || oldUnit === 'MICROS' ? oldUnit : 'NANOS');
  const print = (value: unknown): string => momentText(value, UNIT_DIGITS[unit]);
  if (kind === 'TIME')
    return {
      type: unit === 'NANOS' ? 'VARCHAR(18)' : 'TIME',
      print: (value) => print(value).slice(11),
    };
  if (kind !== 'TIMESTAMP') return undefined;
  const isZoned = stated?.isAdjustedToUTC ?? type !== 'INT96';
  return isZoned
    ? { type: 'TIMESTAMPTZ', print: (value) => `${print(value)}+00:00` }
    : { type: 'TIMESTAMP', print };
}

export function leafOf(element: SchemaElement): Leaf {
  const { type, converted_type, logical_type } = element;
  const annotation = logical_type?.type ?? converted_type;
  const temporal = temporalLeaf(element);
  if (temporal) return temporal;
  if (annotation === 'DECIMAL') {
    const { precision = 38, scale = 0 } = logical_type?.type === 'DECIMAL' ? logical_type : element;
    const print = (value: unknown): string => decimalText(wholeNumber(value), Math.min(scale, 99));
    return { type: `DECIMAL(${precision},${scale})`, print };
  }
  if (annotation === 'DATE')
    return { type: 'DATE', print: (days) => momentText(Number(days) * 86_400, 0).slice(0, 10) };
  if (annotation === 'UUID' || annotation === 'JSON') return { type: annotation, print: plainText };
  if (type === 'FLOAT' || annotation === 'FLOAT16') return { type: 'REAL', print: realText };
  const isUnsigned =
    logical_type?.type === 'INTEGER' ? !logical_type.isSigned : /^UINT/.test(converted_type ?? '');
  if (type === 'INT32') return { type: isUnsigned ? 'BIGINT' : 'INTEGER', print: String };
  if (type === 'INT64') return { type: isUnsigned ? 'DECIMAL(20,0)' : 'BIGINT', print: String };
  if (type === 'DOUBLE') return { type: 'DOUBLE PRECISION', print: String };
  if (type === 'BOOLEAN') return { type: 'BOOLEAN', print: String };
  if (annotation && annotation !== 'BSON' && annotation !== 'INTERVAL')
    return { type: 'TEXT', print: plainText };
  return {
    type: 'VARBINARY',
    print: (value) => (value instanceof Uint8Array ? bytesToHex(value) : ''),
  };
}
