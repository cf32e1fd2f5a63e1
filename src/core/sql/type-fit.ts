import type { DataType } from './data-type';

export const TEXT = { kind: 'text', isPadded: false } as const satisfies DataType;
export const TIMESTAMP: DataType = { kind: 'timestamp', isZoned: false };
export const BIGINT: DataType = { kind: 'integer', bytes: 8 };

export const MICROSECOND_DIGITS = 6;
const OFFSET_PATTERN = '(Z|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?)';

/**
 * By size in bytes. A float is written with the first of these counts of digits that gives it back,
 * rounded half to even. The engines' own shortest forms differ from each other.
 */
export const FLOAT_DIGITS = { 4: [6, 7, 8, 9], 8: [15, 16, 17] } as const;

const INTEGER_DIGITS = { 2: 5, 4: 10, 8: 19 } as const;
/** The largest count that PostgreSQL takes in a regular expression. */
const MOST_REPEATS = 255;
const DATE = '[0-9]{4}-[0-9]{2}-[0-9]{2}';
const UTC = '(Z|[+]00(:?00)?)?';

function digits(most: number): string {
  return most === 0 ? '' : `[0-9]{0,${Math.min(most, MOST_REPEATS)}}`;
}

function numberPattern(whole: number, fraction: number): string {
  const mark = `[.]${digits(fraction)}0*`;
  const bare = fraction === 0 ? '[.]0+' : `[.][0-9]${digits(fraction - 1)}0*`;
  return `[+-]?((0+${digits(whole)}${whole > 0 ? `|[1-9]${digits(whole - 1)}` : ''})(${mark})?|${bare})`;
}

function timePattern(precision = MICROSECOND_DIGITS): string {
  const kept = Math.min(precision, MICROSECOND_DIGITS);
  const fraction = kept === 0 ? '0+' : `[0-9]{1,${kept}}0*`;
  return `([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.]${fraction})?)?`;
}

export const TRUE_WORDS = ['true', 't', 'yes', 'y', '1'];
export const FALSE_WORDS = ['false', 'f', 'no', 'n', '0'];

export type SpelledType = Exclude<DataType, { readonly kind: 'text' }>;

/**
 * The texts that spell a value of the type with nothing cut or rounded, in the regular expression
 * syntax that all engines share. An integer's range and a date's existence are checked apart.
 */
export function spellingPattern(type: SpelledType): string {
  return `^(${unanchoredPattern(type)})$`;
}

function unanchoredPattern(type: SpelledType): string {
  switch (type.kind) {
    case 'integer':
      return `[+-]?0*[0-9]{1,${INTEGER_DIGITS[type.bytes]}}([.]0*)?`;
    case 'decimal': {
      const { precision, scale = 0 } = type;
      return precision === undefined
        ? numberPattern(MOST_REPEATS, MOST_REPEATS)
        : numberPattern(precision - scale, scale);
    }
    case 'float': {
      const [size, exponent] = type.bytes === 4 ? [18, '1?[0-9]'] : [99, '[0-9]{1,2}'];
      return `${numberPattern(size, size)}([eE][+-]?0?${exponent})?`;
    }
    case 'date':
      return `${DATE}([ T]00:00(:00([.]0+)?)?${UTC})?`;
    case 'time':
      return timePattern();
    case 'timestamp': {
      const offset = type.isZoned ? `${OFFSET_PATTERN}?` : UTC;
      return `${DATE}([ T]${timePattern(type.precision)}${offset})?`;
    }
    case 'boolean':
      return [...TRUE_WORDS, ...FALSE_WORDS].join('|');
    case 'uuid':
      return '[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}';
    case 'binary':
      return '([0-9a-fA-F]{2})*';
    case 'json':
      return '.*';
  }
}

export function integerLimit(bytes: number): bigint {
  return 2n ** BigInt(bytes * 8 - 1);
}

/** Whether a text that is known while generating, such as a constant, is a value of the type. */
export function spells(value: string, type: DataType): boolean {
  if (type.kind === 'text') return [...value].length <= (type.length ?? Infinity);
  const tidy = type.kind === 'boolean' ? value.toLowerCase() : value;
  if (!new RegExp(spellingPattern(type), 's').test(tidy)) return false;
  if (type.kind === 'integer') {
    const whole = BigInt(value.replace(/[.].*/, ''));
    return whole >= -integerLimit(type.bytes) && whole < integerLimit(type.bytes);
  }
  if (type.kind === 'date' || type.kind === 'timestamp') {
    const day = value.slice(0, 10);
    return !day.startsWith('0000') && (new Date(day).toJSON()?.startsWith(day) ?? false);
  }
  return type.kind !== 'binary' || value.length <= 2 * (type.length ?? Infinity);
}

/** Whether every value of one type is also a value of the other, so that a plain cast is exact. */
export function alwaysFits(from: DataType, to: DataType): boolean {
  const holds = (size: number | undefined, room: number | undefined): boolean =>
    (size ?? Infinity) <= (room ?? Infinity);
  switch (to.kind) {
    case 'text':
    case 'binary':
      return from.kind === to.kind && holds(from.length, to.length);
    case 'integer':
      return from.kind === 'integer' && from.bytes <= to.bytes;
    case 'decimal': {
      const whole = (type: typeof to): number | undefined =>
        type.precision === undefined ? undefined : type.precision - (type.scale ?? 0);
      if (from.kind === 'integer') return holds(INTEGER_DIGITS[from.bytes], whole(to));
      return (
        from.kind === 'decimal' && holds(whole(from), whole(to)) && holds(from.scale, to.scale)
      );
    }
    case 'float':
      return from.kind === 'float' && from.bytes === to.bytes;
    case 'timestamp': {
      if (from.kind === 'date') return !to.isZoned;
      if (from.kind !== 'timestamp' || from.isZoned !== to.isZoned) return false;
      return holds(Math.min(from.precision ?? Infinity, MICROSECOND_DIGITS), to.precision);
    }
    default:
      return from.kind === to.kind;
  }
}
