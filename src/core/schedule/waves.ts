import { uniqueBy } from '../collections';

export interface Need<T, Cause> {
  readonly item: T;
  readonly cause: Cause;
}

interface Placed<T, Cause> {
  readonly item: T;
  readonly after: readonly Need<T, Cause>[];
}

/** Each item after those that it needs. In a circle of needs, the one that closes it is left out. */
function inOrder<T, Cause>(
  items: readonly T[],
  needsOf: (item: T) => readonly Need<T, Cause>[],
): Placed<T, Cause>[] {
  const ordered = new Map<T, Placed<T, Cause>>();
  const entered = new Set<T>();
  const visit = (item: T): void => {
    if (entered.has(item)) return;
    entered.add(item);
    const needs = needsOf(item);
    for (const need of needs) visit(need.item);
    ordered.set(item, { item, after: needs.filter((need) => ordered.has(need.item)) });
  };
  for (const item of items) visit(item);
  return [...ordered.values()];
}

/**
 * Puts each item in the first wave that comes after its needs and in which none of its claims is
 * taken. It then also follows the latest earlier item with the same claim.
 */
export function inWaves<T, Cause>(
  items: readonly T[],
  needsOf: (item: T) => readonly Need<T, Cause>[],
  claimsOf: (item: T) => ReadonlyMap<string, Cause>,
): Placed<T, Cause>[][] {
  const waves: { placed: Placed<T, Cause>[]; taken: Set<string> }[] = [];
  const waveOf = new Map<T, number>();
  for (const placed of inOrder(items, needsOf)) {
    const claims = [...claimsOf(placed.item).keys()];
    let at = placed.after.reduce(
      (most, { item }) => Math.max(most, (waveOf.get(item) ?? 0) + 1),
      0,
    );
    while (claims.some((claim) => waves[at]?.taken.has(claim))) at++;
    const wave = waves[at] ?? { placed: [], taken: new Set<string>() };
    waves[at] = wave;
    wave.placed.push(placed);
    for (const claim of claims) wave.taken.add(claim);
    waveOf.set(placed.item, at);
  }

  const holders = new Map<string, T>();
  return waves.map(({ placed }) =>
    placed.map(({ item, after }) => {
      const turns = [...claimsOf(item)].flatMap(([claim, cause]) => {
        const holder = holders.get(claim);
        holders.set(claim, item);
        return holder === undefined ? [] : { item: holder, cause };
      });
      return { item, after: uniqueBy([...after, ...turns], (need) => need.item) };
    }),
  );
}
