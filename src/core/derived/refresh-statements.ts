import type { Hub, Link } from '../compiler/outline';
import { type Dialect, META_SCHEMA } from '../dialects/dialect';
import { fingerprinted, tableName, WORK_PREFIX } from '../generate/names';
import { GHOST_LOAD_DATE } from '../generate/table-ddl';
import {
  type Assignment,
  ghostKey,
  isNoGhost,
  TechnicalColumns,
} from '../generate/technical-columns';
import { aliased, anyOf, type Name, name, onlyIf, type Sql, sql, workName } from '../sql/fragment';
import { literal } from '../sql/literal';
import {
  commented,
  insert,
  type Join,
  leftJoin,
  notExists,
  type Select,
  type Statement,
  select,
  type WorkTable,
} from '../sql/statement';
import { TIMESTAMP } from '../sql/type-fit';
import { type Bridge, derivedName, type Pit, SNAPSHOT } from './derived-table';
import { dueSnapshots, LOADS_SEEN, snapshotTable } from './snapshots';
import { endsWithoutRow, loadDateInUtc, Spans } from './spans';

const DUE = workName(`${WORK_PREFIX}snapshots`);
const TIME = name('snapshots', SNAPSHOT);
const EACH_SNAPSHOT: Join = { kind: 'cross', table: sql`${DUE} AS snapshots` };

/** The rows of the due snapshots. `time` is a row's snapshot. */
interface Rows extends Omit<Select, 'kind' | 'columns'> {
  readonly time: Sql;
  readonly values: readonly Assignment[];
}

function pitRows({ pointers, columns }: Pit, parent: Hub | Link, dialect: Dialect): Rows {
  const spans = new Spans(dialect);
  const key = name('source', parent.keyColumn);
  const found = pointers.map((each) => ({ ...each, span: spans.at(each.satellite, key, TIME) }));
  const values = found.flatMap(({ satellite, span, ...pointer }): Assignment[] => {
    const orGhost = (value: Sql, ghost: Sql): Sql =>
      endsWithoutRow(satellite)
        ? sql`CASE WHEN ${span.isLive} THEN ${value} ELSE ${ghost} END`
        : sql`coalesce(${value}, ${ghost})`;
    const date = orGhost(span.from, literal(GHOST_LOAD_DATE, TIMESTAMP));
    return [
      [pointer.key, orGhost(span.key, ghostKey(parent, 'nullKey', dialect))],
      [pointer.date, new TechnicalColumns(satellite, dialect).asLoadDate(date)],
    ];
  });
  return {
    time: TIME,
    values: [[columns[1]?.name ?? parent.keyColumn, key], ...values],
    with: spans.queries,
    from: sql`${tableName(parent)} AS source`,
    joins: [EACH_SNAPSHOT, ...found.map(({ span }) => span.join)],
    // A load with an earlier date may have described a key that a later one brought first.
    where: [
      anyOf([
        sql`${loadDateInUtc(parent, 'source', dialect)} <= ${TIME}`,
        ...found.map(({ span }) => sql`${span.key} IS NOT NULL`),
      ]),
    ],
  };
}

function bridgeRows({ steps }: Bridge, dialect: Dialect): Rows {
  const spans = new Spans(dialect);
  const stepName = (index: number): string => `step_${index + 1}`;
  const relations = steps.map(({ link, from, effectivity }, index) => {
    const holding = spans.holding(link, effectivity, TIME);
    const columns = [link.keyColumn, ...link.parents.map(({ column }) => column)];
    // Two rows that each lack a hub's key have nothing to do with each other.
    const isReal =
      index === 0
        ? isNoGhost(name('source', link.keyColumn), link, dialect)
        : isNoGhost(name('source', from.column), from.hub, dialect);
    return {
      name: stepName(index),
      comment: `The relations of ${link.name} that hold at each snapshot`,
      query: select({
        columns: [aliased(TIME, 'xvw_time'), ...columns.map((column) => name('source', column))],
        from: sql`${tableName(link)} AS source`,
        joins: [EACH_SNAPSHOT, ...holding.spans.map(({ join }) => join)],
        where: [isReal, ...holding.where],
      }),
    };
  });
  const time = name(stepName(0), 'xvw_time');
  return {
    time,
    values: steps.flatMap(({ keys }, index) =>
      keys.map(({ name: own, column, owner }): Assignment => {
        const key = name(stepName(index), column);
        const ghost = ghostKey(owner, 'nullKey', dialect);
        return [own, index === 0 ? key : sql`coalesce(${key}, ${ghost})`];
      }),
    ),
    with: [...spans.queries, ...relations],
    from: name(stepName(0)),
    joins: steps.flatMap(({ from }, index) => {
      const reached = steps[index - 1]?.to;
      if (!reached) return [];
      return leftJoin(
        name(stepName(index)),
        sql`${name(stepName(index), from.column)} = ${name(stepName(index - 1), reached.column)}`,
        sql`${name(stepName(index), 'xvw_time')} = ${time}`,
      );
    }),
  };
}

/**
 * Takes the due snapshots. The list of snapshots is cleared first and written last, so where there
 * are no transactions a second run completes a failed one. `loaders` name the pipelines that write
 * the tables that it reads.
 */
export function refreshStatements(
  table: Pit | Bridge,
  loaders: readonly string[],
  dialect: Dialect,
): Statement[] {
  const { session, limits, forms } = dialect;
  const rows =
    table.kind === 'bridge'
      ? bridgeRows(table, dialect)
      : table.parent && pitRows(table, table.parent, dialect);
  if (!rows) return [];
  const { time, values, where = [], ...clauses } = rows;
  const [own, taken] = [derivedName(table), snapshotTable(table)];
  const due: WorkTable & Statement = {
    kind: 'work-table',
    comment: 'The snapshots that are new, or that a load has been dated into since they were taken',
    table: DUE,
    home: name(META_SCHEMA, fingerprinted(`${table.name}_due`, table.id)),
    query: dueSnapshots(table, loaders, dialect),
  };
  const clear = (from: Name): Statement => ({
    kind: 'delete',
    table: from,
    where: [sql`${name('target', SNAPSHOT)} IN (SELECT ${name(SNAPSHOT)} FROM ${DUE})`],
  });
  const isUnwritten = notExists(sql`${own} AS stored`, sql`${name('stored', SNAPSHOT)} = ${time}`);
  const listed = [SNAPSHOT, LOADS_SEEN].map((column): Assignment => [column, name(column)]);
  return [
    { kind: 'command', code: [...session.begin, ...session.lock([table.id])] },
    due,
    { kind: 'command', code: session.beginWrites },
    ...onlyIf(!limits.isInsertOnly, commented('Clear them', clear(taken)), clear(own)),
    commented(
      'Take them',
      insert(own, [[SNAPSHOT, time], ...values], {
        ...clauses,
        where: [...where, ...onlyIf(limits.isInsertOnly, isUnwritten)],
      }),
    ),
    commented('Record them', insert(taken, listed, { from: DUE })),
    { kind: 'command', code: [...forms.dropWorkTables([due]), ...session.commit] },
  ];
}
