import { z } from 'zod';
import type { JsonObject } from '../json/json-value';
import { parseJsonObject } from '../json/parse-json';
import { isError, type Problem, Report } from '../problem';
import { COMPARE_CRITERIA } from './document-schema';
import { readEntry } from './read-entry';
import { flag, keyword, name } from './scalars';

export const DEFAULT_PROFILE_NAME = '_default';

export const KEY_MODES = ['hash', 'sequence', 'natural'] as const;
export type KeyMode = (typeof KEY_MODES)[number];

/** The profile that a new project writes, and that applies where a project has no `_default`. */
export const BUILT_IN_PROFILE_JSON = {
  model_profile_name: DEFAULT_PROFILE_NAME,
  table_key_column_type: 'CHAR(32)',
  table_key_hash_function: 'md5',
  table_key_hash_encoding: 'hex',
  diff_hash_column_type: 'CHAR(32)',
  diff_hash_function: 'md5',
  diff_hash_encoding: 'hex',
  hash_concatenation_seperator: '|',
  hash_null_value_string: '\\N',
  hash_timestamp_format_sqlstyle: 'YYYY-MM-DD HH24:MI:SS.US',
  key_for_null_ghost_record: '0'.repeat(32),
  key_for_missing_ghost_record: 'f'.repeat(32),
  compare_criteria_default: 'key+current',
  uses_diff_hash_default: true,
  is_enddated_default: false,
  has_deletion_flag_default: true,
  far_future_timestamp: '9999-12-31 00:00:00',
  load_date_column_name: 'DV_LOAD_DATE',
  load_date_column_type: 'TIMESTAMP',
  load_enddate_column_name: 'DV_LOAD_END_DATE',
  load_enddate_column_type: 'TIMESTAMP',
  deletion_flag_column_name: 'DV_IS_DELETED',
  deletion_flag_column_type: 'BOOLEAN',
  record_source_column_name: 'DV_RECORD_SOURCE',
  record_source_column_type: 'VARCHAR(255)',
  load_process_id_column_name: 'DV_LOAD_ID',
  load_process_id_column_type: 'BIGINT',
} as const;

const text = z.string();
const builtIn = BUILT_IN_PROFILE_JSON;
const named = (key: keyof typeof builtIn, help: string): z.ZodDefault<z.ZodString> =>
  name.default(String(builtIn[key])).describe(help);

export const profileSchema = z.object({
  model_profile_name: name.describe('The name that documents refer to.'),
  table_key_column_type: name.describe('The SQL type of the key columns.'),
  table_key_hash_function: name.describe('The hash function for keys: md5, sha-1 or sha-256.'),
  table_key_hash_encoding: name.describe('How a key hash is stored: hex, base64 or binary.'),
  diff_hash_column_type: name.optional().describe('The SQL type of diff hash columns.'),
  diff_hash_function: name.optional().describe('The hash function for diff hashes.'),
  diff_hash_encoding: name.optional().describe('How a diff hash is stored.'),
  hash_concatenation_seperator: text.optional().describe('Stands between the values of a hash.'),
  hash_concatenation_separator: text
    .optional()
    .describe('The same, as the specification spells it.'),
  hash_null_value_string: text
    .default(builtIn.hash_null_value_string)
    .describe('Stands for NULL in a hash.'),
  hash_timestamp_format_sqlstyle: named(
    'hash_timestamp_format_sqlstyle',
    'How a timestamp is written in a hash.',
  ),
  hash_decimal_separator: text.default('.').describe('The decimal mark of numbers in a hash.'),
  key_for_null_ghost_record: name
    .optional()
    .describe('The key that stands for a NULL business key.'),
  key_for_missing_ghost_record: name.optional().describe('The key that stands for an unknown one.'),
  content_for_missing_string: text
    .optional()
    .describe('The text in the ghost row for unknown keys.'),
  content_for_missing_number: z
    .union([text, z.number()])
    .optional()
    .describe('The number in that ghost row.'),
  content_for_missing_timestamp: text.optional().describe('The timestamp in that ghost row.'),
  compare_criteria_default: keyword(COMPARE_CRITERIA)
    .optional()
    .describe('What satellites compare a delivered row with.'),
  insert_criteria_default: keyword(COMPARE_CRITERIA)
    .optional()
    .describe('The same, as the specification spells it.'),
  uses_diff_hash_default: flag
    .default(builtIn.uses_diff_hash_default)
    .describe('Satellites find changes by one hash.'),
  is_enddated_default: flag
    .default(builtIn.is_enddated_default)
    .describe('Replaced rows get an end date.'),
  has_deletion_flag_default: flag
    .default(builtIn.has_deletion_flag_default)
    .describe('Satellites can record deletions.'),
  far_future_timestamp: named('far_future_timestamp', 'The end date of a row that has not ended.'),
  load_date_column_name: named('load_date_column_name', 'The column for the time of the load.'),
  load_date_column_type: named('load_date_column_type', 'Its SQL type.'),
  load_enddate_column_name: named('load_enddate_column_name', 'The column for the end date.'),
  load_enddate_column_type: named('load_enddate_column_type', 'Its SQL type.'),
  deletion_flag_column_name: named(
    'deletion_flag_column_name',
    'The column that marks a deletion.',
  ),
  deletion_flag_column_type: named('deletion_flag_column_type', 'Its SQL type.'),
  record_source_column_name: named(
    'record_source_column_name',
    'The column for the record source.',
  ),
  record_source_column_type: named('record_source_column_type', 'Its SQL type.'),
  load_process_id_column_name: named(
    'load_process_id_column_name',
    'The column for the number of the run.',
  ),
  load_process_id_column_type: named('load_process_id_column_type', 'Its SQL type.'),
  xvw_key_mode: keyword(KEY_MODES)
    .default('hash')
    .describe('What joins the tables, in the whole vault: a hash, a number or the business key.'),
  xvw_key_case: keyword(['keep', 'upper'])
    .default('keep')
    .describe('Whether business keys keep their letter case.'),
  xvw_trim_content: flag.default(false).describe('Trims content before hashing, as keys are.'),
  xvw_escape_separator: flag
    .default(true)
    .describe('Escapes the separator, so that different values never hash alike.'),
});

