import type { DataType } from '../sql/data-type';
import { caseOf, cast, list, number, type Sql, sql, text, typeName } from '../sql/fragment';
import { FULL_TIMESTAMP } from '../sql/timestamp-format';
import {
  FALSE_WORDS,
  FLOAT_DIGITS,
  MICROSECOND_DIGITS,
  type SpelledType,
  TEXT,
  TIMESTAMP,
  TRUE_WORDS,
} from '../sql/type-fit';
import type { Expressions } from './dialect';
import { BASE64, BY_BYTES, READ_TIME, READ_TIMESTAMP } from './sqlserver-set-up';
import {
  PADDED_DIGITS,
  PLAIN_NUMBER,
  slicedTimestamp,
  standardExpressions,
} from './standard-forms';

/** An index key, and the order of a window, take 900 bytes. */
export const ORDERED_TEXT_LENGTH = 450;

const HASHES = { md5: sql`'MD5'`, 'sha-1': sql`'SHA1'`, 'sha-256': sql`'SHA2_256'` };
/** No number is spelled longer, and TRY_CAST fails on a very long text. */
const NUMBER_LENGTH = 400;
/** COLLATE may not follow a text that has had one, but a sum takes its collation from either part. */
const IN_BYTE_ORDER = sql` + N''${BY_BYTES}`;

/**
 * Every text that is compared or hashed passes through here. Under the database's collation
 * different texts may be equal, and without MAX the functions cut their results at 8,000 bytes.
 */
function exact(value: Sql): Sql {
  return exactTexts.has(value) ? value : marked(sql`${cast(value, TEXT)}${IN_BYTE_ORDER}`);
}

/** Keeps the SQL short: these need no second conversion. */
const exactTexts = new WeakSet<Sql>();

function marked(value: Sql): Sql {
  exactTexts.add(value);
  return value;
}

const styled = (value: Sql, style: number): Sql =>
  sql`CONVERT(NVARCHAR(MAX), ${value}, ${number(style)})`;
const toUtc = (zoned: Sql): Sql => cast(sql`SWITCHOFFSET(${zoned}, '+00:00')`, TIMESTAMP);
const hexToBinary = (hex: Sql): Sql => sql`CONVERT(VARBINARY(MAX), ${hex}, 2)`;
const isHex = (value: Sql): Sql => sql`${value} NOT LIKE '%[^0-9A-Fa-f]%'`;

export const sqlServerExpressions: Expressions = {
  ...standardExpressions,
  boolean: (value) => number(Number(value)),
  plainText,
  ownText: (value) => exact(styled(value, 121)),
  // The text of the old DATETIME has three digits, where its value in thirds would have seven.
  hasNanoseconds: (value) =>
    sql`${styled(value, 121)} LIKE ${text(`%.${'[0-9]'.repeat(MICROSECOND_DIGITS)}[1-9]%`)}`,
  timestampText: (utc, format) =>
    slicedTimestamp(
      exact(styled(cast(utc, TIMESTAMP), 121)),
      format,
      (full, place) => sql`SUBSTRING(${full}, ${place})`,
    ),
  readText,
  trim: (value) => marked(sql`TRIM(${exact(value)})`),
  trimEnd: (value) => marked(sql`RTRIM(${exact(value)})`),
  // As NVARCHAR counts: a character beyond U+FFFF takes two places.
  length: (value) => sql`DATALENGTH(${value}) / 2`,
  joinSorted: (value, separator) =>
    sql`(STRING_AGG(${cast(value, TEXT)}, ${text(separator)}) WITHIN GROUP (ORDER BY ${value}))`,
  // The collation makes the VARCHAR UTF-8.
  hashHex: (value, hash) =>
    sql`LOWER(CONVERT(NVARCHAR(64), HASHBYTES(${HASHES[hash]}, CAST(${value}${IN_BYTE_ORDER} AS VARCHAR(MAX))), 2))`,
  hexToBinary,
  base64: (binary) => sql`${BASE64}(${binary})`,
  byteOrder: IN_BYTE_ORDER,
  columnByteOrder: BY_BYTES,
  padDigits(value) {
    const width = number(PADDED_DIGITS);
    const padded = caseOf([
      [
        sql`LEN(${value}) <= ${width} AND ${isHex(value)}`,
        sql`RIGHT(REPLICATE(N'0', ${width}) + ${value}, ${width})`,
      ],
      [sql`LEN(${value}) <= ${number(ORDERED_TEXT_LENGTH)}`, value],
    ]);
    return cast(padded, { ...TEXT, length: ORDERED_TEXT_LENGTH });
  },
  toUtc,
  fromUtc: (utc) => sql`TODATETIMEOFFSET(${utc}, '+00:00')`,
  addTime: (timestamp, unit, count) => sql`DATEADD(${unit}, ${count}, ${timestamp})`,
  addMicroseconds: (timestamp, count) => sql`DATEADD(MICROSECOND, ${count}, ${timestamp})`,
  jsonString: (value) => sql`coalesce(N'"' + STRING_ESCAPE(${value}, 'json') + N'"', N'null')`,
};

