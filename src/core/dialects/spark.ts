import { type DataType, formatDataType } from '../sql/data-type';
import { cast, list, name, nested, type Sql, sql, text } from '../sql/fragment';
import { literal } from '../sql/literal';
import { type CreateTable, select } from '../sql/statement';
import { FULL_TIMESTAMP, spellTimestampFormat } from '../sql/timestamp-format';
import { TEXT, TIMESTAMP } from '../sql/type-fit';
import { type Dialect, GIVEN_LOAD_DATE, META_SCHEMA, type StatementForms } from './dialect';
import { backslashQuoting, lowerCaseQuoting } from './quoting';
import { readByPattern } from './read-by-pattern';
import { floatFunction, setUpSpark } from './spark-set-up';
import {
  clauses,
  heldDecimal,
  heldUnsized,
  hexDigest,
  loadIdTable,
  MOST_DIGITS,
  padDigitsWith,
  standardExpressions,
  standardForms,
  standardSyntax,
  tableBody,
} from './standard-forms';

// Nothing here depends on ANSI mode.

const FORMAT_FIELDS = {
  year: 'yyyy',
  month: 'MM',
  day: 'dd',
  hour: 'HH',
  minute: 'mm',
  second: 'ss',
  millisecond: 'SSS',
  microsecond: 'SSSSSS',
};

const PLAIN_NAME = [/^\w+$/, 'use only the letters A to Z, digits and _'] as const;

/** Java's `$` also matches before a final line break. */
const matches = (value: Sql, pattern: string): Sql =>
  sql`${value} RLIKE ${text(pattern.replace(/\$$/, '\\z'))}`;
const hexToBinary = (hex: Sql): Sql => sql`unhex(${hex})`;
const convert = (value: Sql, type: DataType): Sql => sql`TRY_${cast(value, type)}`;
// The session's time zone is UTC.
const toUtc = (zoned: Sql): Sql => cast(zoned, TIMESTAMP);

/** The forms that name a table format. `storage` gives the clauses that follow the columns. */
export function sparkForms(
  workStorage: Sql,
  storage: (table: CreateTable) => Sql,
): Omit<StatementForms, 'update' | 'delete'> {
  const replaceStage: StatementForms['replaceStage'] = (table, query) => [
    sql`DROP TABLE IF EXISTS ${table}`,
    sql`CREATE TABLE ${table}\n${workStorage}\nAS\n${query}`,
  ];
  return {
    ...standardForms,
    createTable(created) {
      const body = tableBody(created, {
        comment: (comment) => sql` COMMENT ${text(comment)}`,
        primaryKey: () => undefined,
      });
      const { table, description } = created;
      const head = sql`CREATE TABLE IF NOT EXISTS ${table} ${body}`;
      return [clauses(head, storage(created), description && sql`COMMENT ${text(description)}`)];
    },
    createIndex: () => [],
    replaceStage,
    // A cached view would be worked out again once the tables behind it change.
    createWorkTable: (table, query, home = name(META_SCHEMA, ...table.parts)) => [
      ...replaceStage(home, query),
      sql`CREATE OR REPLACE TEMPORARY VIEW ${table} AS SELECT * FROM ${home}`,
    ],
    dropWorkTables: (tables) =>
      tables.flatMap(({ table, home = name(META_SCHEMA, ...table.parts) }) => [
        sql`DROP VIEW ${table}`,
        sql`DROP TABLE ${home}`,
      ]),
    guard: (condition, message) => [sql`SELECT raise_error(${text(message)})\nWHERE ${condition}`],
  };
}

/**
 * Writes the table anew without the rows, by way of a copy, as no query may read what it overwrites.
 * A failure may leave the table empty, so this is only for one that a second run fills again.
 */
const overwriteWithout: StatementForms['delete'] = (table, where) => {
  const rest = name(...table.parts.slice(0, -1), 'xvw_remaining_rows');
  const query = select({
    columns: [sql`*`],
    from: sql`${table} AS target`,
    where: [sql`${nested(list(where, '\n  AND '))} IS NOT TRUE`],
  });
  return [
    ...parquetForms.replaceStage(rest, query),
    sql`INSERT OVERWRITE ${table} SELECT * FROM ${rest}`,
    sql`DROP TABLE ${rest}`,
  ];
};

const parquetForms = sparkForms(sql`USING parquet`, ({ physical }) =>
  physical?.format === 'orc' ? sql`USING orc` : sql`USING parquet`,
);

