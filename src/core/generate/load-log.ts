import type { Table } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import type { DataType } from '../sql/data-type';
import {
  anyOf,
  cast,
  concatenated,
  list,
  type Name,
  name,
  onlyIf,
  type Sql,
  sql,
  text,
  typeName,
} from '../sql/fragment';
import {
  type CreateTable,
  commented,
  exists,
  insert,
  leftJoin,
  type Statement,
  select,
  unionAll,
} from '../sql/statement';
import { BIGINT, TEXT, TIMESTAMP } from '../sql/type-fit';
import { LOAD_DATE, LOAD_ID, RUN_TABLE } from './constants';
import { LAYOUTS_TABLE, LOADS_TABLE, rejectsTable, shortened } from './names';
import { countOf, type LoadContext, stopIf, type TableLoad, workTable } from './table-load';

type Run = Pick<LoadContext, 'pipeline' | 'dialect' | 'stage'>;
export type TableLoads = readonly (readonly [Table, TableLoad])[];

const LOADS_COLUMNS = {
  load_id: BIGINT,
  pipeline: TEXT,
  load_date: TIMESTAMP,
  table_name: TEXT,
  rows_read: BIGINT,
  rows_inserted: BIGINT,
  rows_rejected: BIGINT,
};
const REJECTS_COLUMNS = {
  load_id: BIGINT,
  pipeline: TEXT,
  table_name: TEXT,
  reason: TEXT,
  row_values: TEXT,
};

function logTable(
  table: Name,
  columns: Readonly<Record<string, DataType>>,
  description: string,
): CreateTable {
  return {
    kind: 'create-table',
    table,
    description,
    columns: Object.entries(columns).map(([column, type]) => ({
      name: column,
      type: typeName(type),
      isRequired: true,
    })),
  };
}

function indexOn(table: Name, column: string): Statement {
  return {
    kind: 'create-index',
    name: shortened(`${table.parts.at(-1)}_ix`),
    table,
    columns: [column],
  };
}

export function rejectsDdl(table: Name): CreateTable {
  return logTable(
    table,
    REJECTS_COLUMNS,
    'Each row that could not be loaded, with its values as JSON.',
  );
}

export function logTablesDdl(rejects: readonly Name[], dialect: Dialect): Statement[] {
  return [
    logTable(LOADS_TABLE, LOADS_COLUMNS, 'One row for each load and table. Load dates are in UTC.'),
    ...onlyIf(!dialect.limits.orderedTextLength, indexOn(LOADS_TABLE, 'pipeline')),
    ...rejects.flatMap((table) => [rejectsDdl(table), indexOn(table, 'load_id')]),
    logTable(
      LAYOUTS_TABLE,
      { migration: BIGINT, table_name: TEXT, layout: TEXT },
      'A fingerprint of the columns and keys of each table that a migration has touched.',
    ),
  ];
}

export function startRun(run: Run): Statement[] {
  const { session } = run.dialect;
  const columns = [sql`${session.nextLoadId} AS load_id`, sql`${session.loadDate} AS load_date`];
  const isNotLater = exists(
    sql`${LOADS_TABLE} AS earlier`,
    sql`earlier.pipeline = ${text(run.pipeline.name)}`,
    sql`earlier.load_date >= ${LOAD_DATE}`,
  );
  return [
    workTable('Take the load date once', RUN_TABLE, select({ columns })),
    stopIf(isNotLater, run, 'its load date is not after the last one. Give a later one.'),
  ];
}

export function jsonObject(
  dialect: Dialect,
  values: readonly (readonly [name: string, text: Sql])[],
): Sql {
  const members = values.map(([key, value]) =>
    concatenated(text(`${JSON.stringify(key)}: `), dialect.jsonString(value)),
  );
  return concatenated(text('{'), dialect.joinTexts(members, ', '), text('}'));
}

/** A staged row's fields as a JSON object. */
export function rowValues({ dialect, stage }: Omit<Run, 'pipeline'>): Sql {
  return jsonObject(
    dialect,
    stage.fields().map((field) => [field.name, stage.deliveredText(field)]),
  );
}

export function keepRejects({ pipeline, dialect, stage }: Run, loads: TableLoads): Statement[] {
  const rejected = loads.flatMap(([table, { rejections }]) => {
    if (rejections.length === 0) return [];
    const reasons = rejections.map(({ reason }) => reason);
    const reason =
      reasons.length > 1 ? sql`coalesce(\n  ${list(reasons, ',\n')}\n)` : list(reasons);
    const suspicions = rejections.map((each) => each.isSuspect ?? sql`${each.reason} IS NOT NULL`);
    const joins = rejections.flatMap(({ join }) => join ?? []);
    return select({
      columns: [
        sql`${text(table.id)} AS xvw_table`,
        sql`${reason} AS xvw_reason`,
        sql`xvw_staged.*`,
      ],
      from: sql`${stage.table} AS xvw_staged`,
      joins,
      // A row store would otherwise unpack every column of every row for the join.
      where: onlyIf(dialect.favoursJoins && joins.length > 0, anyOf(suspicions)),
    });
  });
  if (rejected.length === 0) return [];
  const values = {
    load_id: LOAD_ID,
    pipeline: text(pipeline.name),
    table_name: sql`xvw_table`,
    reason: sql`xvw_reason`,
    row_values: rowValues({ dialect, stage }),
  } satisfies Record<keyof typeof REJECTS_COLUMNS, Sql>;
  return [
    commented(
      'Keep each row that could not be loaded',
      insert(rejectsTable(pipeline), Object.entries(values), {
        with: [{ name: 'xvw_judged', query: unionAll(rejected) }],
        from: sql`xvw_judged`,
        where: [sql`xvw_reason IS NOT NULL`],
      }),
    ),
  ];
}

export function recordRun({ pipeline, stage }: Run, loads: TableLoads): Statement[] {
  if (loads.length === 0) return [];
  const counts = loads.map(([table, { insertedCount }]) =>
    select({
      columns: [
        sql`${text(table.id)} AS table_name`,
        sql`${cast(insertedCount, BIGINT)} AS rows_inserted`,
      ],
    }),
  );
  const rejected = select({
    columns: [sql`table_name`, sql`count(*) AS rows_rejected`],
    from: rejectsTable(pipeline),
    where: [sql`load_id = ${LOAD_ID}`, sql`pipeline = ${text(pipeline.name)}`],
    groupBy: [sql`table_name`],
  });
  const values = {
    load_id: sql`run.load_id`,
    pipeline: text(pipeline.name),
    load_date: sql`run.load_date`,
    table_name: sql`counts.table_name`,
    rows_read: countOf(stage.table),
    rows_inserted: sql`counts.rows_inserted`,
    rows_rejected: sql`coalesce(rejected.rows_rejected, 0)`,
  } satisfies Record<keyof typeof LOADS_COLUMNS, Sql>;
  return [
    commented(
      'Record the run',
      insert(LOADS_TABLE, Object.entries(values), {
        with: [
          { name: 'counts', query: unionAll(counts) },
          { name: 'rejected', query: rejected },
        ],
        from: sql`counts`,
        joins: [
          { kind: 'cross', table: sql`${RUN_TABLE} AS ${name('run')}` },
          leftJoin(sql`rejected`, sql`rejected.table_name = counts.table_name`),
        ],
      }),
    ),
  ];
}
