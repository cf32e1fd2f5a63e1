import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { textFor } from '../dvpd/sql-texts';
import { LOAD_DATE, LOAD_ID } from '../generate/constants';
import {
  hasLandingTable,
  LOADS_TABLE,
  shortened,
  sourceTable,
  WORK_PREFIX,
} from '../generate/names';
import { readColumn } from '../generate/source-fields';
import { stopIf, workTable } from '../generate/table-load';
import {
  cast,
  name,
  nested,
  onlyIf,
  type Sql,
  sql,
  text,
  typeName,
  workName,
} from '../sql/fragment';
import { commented, exists, insert, notExists, type Statement, select } from '../sql/statement';
import { BIGINT, TEXT, TIMESTAMP } from '../sql/type-fit';
import { userSql } from '../sql/user-sql';
import {
  DELIVERIES_TABLE,
  isPersistent,
  KEPT_LOAD_DATE,
  KEPT_LOAD_ID,
  type PersistentStage,
  persistentStageOf,
} from './persistent-stage';
import { sourceQueryOf } from './source-query';

/** A replay reads the kept delivery of its load date, and keeps nothing. */
export type LoadKind = 'load' | 'replay';

const RECEIVED = workName(`${WORK_PREFIX}received`);
const QUERIED = workName(`${WORK_PREFIX}queried`);

function origin(pipeline: Pipeline): Sql {
  return sourceQueryOf(pipeline) ? QUERIED : sourceTable(pipeline);
}

/** The table that the stage reads, once `receiveDelivery` has prepared it. */
export function deliveredTable(pipeline: Pipeline): Sql {
  return isPersistent(pipeline) ? RECEIVED : origin(pipeline);
}

/** `prepare` goes after the load date is taken and before the stage; `write` before other writes. */
export function receiveDelivery(
  pipeline: Pipeline,
  dialect: Dialect,
  kind: LoadKind,
): { prepare: Statement[]; write: Statement[] } {
  const kept = persistentStageOf(pipeline);
  if (kept && kind === 'replay') return { prepare: replayed(pipeline, kept), write: [] };
  const query = sourceQueryOf(pipeline);
  const queried = (query ? [query] : []).map(({ texts }) => {
    const rows = userSql(textFor(texts, dialect.name) ?? '', dialect.name, 'query');
    const all = select({ columns: [sql`*`], from: sql`${rows} AS xvw_query` });
    return workTable('Run the source query', QUERIED, all);
  });
  if (!kept) return { prepare: queried, write: [] };
  const received = select({
    columns: kept.columns.map(({ field }) => readColumn(pipeline, field, dialect)),
    from: sql`${origin(pipeline)} AS xvw_source`,
  });
  return {
    prepare: [
      ...queried,
      workTable(
        'Read the delivery once, so that what is loaded is what is kept',
        RECEIVED,
        received,
      ),
      ...(hasLandingTable(pipeline) ? [] : roundingGuards(pipeline, kept)),
    ],
    write: keep(pipeline, kept),
  };
}

const ROUNDED = ['integer', 'decimal', 'float', 'date', 'time', 'timestamp'];

/** The source's own columns may be finer than their fields say, and an insert would round them. */
function roundingGuards(pipeline: Pipeline, { columns }: PersistentStage): Statement[] {
  return columns.flatMap(({ field, name: column, type }) =>
    onlyIf(
      ROUNDED.includes(type.kind),
      stopIf(
        exists(RECEIVED, sql`${name(column)} <> ${cast(name(column), type)}`),
        { pipeline },
        `the persistent stage cannot keep a value of ${field.name} as ${field.type}. Widen the field’s type.`,
      ),
    ),
  );
}

function keep(pipeline: Pipeline, { table, columns }: PersistentStage): Statement[] {
  const values = [
    [KEPT_LOAD_DATE, LOAD_DATE] as const,
    [KEPT_LOAD_ID, LOAD_ID] as const,
    ...columns.map(({ name: column, type }) => {
      const isRecast = !hasLandingTable(pipeline) && ROUNDED.includes(type.kind);
      return [column, isRecast ? cast(name(column), type) : name(column)] as const;
    }),
  ];
  const previous = select({
    columns: [sql`max(load_date)`],
    from: LOADS_TABLE,
    where: [sql`pipeline = ${text(pipeline.name)}`],
  });
  const delivery = {
    pipeline: text(pipeline.name),
    load_date: LOAD_DATE,
    load_id: LOAD_ID,
    previous_load_date: nested(previous),
  };
  return [
    commented('Keep the delivery as it came', insert(table, values, { from: RECEIVED })),
    insert(DELIVERIES_TABLE, Object.entries(delivery), {}),
  ];
}

function replayed(pipeline: Pipeline, { table, columns }: PersistentStage): Statement[] {
  const from = sql`${DELIVERIES_TABLE} AS kept`;
  const where = [sql`kept.pipeline = ${text(pipeline.name)}`, sql`kept.load_date = ${LOAD_DATE}`];
  // Without transactions, a load that failed and ran again has left its rows twice.
  const lastRun = select({ columns: [sql`max(kept.load_id)`], from, where });
  const rows = select({
    columns: columns.map((column) => name(column.name)),
    from: table,
    where: [
      sql`${name(KEPT_LOAD_DATE)} = ${LOAD_DATE}`,
      sql`${name(KEPT_LOAD_ID)} = ${nested(lastRun)}`,
    ],
  });
  const cause = 'the persistent stage has no delivery of this load date. Set that of a kept one.';
  return [
    stopIf(notExists(from, ...where), { pipeline }, cause),
    workTable('Take the delivery of this load date from the persistent stage', RECEIVED, rows),
  ];
}

export function persistentStageDdl(pipelines: readonly Pipeline[]): Statement[] {
  const required = (column: string, type: Parameters<typeof typeName>[0]) => ({
    name: column,
    type: typeName(type),
    isRequired: true,
  });
  const tables = pipelines.flatMap((pipeline): Statement[] => {
    const kept = persistentStageOf(pipeline);
    if (!kept) return [];
    const { table } = kept;
    return [
      {
        kind: 'create-table',
        comment: `Every delivery of ${pipeline.name}, as it came`,
        table,
        columns: [
          required(KEPT_LOAD_DATE, TIMESTAMP),
          required(KEPT_LOAD_ID, BIGINT),
          ...kept.columns.map((column) => ({ name: column.name, type: typeName(column.type) })),
        ],
        lookUpKey: { name: KEPT_LOAD_DATE, type: TIMESTAMP },
      },
      { kind: 'create-index', name: keptIndex(pipeline), table, columns: [KEPT_LOAD_DATE] },
    ];
  });
  const deliveries: Statement = {
    kind: 'create-table',
    comment: 'Lists the kept deliveries, even the empty ones',
    table: DELIVERIES_TABLE,
    columns: [
      required('pipeline', TEXT),
      required('load_date', TIMESTAMP),
      required('load_id', BIGINT),
      { name: 'previous_load_date', type: typeName(TIMESTAMP) },
    ],
  };
  return tables.length > 0 ? [deliveries, ...tables] : [];
}

function keptIndex(pipeline: Pipeline): string {
  return shortened(`${WORK_PREFIX}${pipeline.name}_ix`);
}