export const spark: Dialect = {
  name: 'spark',
  quoteName: lowerCaseQuoting(
    `anti current_path escape execute filter identifier lateral minus qualify recursive semi sql
    unknown within`,
    (folded) => `\`${folded.replaceAll('`', '``')}\``,
  ),
  quoteText: backslashQuoting(/\$(?=\{)/g),
  spellType(type) {
    const held = spark.heldType(type);
    switch (held.kind) {
      case 'text':
      case 'json':
        return 'STRING';
      case 'binary':
        return 'BINARY';
      case 'float':
        return held.bytes === 4 ? 'FLOAT' : 'DOUBLE';
      case 'timestamp':
        return held.isZoned ? 'TIMESTAMP_LTZ' : 'TIMESTAMP_NTZ';
      default:
        return formatDataType(held);
    }
  },
  heldType(type) {
    if (type.kind === 'time') return TEXT;
    return type.kind === 'decimal' ? heldDecimal(type) : heldUnsized(type);
  },
  limits: {
    nameBytes: 128,
    columns: Infinity,
    decimalDigits: MOST_DIGITS,
    textLength: 2 ** 31 - 1,
    reservedSchemas: /^(global_temp|information_schema|session|builtin|system)$/,
    reservedColumns: ['_metadata'],
    spellings: {
      schema: PLAIN_NAME,
      table: PLAIN_NAME,
      // The metastore refuses a comma, and the client splits and fills in a script before parsing.
      column: [
        /^(?!.*(--|\/\*|\$\{))[^,;'"\\]+$/,
        'leave out , ; \\ -- /* quotes and placeholders',
      ],
    },
    hasFarDates: true,
    isInsertOnly: true,
    hasNoCatalogue: true,
  },
  physicalOptions: ['format'],
  syntax: standardSyntax,

  ...standardExpressions,
  plainText,
  timestampText(utc, format) {
    const quoteLetters = (part: string): string => (/[a-z]/i.test(part) ? `'${part}'` : part);
    const pattern = spellTimestampFormat(format, FORMAT_FIELDS, quoteLetters);
    return sql`date_format(${utc}, ${text(pattern.replaceAll("''", ''))})`;
  },
  readText: readByPattern({
    matches,
    hexToBinary,
    convert,
    floatText: plainText,
    without: (value, pattern) => sql`regexp_replace(${value}, ${text(pattern)}, '')`,
    startsWithDay: (value) => sql`try_cast(left(${value}, 10) AS DATE) >= DATE '0001-01-01'`,
  }),
  trim: (value) => sql`trim(${value})`,
  trimEnd: (value) => sql`rtrim(${value})`,
  joinSorted: (value, separator) =>
    sql`array_join(sort_array(collect_list(${value})), ${text(separator)})`,
  hashHex: hexDigest,
  hexToBinary,
  base64: (binary) => sql`base64(${binary})`,
  byteOrder: sql``,
  padDigits: padDigitsWith(matches),
  toUtc,
  fromUtc: (utc) => sql`CAST(${cast(utc, TEXT)} || 'Z' AS TIMESTAMP_LTZ)`,
  addTime: (timestamp, unit, count) => sql`timestampadd(${unit}, ${count}, ${timestamp})`,
  addMicroseconds: (timestamp, count) => sql`timestampadd(MICROSECOND, ${count}, ${timestamp})`,
  jsonString: (value) => sql`regexp_extract(to_json(array(${value})), '(?s)^.(.*).\\\\z')`,

  forms: { ...standardForms, ...parquetForms, delete: overwriteWithout },

  session: {
    hasTransactions: false,
    begin: [
      sql`SET TIME ZONE 'UTC'`,
      // The caller's temporary view, if there is one, hides the empty view of the same name.
      sql`DECLARE OR REPLACE VARIABLE xvw_schema STRING DEFAULT current_schema()`,
      sql`DECLARE OR REPLACE VARIABLE xvw_given_date TIMESTAMP_NTZ`,
      sql`USE SCHEMA ${name(META_SCHEMA)}`,
      sql`SET VARIABLE xvw_given_date = (SELECT load_date FROM ${name(GIVEN_LOAD_DATE)})`,
      sql`USE SCHEMA IDENTIFIER('\`' || xvw_schema || '\`')`,
    ],
    beginWrites: [],
    commit: [],
    lock: () => [],
    ...loadIdTable,
    loadDate: sql`coalesce(${list([sql`xvw_given_date`, toUtc(sql`current_timestamp()`)])})`,
    setLoadDate: (date) =>
      sql`CREATE OR REPLACE TEMPORARY VIEW ${name(GIVEN_LOAD_DATE)} AS SELECT ${literal(date, TIMESTAMP)} AS load_date`,
    setUp: setUpSpark,
  },
};

function plainText(value: Sql, type: DataType): Sql {
  switch (type.kind) {
    case 'text':
    case 'json':
      return value;
    case 'decimal':
      // A cast would write an exponent outside ANSI mode.
      return sql`format_number(${value}, ${text(`0.${'#'.repeat(Math.max(1, type.precision === undefined ? MOST_DIGITS : (type.scale ?? 0)))}`)})`;
    case 'float':
      return sql`${floatFunction(type.bytes)}(${value})`;
    case 'timestamp':
      return spark.timestampText(type.isZoned ? toUtc(value) : value, FULL_TIMESTAMP);
    case 'binary':
      return sql`lower(hex(${value}))`;
    default:
      return cast(value, TEXT);
  }
}
