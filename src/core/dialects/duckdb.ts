import { type DataType, formatDataType } from '../sql/data-type';
import {
  type Branch,
  caseOf,
  cast,
  name,
  onlyIf,
  type Sql,
  sql,
  text,
  typeName,
} from '../sql/fragment';
import type { Statement } from '../sql/statement';
import { FULL_TIMESTAMP, spellTimestampFormat } from '../sql/timestamp-format';
import { FLOAT_DIGITS, TEXT } from '../sql/type-fit';
import { type Dialect, META_SCHEMA, type Need } from './dialect';
import { escapeStringQuoting, lowerCaseQuoting } from './quoting';
import { readByPattern } from './read-by-pattern';
import {
  heldDecimal,
  LOAD_IDS,
  MOST_DIGITS,
  PLAIN_NUMBER,
  padDigitsWith,
  plainDigits,
  standardExpressions,
  standardForms,
  standardSyntax,
  translateToUpper,
  UPPER_KEY,
  withoutEveryMatch,
} from './standard-forms';

// Nothing here needs the json or icu extension, and nothing depends on the session's time zone.

const JSON_STRING = name(META_SCHEMA, 'json_string');
const floatMacro = (bytes: 4 | 8): Sql =>
  name(META_SCHEMA, bytes === 4 ? 'plain_real' : 'plain_double');
const HASHES = { md5: sql`md5`, 'sha-1': sql`sha1`, 'sha-256': sql`sha256` };

const FORMAT_FIELDS = {
  year: '%Y',
  month: '%m',
  day: '%d',
  hour: '%H',
  minute: '%M',
  second: '%S',
  millisecond: '%g',
  microsecond: '%f',
};

const matches = (value: Sql, pattern: string): Sql =>
  sql`regexp_matches(${value}, ${text(pattern)})`;
const toUtc = (zoned: Sql): Sql =>
  sql`CASE WHEN isfinite(${zoned}) THEN make_timestamp(epoch_us(${zoned})) ELSE CAST(${zoned} AS TIMESTAMP) END`;
const fromUtc = (utc: Sql): Sql => sql`CAST(${cast(utc, TEXT)} || '+00' AS TIMESTAMPTZ)`;
const hexToBinary = (hex: Sql): Sql => sql`unhex(${hex})`;

export const duckdb: Dialect = {
  name: 'duckdb',
  quoteName: lowerCaseQuoting(`anti asof at by columns describe generated glob grouping_id lambda
    map pivot pivot_longer pivot_wider positional qualify semi show struct summarize try_cast unpack
    unpivot`),
  quoteText: escapeStringQuoting(/[\n\r]/),
  spellType(type) {
    if (type.kind === 'text') return formatDataType(type);
    if (type.kind === 'json') return 'TEXT';
    return type.kind === 'binary' ? 'BLOB' : formatDataType(duckdb.heldType(type));
  },
  heldType(type) {
    switch (type.kind) {
      case 'text':
      case 'binary':
        return { ...type, length: undefined };
      case 'timestamp':
        return { ...type, precision: undefined };
      case 'decimal':
        return heldDecimal(type);
      default:
        return type;
    }
  },
  limits: {
    nameBytes: Infinity,
    columns: Infinity,
    decimalDigits: MOST_DIGITS,
    textLength: 2 ** 31 - 1,
    reservedSchemas: /^(temp|system|memory|pg_catalog|information_schema)$/,
    reservedColumns: [],
    hasFarDates: true,
  },
  physicalOptions: [],
  syntax: { ...standardSyntax, hasDistinctOn: true },

  ...standardExpressions,
  plainText,
  timestampText: (utc, format) =>
    sql`strftime(${utc}, ${text(spellTimestampFormat(format, FORMAT_FIELDS))})`,
  readText: readByPattern({
    matches,
    without: withoutEveryMatch,
    hexToBinary,
    startsWithDay: (value) => sql`TRY_CAST(left(${value}, 10) AS DATE) >= DATE '0001-01-01'`,
  }),
  trim: (value) => sql`trim(${value}, ' ')`,
  hashHex: (value, hash) => sql`${HASHES[hash]}(${value})`,
  hexToBinary,
  base64: (binary) => sql`to_base64(${binary})`,
  byteOrder: sql``,
  padDigits: padDigitsWith(matches),
  toUtc,
  fromUtc,
  addTime: (timestamp, unit, count) => sql`(${timestamp} + ${count} * INTERVAL '1 ${unit}')`,
  addMicroseconds: (timestamp, count) => sql`${timestamp} + to_microseconds(${count})`,
  jsonString: (value) => sql`${JSON_STRING}(${value})`,

  forms: {
    ...standardForms,
    // Joins do not use indexes.
    createIndex: () => [],
    replaceStage: (table, query) => [sql`CREATE OR REPLACE TABLE ${table} AS\n${query}`],
    createWorkTable: (table, query) => [sql`CREATE TEMPORARY TABLE ${table} AS\n${query}`],
    dropWorkTables: (tables) => tables.map(({ table }) => sql`DROP TABLE ${table}`),
    guard: (condition, message) => [sql`SELECT error(${text(message)})\nWHERE ${condition}`],
  },

  session: {
    hasTransactions: true,
    begin: [sql`BEGIN`],
    beginWrites: [],
    commit: [sql`COMMIT`],
    // There are no locks: of two loads that insert the same key, the primary key fails one.
    lock: () => [],
    nextLoadId: sql`nextval(${text(LOAD_IDS.parts.join('.'))})`,
    loadDate: sql`coalesce(\n  CAST(getvariable('vaultwright_load_date') AS TIMESTAMP),\n  make_timestamp(epoch_us(now()))\n)`,
    setLoadDate: (date) =>
      sql`SET VARIABLE vaultwright_load_date = ${date === undefined ? sql`NULL` : text(date)}`,
    setUp,
  },
};