/** As the profile spells them. The generator decides which it can produce. */
export interface HashFormat {
  readonly columnType: string;
  readonly function: string;
  readonly encoding: string;
}

export interface Profile {
  readonly name: string;
  /** Undefined for the built-in profile. */
  readonly file: string | undefined;
  readonly keyHash: HashFormat;
  readonly diffHash: HashFormat;
  readonly separator: string;
  readonly compareCriteria: (typeof COMPARE_CRITERIA)[number];
  readonly settings: z.output<typeof profileSchema>;
  readonly raw: JsonObject;
}

export type Profiles = ReadonlyMap<string, Profile>;

function readProfile(
  json: JsonObject,
  file: string | undefined,
  report: Report,
): Profile | undefined {
  const settings = readEntry(profileSchema, json, [], report)?.value;
  if (!settings) return undefined;
  const separator = settings.hash_concatenation_seperator ?? settings.hash_concatenation_separator;
  if (separator === undefined) {
    const key = 'hash_concatenation_seperator';
    report.error('missing-key', [key], `"${key}" is missing here. Add it.`);
    return undefined;
  }
  const keyHash = {
    columnType: settings.table_key_column_type,
    function: settings.table_key_hash_function,
    encoding: settings.table_key_hash_encoding,
  };
  const diffHash = {
    columnType: settings.diff_hash_column_type ?? keyHash.columnType,
    function: settings.diff_hash_function ?? keyHash.function,
    encoding: settings.diff_hash_encoding ?? keyHash.encoding,
  };
  const compareCriteria =
    settings.compare_criteria_default ??
    settings.insert_criteria_default ??
    builtIn.compare_criteria_default;
  const name = settings.model_profile_name;
  return { name, file, keyHash, diffHash, separator, compareCriteria, settings, raw: json };
}

export const BUILT_IN_PROFILE = readProfile(builtIn, undefined, new Report('')) as Profile;

/**
 * Reads profile files by their declared names. While a file is broken the built-in profile does
 * not stand in, because the broken one may be the `_default`, and hashes would silently differ.
 */
export function readProfiles(files: Iterable<readonly [file: string, text: string]>): {
  profiles: Profiles;
  problems: Problem[];
} {
  const profiles = new Map<string, Profile>();
  const ambiguous: string[] = [];
  const problems: Problem[] = [];
  for (const [file, source] of files) {
    const report = new Report(file);
    const json = parseJsonObject(source, report);
    const profile = json && readProfile(json, file, report);
    const earlier = profile && profiles.get(profile.name);
    if (earlier && JSON.stringify(earlier.settings) !== JSON.stringify(profile.settings)) {
      const message = `${earlier.file} declares another profile named "${earlier.name}". Rename or remove one of them.`;
      report.error('duplicate-profile', ['model_profile_name'], message);
      ambiguous.push(earlier.name);
    } else if (profile && !earlier && !report.problems.some(isError)) {
      profiles.set(profile.name, profile);
    }
    for (const problem of report.problems) problems.push(problem);
  }
  for (const profileName of ambiguous) profiles.delete(profileName);
  if (!profiles.has(DEFAULT_PROFILE_NAME) && !problems.some(isError)) {
    profiles.set(DEFAULT_PROFILE_NAME, BUILT_IN_PROFILE);
  }
  return { profiles, problems };
}
