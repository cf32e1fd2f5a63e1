import { groupBy } from '../collections';
import type { Outline } from '../compiler/outline';
import { declaredKeys } from '../sources/declared-keys';

/** About as many sources as give a view that can be read on one screen. */
const MOST_MEMBERS = 14;
const FEWEST_MEMBERS = 3;
const REST = 'Other';

/**
 * Groups sources along their foreign keys, and names each group after the member with the
 * most ties. A table that half the schema refers to binds weakly, or it would swallow all the rest.
 */
export function clustersOf(outlines: readonly Outline[]): Map<Outline, string> {
  const byName = new Map(outlines.map((outline) => [outline.name, outline]));
  const ties = outlines.flatMap((from) =>
    declaredKeys(from).foreignKeys.flatMap(({ source }) => {
      const to = byName.get(source);
      return to && to !== from ? { from, to } : [];
    }),
  );
  const incoming = groupBy(ties, ({ to }) => to);
  const weight = (outline: Outline): number => incoming.get(outline)?.length ?? 0;
  const groups = new Map(outlines.map((outline) => [outline, [outline]]));
  const strongestFirst = ties.toSorted((a, b) => weight(a.to) - weight(b.to));
  const joinWhere = (fits: (a: number, b: number) => boolean): void => {
    for (const { from, to } of strongestFirst) {
      const [a = [], b = []] = [groups.get(from), groups.get(to)];
      if (a === b || !fits(a.length, b.length)) continue;
      b.push(...a);
      for (const member of a) groups.set(member, b);
    }
  };
  joinWhere((a, b) => a + b <= MOST_MEMBERS);
  joinWhere((a, b) => Math.min(a, b) < FEWEST_MEMBERS && a + b <= MOST_MEMBERS * 2);
  const outgoing = groupBy(ties, ({ from }) => from);
  const degree = (outline: Outline): number =>
    weight(outline) + (outgoing.get(outline)?.length ?? 0);
  return new Map(
    [...groups].map(([outline, members]) => {
      const centre = members.reduce((a, b) => (degree(b) > degree(a) ? b : a));
      return [outline, members.length < FEWEST_MEMBERS ? REST : centre.name];
    }),
  );
}
