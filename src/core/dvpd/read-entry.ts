import type { z } from 'zod';
import { memoize } from '../collections';
import { isJsonObject, type JsonObject, type JsonPath, valueAt } from '../json/json-value';
import { Report } from '../problem';
import { listed, nearName, quoted, suggestion } from '../wording';
import { ANNOUNCED_KEYWORDS, TOLERATED_KEYS } from './document-schema';

/** An object of a file: what we understood of it, what it says verbatim, and where it stands. */
export interface Entry<T> {
  readonly value: T;
  readonly raw: JsonObject;
  readonly path: JsonPath;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text in double quotes',
  array: 'a list in [ and ]',
  object: 'an object in { and }',
  record: 'an object in { and }',
  number: 'a number',
  int: 'a whole number',
  tuple: 'a list in [ and ]',
  boolean: 'true or false',
};

/**
 * Reads one object and reports all that is wrong with it. A bad optional property is left out;
 * a bad or missing mandatory one makes the result undefined. `null` counts as absent.
 * Properties are read one by one, so a refinement of the whole object has no effect.
 */
export function readEntry<S extends z.ZodObject>(
  schema: S,
  raw: unknown,
  path: JsonPath,
  report: Report,
): Entry<z.output<S>> | undefined {
  if (!isJsonObject(raw)) {
    report.error('wrong-type', path, `This entry must be ${TYPE_WORDS.object}.`);
    return undefined;
  }
  const { shape } = schema;
  const misspelt: (string | undefined)[] = [];
  for (const key in raw) {
    if (!Object.hasOwn(shape, key))
      misspelt.push(reportUnknownKey(key, schema, { raw, path }, report));
  }
  const value: Record<string, unknown> = {};
  let isComplete = true;
  for (const { key, type, isOptional } of propertiesOf(schema)) {
    const given = raw[key] ?? undefined;
    if (given === undefined && isOptional) continue;
    let result = type.safeParse(given);
    if (!result.success) {
      const issues = misspelt.includes(key) ? [] : result.error.issues;
      for (const issue of issues) reportIssue(issue, key, given, path, report);
      result = type.safeParse(undefined);
    }
    isComplete &&= result.success;
    if (result.data !== undefined) value[key] = result.data;
  }
  return isComplete ? { value: value as z.output<S>, raw, path } : undefined;
}

const propertiesOf = memoize(({ shape }: z.ZodObject) =>
  Object.entries<z.ZodType>(shape).map(([key, type]) => ({
    key,
    type,
    isOptional: type.def.type === 'optional',
  })),
);

/** For a file that no other tool writes to, where a misspelt key can only be a setting that is lost. */
export function readOwnEntry<S extends z.ZodObject>(
  schema: S,
  raw: unknown,
  path: JsonPath,
  report: Report,
): Entry<z.output<S>> | undefined {
  const own = new Report(report.file);
  const entry = readEntry(schema, raw, path, own);
  for (const problem of own.problems)
    report.problems.push(
      problem.code === 'misspelt-key' ? { ...problem, severity: 'error' } : problem,
    );
  return entry;
}

export function readEntries<S extends z.ZodObject>(
  schema: S,
  list: unknown,
  path: JsonPath,
  report: Report,
): Entry<z.output<S>>[] {
  if (!Array.isArray(list)) return [];
  return list
    .map((raw, index) => readEntry(schema, raw, [...path, index], report))
    .filter((entry) => entry !== undefined);
}

/** Returns the key that was probably meant. */
function reportUnknownKey(
  key: string,
  schema: z.ZodObject,
  { raw, path }: Omit<Entry<unknown>, 'value'>,
  report: Report,
): string | undefined {
  const place = { keyOf: [...path, key] };
  if (ANNOUNCED_KEYWORDS.has(key)) {
    const message = `${quoted(key)} is announced for a later DVPD release. It is kept in the file, but no SQL is generated while it is there.`;
    report.warning('announced-keyword', place, message);
    return undefined;
  }
  const unused = Object.keys(schema.shape).filter((candidate) => !Object.hasOwn(raw, candidate));
  if (key.startsWith('xvw_')) {
    const advice = suggestion(key, unused, 'Move or remove it.');
    report.warning(
      'unknown-setting',
      place,
      `${quoted(key)} is no setting at this place. ${advice}`,
    );
    return undefined;
  }
  const near = key.startsWith('x') ? undefined : nearName(key, unused);
  if (near === undefined) return undefined;
  if (schema.shape[near].safeParse(undefined).success) {
    const message = `${quoted(key)} is not a known key, so it has no effect. Did you mean ${quoted(near)}?`;
    report.warning('misspelt-key', place, message);
  } else {
    report.error(
      'missing-key',
      place,
      `${quoted(near)} is missing here. Is ${quoted(key)} a misspelling of it?`,
    );
  }
  return near;
}

function reportIssue(
  issue: z.core.$ZodIssue,
  property: string,
  given: unknown,
  base: JsonPath,
  report: Report,
): void {
  const path = [property, ...issue.path.filter((step) => typeof step !== 'symbol')];
  const place = [...base, ...path];
  const key = quoted(String(path.findLast((step) => typeof step === 'string')));
  const subject = typeof path.at(-1) === 'number' ? `Each entry of ${key}` : key;
  const value = valueAt(given, path.slice(1));
  if (value === undefined) {
    report.error('missing-key', place, `${key} is missing here. Add it.`);
  } else if (TOLERATED_KEYS.has(property)) {
    const choices = issue.code === 'invalid_value' ? issue.values.join(' or ') : 'true or false';
    report.warning('ignored-value', place, `This value of ${key} is ignored. Write ${choices}.`);
  } else if (issue.code === 'invalid_type') {
    const expected = TYPE_WORDS[issue.expected] ?? issue.expected;
    report.error('wrong-type', place, `${subject} must be ${expected}.`);
  } else if (issue.code === 'invalid_value') {
    const values = issue.values.map(String);
    const advice = suggestion(String(value), values, `The choices are ${listed(values, 12)}.`);
    report.error('wrong-value', place, `${subject} cannot be ${JSON.stringify(value)}. ${advice}`);
  } else {
    const cause = issue.message.startsWith('must')
      ? issue.message
      : `is not valid: ${issue.message}`;
    report.error('wrong-value', place, `${subject} ${cause}.`);
  }
}
