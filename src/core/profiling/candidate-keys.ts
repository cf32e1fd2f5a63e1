import { type CodedColumn, combinedCodes } from './coded-column';

/** By the length of the key: how many columns are tried. Keys stand at the front of a table. */
const TRIED_COLUMNS = [Infinity, 12, 8, 6];
const MOST_COMPOSITE_KEYS = 6;
const FIRST_LOOK = 1000;

function* combinations<T>(items: readonly T[], size: number): Generator<T[]> {
  if (size === 0) yield [];
  else {
    for (const [index, item] of items.entries()) {
      for (const rest of combinations(items.slice(index + 1), size - 1)) yield [item, ...rest];
    }
  }
}

export function tellsApart(
  key: readonly CodedColumn[],
  deliveries: readonly (readonly number[])[],
): boolean {
  const columns = key.map(({ asKey }) => asKey);
  // Codes count up from 1, so the last one reaches the number of rows only if none is repeated.
  const isUnique = (rows: readonly number[]): boolean =>
    rows.length < 2 || combinedCodes(columns, rows).at(-1) === rows.length;
  // Most combinations fail within the first rows.
  return (
    deliveries.every((rows) => isUnique(rows.slice(0, FIRST_LOOK))) &&
    deliveries.every((rows) => rows.length <= FIRST_LOOK || isUnique(rows))
  );
}

/** The shortest combinations that are always filled and tell apart the rows of each delivery. */
export function candidateKeys<T extends { readonly column: CodedColumn }>(
  eligible: readonly T[],
  deliveries: readonly (readonly number[])[],
): T[][] {
  const found: T[][] = [];
  let open = eligible.filter(({ column }) => column.nulls === 0 && column.distinct > 0);
  for (const [index, tried] of TRIED_COLUMNS.entries()) {
    for (const key of combinations(open.slice(0, tried), index + 1)) {
      if (index > 0 && found.filter(({ length }) => length > 1).length >= MOST_COMPOSITE_KEYS)
        break;
      const isLongerThanNeeded = found.some((other) => other.every((part) => key.includes(part)));
      const columns = key.map(({ column }) => column);
      if (!isLongerThanNeeded && tellsApart(columns, deliveries)) found.push(key);
    }
    const singles = new Set(found.flatMap((key) => (key.length === 1 ? key : [])));
    open = open.filter((each) => !singles.has(each) && each.column.distinct > 1);
  }
  return found;
}
