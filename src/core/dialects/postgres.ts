import { type DataType, formatDataType } from '../sql/data-type';
import { cast, list, name, number, onlyIf, type Sql, sql, text, typeName } from '../sql/fragment';
import type { Statement } from '../sql/statement';
import { FULL_TIMESTAMP, spellTimestampFormat } from '../sql/timestamp-format';
import { FLOAT_DIGITS, MICROSECOND_DIGITS, TEXT } from '../sql/type-fit';
import { type Dialect, META_SCHEMA, type Need } from './dialect';
import { escapeStringQuoting, lowerCaseQuoting } from './quoting';
import { readByPattern } from './read-by-pattern';
import {
  command,
  commentsOn,
  LOAD_IDS,
  nameList,
  PLAIN_NUMBER,
  padDigitsWith,
  standardExpressions,
  standardForms,
  standardSyntax,
  tableBody,
  translateToUpper,
  UPPER_KEY,
  withoutEveryMatch,
} from './standard-forms';

const STOP_LOAD = name(META_SCHEMA, 'stop_load');
const STARTS_WITH_DAY = name(META_SCHEMA, 'starts_with_day');

const FORMAT_FIELDS = {
  year: 'YYYY',
  month: 'MM',
  day: 'DD',
  hour: 'HH24',
  minute: 'MI',
  second: 'SS',
  millisecond: 'MS',
  microsecond: 'US',
};

const matches = (value: Sql, pattern: string): Sql => sql`${value} ~ ${text(pattern)}`;
const fromUtc = (utc: Sql): Sql => sql`(${utc} AT TIME ZONE 'UTC')`;
const hexToBinary = (hex: Sql): Sql => sql`decode(${hex}, 'hex')`;

