import type { Reference, Satellite, Table } from '../../core/compiler/outline';
import { ownRecordSources, type TableRules } from '../../core/generate/load-rules';
import type { Partition } from '../../core/generate/partitions';
import { allOf, list, name, nested, onlyIf, type Sql, sql, text } from '../../core/sql/fragment';
import { join, notExists, select } from '../../core/sql/statement';
import type { Database } from '../database';
import { LOAD_STEP, timestampText } from '../deliveries';
import { type Load, STAGED } from '../kept-delivery';
import {
  endDateOf,
  isDeletion,
  isGhost,
  keyOf,
  loadDateOf,
  stored,
  timestamp,
} from '../stored-columns';
import type { Rebuild } from './delivered-rows';
import { rowText } from './row-text';

// Conditions on a table's rows, for the time just after a load, however many loads have followed.

function endOf({ time }: Load): Sql {
  return timestamp(timestampText(time + LOAD_STEP));
}

export function rowsEverStored({ dialect }: Database, table: Table, load: Load, alias = 't'): Sql {
  return allOf([
    sql`${loadDateOf(table, dialect, alias)} < ${endOf(load)}`,
    sql`NOT ${isGhost(table, dialect, alias)}`,
    sql`NOT ${isDeletion(table, alias)}`,
  ]);
}

export function rowsInForce(database: Database, table: Table, load: Load, alias = 't'): Sql {
  const { dialect } = database;
  const conditions = [rowsEverStored(database, table, load, alias)];
  if ('isEnddated' in table && table.isEnddated) {
    conditions.push(sql`${endDateOf(table, dialect, alias)} >= ${endOf(load)}`);
  } else if (table.stereotype === 'sat') {
    const later = loadDateOf(table, dialect, 'later');
    conditions.push(
      notExists(
        stored(table, 'later'),
        sql`${keyOf(table, 'later')} = ${keyOf(table, alias)}`,
        sql`${later} > ${loadDateOf(table, dialect, alias)}`,
        sql`${later} < ${endOf(load)}`,
      ),
    );
  }
  return allOf(conditions);
}

/** The stored rows of which the delivery claims to have all: those of a full extract or partition. */
export function answersFor(
  rebuild: Rebuild,
  table: Satellite | Reference,
  rules: TableRules,
): Sql[] {
  const source = name('t', table.profile.settings.record_source_column_name);
  const isOwn = sql`${source} IN (${list(ownRecordSources(rebuild.load.pipeline).map(text))})`;
  const reaches = rules.absence.map(({ partition, presence }) =>
    allOf([
      table.stereotype === 'sat' ? isOwn : sql`TRUE`,
      ...(partition ? [isInPartition(rebuild, table, partition)] : []),
      ...(presence ? [sql`NOT ${isInPartition(rebuild, table, presence)}`] : []),
    ]),
  );
  return [...reaches, ...onlyIf(table.stereotype === 'ref' && reaches.length === 0, sql`TRUE`)];
}

function isInPartition(
  { database, load, stage }: Rebuild,
  table: Satellite | Reference,
  { steps, values }: Partition,
): Sql {
  const aliasOf = (each: Table): string => (table.stereotype === 'ref' ? 't' : each.name);
  const textOf = (read: (value: Partition['values'][number]) => Sql): Sql =>
    rowText(
      database,
      values.map((value) => ({ ...value, value: read(value) })),
    );
  const delivered = select({
    columns: [textOf((value) => stage.value(value).value)],
    from: STAGED,
  });
  const isDelivered = sql`${textOf((value) => name(aliasOf(value.table), value.column.name))} IN ${nested(delivered)}`;
  if (table.stereotype === 'ref') return sql`(${isDelivered})`;
  const keys = select({
    columns: [keyOf(table, table.name)],
    from: stored(table, table.name),
    joins: steps.map(({ table: next, column, to }) =>
      join(
        stored(next, next.name),
        sql`${name(next.name, column)} = ${name(to.table.name, to.column)}`,
      ),
    ),
    where: [
      ...[table, ...steps.map((step) => step.table)]
        .filter(({ stereotype }) => stereotype === 'sat')
        .map((each) => rowsInForce(database, each, load, each.name)),
      isDelivered,
    ],
  });
  return sql`(${keyOf(table)} IN ${nested(keys)})`;
}
