import { type DataType, formatDataType } from '../sql/data-type';
import { caseOf, cast, list, name, onlyIf, type Sql, sql, text } from '../sql/fragment';
import { literal } from '../sql/literal';
import type { Statement } from '../sql/statement';
import { FULL_TIMESTAMP } from '../sql/timestamp-format';
import { FLOAT_DIGITS, TEXT, TIMESTAMP } from '../sql/type-fit';
import { type Dialect, GIVEN_LOAD_DATE, type Need } from './dialect';
import { backslashQuoting, lowerCaseQuoting } from './quoting';
import { readByPattern } from './read-by-pattern';
import {
  clauses,
  clusterColumns,
  command,
  heldUnsized,
  heldWide,
  LOAD_ID_TABLE_DDL,
  loadIdTable,
  PLAIN_NUMBER,
  padDigitsWith,
  plainDigits,
  slicedTimestamp,
  standardExpressions,
  standardForms,
  standardSyntax,
  tableBody,
  translateToUpper,
  UPPER_KEY,
} from './standard-forms';

const GIVEN_DATE = name(GIVEN_LOAD_DATE);
/** The digits before and after the point. */
const NUMERIC = { whole: 29, scale: 9 };
const BIGNUMERIC = { whole: 38, scale: 38 };
const DESCRIPTION_LENGTH = { column: 1024, table: 16_384 };
const HASHES = { md5: sql`md5`, 'sha-1': sql`sha1`, 'sha-256': sql`sha256` };

const matches = (value: Sql, pattern: string): Sql =>
  sql`regexp_contains(${value}, ${text(pattern)})`;
const hexToBinary = (hex: Sql): Sql => sql`from_hex(${hex})`;
const toUtc = (zoned: Sql): Sql => sql`datetime(${zoned}, 'UTC')`;
export const descriptionOption = (description: string, of: keyof typeof DESCRIPTION_LENGTH): Sql =>
  sql`OPTIONS (description = ${text([...description].slice(0, DESCRIPTION_LENGTH[of]).join(''))})`;

export const bigquery: Dialect = {
  name: 'bigquery',
  quoteName: lowerCaseQuoting(
    `assert_rows_modified at by contains cube current define enum escape exclude following
    graph_table groups hash if ignore lookup match_recognize merge new no nulls of over partition
    preceding proto qualify range recursive respect rollup rows set struct unbounded unnest within`,
    (folded) => `\`${folded.replace(/[\\`]/g, '\\$&')}\``,
  ),
  quoteText: backslashQuoting(),
  spellType(type, isCast) {
    const held = bigquery.heldType(type);
    switch (held.kind) {
      case 'text':
      case 'json':
        return 'STRING';
      case 'binary':
        return 'BYTES';
      case 'integer':
        return 'INT64';
      case 'float':
        return 'FLOAT64';
      case 'boolean':
        return 'BOOL';
      case 'timestamp':
        return held.isZoned ? 'TIMESTAMP' : 'DATETIME';
      case 'decimal': {
        const { precision = 0, scale = 0 } = held;
        const isSmall = scale <= NUMERIC.scale && precision - scale <= NUMERIC.whole;
        const word = isSmall ? 'NUMERIC' : 'BIGNUMERIC';
        // A cast takes no size.
        return isCast ? word : `${word}(${precision}, ${scale})`;
      }
      default:
        return formatDataType(held);
    }
  },
  heldType(type) {
    if (type.kind !== 'decimal') return heldWide(heldUnsized(type));
    const { precision = Infinity, scale: declaredScale = BIGNUMERIC.scale } = type;
    const scale = Math.min(declaredScale, BIGNUMERIC.scale);
    const whole = Math.min(precision - declaredScale, BIGNUMERIC.whole);
    return { kind: 'decimal', precision: whole + scale, scale };
  },
  limits: {
    nameBytes: 300,
    columns: 10_000,
    script: { bytes: 1_000_000, writtenTables: 100 },
    decimalDigits: BIGNUMERIC.whole + BIGNUMERIC.scale,
    textLength: 2 ** 31 - 1,
    // In a subquery, an alias of the generated SQL would hide a dataset of its name.
    reservedSchemas: /^(information_schema|_session|delivered|stored|latest|target|run)$/,
    reservedColumns: [],
    spellings: {
      schema: [/^\w+$/, 'use only the letters A to Z, digits and _'],
      table: [/^[\p{L}\p{M}\p{N}_ -]+$/u, 'use only letters, digits, spaces, _ and -'],
      column: [
        /^(?!_table_|_file_|_partition|_row_timestamp|__root__|_colidentifier)[\p{L}\p{M}\p{N}_ &%=+:'<>#|-]+$/u,
        "use only letters, digits, spaces and _ - & % = + : ' < > # |, without a prefix such as _table_",
      ],
    },
    hasFarDates: false,
  },
  physicalOptions: ['cluster_by'],
  syntax: {
    ...standardSyntax,
    unionDistinct: 'UNION DISTINCT',
    oneRow: sql`UNNEST([1])`,
    catalogue: (schema) => sql`${name(schema)}.INFORMATION_SCHEMA`,
  },

  ...standardExpressions,
  plainText,
  timestampText: (utc, format) =>
    slicedTimestamp(
      sql`format_datetime('%E4Y-%m-%d %H:%M:%E6S', ${utc})`,
      format,
      (full, place) => sql`substr(${full}, ${place})`,
    ),
  readText: readByPattern({
    matches,
    hexToBinary,
    convert: (value, type) => sql`SAFE_${cast(value, type)}`,
    floatText: plainText,
    without: (value, pattern) => sql`regexp_replace(${value}, ${text(pattern)}, '')`,
    startsWithDay: (value) => sql`SAFE_CAST(left(${value}, 10) AS DATE) IS NOT NULL`,
  }),
  trim: (value) => sql`trim(${value}, ' ')`,
  joinTexts: (texts, separator) =>
    texts.length <= 1
      ? (texts[0] ?? text(''))
      : sql`array_to_string([\n  ${list(texts, ',\n')}\n], ${text(separator)})`,
  hashHex: (value, hash) => sql`to_hex(${HASHES[hash]}(${value}))`,
  hexToBinary,
  base64: (binary) => sql`to_base64(${binary})`,
  byteOrder: sql``,
  padDigits: padDigitsWith(matches),
  toUtc,
  fromUtc: (utc) => sql`timestamp(${utc}, 'UTC')`,
  addTime: (timestamp, unit, count) => sql`datetime_add(${timestamp}, INTERVAL ${count} ${unit})`,
  addMicroseconds: (timestamp, count) =>
    sql`datetime_add(${timestamp}, INTERVAL ${count} MICROSECOND)`,
  jsonString: (value) => sql`to_json_string(${value})`,

  forms: {
    ...standardForms,
    createTable(created) {
      const { table, description, lookUpKey } = created;
      const body = tableBody(created, {
        comment: (comment) => sql` ${descriptionOption(comment, 'column')}`,
        primaryKey: (key) =>
          lookUpKey?.type.kind === 'binary' ? undefined : sql`PRIMARY KEY (${key}) NOT ENFORCED`,
      });
      const columns = clusterColumns(created);
      return [
        clauses(
          sql`CREATE TABLE IF NOT EXISTS ${table} ${body}`,
          columns && sql`CLUSTER BY ${columns}`,
          description && descriptionOption(description, 'table'),
        ),
      ];
    },
    createIndex: () => [],
    replaceStage: (table, query) => [sql`CREATE OR REPLACE TABLE ${table} AS\n${query}`],
    createWorkTable: (table, query) => [sql`CREATE OR REPLACE TEMP TABLE ${table} AS\n${query}`],
    dropWorkTables: (tables) => tables.map(({ table }) => sql`DROP TABLE ${table}`),
    guard: (condition, message) => [sql`ASSERT NOT (\n  ${condition}\n) AS ${text(message)}`],
  },

  session: {
    hasTransactions: true,
    begin: [sql`CREATE TEMP TABLE IF NOT EXISTS ${GIVEN_DATE} (load_date DATETIME)`],
    // A transaction cannot replace the stage table.
    beginWrites: [sql`BEGIN TRANSACTION`],
    commit: [sql`COMMIT TRANSACTION`],
    lock: () => [],
    ...loadIdTable,
    loadDate: sql`coalesce((SELECT load_date FROM ${GIVEN_DATE}), current_datetime('UTC'))`,
    setLoadDate: (date) =>
      sql`CREATE OR REPLACE TEMP TABLE ${GIVEN_DATE} AS SELECT ${literal(date, TIMESTAMP)} AS load_date`,
    setUp,
  },
};

