import { memoize } from '../collections';
import { HASH_FUNCTIONS, type HashFunction } from '../dialects/dialect';
import { type HashFormat, type Profile, profileSchema } from '../dvpd/profile';
import { InputError, type Problem, Report } from '../problem';
import { type DataType, formatDataType, parseDataType } from '../sql/data-type';
import {
  FULL_TIMESTAMP,
  parseTimestampFormat,
  type TimestampFormat,
} from '../sql/timestamp-format';
import { alwaysFits, spells, TEXT, TIMESTAMP } from '../sql/type-fit';
import { listed, quoted } from '../wording';
import { UNHASHED_KEYS, type UnhashedKeys } from './key-modes';
import { misspeltSetting } from './misspelt-setting';

const ENCODINGS = ['hex', 'base64', 'binary'] as const;
const DIGEST_BYTES: Record<HashFunction, number> = { md5: 16, 'sha-1': 20, 'sha-256': 32 };

/** All that decides a hash, given its values. */
export interface HashRules {
  readonly function: HashFunction;
  readonly encoding: (typeof ENCODINGS)[number];
  readonly type: DataType;
  readonly separator: string;
  readonly nullText: string;
  readonly decimalMark: string;
  readonly timestampFormat: TimestampFormat;
  readonly escapes: boolean;
}

/** For comparing content where no diff hash is stored: different values never give one text. */
export const EXACT_RULES: HashRules = {
  function: 'sha-256',
  encoding: 'hex',
  type: TEXT,
  separator: '|',
  nullText: '\\N',
  decimalMark: '.',
  timestampFormat: FULL_TIMESTAMP,
  escapes: true,
};

/** A profile as the generator needs it. Binary keys are given as hex. */
interface Conventions {
  /** Without hash keys: the rules for a business key's text, and the type of the key columns. */
  readonly key: HashRules;
  readonly diff: HashRules;
  readonly nullKey: string;
  readonly missingKey: string;
  /** While there are any, the rest holds stand-ins. Each is tied to its key in the profile. */
  readonly problems: readonly Problem[];
}

/** For a type that the checks have passed. */
export function typeOf(text: string): DataType {
  const type = parseDataType(text);
  if (!type) throw new InputError(`${quoted(text)} is not a column type.`);
  return type;
}

function encodedLength({
  function: hash,
  encoding,
}: Pick<HashRules, 'function' | 'encoding'>): number {
  const bytes = DIGEST_BYTES[hash];
  return { hex: 2 * bytes, base64: 4 * Math.ceil(bytes / 3), binary: bytes }[encoding];
}

/** A value of the hash column that no digest will ever be. */
export function filledHash(rules: HashRules, digit: string): string {
  return digit.repeat(encodedLength(rules) * (rules.encoding === 'binary' ? 2 : 1));
}

