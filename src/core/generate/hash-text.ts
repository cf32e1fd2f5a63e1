import { md5, sha1 } from '@noble/hashes/legacy.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import type { Hash, HashPart } from '../compiler/pipeline';
import { InputError } from '../problem';
import { type DataType, formatDataType } from '../sql/data-type';
import { upperKey } from '../sql/key-case';
import { spellTimestampFormat } from '../sql/timestamp-format';
import { FLOAT_DIGITS, TRUE_WORDS } from '../sql/type-fit';
import { quoted } from '../wording';
import { conventionsOf, type HashRules, typeOf } from './conventions';
import { keyModeOf } from './key-modes';

const DIGESTS = { md5, 'sha-1': sha1, 'sha-256': sha256 };
const FLOAT_WORDS: Readonly<Record<string, string>> = {
  nan: 'NaN',
  inf: 'Infinity',
  infinity: 'Infinity',
  '-inf': '-Infinity',
  '-infinity': '-Infinity',
};

interface HashedText {
  /** Undefined for a key whose parts are all NULL, which is not hashed. */
  readonly text: string | undefined;
  /** As stored. A binary hash is given as hex. Without hash keys, a key's text once more. */
  readonly hash: string;
}

/**
 * What a load hashes. `values` has one entry for each of `hash.parts`, as a database prints it,
 * with binary as hex. For a multi-active satellite this is one row's share: see `groupHash`.
 */
export function hashedText(hash: Hash, values: readonly (string | null)[]): HashedText {
  const conventions = conventionsOf(hash.table.profile);
  const rules = conventions[hash.kind];
  const texts = hash.parts.map((part, index) => partText(hash, part, values[index] ?? null, rules));
  if (hash.kind === 'key' && texts.every((text) => text === null)) {
    return { text: undefined, hash: conventions.nullKey };
  }
  const text = texts
    .map((each) => (each === null ? rules.nullText : escaped(each, rules)))
    .join(rules.separator);
  if (hash.kind === 'key' && keyModeOf(hash.table) !== 'hash') return { text, hash: text };
  return { text, hash: encoded(digestHex(text, rules), rules) };
}

/** The diff hash of a multi-active set, from the values of each of its rows. */
export function groupHash(hash: Hash, rows: readonly (readonly (string | null)[])[]): HashedText {
  const rules = conventionsOf(hash.table.profile).diff;
  const digests = rows.map((row) => digestHex(hashedText(hash, row).text ?? '', rules));
  const text = digests.sort().join(rules.separator);
  return { text, hash: encoded(digestHex(text, rules), rules) };
}

function digestHex(text: string, rules: HashRules): string {
  return bytesToHex(DIGESTS[rules.function](utf8ToBytes(text)));
}

function encoded(hex: string, { encoding }: HashRules): string {
  return encoding === 'base64' ? btoa(String.fromCharCode(...hexToBytes(hex))) : hex;
}

function escaped(text: string, { escapes, separator }: HashRules): string {
  if (!escapes) return text;
  const [first] = separator;
  const doubled = text.replaceAll('\\', '\\\\');
  return first === undefined ? doubled : doubled.split(first).join(`\\${first}`);
}

function withoutEndSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === ' ') end--;
  return text.slice(0, end);
}

function partText(
  hash: Hash,
  part: HashPart,
  value: string | null,
  rules: HashRules,
): string | null {
  if (value === null) return null;
  const { settings } = part.table.profile;
  const type = typeOf(part.column.type);
  const trimmed = withoutEndSpaces(value.replace(/^ +/, ''));
  if (hash.kind === 'key' && trimmed === '' && type.kind !== 'binary') return null;
  if (type.kind === 'json') return value;
  if (type.kind !== 'text') return typedText(trimmed, type, rules);
  if (hash.kind === 'key') return settings.xvw_key_case === 'upper' ? upperKey(trimmed) : trimmed;
  if (settings.xvw_trim_content) return trimmed;
  return type.isPadded ? withoutEndSpaces(value) : value;
}

function typedText(value: string, type: DataType, rules: HashRules): string {
  const refuse = (): never => {
    throw new InputError(`${quoted(value)} is not a value of ${formatDataType(type)}.`);
  };
  switch (type.kind) {
    case 'integer':
    case 'decimal':
    case 'float': {
      const word = FLOAT_WORDS[value.toLowerCase()];
      if (word) return word;
      const digits = type.kind === 'float' ? floatText(Number(value), type.bytes) : value;
      return (plainNumber(digits) ?? refuse()).split('.').join(rules.decimalMark);
    }
    case 'boolean':
      return String(TRUE_WORDS.includes(value.toLowerCase()));
    case 'date':
      return value.replace(/[ T]00:00.*/, '');
    case 'time': {
      const [, minutes, seconds = ':00', fraction = ''] =
        /^(\d\d:\d\d)(:\d\d)?(?:\.(\d+))?$/.exec(value) ?? refuse();
      return `${minutes}${seconds}.${fraction.padEnd(6, '0').slice(0, 6)}`;
    }
    case 'timestamp':
      return timestampText(value, rules) ?? refuse();
    default:
      return value.toLowerCase().replace(/^\\x/, '');
  }
}

function floatText(value: number, bytes: 4 | 8): string {
  const held = bytes === 4 ? Math.fround : Number;
  const spellings = FLOAT_DIGITS[bytes].map((count) => roundedHalfToEven(held(value), count));
  return spellings.find((each) => held(Number(each)) === held(value)) ?? String(value);
}

/** JavaScript rounds a tie away from zero, where the databases take the even digit. */
function roundedHalfToEven(value: number, digits: number): string {
  const evenTie = new RegExp(`^(-?\\d\\.\\d{${digits - 2}}[02468])50*(e.*)$`).exec(
    value.toExponential(100),
  );
  return evenTie ? `${evenTie[1]}${evenTie[2]}` : value.toExponential(digits - 1);
}

function plainNumber(value: string): string | undefined {
  const match = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d{1,4}))?$/i.exec(value);
  if (!match) return undefined;
  const [, sign, whole = '', fraction = '', exponent = '0'] = match;
  const point = whole.length + Number(exponent);
  const digits = ('0'.repeat(Math.max(0, -point)) + whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, '');
  const plain = after === '' ? before : `${before}.${after}`;
  return sign === '-' && plain !== '0' ? `-${plain}` : plain;
}

function timestampText(value: string, { timestampFormat }: HashRules): string | undefined {
  const match =
    /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?)(?:\.(\d+))?(?:Z|([+-]\d\d):?(\d\d)?)?)?$/.exec(
      value,
    );
  if (!match) return undefined;
  const [, date, time = '00:00', fraction = '', offsetHours = '+00', offsetMinutes = '00'] = match;
  const utc: string | null = new Date(`${date}T${time}${offsetHours}:${offsetMinutes}`).toJSON();
  if (utc === null) return undefined;
  const [year = '', month = '', day = '', hour = '', minute = '', second = ''] = utc.split(/\D/);
  const microsecond = fraction.padEnd(6, '0').slice(0, 6);
  const fields = { year, month, day, hour, minute, second, microsecond };
  return spellTimestampFormat(timestampFormat, { ...fields, millisecond: microsecond.slice(0, 3) });
}