function plainText(value: Sql, type: DataType): Sql {
  switch (type.kind) {
    case 'text':
    case 'json':
      return value;
    case 'decimal':
      return decimalText(
        cast(value, TEXT),
        type.precision === undefined || Math.min(type.precision, MOST_DIGITS) === type.scale,
      );
    case 'float':
      return sql`${floatMacro(type.bytes)}(${value})`;
    case 'timestamp':
      return duckdb.timestampText(type.isZoned ? toUtc(value) : value, FULL_TIMESTAMP);
    case 'time':
      return sql`strftime(DATE '2000-01-01' + ${value}, '%H:%M:%S.%f')`;
    case 'binary':
      return sql`lower(hex(${value}))`;
    default:
      return cast(value, TEXT);
  }
}

/** DuckDB prints every digit of the scale, and `.5` for a type with no room before the point. */
function decimalText(printed: Sql, mayLackZero: boolean): Sql {
  const withZero = mayLackZero ? sql`regexp_replace(${printed}, '^(-?)[.]', '\\10.')` : printed;
  return sql`regexp_replace(${withZero}, '[.]0*$|([.][0-9]*[1-9])0+$', '\\1')`;
}

function setUp(needs: ReadonlySet<Need>): Statement[] {
  const macro = (comment: string, macroName: Sql, body: Sql): Statement => ({
    kind: 'command',
    comment,
    code: [sql`CREATE OR REPLACE MACRO ${macroName}(x) AS\n  ${body}`],
  });
  const digits = sql`rtrim(regexp_replace(x, 'e.*|[^0-9]', '', 'g'), '0')`;
  const whole = sql`(CAST(split_part(x, 'e', 2) AS INTEGER) + 1)`;
  const plainFloat = (bytes: 4 | 8): Statement => {
    const branches = FLOAT_DIGITS[bytes].map((count): Branch => {
      const rounded = sql`printf(${text(`%.${count - 1}e`)}, x)`;
      return [sql`TRY_CAST(${rounded} AS ${typeName({ kind: 'float', bytes })}) = x`, rounded];
    });
    return macro(
      'A short text that gives the number back, without an exponent',
      floatMacro(bytes),
      caseOf(
        [
          [sql`isnan(x)`, sql`'NaN'`],
          [sql`isinf(x)`, sql`CASE WHEN x < 0 THEN '-Infinity' ELSE 'Infinity' END`],
          [sql`x = 0`, sql`'0'`],
        ],
        sql`list_transform([${caseOf(branches)}], lambda rounded: ${PLAIN_NUMBER}(rounded))[1]`,
      ),
    );
  };
  return [
    {
      kind: 'command',
      comment: 'Numbers the loads',
      code: [sql`CREATE SEQUENCE IF NOT EXISTS ${LOAD_IDS}`],
    },
    macro(
      'A text as a JSON string',
      JSON_STRING,
      sql`CASE WHEN x IS NULL THEN 'null' ELSE '"' || coalesce(array_to_string(list_transform(
  regexp_extract_all(x, '[\\x00-\\x1f]|[^\\x00-\\x1f]+'),
  lambda part: CASE
    WHEN unicode(part) < 32 THEN printf('\\u%04x', unicode(part))
    ELSE replace(replace(part, '\\', '\\\\'), '"', '\\"')
  END
), ''), '') || '"' END`,
    ),
    ...onlyIf(
      needs.has('float'),
      macro(
        'Writes out a number that is given as d.ddde+dd',
        PLAIN_NUMBER,
        sql`CASE WHEN x LIKE '-%' THEN '-' ELSE '' END || ${plainDigits(digits, whole)}`,
      ),
      plainFloat(4),
      plainFloat(8),
    ),
    ...onlyIf(
      needs.has('upper-case'),
      macro('Upper case that is the same on every engine', UPPER_KEY, translateToUpper(sql`x`)),
    ),
  ];
}
