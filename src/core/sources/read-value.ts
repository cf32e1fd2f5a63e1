import type { DataType } from '../sql/data-type';
import { MICROSECOND_DIGITS } from '../sql/type-fit';
import { counted } from '../wording';
import { momentParts, readTime } from './read-moment';
import { digitsOf } from './read-number';
import { type Convention, DATES, NUMBERS, type Side } from './spelling';

/** Why a value cannot be stored in its type without loss. Continues a sentence about the value. */
interface Misfit {
  readonly cause: string;
}

export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const TRUE = /^(true|t|yes|y|1|wahr|ja)$/i;
const FALSE = /^(false|f|no|n|0|falsch|nein)$/i;

/** How database exports write a missing number or date. In a text column these are text. */
export function isMissing(trimmed: string): boolean {
  return trimmed === '' || trimmed === 'NULL' || trimmed === 'null' || trimmed === '\\N';
}

export function conventionOf({ kind }: DataType): Convention | undefined {
  if (kind === 'integer' || kind === 'decimal' || kind === 'float') return NUMBERS;
  return kind === 'date' || kind === 'timestamp' ? DATES : undefined;
}

/**
 * A cell as the text that SQL casts to the type without loss; binary as hex. `sides` are the
 * readings to try, in order.
 */
export function readValue(
  cell: string,
  type: DataType,
  sides: readonly Side[],
): string | null | Misfit {
  if (cell === '') return null;
  if (type.kind === 'text') return fitText(cell, type);
  const text = cell.trim();
  if (isMissing(text)) return null;
  const convention = conventionOf(type);
  if (!convention) return fit(text, type);
  for (const side of sides) {
    const value = convention.read(text, side);
    if (value !== undefined) return fit(value, type);
  }
  return { cause: convention === NUMBERS ? 'is no number' : 'is no date' };
}

function fitText(cell: string, type: DataType & { kind: 'text' }): string | Misfit {
  if (cell.includes('\0')) return { cause: 'holds a NUL character' };
  if (type.length === undefined || cell.length <= type.length) return cell;
  const { length } = [...cell];
  return length <= type.length ? cell : { cause: `has ${counted(length, 'character')}` };
}

function fit(value: string, type: Exclude<DataType, { kind: 'text' }>): string | Misfit {
  switch (type.kind) {
    case 'integer': {
      if (value.includes('.')) return { cause: 'is no whole number' };
      if (value.length <= type.bytes * 2) return value;
      const isInRange = BigInt.asIntN(type.bytes * 8, BigInt(value)) === BigInt(value);
      return isInRange ? value : { cause: 'is too large' };
    }
    case 'decimal': {
      const { whole, scale } = digitsOf(value);
      const { precision = Infinity, scale: places = 0 } = type;
      if (type.precision && scale > places) return { cause: `has ${counted(scale, 'decimal')}` };
      return whole > precision - places ? { cause: 'is too large' } : value;
    }
    case 'float': {
      const stored = type.bytes === 4 ? Math.fround(Number(value)) : Number(value);
      const isInRange = Number.isFinite(stored) && (stored !== 0 || value === '0');
      return isInRange ? value : { cause: 'is out of range' };
    }
    case 'date': {
      const { date, time = '00:00:00' } = momentParts(value);
      return time === '00:00:00' ? date : { cause: 'has a time of day' };
    }
    case 'timestamp': {
      const { date, time = '00:00:00', zone = '+00:00' } = momentParts(value);
      if (!type.isZoned && !zone.endsWith('00:00')) return { cause: 'has a time zone' };
      return tooFine(time, type.precision) ?? `${date} ${time}${type.isZoned ? zone : ''}`;
    }
    case 'time': {
      const time = readTime(value);
      return time === undefined ? { cause: 'is no time of day' } : (tooFine(time) ?? time);
    }
    case 'boolean':
      if (TRUE.test(value)) return 'true';
      return FALSE.test(value) ? 'false' : { cause: 'is neither true nor false' };
    case 'uuid': {
      const bare = value.replace(/^\{(.*)\}$/, '$1');
      return UUID.test(bare) ? bare.toLowerCase() : { cause: 'is no UUID' };
    }
    case 'binary': {
      const hex = value.replace(/^(0x|\\x)/i, '').toLowerCase();
      if (hex.length % 2 !== 0 || /[^\da-f]/.test(hex)) return { cause: 'is not hexadecimal' };
      return hex.length / 2 > (type.length ?? Infinity) ? { cause: 'is too long' } : hex;
    }
    case 'json':
      try {
        JSON.parse(value);
        return value;
      } catch {
        return { cause: 'is no JSON' };
      }
  }
}

function tooFine(time: string, precision = MICROSECOND_DIGITS): Misfit | undefined {
  const digits = time.length - 'HH:MM:SS.'.length;
  const isTooFine = digits > Math.min(precision, MICROSECOND_DIGITS);
  return isTooFine ? { cause: `has ${counted(digits, 'digit')} after the second` } : undefined;
}