export const postgres: Dialect = {
  name: 'postgres',
  quoteName: lowerCaseQuoting('greatest json least normalize system_user'),
  // Only an E'…' literal reads a backslash the same way under every server setting.
  quoteText: escapeStringQuoting(/[\\\n\r]/),
  spellType(type) {
    const held = postgres.heldType(type);
    return held.kind === 'binary' ? 'BYTEA' : formatDataType(held);
  },
  heldType(type) {
    if (type.kind === 'binary') return { kind: 'binary' };
    const isTooFine = type.kind === 'timestamp' && (type.precision ?? 0) > MICROSECOND_DIGITS;
    return isTooFine ? { ...type, precision: undefined } : type;
  },
  limits: {
    nameBytes: 63,
    columns: 1600,
    // Even a value that is stored elsewhere takes 20 of a row's 8,160 bytes.
    hashesInRow: 400,
    decimalDigits: 1000,
    textLength: 10_485_760,
    reservedSchemas: /^(pg_|information_schema$)/,
    reservedColumns: ['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid'],
    hasFarDates: true,
  },
  physicalOptions: ['tablespace'],
  favoursJoins: true,
  syntax: { ...standardSyntax, hasDistinctOn: true, fence: sql`OFFSET 0` },

  ...standardExpressions,
  plainText,
  timestampText(utc, format) {
    const quoteLetters = (part: string): string => (/\w/.test(part) ? `"${part}"` : part);
    const pattern = text(spellTimestampFormat(format, FORMAT_FIELDS, quoteLetters));
    // to_char gives NULL for infinity.
    return sql`coalesce(to_char(${utc}, ${pattern}), ${cast(utc, TEXT)})`;
  },
  readText: readByPattern({
    matches,
    without: withoutEveryMatch,
    hexToBinary,
    startsWithDay: (value) => sql`${STARTS_WITH_DAY}(${value})`,
  }),
  trim: (value) => sql`btrim(${value}, ' ')`,
  hashHex(value, hash) {
    if (hash === 'md5') return sql`md5(convert_to(${value}, 'UTF8'))`;
    const bytes = sql`convert_to(${value}, 'UTF8')`;
    const digest = hash === 'sha-1' ? sql`digest(${bytes}, 'sha1')` : sql`sha256(${bytes})`;
    return sql`encode(${digest}, 'hex')`;
  },
  // A cast to CHAR(n) counts the characters, which takes a fifth of the time of the MD5.
  castFitting: (value, type) =>
    type.kind === 'text' && type.isPadded ? sql`CAST(${value} AS BPCHAR)` : cast(value, type),
  hexToBinary,
  base64: (binary) => sql`encode(${binary}, 'base64')`,
  byteOrder: sql` COLLATE "C"`,
  padDigits: padDigitsWith(matches),
  toUtc: fromUtc,
  fromUtc,
  addTime: (timestamp, unit, count) => sql`(${timestamp} + ${count} * INTERVAL '1 ${unit}')`,
  addMicroseconds: (timestamp, count) => sql`(${timestamp} + ${count} * INTERVAL '1 microsecond')`,
  jsonString: (value) => sql`coalesce(CAST(to_json(${value}) AS TEXT), 'null')`,

  forms: {
    ...standardForms,
    createTable(created) {
      const tablespace = created.physical?.tablespace;
      const place = (lead: Sql): Sql => (tablespace ? sql`${lead} ${name(tablespace)}` : sql``);
      const body = tableBody(created, {
        primaryKey: (key) => sql`PRIMARY KEY (${key})${place(sql` USING INDEX TABLESPACE`)}`,
      });
      return [
        sql`CREATE TABLE IF NOT EXISTS ${created.table} ${body}${place(sql` TABLESPACE`)}`,
        ...commentsOn(created),
      ];
    },
    createIndex: (index, table, columns) => [
      sql`CREATE INDEX IF NOT EXISTS ${index} ON ${table} (${columns})`,
    ],
    // Unlike a temporary table, an unlogged one can be scanned in parallel.
    replaceStage: (table, query, compared = []) => [
      sql`DROP TABLE IF EXISTS ${table}`,
      // By default a row past 2 kB is broken up, and each read of a hash becomes an index look-up.
      sql`CREATE UNLOGGED TABLE ${table} WITH (toast_tuple_target = 8160) AS\n${query}`,
      sql`ANALYZE ${table}${compared.length > 0 ? sql` (${nameList(compared)})` : sql``}`,
    ],
    createWorkTable: (table, query) => [
      sql`CREATE TEMPORARY TABLE ${table} ON COMMIT DROP AS\n${query}`,
      sql`ANALYZE ${table}`,
    ],
    dropWorkTables: () => [],
    guard: (condition, message) => [sql`SELECT ${STOP_LOAD}(${text(message)})\nWHERE ${condition}`],
  },

  session: {
    hasTransactions: true,
    begin: [
      // Under a stricter level, a load that has waited for a lock would not see the other's rows.
      sql`BEGIN ISOLATION LEVEL READ COMMITTED`,
      sql`SET LOCAL TIME ZONE 'UTC'`,
      sql`SET LOCAL datestyle = 'ISO'`,
      sql`SET LOCAL extra_float_digits = 1`,
      sql`SET LOCAL client_min_messages = warning`,
      sql`SET LOCAL default_statistics_target = 10`,
      sql`SET LOCAL jit = off`,
      // The planner takes hashing for cheap, and would leave the other cores idle.
      sql`SET LOCAL parallel_tuple_cost = 0.01`,
    ],
    beginWrites: [],
    commit: [sql`COMMIT`],
    lock: (names) =>
      names.map((each) => sql`SELECT pg_advisory_xact_lock(hashtextextended(${text(each)}, 0))`),
    nextLoadId: sql`nextval(${text(LOAD_IDS.parts.join('.'))})`,
    loadDate: fromUtc(
      sql`coalesce(\n  CAST(nullif(current_setting('vaultwright.load_date', TRUE), '') AS TIMESTAMPTZ),\n  clock_timestamp()\n)`,
    ),
    setLoadDate: (date) => sql`SET vaultwright.load_date = ${text(date ?? '')}`,
    setUp,
  },
};

