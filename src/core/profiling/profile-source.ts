import { memoize } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import { InputError } from '../problem';
import { fileKind, type ProjectFiles, samplePaths } from '../project/paths';
import type { Project } from '../project/project';
import type { CsvFile } from '../sources/csv-rows';
import { declaredKeys } from '../sources/declared-keys';
import { readDelivery } from '../sources/read-delivery';
import { parseDataType } from '../sql/data-type';
import { candidateKeys, tellsApart } from './candidate-keys';
import { changesBetweenDeliveries } from './changes';
import { CodedColumn, combinedCodes, NO_VALUE } from './coded-column';
import type { FieldProfile, SourceProfile, SourceProfiles } from './source-profile';
import { valueSet } from './value-set';

/** All that a profile depends on. */
export interface ProfileInput {
  readonly fields: readonly Field[];
  readonly primaryKey: readonly string[] | undefined;
  readonly deliveries: readonly CsvFile[];
}

interface Tally {
  readonly field: Field;
  readonly column: CodedColumn;
  misfits: number;
}

const EMAIL = /^[^@\s]{1,64}@[^@\s]{1,255}$/;
const LONGEST_KEY_TEXT = 1000;

/** Whether equal values of the type reliably mean the same thing. */
export function canBeKey(type: string): boolean {
  const parsed = parseDataType(type);
  if (parsed?.kind === 'text') return (parsed.length ?? 0) <= LONGEST_KEY_TEXT;
  if (parsed?.kind === 'decimal') return !parsed.scale;
  return parsed !== undefined && !['float', 'json', 'binary', 'boolean'].includes(parsed.kind);
}

/** Most projects with hundreds of sources have few samples, and every edit looks for them. */
const sampleFiles = memoize(
  (files: ProjectFiles): ProjectFiles =>
    new Map([...files].filter(([path]) => fileKind(path) === 'sample')),
);

/** Undefined for a source without samples. */
export function profileInput(files: ProjectFiles, outline: Outline): ProfileInput | undefined {
  const paths = samplePaths(sampleFiles(files), outline.name);
  if (paths.length === 0) return undefined;
  return {
    // Without mappings, a column that one delivery lacks is empty there instead of an error.
    fields: outline.fields
      .filter(({ constant }) => constant === undefined)
      .map((field) => ({ ...field, mappings: [] })),
    primaryKey: declaredKeys(outline).primaryKey,
    deliveries: paths.map((file) => ({ file, text: files.get(file) ?? '' })),
  };
}

export function profileProject({ documents, files }: Project): SourceProfiles {
  return new Map(
    [...documents.values()].flatMap(({ file, outline }) => {
      const input = outline && profileInput(files, outline);
      return input ? [[file, profileSource(input)] as const] : [];
    }),
  );
}

export function failedProfile(failure: string): SourceProfile {
  return { ...measure({ fields: [], primaryKey: undefined, deliveries: [] }), failure };
}

export function profileSource(input: ProfileInput): SourceProfile {
  try {
    return measure(input);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return failedProfile(error.message);
  }
}

/** Fills the tallies, and gives the row numbers of each delivery. */
function readRows({ fields, deliveries }: ProfileInput, tallies: readonly Tally[]): number[][] {
  const byName = new Map(tallies.map((tally) => [tally.field.name, tally]));
  let count = 0;
  return deliveries.map((csv) => {
    const rows: number[] = [];
    const siblings = deliveries.filter((other) => other !== csv);
    for (const { values, misfits } of readDelivery(csv, fields, siblings)) {
      for (const [index, { column }] of tallies.entries()) column.add(values[index] ?? null);
      for (const { field } of misfits) {
        const tally = byName.get(field);
        if (tally) tally.misfits++;
      }
      rows.push(count++);
    }
    return rows;
  });
}

/** A load takes identical rows as one, so they speak against no key. */
function withoutRepeats(rows: readonly number[], columns: readonly CodedColumn[]): number[] {
  const codes = combinedCodes(
    columns.map(({ exact }) => exact),
    rows,
  );
  const byCode: number[] = [];
  for (const [index, row] of rows.entries()) byCode[codes[index] ?? 0] = row;
  return byCode.filter((row) => row !== undefined);
}

function columnsOf(tallies: readonly Tally[]): CodedColumn[] {
  return tallies.map(({ column }) => column);
}

function measure(input: ProfileInput): SourceProfile {
  const tallies = input.fields.map((field) => ({ field, column: new CodedColumn(), misfits: 0 }));
  const columns = columnsOf(tallies);
  const allRows = readRows(input, tallies);
  const deliveries = allRows.map((rows) => withoutRepeats(rows, columns));
  const keys = candidateKeys(
    tallies.filter(({ field }) => canBeKey(field.type)),
    deliveries,
  );
  const declared = tallies.filter(({ field }) => input.primaryKey?.includes(field.name));
  const front = (key: readonly Tally[]): number => Math.max(...key.map((t) => tallies.indexOf(t)));
  const key = declared.length > 0 ? declared : keys.toSorted((a, b) => front(a) - front(b))[0];
  const changes = key && changesBetweenDeliveries(columnsOf(key), columns, deliveries);
  const names = (parts: readonly Tally[]): string[] => parts.map(({ field }) => field.name);
  const rateOf = (index: number): number | undefined =>
    changes?.compared ? (changes.changed[index] ?? 0) / changes.compared : undefined;
  return {
    deliveries: allRows.length,
    rows: allRows.reduce((sum, { length }) => sum + length, 0),
    fields: new Map(
      tallies.map((tally, index) => [
        tally.field.name,
        fieldProfile(tally, allRows, rateOf(index)),
      ]),
    ),
    candidateKeys: keys.map(names),
    repeatsPrimaryKey: declared.length > 0 && !tellsApart(columnsOf(declared), deliveries),
    comparedBy: key && names(key),
    comparedRows: changes?.compared ?? 0,
    returningShare: changes?.earlier ? Math.min(1, changes.compared / changes.earlier) : undefined,
    failure: undefined,
  };
}

function fieldProfile(
  { field, column, misfits }: Tally,
  deliveries: readonly (readonly number[])[],
  changeRate: number | undefined,
): FieldProfile {
  const filled = column.asKey.length - column.nulls;
  const lastSeenIn = new Int32Array(column.distinct + 1).fill(-1);
  let different = 0;
  for (const [delivery, rows] of deliveries.entries()) {
    for (const row of rows) {
      const code = column.asKey[row] ?? NO_VALUE;
      if (code !== NO_VALUE && lastSeenIn[code] !== delivery) different++;
      lastSeenIn[code] = delivery;
    }
  }
  let emails = 0;
  for (const value of column.values()) if (value.includes('@') && EMAIL.test(value)) emails++;
  return {
    nulls: column.nulls - misfits,
    distinct: column.distinct,
    uniqueness: filled === 0 ? 0 : different / filled,
    padded: column.padded,
    misfits,
    changeRate,
    holdsEmails: emails > column.distinct / 2,
    values: valueSet(canBeKey(field.type) ? column.values() : []),
  };
}
