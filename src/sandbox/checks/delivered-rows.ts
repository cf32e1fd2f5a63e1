import { hashColumns } from '../../core/compiler/columns';
import type { DataColumn, Satellite, Table } from '../../core/compiler/outline';
import type { LoadOperation } from '../../core/compiler/pipeline';
import { typeOf } from '../../core/generate/conventions';
import { isOperation, stagedSequence } from '../../core/generate/feed-fields';
import type { TableRules } from '../../core/generate/load-rules';
import { drivingColumns, stagedKey, stagedLinkColumn } from '../../core/generate/satellite-rows';
import type { Stage } from '../../core/generate/stage';
import { ghostKey } from '../../core/generate/technical-columns';
import {
  aliased,
  anyOf,
  cast,
  name,
  nested,
  onlyIf,
  over,
  type Sql,
  sql,
} from '../../core/sql/fragment';
import { type Query, select } from '../../core/sql/statement';
import { TEXT } from '../../core/sql/type-fit';
import type { Database } from '../database';
import { type Load, STAGED } from '../kept-delivery';
import { keyOwner } from '../stored-columns';

export interface Rebuild {
  readonly database: Database;
  readonly load: Load;
  readonly stage: Stage;
  /** Whether a staged row is among the rejects of the table, or of any. */
  isRejected(table?: Table): Sql;
  /** For a change feed: the highest sequence value that earlier deliveries brought. */
  seenUpTo(sequence: Sql): Sql | undefined;
}

/** A column that ignores changes keeps an older value by design, so it cannot be compared. */
export function isRebuilt(column: DataColumn): boolean {
  return column.class !== 'content_untracked';
}

/** A value in a form that both engines can compare, and that counts as the load counts it. */
export function comparable(
  { dialect }: Database,
  table: Table,
  column: DataColumn,
  value: Sql,
): Sql {
  const type = typeOf(column.type);
  if (type.kind !== 'text') return type.kind === 'json' ? cast(value, TEXT) : value;
  if (table.profile.settings.xvw_trim_content) return dialect.trim(value);
  return type.isPadded ? dialect.trimEnd(value) : value;
}

/** The rows that one operation should put into its table, marked with what the checks ask about. */
export function deliveredRows(
  { database, load, stage, isRejected }: Rebuild,
  operation: LoadOperation,
  rules: TableRules,
): Query {
  const { dialect } = database;
  const { table, values } = operation;
  const keys = [...(operation.key ? [operation.key] : []), ...operation.parentKeys].map((hash) =>
    table.stereotype === 'sat' ? stagedKey({ stage, dialect }, operation) : stage.key(hash),
  );
  const staged = (column: DataColumn): Sql => {
    const value = values.find((each) => each.column === column);
    return value ? stage.value(value).value : cast(sql`NULL`, typeOf(column.type));
  };
  const context = { rules, stage, dialect };
  const sequence = stagedSequence(context);
  const isBefore = isOperation(context, 'beforeImages');
  const isDeletion = isOperation(context, 'deletions') ?? sql`FALSE`;

  // A null key without content is an absent relation. With content it must be among the rejects.
  const content = values.filter(
    ({ table: { stereotype }, field }) => stereotype === 'sat' && field.constant === undefined,
  );
  const saysSomething = keys[0] &&
    table.stereotype !== 'ref' && [
      sql`${keys[0]} IS DISTINCT FROM ${ghostKey(keyOwner(table), 'nullKey', dialect)}`,
      ...content.map((value) => sql`${stage.value(value).value} IS NOT NULL`),
    ];
  const hasKeys = table.stereotype === 'hub' || table.stereotype === 'lnk';
  const driving =
    table.stereotype === 'sat' && sequence
      ? drivingColumns(table).map((column) =>
          stagedLinkColumn({ pipeline: load.pipeline, stage, table }, operation, column),
        )
      : [];
  return select({
    columns: [
      ...hashColumns(table).flatMap((column, index) =>
        column.class === 'diff_hash' ? [] : aliased(keys[index] ?? sql`NULL`, column.name),
      ),
      ...table.dataColumns
        .filter(isRebuilt)
        .map((column) => aliased(comparable(database, table, column, staged(column)), column.name)),
      aliased(isRejected(table), 'xvw_is_rejected'),
      aliased(hasKeys ? sql`FALSE` : isDeletion, 'xvw_is_deletion'),
      ...(sequence ? [aliased(sequence, 'xvw_sequence')] : []),
      ...(driving.length > 0 ? driving : keys.slice(0, 1)).map((value, index) =>
        aliased(value, `xvw_subject_${index}`),
      ),
    ],
    from: STAGED,
    where: [
      ...(saysSomething ? [anyOf(saysSomething)] : []),
      ...(isBefore && !hasKeys ? [sql`NOT ${isBefore}`] : []),
      ...onlyIf(!hasKeys && !rules.recordsDeletionEvents, sql`NOT ${isDeletion}`),
    ],
  });
}

/** What a change feed says last about each key or driving key, unless that is an old event again. */
export function lastEvents(
  rebuild: Rebuild,
  table: Satellite,
  rules: TableRules,
  delivered: Query,
): Query {
  const { stage, database } = rebuild;
  const sequence = stagedSequence({ rules, stage, dialect: database.dialect });
  const seen = sequence && rebuild.seenUpTo(sequence);

  const count = Math.max(1, drivingColumns(table).length);
  const subject = Array.from({ length: count }, (_, index) => name(`xvw_subject_${index}`));
  const ranked = select({
    columns: [
      sql`*`,
      aliased(over(sql`max(xvw_sequence)`, subject), 'xvw_last'),
      aliased(over(sql`bool_or(xvw_is_rejected)`, subject), 'xvw_has_reject'),
    ],
    from: sql`${nested(delivered)} AS events`,
  });
  return select({
    columns: [sql`*`],
    from: sql`${nested(ranked)} AS ranked`,
    where: [
      sql`xvw_sequence = xvw_last`,
      sql`NOT xvw_has_reject`,
      ...(seen ? [sql`xvw_sequence > ${seen}`] : []),
    ],
  });
}
