import { type DataType, formatDataType } from '../sql/data-type';
import { cast, list, name, number, onlyIf, type Sql, sql, text } from '../sql/fragment';
import { upperKey } from '../sql/key-case';
import { literal } from '../sql/literal';
import type { Statement } from '../sql/statement';
import { FULL_TIMESTAMP, spellTimestampFormat } from '../sql/timestamp-format';
import { FLOAT_DIGITS, MICROSECOND_DIGITS, TEXT, TIMESTAMP } from '../sql/type-fit';
import { type Dialect, GIVEN_LOAD_DATE, META_SCHEMA, type Need } from './dialect';
import { backslashQuoting, inDoubleQuotes, lowerCaseQuoting } from './quoting';
import { readByPattern } from './read-by-pattern';
import {
  clauses,
  clusterColumns,
  command,
  commentsOn,
  heldDecimal,
  heldWide,
  hexDigest,
  LOAD_IDS,
  MOST_DIGITS,
  PLAIN_NUMBER,
  padDigitsWith,
  standardExpressions,
  standardForms,
  standardSyntax,
  tableBody,
  translateToUpper,
  UPPER_KEY,
} from './standard-forms';

// Nothing here depends on the session's time zone or output formats.

const STOP_LOAD_IF = name(META_SCHEMA, 'stop_load_if');
/** An unset variable cannot be read, and GETVARIABLE caches its answer for the session. */
const GIVEN_DATE = name(META_SCHEMA, GIVEN_LOAD_DATE);
const BINARY_LENGTH = 8_388_608;
const SPELLING = [/^(?!.*(\$\$|&\w|&\{|<%))/, 'leave out $$, <% and & before a word'] as const;

const FORMAT_FIELDS = {
  year: 'YYYY',
  month: 'MM',
  day: 'DD',
  hour: 'HH24',
  minute: 'MI',
  second: 'SS',
  millisecond: 'FF3',
  microsecond: 'FF6',
};

const matches = (value: Sql, pattern: string): Sql => sql`regexp_like(${value}, ${text(pattern)})`;
const hexToBinary = (hex: Sql): Sql => sql`to_binary(${hex}, 'HEX')`;
const toUtc = (zoned: Sql): Sql => cast(sql`convert_timezone('UTC', ${zoned})`, TIMESTAMP);

export const snowflake: Dialect = {
  name: 'snowflake',
  quoteName: lowerCaseQuoting(
    `account alter asof by connect connection current database delete drop following gscluster
    increment insert issue match_condition minus of organization qualify regexp revoke rlike rows
    sample schema set start trigger try_cast update view whenever`,
    (folded) => inDoubleQuotes(upperKey(folded)),
  ),
  // A load is one $$ block, and the clients fill in &name and <% name %>.
  quoteText: backslashQuoting(/\$(?=\$)|&|<(?=%)/g),
  spellType(type) {
    const held = snowflake.heldType(type);
    switch (held.kind) {
      case 'json':
        return 'TEXT';
      case 'time':
        return `TIME(${MICROSECOND_DIGITS})`;
      case 'timestamp':
        return `${held.isZoned ? 'TIMESTAMP_TZ' : 'TIMESTAMP_NTZ'}(${held.precision})`;
      default:
        return formatDataType(held);
    }
  },
  heldType(type) {
    switch (type.kind) {
      case 'uuid':
        return TEXT;
      case 'binary':
        return (type.length ?? 0) > BINARY_LENGTH ? { kind: 'binary' } : type;
      case 'timestamp':
        return { ...type, precision: Math.min(type.precision ?? Infinity, MICROSECOND_DIGITS) };
      case 'decimal':
        return heldDecimal(type);
      default:
        return heldWide(type);
    }
  },
  limits: {
    nameBytes: 255,
    columns: Infinity,
    decimalDigits: MOST_DIGITS,
    textLength: 16_777_216,
    reservedSchemas: /^information_schema$/,
    reservedColumns: `current_date current_time current_timestamp current_user localtime
      localtimestamp`.split(/\s+/),
    spellings: { schema: SPELLING, table: SPELLING, column: SPELLING },
    hasFarDates: true,
  },
  physicalOptions: ['cluster_by'],
  // A session need not have a current schema.
  syntax: { ...standardSyntax, workTable: (table) => name(META_SCHEMA, table) },

  ...standardExpressions,
  plainText,
  ownText(value, declared) {
    const format = declared.kind === 'time' ? 'HH24:MI:SS.FF9' : 'YYYY-MM-DD HH24:MI:SS.FF9';
    const isZoned = declared.kind === 'timestamp' && declared.isZoned;
    return sql`to_char(${value}, ${text(isZoned ? `${format}TZH:TZM` : format)})`;
  },
  hasNanoseconds: (value) => sql`right(to_char(${value}, 'FF9'), 3) <> '000'`,
  timestampText(utc, format) {
    const quoteLetters = (part: string): string => (/\w/.test(part) ? `"${part}"` : part);
    const pattern = spellTimestampFormat(format, FORMAT_FIELDS, quoteLetters);
    return sql`to_char(${utc}, ${text(pattern.replaceAll('""', ''))})`;
  },
  readText: readByPattern({
    matches,
    hexToBinary: (hex) => sql`try_to_binary(${hex}, 'HEX')`,
    // CASE does not keep a cast from being tried on the other rows.
    convert: (value, type) => (type.kind === 'uuid' ? value : sql`TRY_${cast(value, type)}`),
    floatText: plainText,
    without: (value, pattern) => sql`regexp_replace(${value}, ${text(pattern)}, '')`,
    startsWithDay: (value) =>
      sql`try_to_date(left(${value}, 10), 'YYYY-MM-DD') >= DATE '0001-01-01'`,
  }),
  trim: (value) => sql`trim(${value}, ' ')`,
  joinSorted: (value, separator) =>
    sql`listagg(${value}, ${text(separator)}) WITHIN GROUP (ORDER BY ${value})`,
  hashHex: hexDigest,
  hexToBinary,
  base64: (binary) => sql`base64_encode(${binary})`,
  byteOrder: sql``,
  padDigits: padDigitsWith(matches),
  toUtc,
  fromUtc: (utc) =>
    sql`to_timestamp_tz(${snowflake.timestampText(utc, FULL_TIMESTAMP)} || ' +00:00', 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM')`,
  addTime: (timestamp, unit, count) => sql`DATEADD(${unit}, ${count}, ${timestamp})`,
  addMicroseconds: (timestamp, count) => sql`dateadd(microsecond, ${count}, ${timestamp})`,
  jsonString: (value) => sql`coalesce(to_json(to_variant(${value})), 'null')`,

  forms: {
    ...standardForms,
    createTable(created) {
      // Clustering is billed for as long as a table has a key, so none has one unasked.
      const columns = clusterColumns({ ...created, lookUpKey: undefined });
      const head = sql`CREATE TABLE IF NOT EXISTS ${created.table} ${tableBody(created)}`;
      return [clauses(head, columns && sql`CLUSTER BY (${columns})`), ...commentsOn(created)];
    },
    createIndex: () => [],
    createView: (view, query) => [sql`CREATE OR REPLACE VIEW ${view} COPY GRANTS AS\n${query}`],
    replaceStage: (table, query) => [sql`CREATE OR REPLACE TRANSIENT TABLE ${table} AS\n${query}`],
    createWorkTable: (table, query) => [
      sql`CREATE OR REPLACE TEMPORARY TABLE ${table} AS\n${query}`,
    ],
    // They end with the session. Dropping one would commit the transaction.
    dropWorkTables: () => [],
    guard: (condition, message) => [
      sql`SELECT ${STOP_LOAD_IF}(count(*) > 0, ${text(message)})\nFROM (SELECT 1)\nWHERE ${condition}`,
    ],
  },

  session: {
    hasTransactions: true,
    // A client may go on after an error and reach the COMMIT. A block does not.
    begin: [
      sql`EXECUTE IMMEDIATE $$\nBEGIN\nCREATE TEMPORARY TABLE IF NOT EXISTS ${GIVEN_DATE} (load_date TIMESTAMP_NTZ)`,
    ],
    beginWrites: [sql`BEGIN TRANSACTION`],
    commit: [sql`COMMIT`, sql`EXCEPTION WHEN OTHER THEN\n  ROLLBACK;\n  RAISE;\nEND;\n$$`],
    lock: () => [],
    nextLoadId: sql`${LOAD_IDS}.nextval`,
    loadDate: cast(sql`coalesce((SELECT load_date FROM ${GIVEN_DATE}), sysdate())`, TIMESTAMP),
    setLoadDate: (date) =>
      sql`CREATE OR REPLACE TEMPORARY TABLE ${GIVEN_DATE} AS SELECT ${literal(date, TIMESTAMP)} AS load_date`,
    setUp,
  },
};

function plainText(value: Sql, type: DataType): Sql {
  const printed = cast(value, TEXT);
  switch (type.kind) {
    case 'text':
    case 'json':
    case 'uuid':
      return value;
    case 'decimal':
      return sql`iff(contains(${printed}, '.'), rtrim(rtrim(${printed}, '0'), '.'), ${printed})`;
    case 'float':
      return sql`${PLAIN_NUMBER}(${value})`;
    case 'date':
      return sql`to_char(${value}, 'YYYY-MM-DD')`;
    case 'timestamp':
      return snowflake.timestampText(type.isZoned ? toUtc(value) : value, FULL_TIMESTAMP);
    case 'time':
      return sql`to_char(${value}, 'HH24:MI:SS.FF6')`;
    case 'binary':
      return sql`hex_encode(${value}, 0)`;
    default:
      return printed;
  }
}

/** SQL's own formats round a float twice. JavaScript gives its digits exactly. */
export const PLAIN_NUMBER_SCRIPT = sql`if (X === 0 || !isFinite(X)) return String(X);
const size = Math.abs(X);
const rounded = [${list(FLOAT_DIGITS[8].map(number))}].map((count) => {
  const up = size.toExponential(count - 1);
  const tie = new RegExp('^(.{' + count + '}[02468])50*(e.*)').exec(size.toExponential(100));
  return tie ? tie[1] + tie[2] : up;
}).find((each) => Number(each) === size).split('e');
const digits = rounded[0].replace('.', '').replace(/0+$/, '');
const whole = Number(rounded[1]) + 1;
const sign = X < 0 ? '-' : '';
if (whole <= 0) return sign + '0.' + '0'.repeat(-whole) + digits;
if (whole >= digits.length) return sign + digits.padEnd(whole, '0');
return sign + digits.slice(0, whole) + '.' + digits.slice(whole);`;

function setUp(needs: ReadonlySet<Need>): Statement[] {
  const script = (head: Sql, body: Sql): Sql =>
    sql`CREATE OR REPLACE FUNCTION ${head} RETURNS TEXT\nLANGUAGE JAVASCRIPT RETURNS NULL ON NULL INPUT AS $$\n  ${body}\n$$`;
  return [
    command('Numbers the loads', sql`CREATE SEQUENCE IF NOT EXISTS ${LOAD_IDS} ORDER`),
    command(
      'Fails a load with a message',
      script(
        sql`${STOP_LOAD_IF}(is_stopped BOOLEAN, reason TEXT)`,
        sql`if (IS_STOPPED) throw REASON;\nreturn null;`,
      ),
    ),
    ...onlyIf(
      needs.has('float'),
      command(
        'A short text that gives the number back, without an exponent',
        script(sql`${PLAIN_NUMBER}(x FLOAT)`, PLAIN_NUMBER_SCRIPT),
      ),
    ),
    ...onlyIf(
      needs.has('upper-case'),
      command(
        'Upper case that is the same on every engine',
        sql`CREATE OR REPLACE FUNCTION ${UPPER_KEY}(x TEXT) RETURNS TEXT AS $$\n  ${translateToUpper(sql`x`)}\n$$`,
      ),
    ),
  ];
}
