import { expect, test } from 'vitest';
import { DIALECTS } from '../dialects/dialects';
import { sql } from './fragment';
import { hoistWith } from './hoist-with';
import { printSql } from './printer';
import { sqlFault, userSql } from './user-sql';

test.each([
  ['postgres', "'CRM-' || id"],
  ['postgres', `replace("a;b", '\\', ';') -- it's (`],
  ['postgres', "E'it\\'s' || x::text /* a /* nested */ comment; */"],
  ['postgres', "ARRAY[a, b][1:2] || ':name $$'"],
  ['snowflake', "payload:name::text || 'it\\'s'"],
  ['sqlserver', "N'it''s' + [a]]b)]"],
  ['bigquery', 'concat(`a b`, "it\'s") # ;'],
])('%s takes the expression %s', (dialect, text) => {
  expect(sqlFault(text, dialect, 'expression')).toBeUndefined();
});

test.each([
  ['postgres', ' -- nothing', 'empty'],
  ['postgres', 'a; b', 'semicolon'],
  ['postgres', 'a) + (b', 'closes none'],
  ['postgres', 'upper(a', 'never closed'],
  ['postgres', 'a, b', 'second expression'],
  ['postgres', "'open", 'does not close'],
  ['postgres', '"open', 'does not close'],
  ['postgres', 'a /* /* */', 'never closes'],
  ['postgres', "'two\nlines'", 'span lines'],
  ['postgres', 'a \\g', 'outside quotes'],
  ['postgres', '$$a$$', 'outside quotes'],
  ['postgres', 'a + :limit', 'variable'],
  ['postgres', "a || :'name'", 'variable'],
  ['postgres', "E'a'\n'b'", 'disagree'],
  ['postgres', '(SELECT max(a) FROM t)', 'own row'],
  ['snowflake', "'$$'", 'client'],
  ['snowflake', "'&name'", 'client'],
  ['snowflake', "'\\'", 'does not close'],
  ['sqlserver', "'$(name)'", 'client'],
  ['sqlserver', 'a +\nGO -- now\nb', 'client'],
  ['sqlserver', '@lock', 'variable'],
  ['bigquery', "r'\\' || a || '\\''", 'disagree'],
  ['bigquery', "'''a'''", 'Triple'],
  ['spark', `'$${'{name}'}'`, 'client'],
])('%s refuses the expression %j', (dialect, text, cause) => {
  expect(sqlFault(text, dialect, 'expression')?.cause).toContain(cause);
  expect(() => userSql(text, dialect, 'expression')).toThrow(cause);
});

test.each([
  ['DELETE FROM t', 'only reads'],
  ['WITH gone AS (DELETE FROM t RETURNING a) SELECT a FROM gone', 'only reads'],
  ['SELECT a INTO copy FROM t', 'only reads'],
  ['DROP TABLE t', 'starts with SELECT'],
  ['SELECT 1; SELECT 2', 'semicolon'],
])('%s is no source query', (text, cause) => {
  expect(sqlFault(text, 'postgres', 'query')?.cause).toContain(cause);
});

test('a text is printed in parentheses, without the comments that a client might misread', () => {
  const rule = userSql("a -- $$ it's\n\n- /* ; */-b", 'snowflake', 'expression');
  expect(printSql(rule, DIALECTS.snowflake)).toBe('(\n  a\n  -        -b\n)');
});

test('named queries move to the front for an engine that cannot nest them', () => {
  const query = userSql(
    'WITH a AS (SELECT 1 AS x), b AS (SELECT x FROM a) SELECT x FROM b',
    'sqlserver',
    'query',
  );
  const printed = printSql(hoistWith(sql`SELECT * FROM ${query} AS q`), DIALECTS.sqlserver);
  expect(printed.replace(/\s+/g, ' ')).toBe(
    'WITH a AS ( SELECT * FROM (SELECT 1 AS x) AS xvw_rows ), b AS ( SELECT * FROM (SELECT x FROM a) AS xvw_rows ) SELECT * FROM (SELECT x FROM b) AS q',
  );
});
