import { expect, it } from 'vitest';
import { queryOrigins } from './query-origins';

const TABLES = { 'v.a': ['k', 'x', 'y'], 'v.b': ['k', 'z'] };

it.each([
  ['SELECT x + z AS r, y FROM v.a JOIN v.b USING (k) WHERE y > 0', 'a.x b.z'],
  ['SELECT b.k r FROM v.a a JOIN v.b b ON a.k = b.k', 'b.k'],
  ['SELECT coalesce(x, y) AS "R", k FROM v.a', 'a.x a.y'],
  ['WITH c AS (SELECT x * 2 AS d, y FROM v.a) SELECT sum(c.d) AS r FROM c', 'a.x'],
  ['WITH c AS (SELECT * FROM v.a) SELECT c.y AS r FROM c', 'a.y'],
  ['SELECT * FROM (SELECT x AS r, y FROM v.a) t', 'a.x'],
  ['SELECT x AS r, y FROM v.a UNION ALL SELECT z, k FROM v.b', 'a.x b.z'],
  ['SELECT x IS DISTINCT FROM y AS r FROM v.a', 'a.x a.y'],
  ['SELECT (SELECT max(z) FROM v.b) AS r, x FROM v.a', 'b.z'],
  ['SELECT count(*) AS r, x FROM v.a GROUP BY x', ''],
  ["SELECT 'x' AS r /* y */ FROM v.a", ''],
  ['SELECT ((( r', ''],
])('finds what r is made of in %s', (query, expected) => {
  const columnOf = (table, column) =>
    TABLES[table]?.includes(column) ? `${table.slice(2)}.${column}` : undefined;
  expect(queryOrigins(query, 'default', columnOf)('r').sort().join(' ')).toBe(expected);
});