function plainText(value: Sql, type: DataType): Sql {
  switch (type.kind) {
    case 'text':
    case 'json':
    case 'uuid':
      return value;
    case 'float':
      return sql`${PLAIN_NUMBER}(${value})`;
    case 'timestamp':
      return bigquery.timestampText(type.isZoned ? toUtc(value) : value, FULL_TIMESTAMP);
    case 'time':
      return sql`format_time('%H:%M:%E6S', ${value})`;
    case 'binary':
      return sql`to_hex(${value})`;
    default:
      return cast(value, TEXT);
  }
}

function setUp(needs: ReadonlySet<Need>): Statement[] {
  const routine = (head: Sql, body: Sql): Sql =>
    sql`CREATE OR REPLACE FUNCTION ${head} RETURNS STRING AS (\n  ${body}\n)`;
  const roundings = FLOAT_DIGITS[8].map((count) => sql`format(${text(`%.${count - 1}e`)}, abs(x))`);
  const written = plainDigits(
    sql`rtrim(regexp_replace(rounded, 'e.*|[.]', ''), '0')`,
    sql`(CAST(regexp_extract(rounded, 'e(.*)') AS INT64) + 1)`,
  );
  const plainNumber = caseOf(
    [
      [sql`is_nan(x)`, sql`'NaN'`],
      [sql`is_inf(x)`, sql`if(x < 0, '-Infinity', 'Infinity')`],
      [sql`x = 0`, sql`'0'`],
    ],
    sql`if(x < 0, '-', '') || (
  SELECT ${written}
  FROM UNNEST([${list(roundings)}]) AS rounded
  WHERE SAFE_CAST(rounded AS FLOAT64) = abs(x)
  ORDER BY length(rounded)
  LIMIT 1
)`,
  );
  return [
    LOAD_ID_TABLE_DDL,
    ...onlyIf(
      needs.has('float'),
      command(
        'A short text that gives the number back, without an exponent',
        routine(sql`${PLAIN_NUMBER}(x FLOAT64)`, plainNumber),
      ),
    ),
    ...onlyIf(
      needs.has('upper-case'),
      command(
        'Upper case that is the same on every engine',
        routine(sql`${UPPER_KEY}(x STRING)`, translateToUpper(sql`x`)),
      ),
    ),
  ];
}
