import { groupBy, uniqueBy } from '../collections';
import { allColumns } from '../compiler/columns';
import type { Field, Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { idOf, sourceColumns } from '../generate/names';
import type { LeftColumn } from '../migrate/script-writer';
import type { SourcePair } from '../migrate/source-changes';
import { personalFields } from '../model/personal';
import { isPersistent, persistentTable } from '../staging/persistent-stage';
import { fieldGroups, keyInputs, type RowKey, rowKeys } from './delivered-fields';
import { personalOf, type Reach } from './reach';
import type { Version } from './vault-versions';

export interface FormerColumn extends LeftColumn {
  readonly isPersonal: boolean;
}

/** A field that has left its source. The rejects still have it, and a persistent stage may. */
export interface FormerField {
  readonly column: FormerColumn | undefined;
  readonly isPersonal: boolean;
  /** For each key that said whose value it is: the fields that make that key. */
  readonly owners: readonly (readonly Field[])[];
}

/** What the tables of a version have beyond its model, from the versions before it. */
export interface Former {
  readonly columns: ReadonlyMap<Table, readonly FormerColumn[]>;
  readonly fields: ReadonlyMap<Pipeline, readonly FormerField[]>;
}

export const NOTHING_FORMER: Former = { columns: new Map(), fields: new Map() };

function leavingFields(
  { project: { vault }, past }: Version,
  { before: pipeline, columns }: SourcePair,
  reach: Reach | undefined,
): FormerField[] {
  if (columns.removed.length === 0) return [];
  const personal = new Set(personalFields(vault, pipeline));
  const groups = reach ? fieldGroups(vault, pipeline, reach) : [];
  const kept = groupBy(
    past?.left.columns.get(idOf(persistentTable(pipeline))) ?? [],
    ({ original }) => original,
  );
  return columns.removed.map(({ field, name }) => {
    const [isPersonal, column] = [personal.has(field), kept.get(name)?.[0]];
    const keys = groups.find(({ fields }) => fields.includes(field))?.keys ?? [];
    const owners = keys.map((key) => keyInputs(pipeline, [key]));
    return { column: column && { ...column, isPersonal }, isPersonal, owners };
  });
}

/** A column that has come back is the model's again. */
function absentFrom(names: Iterable<string>): (column: LeftColumn) => boolean {
  const present = new Set([...names].map((name) => name.toLowerCase()));
  return ({ name }) => !present.has(name.toLowerCase());
}

/** What the next version inherits. A copied or abandoned table keeps its former columns to itself. */
export function handOn(version: Version, former: Former, reach: Reach | undefined): Former {
  const { project, past } = version;
  if (!past) return NOTHING_FORMER;
  const columns = [...past.pairs.values()].map(({ before, after }): [Table, FormerColumn[]] => {
    const personal = personalOf(project.vault, before).map(({ name }) => name);
    // A hash of personal values can be matched with a guess.
    if (personal.length > 0 && 'diffHashColumn' in before)
      personal.push(before.diffHashColumn ?? '');
    const leaving = (past.left.columns.get(before.id) ?? []).map((column) => ({
      ...column,
      isPersonal: personal.includes(column.original),
    }));
    const earlier = past.originals.has(before.id) ? [] : (former.columns.get(before) ?? []);
    const isAbsent = absentFrom(allColumns(after).map(({ name }) => name));
    return [after, uniqueBy([...leaving, ...earlier], ({ name }) => name).filter(isAbsent)];
  });
  const fields = past.step.sources.map((source): [Pipeline, FormerField[]] => {
    const renamed = new Map(
      source.columns.kept.map((pair) => [pair.before.field, pair.after.field]),
    );
    const isAbsent = absentFrom(sourceColumns(source.after).values());
    const earlier = former.fields.get(source.before) ?? [];
    return [
      source.after,
      [...leavingFields(version, source, reach), ...earlier].map((each) => ({
        ...each,
        column:
          isPersistent(source.after) && each.column && isAbsent(each.column)
            ? each.column
            : undefined,
        owners: each.owners.map((inputs) => inputs.map((field) => renamed.get(field) ?? field)),
      })),
    ];
  });
  return {
    columns: new Map(columns.filter(([, own]) => own.length > 0)),
    fields: new Map(fields.filter(([, own]) => own.length > 0)),
  };
}

/** The keys that are still made of the owners' fields. Failing those, all by which a row names the person. */
export function keysOfFormer(pipeline: Pipeline, { owners }: FormerField, reach: Reach): RowKey[] {
  const all = rowKeys(pipeline, reach);
  const matches = owners.map((inputs) =>
    all.filter((key) => inputs.every((field) => keyInputs(pipeline, [key]).includes(field))),
  );
  return matches.length > 0 && matches.every((keys) => keys.length > 0) ? matches.flat() : all;
}
