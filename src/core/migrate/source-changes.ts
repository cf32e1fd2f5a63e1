import type { Field } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { hasLandingTable, idOf, shortened, sourceColumns, sourceTable } from '../generate/names';
import { canonicalType } from '../sql/data-type';
import { onlyIf } from '../sql/fragment';
import { sourceQueryOf } from '../staging/source-query';
import { commentChanges } from './carry-comments';
import { additive, type Change } from './change';
import { type Both, both, differs, type Pairing, pairByName, type RenameStep } from './pairing';
import { stagingChanges } from './staging-changes';
import { isRetyped, isWidening, typesOf } from './widening';

export interface SourceColumn {
  readonly name: string;
  readonly type: string;
  readonly comment: string | undefined;
  readonly field: Field;
}

export interface SourcePair extends Both<Pipeline> {
  readonly columns: Pairing<SourceColumn>;
}

export function pairSource(pipelines: Both<Pipeline>, steps: readonly RenameStep[]): SourcePair {
  const columns = both(pipelines, (pipeline) =>
    [...sourceColumns(pipeline)].map(([field, name]) => ({
      name,
      type: field.type,
      comment: field.comment,
      field,
    })),
  );
  // A rename is noted under the field's whole name.
  const nameOf = ({ name, field }: SourceColumn): string =>
    name === shortened(field.name) ? field.name : name;
  return { ...pipelines, columns: pairByName(columns, nameOf, steps) };
}

export function keepsLanding(pair: Both<Pipeline>): boolean {
  return hasLandingTable(pair.before) && hasLandingTable(pair.after);
}

/** Whether a delivery that waits in the landing table fits its new types. */
export function keepsDelivery({ columns }: SourcePair, dialect: Dialect): boolean {
  return columns.kept
    .map(typesOf)
    .every((types) => !isRetyped(types) || isWidening(types, dialect));
}

/** Deliveries are often copied in by position, so a landing table has exactly the declared columns. */
export function replacesLanding(pair: SourcePair, dialect: Dialect): boolean {
  const { kept, removed } = pair.columns;
  const fields = both(pair, (pipeline) => [...sourceColumns(pipeline).keys()]);
  const staysInPlace = kept.every(
    ({ before, after }, at) =>
      before.field === fields.before[at] && after.field === fields.after[at],
  );
  return removed.length > 0 || !staysInPlace || !keepsDelivery(pair, dialect);
}

function landingChanges(pair: SourcePair, dialect: Dialect): string[] {
  const { added, kept, removed } = pair.columns;
  const rows = keepsDelivery(pair, dialect) ? 'with the same rows' : 'empty';
  return [
    ...added.map(({ name, type }) => `The field ${name} ${canonicalType(type)} is added.`),
    ...kept.flatMap(({ before, after }) => [
      ...onlyIf(
        before.name !== after.name,
        `The field ${before.name} is renamed to ${after.name}.`,
      ),
      ...onlyIf(
        isRetyped(typesOf({ before, after })),
        `The field ${after.name} goes from ${canonicalType(before.type)} to ${canonicalType(after.type)}.`,
      ),
    ]),
    ...removed.map(({ name }) => `The field ${name} is no longer delivered.`),
    ...commentChanges(pair.columns).map(({ text }) => text),
    ...onlyIf(
      replacesLanding(pair, dialect),
      `Its landing table is made anew, ${rows}. The old one is kept.`,
    ),
  ];
}

export function sourceChanges(pair: SourcePair, dialect: Dialect): Change[] {
  const { before, after } = pair;
  const readsOther = !keepsLanding(pair) && differs(pair, (each) => idOf(sourceTable(each)));
  const texts = [
    ...onlyIf(before.name !== after.name, `It is renamed from ${before.name}.`),
    ...(keepsLanding(pair) ? landingChanges(pair, dialect) : []),
    ...onlyIf(readsOther && !sourceQueryOf(after), `It reads ${idOf(sourceTable(after))}.`),
    ...stagingChanges(pair, dialect),
    ...onlyIf(
      before.recordSource !== after.recordSource,
      `Its record source becomes ${after.recordSource}. Stored rows keep theirs.`,
    ),
  ];
  const isEdited = differs(pair, ({ raw }) => raw);
  return (texts.length === 0 && isEdited ? ['Its document changes. Deploy its load.'] : texts).map(
    additive,
  );
}
