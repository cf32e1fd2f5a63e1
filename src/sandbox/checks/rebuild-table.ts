import { hashColumns, isKeyPart } from '../../core/compiler/columns';
import type { DataColumn, Table } from '../../core/compiler/outline';
import type { LoadOperation } from '../../core/compiler/pipeline';
import { loadRules } from '../../core/generate/load-rules';
import { aliased, anyOf, name, nested, onlyIf, type Sql, sql } from '../../core/sql/fragment';
import { type Query, select, unionAll } from '../../core/sql/statement';
import { counterColumn } from '../../core/staging/counters';
import type { Database } from '../database';
import { businessKeys, keyOf, labelled, readable, stored } from '../stored-columns';
import { counterDifferences } from './counters';
import { comparable, deliveredRows, isRebuilt, lastEvents, type Rebuild } from './delivered-rows';
import { answersFor, rowsEverStored, rowsInForce } from './vault-as-of';

/** A query for rows that should not exist, and what they would mean. */
export interface Difference {
  readonly meaning: string;
  readonly query: Sql;
}

/** Compares one table, as it was right after the load, with its share of the delivery. */
export function tableDifferences(
  rebuild: Rebuild,
  operations: readonly [LoadOperation, ...LoadOperation[]],
): Difference[] {
  const { database, load } = rebuild;
  const [{ table }] = operations;
  const counter = counterColumn(table);
  if (counter) return counterDifferences(rebuild, operations, counter);
  const rules = loadRules(load.pipeline).of(table);
  const hashes = hashColumns(table).filter((column) => column.class !== 'diff_hash');
  const data = table.dataColumns.filter(isRebuilt);
  const columns = [...hashes, ...data].map((column) => name(column.name));
  if (columns.length === 0) return [];
  const kept = [
    ...hashes.map((column) => name('t', column.name)),
    ...data.map((column) =>
      aliased(comparable(database, table, column, name('t', column.name)), column.name),
    ),
  ];
  const delivered = unionAll(
    operations.map((operation) => deliveredRows(rebuild, operation, rules)),
  );
  const from = (rows: Sql, ...where: Sql[]): Query =>
    select({ columns, from: sql`${nested(rows)} AS d`, where });
  const inVault = (...where: Sql[]): Query => select({ columns: kept, from: stored(table), where });
  const difference = (meaning: string, some: Sql, without: Sql): Difference => ({
    meaning,
    query: withBusinessKeys(database, table, data, sql`${nested(some)} EXCEPT ${nested(without)}`),
  });
  const loadable = [sql`NOT xvw_is_rejected`, sql`NOT xvw_is_deletion`];
  const lost = (rows: Sql, condition: Sql): Difference =>
    difference(
      `are neither in ${table.name} nor in the rejects`,
      from(rows, ...loadable),
      inVault(condition),
    );

  const isFeed = table.stereotype === 'sat' && rules.sequence !== undefined;
  // These criteria store a content only once, so its return leaves no trace.
  const isOnceOnly =
    table.stereotype === 'sat' && ['key+data', 'data'].includes(table.compareCriteria);
  const history = onlyIf(
    isFeed || isOnceOnly,
    lost(delivered, rowsEverStored(database, table, load)),
  );
  if (isOnceOnly) return [...history];
  const last = isFeed ? lastEvents(rebuild, table, rules, delivered) : delivered;
  const inForce = rowsInForce(database, table, load);
  if (table.stereotype === 'hub' || table.stereotype === 'lnk') return [lost(last, inForce)];

  const keysOf = (rows: Sql, where: Sql): Sql[] =>
    table.stereotype === 'sat'
      ? [
          sql`${keyOf(table)} IN ${nested(select({ columns: [keyOf(table, 'd')], from: sql`${nested(rows)} AS d`, where: [where, sql`${keyOf(table, 'd')} IS NOT NULL`] }))}`,
        ]
      : [];
  const reach = [...keysOf(last, sql`NOT xvw_is_rejected`), ...answersFor(rebuild, table, rules)];
  const spared = keysOf(delivered, sql`xvw_is_rejected`).map((each) => sql`NOT ${each}`);
  const surplus = difference(
    `are active in ${table.name}, but the delivery does not have them`,
    inVault(inForce, anyOf(reach), ...spared),
    from(last, sql`NOT xvw_is_deletion`),
  );
  return [...history, lost(last, inForce), surplus];
}

/** The differing rows in the user's terms: business keys in place of hashes. */
function withBusinessKeys(
  database: Database,
  table: Table,
  data: readonly DataColumn[],
  rows: Sql,
): Sql {
  const { joins, parts } = businessKeys(database, table);
  const shown = (column: { name: string; type: string }): { label: string; value: Sql } => ({
    label: column.name,
    value: readable(name('t', column.name), column.type, database.dialect),
  });
  const [key] = hashColumns(table).filter((column) => column.class !== 'diff_hash');
  const content = data.filter((column) => !isKeyPart(column));
  const columns = labelled([...parts, ...[...content, ...(key ? [key] : [])].map(shown)]);
  return select({ columns, from: sql`${nested(rows)} AS t`, joins });
}