function plainText(value: Sql, type: DataType): Sql {
  switch (type.kind) {
    case 'text':
      return exact(value);
    case 'decimal':
      return exact(decimalText(value, type));
    case 'float':
      return exact(sql`${PLAIN_NUMBER}(${value}, ${number(FLOAT_DIGITS[type.bytes][0])})`);
    case 'boolean':
      return exact(sql`CASE ${value} WHEN 1 THEN N'true' WHEN 0 THEN N'false' END`);
    case 'date':
      return exact(styled(value, 23));
    case 'time':
      return exact(styled(cast(value, type), 121));
    case 'timestamp':
      return sqlServerExpressions.timestampText(
        type.isZoned ? toUtc(value) : value,
        FULL_TIMESTAMP,
      );
    case 'binary':
      return exact(sql`LOWER(${styled(value, 2)})`);
    case 'uuid':
      return exact(sql`LOWER(${cast(value, TEXT)})`);
    default:
      return exact(cast(value, TEXT));
  }
}

function decimalText(value: Sql, { scale }: { readonly scale?: number }): Sql {
  // Any other style would round a MONEY to cents.
  const printed = styled(value, 2);
  const without = (letter: string, from: Sql): Sql =>
    sql`REPLACE(RTRIM(REPLACE(${from}, ${text(letter)}, N' ')), N' ', ${text(letter)})`;
  const trimmed = without('.', without('0', printed));
  if (scale !== undefined) return scale > 0 ? trimmed : printed;
  return caseOf([[sql`${printed} LIKE '%.%' AND ${printed} NOT LIKE '%e%'`, trimmed]], printed);
}

/** There are no regular expressions, so LIKE rules out what TRY_CAST would round or guess at. */
function readText(value: Sql, type: SpelledType): Sql {
  const when = (conditions: readonly Sql[], result: Sql): Sql =>
    caseOf([[list(conditions, '\n  AND '), result]]);
  const tried = (to: DataType): Sql =>
    sql`TRY_CAST(LEFT(${value}, ${number(NUMBER_LENGTH)}) AS ${typeName(to)})`;
  const isNumber = (others: string): Sql[] => [
    sql`LEN(${value}) <= ${number(NUMBER_LENGTH)}`,
    sql`${value} LIKE '%[0-9]%'`,
    sql`${value} NOT LIKE ${text(`%[^-+0-9.${others}]%`)}`,
  ];
  const hasScale = (scale: number): Sql =>
    sql`${value} NOT LIKE ${text(`%.${'_'.repeat(scale)}%[1-9]%`)}`;
  const moment = (digits: number): Sql => sql`${READ_TIMESTAMP}(${value}, ${number(digits)})`;
  const isUtc = (zoned: Sql): Sql => sql`DATEPART(TZOFFSET, ${zoned}) = 0`;
  switch (type.kind) {
    case 'integer': {
      const whole = tried({ kind: 'decimal', precision: 20, scale: 0 });
      return when([...isNumber(''), hasScale(0)], sql`TRY_${cast(whole, type)}`);
    }
    case 'decimal':
      return when([...isNumber(''), hasScale(type.scale ?? 0)], tried(type));
    case 'float': {
      const digits = (of: Sql): Sql =>
        sql`TRIM('0' FROM REPLACE(TRANSLATE(LEFT(${of}, PATINDEX('%[eE]%', ${of} + 'e') - 1), '+-', '..'), '.', ''))`;
      const isKept = sql`${digits(value)} = ${digits(plainText(tried(type), type))}`;
      return when([...isNumber('eE'), isKept], tried(type));
    }
    case 'date':
      return when(
        [isUtc(moment(0)), sql`CAST(${moment(0)} AS TIME) = '00:00'`],
        cast(moment(0), type),
      );
    case 'time':
      return sql`${READ_TIME}(${value}, ${number(MICROSECOND_DIGITS)})`;
    case 'timestamp': {
      const read = moment(Math.min(type.precision ?? Infinity, MICROSECOND_DIGITS));
      return type.isZoned ? read : when([isUtc(read)], cast(read, type));
    }
    case 'boolean': {
      const isAmong = (words: readonly string[]): Sql =>
        sql`LOWER(${value}) IN (${list(words.map(text))})`;
      const flag = caseOf([
        [isAmong(TRUE_WORDS), sql`1`],
        [isAmong(FALSE_WORDS), sql`0`],
      ]);
      return cast(flag, type);
    }
    case 'uuid':
      return when([sql`LEN(${value}) = 36`], tried(type));
    case 'binary': {
      const fits = type.length ? [sql`LEN(${value}) <= ${number(2 * type.length)}`] : [];
      return when([isHex(value), ...fits], sql`TRY_${hexToBinary(value)}`);
    }
    case 'json':
      return value;
  }
}
