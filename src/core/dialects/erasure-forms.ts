import { cast, type Sql, sql, text } from '../sql/fragment';
import { TEXT } from '../sql/type-fit';
import type { DialectName } from './dialect-names';

/** What only an erasure asks of a database. The JSON is an object of texts and nulls. */
export interface ErasureForms {
  /** A text that cannot be guessed, and another for each row. */
  readonly randomText: Sql;
  member(json: Sql, key: string): Sql;
}

const STRING = String.raw`"([^"\\]|\\.)*"`;

/** A quote within a value is always escaped, so this matches nothing inside one. */
function keyPattern(key: string): string {
  return `[{,] ?${JSON.stringify(key).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}: ?`;
}

/** Its first group is the value, as a JSON string. */
const valuePattern = (key: string, string = STRING): Sql => text(`${keyPattern(key)}(${string})`);

const path = (key: string): Sql => text(`$.${JSON.stringify(key)}`);

/** Undefined for a database that cannot change a row. */
export const ERASURE_FORMS: Record<DialectName, ErasureForms | undefined> = {
  postgres: {
    randomText: cast(sql`gen_random_uuid()`, TEXT),
    member: (json, key) =>
      sql`(CAST(substring(${json} FROM ${valuePattern(key)}) AS JSON) #>> '{}')`,
  },
  duckdb: {
    randomText: cast(sql`uuid()`, TEXT),
    // Without the json extension, the escapes are read one by one.
    member: (json, key) => sql`array_to_string(list_transform(
  regexp_extract_all(nullif(regexp_extract(${json}, ${valuePattern(key)}, 1), '')[2:-2], '\\\\u....|\\\\.|[^\\\\]+|^$'),
  lambda part: CASE
    WHEN part[1] <> '\\' THEN part
    WHEN part[2] = 'u' THEN chr(TRY_CAST('0x' || part[3:] AS INTEGER))
    ELSE translate(part[2], 'btnfr', chr(8) || chr(9) || chr(10) || chr(12) || chr(13))
  END
), '')`,
  },
  snowflake: {
    randomText: sql`uuid_string()`,
    member: (json, key) => cast(sql`get(parse_json(${json}), ${text(key)})`, TEXT),
  },
  sqlserver: {
    randomText: cast(sql`NEWID()`, { ...TEXT, length: 36 }),
    // JSON_VALUE gives NULL for more than 4,000 characters.
    member: (json, key) =>
      sql`(SELECT xvw_value FROM OPENJSON(${json}) WITH (xvw_value NVARCHAR(MAX) ${path(key)}))`,
  },
  bigquery: {
    randomText: sql`generate_uuid()`,
    member: (json, key) =>
      sql`json_value(regexp_extract(${json}, ${valuePattern(key, STRING.replace('(', '(?:'))}), '$')`,
  },
  databricks: {
    randomText: sql`uuid()`,
    member: (json, key) =>
      sql`try_element_at(from_json(${json}, 'map<string,string>'), ${text(key)})`,
  },
  spark: undefined,
};
