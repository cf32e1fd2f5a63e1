import { batchesOf } from '../collections';
import type { DataType } from '../sql/data-type';
import {
  caseOf,
  cast,
  list,
  type Name,
  name,
  nested,
  number,
  type Sql,
  sql,
  text,
  typeName,
} from '../sql/fragment';
import { UPPER_CASE } from '../sql/key-case';
import { whereClause } from '../sql/printer';
import type { CreateTable, Statement, Update } from '../sql/statement';
import { FULL_TIMESTAMP, type TimestampField, type TimestampFormat } from '../sql/timestamp-format';
import { BIGINT, TEXT } from '../sql/type-fit';
import { type Expressions, META_SCHEMA, type StatementForms, type Syntax } from './dialect';

// What several engines write alike. A dialect takes from here only what is true of its engine.

export const LOAD_IDS = name(META_SCHEMA, 'load_ids');
export const PLAIN_NUMBER = name(META_SCHEMA, 'plain_number');
export const UPPER_KEY = name(META_SCHEMA, 'upper_key');

/** PostgreSQL's functions take 100 arguments. */
const MOST_ARGUMENTS = 99;
export const PADDED_DIGITS = 64;

export const MOST_DIGITS = 38;

/** For an engine with 38 digits. Its own default for a bare DECIMAL would cut the decimals. */
export function heldDecimal(type: DataType & { readonly kind: 'decimal' }): DataType {
  if (type.precision === undefined) return { ...type, precision: MOST_DIGITS, scale: 18 };
  return { ...type, precision: Math.min(type.precision, MOST_DIGITS) };
}

export const standardSyntax: Syntax = {
  concatenation: ' || ',
  unionDistinct: 'UNION',
  workTable: (table) => name(table),
  catalogue: () => sql`INFORMATION_SCHEMA`,
};

export const nameList = (names: readonly string[]): Sql => list(names.map((each) => name(each)));

interface BodyForms {
  /** What follows a column that has a comment. */
  comment?(comment: string): Sql;
  /** Undefined to declare no key. */
  primaryKey?(columns: Sql): Sql | undefined;
}

export function tableBody({ columns, primaryKey }: CreateTable, forms: BodyForms = {}): Sql {
  const lines = columns.map((column) => {
    const comment = column.comment && forms.comment ? forms.comment(column.comment) : sql``;
    return sql`${name(column.name)} ${column.type}${column.isRequired ? sql` NOT NULL` : sql``}${comment}`;
  });
  const declare = forms.primaryKey ?? ((names) => sql`PRIMARY KEY (${names})`);
  const key = primaryKey && declare(nameList(primaryKey));
  return nested(list(key ? [...lines, key] : lines, ',\n'));
}

/** Puts each clause that is given on a line of its own. */
export function clauses(...parts: readonly (Sql | undefined | false | '')[]): Sql {
  return list(
    parts.flatMap((part) => part || []),
    '\n',
  );
}

export function assignments({ set }: Update): Sql {
  return list(
    set.map(([column, value]) => sql`${name(column)} = ${value}`),
    ',\n',
  );
}

export const standardForms: Pick<
  StatementForms,
  'createSchema' | 'createTable' | 'createView' | 'insert' | 'update' | 'delete'
> = {
  createSchema: (schema) => [sql`CREATE SCHEMA IF NOT EXISTS ${schema}`],
  createTable: (created) => [
    sql`CREATE TABLE IF NOT EXISTS ${created.table} ${tableBody(created)}`,
    ...commentsOn(created),
  ],
  createView: (view, query) => [sql`CREATE OR REPLACE VIEW ${view} AS\n${query}`],
  insert: (head, query) => [sql`${head}\n${query}`],
  update: (update) => [
    sql`UPDATE ${update.table} AS target\nSET\n  ${assignments(update)}\nFROM ${nested(update.source)} AS source\n${whereClause(update.where)}`,
  ],
  delete: (table, where) => [sql`DELETE FROM ${table} AS target\n${whereClause(where)}`],
};

export function commentsOn({ table, columns, description }: CreateTable): Sql[] {
  return [
    ...(description ? [sql`COMMENT ON TABLE ${table} IS ${text(description)}`] : []),
    ...columns.flatMap((column) =>
      column.comment
        ? sql`COMMENT ON COLUMN ${name(...table.parts, column.name)} IS ${text(column.comment)}`
        : [],
    ),
  ];
}

function joinTexts(texts: readonly Sql[], separator: string): Sql {
  if (texts.length <= 1) return texts[0] ?? text('');
  if (texts.length <= MOST_ARGUMENTS) {
    return sql`concat_ws(\n  ${list([text(separator), ...texts], ',\n')}\n)`;
  }
  const chunks = batchesOf(texts, MOST_ARGUMENTS).map((batch) => joinTexts(batch, separator));
  return joinTexts(chunks, separator);
}

