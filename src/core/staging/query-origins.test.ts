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
  ['SELECT t.q AS r FROM (SELECT x, y FROM v.a) AS t(p, q)', 'a.y'],
  ['SELECT r FROM (SELECT x, y FROM v.a UNION SELECT k, z FROM v.b) t (p, r)', 'a.y b.z'],
  ['WITH c (p, q) AS (SELECT x, y FROM v.a) SELECT p AS r FROM c', 'a.x'],
  ['WITH b AS (SELECT 1), c (r) AS MATERIALIZED (SELECT x FROM v.a) SELECT * FROM c', 'a.x'],
  ['SELECT q AS r FROM v.b AS t(p, q)', 'b.k b.z'],
  ['SELECT t.q AS r FROM v.b t(p, q)', 'b.k b.z'],
  ['SELECT q AS r FROM (SELECT * FROM v.b) t(p, q)', 'b.k b.z'],
  [
    "SELECT u.part AS r FROM v.a, unnest(string_to_array(x, ',')) WITH ORDINALITY AS u(part, n)",
    'a.x',
  ],
  ["SELECT part AS r FROM v.a CROSS JOIN unnest(split(y, ',')) AS part", 'a.y'],
  ['SELECT f.value AS r FROM v.a, LATERAL flatten(input => y) f', 'a.y'],
  ["SELECT value AS r FROM v.a CROSS APPLY string_split(y, ',')", 'a.y'],
  ["SELECT part AS r FROM v.a LATERAL VIEW explode(split(y, ',')) parts AS part", 'a.y'],
  ['SELECT * FROM v.a UNPIVOT (r FOR kind IN (x, y))', 'a.x a.y'],
  ['SELECT CAST(k AS date), date AS r FROM (SELECT k, x AS date FROM v.a) t', 'a.x'],
  ['SELECT x * replace(y, 1, 2) AS r FROM v.a', 'a.x a.y'],
  ['SELECT y, x AS r FROM v.a UNION ALL SELECT * FROM v.b', 'a.x b.k b.z'],
  ['SELECT z AS r FROM (SELECT * FROM v.b UNION ALL SELECT x, y FROM v.a) t', 'a.x a.y b.z'],
  ['SELECT x.city AS r FROM v.a', 'a.x'],
  ['SELECT current_date AS r FROM v.a JOIN v.b ON lower(x) = z', ''],
  ['SELECT to_json(t) AS r FROM v.b t', 'b.k b.z'],
  ['SELECT to_json(b) AS r FROM v.b', 'b.k b.z'],
  ['SELECT to_json(t.*) AS r FROM v.b AS t JOIN v.a USING (k)', 'b.k b.z'],
  ['SELECT object_construct(*) AS r FROM v.b', 'b.k b.z'],
  ['WITH c AS (SELECT x FROM v.a) SELECT to_json(c) AS r FROM c', 'a.x'],
  ['SELECT t.x AS r FROM (SELECT x, y FROM v.a) t', 'a.x'],
  ['SELECT x * 2 AS r FROM v.a AS x', 'a.x'],
  ['SELECT * REPLACE (y AS r) FROM v.a', 'a.y'],
])('finds what r is made of in %s', (query, expected) => {
  const columnsOf = (table, wanted) =>
    (TABLES[table] ?? [])
      .filter((column) => wanted === '*' || column === wanted)
      .map((column) => `${table.slice(2)}.${column}`);
  expect(queryOrigins(query, 'default', columnsOf)('r').sort().join(' ')).toBe(expected);
});
