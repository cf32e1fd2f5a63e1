import { type Column, parentsOf, type Satellite, type Table } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { keyModeOf } from '../generate/key-modes';
import { canonicalType } from '../sql/data-type';
import { onlyIf } from '../sql/fragment';
import { commentChanges } from './carry-comments';
import { additive, type Change, incompatible } from './change';
import { contentDifference, keyDifference } from './hash-differences';
import { type Both, both, differs, type Pairing } from './pairing';
import { isRetyped, isWidening, typesOf } from './widening';

export interface TablePair extends Both<Table> {
  readonly columns: Pairing<Column>;
  /** The new satellites that take over some of its columns, with their history. */
  readonly splits: readonly Satellite[];
}

/** What became of a parent: `before` is its older id. */
export type ParentFate = (after: Table) => { before: string; losesRows: boolean } | undefined;

function keyChange(text: string): Change[] {
  return [{ impact: 'keys', text }];
}

function parentChanges(pair: TablePair, fateOf: ParentFate): Change[] {
  const parents = both(pair, parentsOf);
  const earlierColumn = new Map(
    pair.columns.kept.map(({ before, after }) => [after.name, before.name]),
  );
  const columns = both(pair, (table) =>
    table.stereotype === 'lnk' ? table.parents.map(({ column }) => column) : [],
  );
  const isSame =
    parents.before.length === parents.after.length &&
    parents.after.every((parent, at) => fateOf(parent)?.before === parents.before[at]?.id) &&
    columns.after.every((column, at) => earlierColumn.get(column) === columns.before[at]);
  if (!isSame) {
    const { before, after } = both(pair, (table) =>
      table.stereotype === 'lnk'
        ? table.parents
            .map(({ hub, column }) =>
              column === hub.keyColumn ? hub.id : `${hub.id} as ${column.toLowerCase()}`,
            )
            .join(' + ')
        : parentsOf(table)[0]?.id,
    );
    return keyChange(`Its key comes from ${after}. That of its stored rows came from ${before}.`);
  }
  const lost = parents.after.find((parent) => fateOf(parent)?.losesRows);
  return lost ? keyChange(`Its rows refer to those of ${lost.id}, which cannot be kept.`) : [];
}

function keyChanges(pair: TablePair, fateOf: ParentFate): Change[] {
  const ofParents = parentChanges(pair, fateOf);
  if (ofParents.length > 0) return ofParents;
  if (differs(pair, (table) => table.stereotype === 'sat' && table.isMultiActive))
    return keyChange('It changes between one row and a set of rows for each key.');
  const modes = both(pair, keyModeOf);
  if (modes.before !== modes.after)
    return keyChange(`It goes from ${modes.before} keys to ${modes.after} keys.`);
  const cause = 'keyColumn' in pair.after && keyDifference(pair, pair.columns);
  return cause
    ? keyChange(
        `Its key is ${modes.after === 'hash' ? 'hashed' : 'made'} with ${cause}, so stored keys would not match.`,
      )
    : [];
}

function columnChanges({ columns, splits }: TablePair, dialect: Dialect): Change[] {
  const named = ({ name }: Column): string => name.toLowerCase();
  const ofKept = columns.kept.flatMap((pair) => {
    const types = typesOf(pair);
    const { before, after } = both(pair, ({ type }) => canonicalType(type));
    const retyped = `The column ${named(pair.after)} goes from ${before} to ${after}`;
    // A flag or a hash is written in its own way for each kind of type.
    const keepsMeaning = 'mappings' in pair.after || types.before.kind === types.after.kind;
    return [
      ...onlyIf(
        differs(pair, named),
        additive(`The column ${named(pair.before)} is renamed to ${named(pair.after)}.`),
      ),
      ...onlyIf(
        isRetyped(types),
        keepsMeaning && isWidening(types, dialect)
          ? additive(`${retyped}.`)
          : incompatible(`${retyped}, which cannot hold every stored value. Keep ${before}.`),
      ),
    ];
  });
  return [
    ...columns.added.map((column) =>
      additive(`The column ${named(column)} ${canonicalType(column.type)} is added.`),
    ),
    ...ofKept,
    ...columns.removed.map((column) => {
      const heir = splits.find(({ dataColumns }) =>
        dataColumns.some(({ name }) => name === column.name),
      );
      const fate = heir
        ? `moves to ${heir.id}, with its history.`
        : 'is no longer loaded. It keeps its values.';
      return additive(`The column ${named(column)} ${fate}`);
    }),
  ];
}

/** A deletion is a flagged row or, without a flag, an ended one. Each must stay a deletion. */
function historyChanges(pair: TablePair): Change[] {
  const { before, after } = both(pair, (table) => {
    if (table.stereotype === 'sat' && table.hasDeletionFlag) return 'the deletion flag';
    return 'isEnddated' in table && table.isEnddated ? 'the end date' : undefined;
  });
  const setting = (text: string, read: (table: Table) => unknown): readonly Change[] =>
    onlyIf(differs(pair, read), additive(text));
  const drivingKeys = (table: Table): unknown =>
    table.stereotype === 'sat' && table.drivingKeys?.length;
  return [
    ...onlyIf(
      before && before !== after,
      incompatible(`Its deletions are marked by ${before}, and would no longer be seen.`),
    ),
    ...setting(
      'Later loads use other compare criteria.',
      (table) => table.stereotype === 'sat' && table.compareCriteria,
    ),
    ...setting('Later loads use other driving keys.', drivingKeys),
    ...onlyIf(movesFarFuture(pair), additive('Its open rows get another end date.')),
  ];
}

export function movesFarFuture(pair: Both<Table>): boolean {
  const isEnddated = both(pair, (table) => 'isEnddated' in table && table.isEnddated);
  return (
    isEnddated.before &&
    isEnddated.after &&
    differs(pair, ({ profile }) => profile.settings.far_future_timestamp)
  );
}

export function tableChanges(pair: TablePair, fateOf: ParentFate, dialect: Dialect): Change[] {
  const { before, after } = pair;
  const renamed = onlyIf(before.id !== after.id, additive(`It is renamed from ${before.id}.`));
  if (before.stereotype !== after.stereotype)
    return [...renamed, ...keyChange('It becomes another kind of table.')];
  const ofKeys = keyChanges(pair, fateOf);
  if (ofKeys.length > 0 || before.isStructural || after.isStructural)
    return [...renamed, ...ofKeys];
  const cause = contentDifference(pair, pair.columns);
  return [
    ...renamed,
    ...columnChanges(pair, dialect),
    ...historyChanges(pair),
    ...commentChanges(pair.columns, pair),
    ...onlyIf<Change>(cause, {
      impact: 'diff-hash',
      text: `Versions are compared by a hash with ${cause}. Stored ones are hashed again.`,
    }),
  ];
}