function plainText(value: Sql, type: DataType): Sql {
  switch (type.kind) {
    case 'text':
      return value;
    case 'decimal':
      return cast(sql`trim_scale(${cast(value, { kind: 'decimal' })})`, TEXT);
    case 'float':
      return sql`${PLAIN_NUMBER}(${value})`;
    case 'timestamp':
      return postgres.timestampText(type.isZoned ? fromUtc(value) : value, FULL_TIMESTAMP);
    case 'time':
      return sql`to_char(${value}, 'HH24:MI:SS.US')`;
    case 'binary':
      return sql`encode(${value}, 'hex')`;
    default:
      return cast(value, TEXT);
  }
}

function setUp(needs: ReadonlySet<Need>): Statement[] {
  const routine = (head: Sql, result: Sql, body: Sql): Sql =>
    sql`CREATE OR REPLACE FUNCTION ${head} RETURNS ${result}\nLANGUAGE sql STABLE PARALLEL SAFE AS $$\n  SELECT ${body}\n$$`;
  const plainNumber = (bytes: 4 | 8, largest: Sql): Sql => {
    const type = typeName({ kind: 'float', bytes });
    return routine(
      sql`${PLAIN_NUMBER}(x ${type})`,
      sql`TEXT`,
      sql`CASE WHEN abs(x) < 'Infinity' THEN (
  SELECT CAST(trim_scale(rounded) AS TEXT)
  FROM unnest(ARRAY[${list(FLOAT_DIGITS[bytes].map(number))}]) AS digits,
    CAST(to_char(x, '9.' || repeat('9', digits - 1) || 'EEEE') AS NUMERIC) AS rounded
  WHERE CASE WHEN abs(rounded) <= ${largest} THEN CAST(rounded AS ${type}) = x END
  ORDER BY digits
  LIMIT 1
) ELSE CAST(x AS TEXT) END`,
    );
  };
  return [
    ...onlyIf(
      needs.has('sha-1'),
      command('For SHA-1', sql`CREATE EXTENSION IF NOT EXISTS pgcrypto`),
    ),
    command('Numbers the loads', sql`CREATE SEQUENCE IF NOT EXISTS ${LOAD_IDS}`),
    command(
      'Fails a load with a message',
      sql`CREATE OR REPLACE FUNCTION ${STOP_LOAD}(reason TEXT) RETURNS VOID\nLANGUAGE plpgsql AS $$ BEGIN RAISE EXCEPTION '%', reason; END $$`,
    ),
    command(
      'Whether the YYYY-MM-DD at the start of a text exists',
      routine(
        sql`${STARTS_WITH_DAY}(x TEXT)`,
        sql`BOOLEAN`,
        sql`CASE WHEN x !~ '^0000' AND x ~ '^[0-9]{4}-(0[1-9]|1[0-2])-[0-9]{2}' THEN
  CAST(CAST(left(x, 8) || '01' AS DATE) + CAST(substr(x, 9, 2) AS INTEGER) - 1 AS TEXT) = left(x, 10)
END`,
      ),
    ),
    ...onlyIf(
      needs.has('float'),
      command(
        'A short text that gives the number back, without an exponent',
        plainNumber(4, sql`3.4028235e38`),
        plainNumber(8, sql`1.7976931348623157e308`),
      ),
    ),
    ...onlyIf(
      needs.has('upper-case'),
      command(
        'Upper case that is the same in every locale',
        routine(
          sql`${UPPER_KEY}(x TEXT)`,
          sql`TEXT`,
          sql`CASE WHEN octet_length(x) = length(x) THEN upper(x COLLATE "C") ELSE ${translateToUpper(sql`x`)} END COLLATE "default"`,
        ),
      ),
    ),
  ];
}