export const standardExpressions: Pick<
  Expressions,
  'boolean' | 'ownText' | 'trimEnd' | 'upperCase' | 'length' | 'joinTexts' | 'joinSorted'
> = {
  boolean: (value) => (value ? sql`TRUE` : sql`FALSE`),
  ownText: (value) => cast(value, TEXT),
  trimEnd: (value) => sql`rtrim(${value}, ' ')`,
  upperCase: (value) => sql`${UPPER_KEY}(${value})`,
  length: (value) => sql`length(${value})`,
  joinTexts,
  joinSorted: (value, separator) => sql`string_agg(${value}, ${text(separator)} ORDER BY ${value})`,
};

export function translateToUpper(value: Sql): Sql {
  const lower = text([...UPPER_CASE.keys()].join(''));
  const upper = text([...UPPER_CASE.values()].join(''));
  return sql`translate(\n  ${list([value, lower, upper], ',\n')}\n)`;
}

export const withoutEveryMatch = (value: Sql, pattern: string): Sql =>
  sql`regexp_replace(${value}, ${text(pattern)}, '', 'g')`;

/** Writes out the significant digits of a number. `whole` of them come before the point. */
export function plainDigits(digits: Sql, whole: Sql): Sql {
  return caseOf(
    [
      [sql`${whole} <= 0`, sql`'0.' || repeat('0', -${whole}) || ${digits}`],
      [sql`${whole} >= length(${digits})`, sql`rpad(${digits}, ${whole}, '0')`],
    ],
    sql`left(${digits}, ${whole}) || '.' || substr(${digits}, ${whole} + 1)`,
  );
}

const FIELD_PLACES: Record<TimestampField, readonly [start: number, length: number]> = {
  year: [1, 4],
  month: [6, 2],
  day: [9, 2],
  hour: [12, 2],
  minute: [15, 2],
  second: [18, 2],
  millisecond: [21, 3],
  microsecond: [21, 6],
};

/** For an engine whose formats lack some fields: cuts them out of the full text. */
export function slicedTimestamp(
  full: Sql,
  format: TimestampFormat,
  slice: (value: Sql, place: Sql) => Sql,
): Sql {
  if (JSON.stringify(format) === JSON.stringify(FULL_TIMESTAMP)) return full;
  const parts = format.map((part) =>
    typeof part === 'string'
      ? slice(full, list(FIELD_PLACES[part].map(number)))
      : text(part.literal),
  );
  return sql`(${list(parts, ' || ')})`;
}

/** For an engine whose texts and bytes have no length, and that has no type for a UUID. */
export function heldUnsized(type: DataType): DataType {
  if (type.kind === 'text' || type.kind === 'binary') return { ...type, length: undefined };
  if (type.kind === 'timestamp') return { ...type, precision: undefined };
  return type.kind === 'uuid' ? TEXT : type;
}

/** For an engine with one size of integer and one of float. */
export function heldWide(type: DataType): DataType {
  return type.kind === 'integer' || type.kind === 'float' ? { ...type, bytes: 8 } : type;
}

export const hexDigest: Expressions['hashHex'] = (value, hash) =>
  ({ md5: sql`md5(${value})`, 'sha-1': sql`sha1(${value})`, 'sha-256': sql`sha2(${value}, 256)` })[
    hash
  ];

export const command = (comment: string, ...code: Sql[]): Statement => ({
  kind: 'command',
  comment,
  code,
});

/** For an engine without sequences. Loads that start at the same moment may get one number. */
export const loadIdTable = {
  nextLoadId: sql`(SELECT coalesce(max(load_id), 0) + 1 FROM ${LOAD_IDS})`,
  spendLoadId: (run: Name): Sql =>
    sql`INSERT INTO ${LOAD_IDS} (load_id)\nSELECT load_id FROM ${run}`,
};

export const LOAD_ID_TABLE_DDL: Statement = {
  kind: 'create-table',
  comment: 'Numbers the loads',
  table: LOAD_IDS,
  columns: [{ name: 'load_id', type: typeName(BIGINT), isRequired: true }],
};

/** The columns that the user has chosen, or else the one that loads look rows up by. */
export function clusterColumns({ physical, lookUpKey }: CreateTable): Sql | undefined {
  const isClusterable = lookUpKey && lookUpKey.type.kind !== 'binary';
  const columns = physical?.cluster_by ?? (isClusterable ? [lookUpKey.name] : []);
  return columns.length > 0 ? nameList(columns) : undefined;
}

export function padDigitsWith(
  matches: (value: Sql, pattern: string) => Sql,
): Expressions['padDigits'] {
  return (value) => {
    const isNumber = matches(value, `^[0-9A-Fa-f]{1,${PADDED_DIGITS}}$`);
    return sql`CASE WHEN ${isNumber} THEN lpad(${value}, ${number(PADDED_DIGITS)}, '0') ELSE ${value} END`;
  };
}
