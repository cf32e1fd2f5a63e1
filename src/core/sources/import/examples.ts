import { columnKey } from '../csv-layout';
import { openCsv } from '../csv-rows';
import type { FoundSource } from '../findings';

const EXAMPLES = 3;
const ROWS_FOR_EXAMPLES = 200;

/** A few of each column's values, by its name. */
export function examplesOf({ columns, deliveries }: FoundSource): Map<string, string[]> {
  const [first] = deliveries;
  if (!first) return new Map();
  const { names, rows } = openCsv(
    first,
    columns.map(({ name }) => name),
  );
  const seen = names.map(() => new Set<string>());
  let count = 0;
  for (const { cells } of rows) {
    for (const [at, values] of seen.entries())
      if (cells[at] && values.size < EXAMPLES) values.add(cells[at].slice(0, 60));
    if (++count === ROWS_FOR_EXAMPLES) break;
  }
  const byKey = new Map(names.map((name, at) => [columnKey(name), [...(seen[at] ?? [])]]));
  return new Map(columns.map(({ name }) => [name, byKey.get(columnKey(name)) ?? []]));
}
