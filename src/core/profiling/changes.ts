import { type CodedColumn, combinedCodes } from './coded-column';

interface Changes {
  /** Rows whose key was in the delivery before, too. */
  readonly compared: number;
  /** Rows in all deliveries but the last. */
  readonly earlier: number;
  /** For each column, the compared rows in which it differs. */
  readonly changed: readonly number[];
}

/** Compares each delivery with the one before it, row by row. */
export function changesBetweenDeliveries(
  key: readonly CodedColumn[],
  columns: readonly CodedColumn[],
  deliveries: readonly (readonly number[])[],
): Changes {
  const changed = columns.map(() => 0);
  let [compared, earlier] = [0, 0];
  for (const [index, later] of deliveries.slice(1).entries()) {
    const before = deliveries[index] ?? [];
    const codes = combinedCodes(
      key.map(({ asKey }) => asKey),
      before.concat(later),
    );
    const rowsByKey = new Map(before.map((row, at) => [codes[at], row]));
    earlier += before.length;
    for (const [at, row] of later.entries()) {
      const match = rowsByKey.get(codes[before.length + at]);
      if (match === undefined) continue;
      compared++;
      for (const [place, { exact }] of columns.entries()) {
        if (exact[row] !== exact[match]) changed[place] = (changed[place] ?? 0) + 1;
      }
    }
  }
  return { compared, earlier, changed };
}