export const conventionsOf: (profile: Profile) => Conventions = memoize((profile) => {
  const { settings } = profile;
  const report = new Report(profile.file ?? '');
  const refuse = (key: keyof typeof settings, cause: string): void =>
    report.error('unusable-profile', [key], `${quoted(key)} ${cause}`);
  for (const key of Object.keys(profile.raw)) {
    const cause = misspeltSetting(key, profileSchema, profile.raw);
    if (cause) report.error('unsupported-keyword', { keyOf: [key] }, `${quoted(key)} ${cause}`);
  }

  const timestampFormat = parseTimestampFormat(settings.hash_timestamp_format_sqlstyle);
  if (!timestampFormat) {
    refuse(
      'hash_timestamp_format_sqlstyle',
      'must have YYYY, MM and DD, and may add only HH24, MI, SS, MS, US, punctuation and words in double quotes.',
    );
  }
  const readRules = (format: HashFormat, prefix: 'table_key' | 'diff'): HashRules => {
    const bare = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '');
    const choose = <T extends string>(
      part: 'function' | 'encoding',
      choices: readonly T[],
    ): T | undefined => {
      const choice = choices.find((each) => bare(each) === bare(format[part]));
      const cause = `cannot be ${quoted(format[part])}. The choices are ${listed(choices)}.`;
      if (!choice) refuse(`${prefix}_hash_${part}`, cause);
      return choice;
    };
    const hash = choose('function', HASH_FUNCTIONS) ?? 'md5';
    const encoding = choose('encoding', ENCODINGS) ?? 'hex';
    const type = parseDataType(format.columnType);
    const length = encodedLength({ function: hash, encoding });
    const isBinary = encoding === 'binary';
    const needed: DataType = isBinary ? { kind: 'binary', length } : { ...TEXT, length };
    if (!type || !alwaysFits(needed, type)) {
      refuse(
        prefix === 'diff' ? 'diff_hash_column_type' : 'table_key_column_type',
        `cannot hold ${hash} as ${encoding}. Use ${isBinary ? 'BINARY' : 'CHAR'}(${length}).`,
      );
    }
    return {
      function: hash,
      encoding,
      type: type ?? needed,
      separator: profile.separator,
      nullText: settings.hash_null_value_string,
      decimalMark: settings.hash_decimal_separator,
      timestampFormat: timestampFormat ?? FULL_TIMESTAMP,
      escapes: settings.xvw_escape_separator,
    };
  };
  const mode = settings.xvw_key_mode;
  const unhashed = mode === 'hash' ? undefined : UNHASHED_KEYS[mode];
  const unhashedRules = ({ type: usual, fits }: UnhashedKeys): HashRules => {
    const type = parseDataType(profile.keyHash.columnType);
    if (type && fits(type)) return { ...EXACT_RULES, type };
    refuse('table_key_column_type', `cannot hold ${mode} keys. Use ${formatDataType(usual)}.`);
    return { ...EXACT_RULES, type: usual };
  };
  const key = unhashed ? unhashedRules(unhashed) : readRules(profile.keyHash, 'table_key');
  const diff = readRules(profile.diffHash, 'diff');

  const readConstant = (
    setting: keyof typeof settings,
    value: string,
    type: DataType,
    kind: string,
  ): string => {
    if (/^\$.*\$$/s.test(value)) {
      refuse(
        setting,
        'is code in $ signs, and no text is pasted into SQL. Write the value that the code returns.',
      );
    } else if (!spells(value, type)) refuse(setting, `must be ${kind}.`);
    return value;
  };
  const ghostKey = (ghost: 'null' | 'missing', digit: string): string => {
    const setting = `key_for_${ghost}_ghost_record` as const;
    const given = settings[setting] ?? unhashed?.ghosts[ghost] ?? filledHash(key, digit);
    if (unhashed && !unhashed.ghostRule[0].test(given)) {
      refuse(setting, `must be ${unhashed.ghostRule[1]}. Use ${unhashed.ghosts[ghost]}.`);
      return unhashed.ghosts[ghost];
    }
    const value = key.encoding === 'binary' ? given.replace(/^[0\\]x/i, '').toLowerCase() : given;
    const kind = `a value of ${profile.keyHash.columnType}${key.encoding === 'binary' ? ', in hex' : ''}`;
    return readConstant(setting, value, key.type, kind);
  };
  const [nullKey, missingKey] = [ghostKey('null', '0'), ghostKey('missing', 'f')];
  if (nullKey === missingKey)
    refuse('key_for_missing_ghost_record', 'must differ from the null key.');
  readConstant(
    'far_future_timestamp',
    settings.far_future_timestamp,
    TIMESTAMP,
    'a timestamp such as 9999-12-31 00:00:00',
  );

  const requireType = (
    column: keyof typeof settings,
    isUsable: (type: DataType) => boolean,
    kind: string,
  ): void => {
    const type = parseDataType(String(settings[column]));
    if (!type || !isUsable(type)) refuse(column, `must be ${kind}.`);
  };
  for (const column of ['load_date_column_type', 'load_enddate_column_type'] as const) {
    const keepsMicroseconds = (type: DataType): boolean =>
      type.kind === 'timestamp' && alwaysFits(TIMESTAMP, { ...type, isZoned: false });
    requireType(column, keepsMicroseconds, 'a timestamp type that keeps microseconds');
  }
  const isCounting = ({ kind }: DataType): boolean => ['integer', 'decimal', 'text'].includes(kind);
  requireType('load_process_id_column_type', isCounting, 'a number or text type');
  requireType('record_source_column_type', ({ kind }) => kind === 'text', 'a text type');
  requireType(
    'deletion_flag_column_type',
    (type) => type.kind === 'boolean' || isCounting(type),
    'BOOLEAN, a number type or a text type',
  );
  return { key, diff, nullKey, missingKey, problems: report.problems };
});
