import { META_SCHEMA } from '../dialects/dialect';
import { type Name, name, sql } from '../sql/fragment';
import { leftJoin, type Statement, select } from '../sql/statement';
import { LOADS_TABLE, REJECTS_TABLE, shortened } from './names';

export const LOAD_METRICS = name(META_SCHEMA, 'load_metrics');
export const REJECT_SUMMARY = summaryOf(REJECTS_TABLE);

function summaryOf({ parts }: Name): Name {
  return name(META_SCHEMA, shortened(`${parts.at(-1)?.replace(/s$/, '')}_summary`));
}

/** Without a sequence, loads of two pipelines may share an id, so a run is known by both. */
function metricsView(): Statement {
  return {
    kind: 'create-view',
    comment: 'Each run. A row counts once for each table that stores or rejects it',
    view: LOAD_METRICS,
    query: select({
      columns: [
        sql`load_id`,
        sql`pipeline`,
        sql`load_date`,
        sql`max(rows_read) AS rows_read`,
        sql`sum(rows_inserted) AS rows_inserted`,
        sql`sum(rows_rejected) AS rows_rejected`,
      ],
      from: LOADS_TABLE,
      groupBy: [sql`load_id`, sql`pipeline`, sql`load_date`],
    }),
  };
}

function summaryView(rejects: Name): Statement {
  const group = [sql`rejected.pipeline`, sql`rejected.table_name`, sql`rejected.reason`];
  return {
    kind: 'create-view',
    comment: 'The rejects by pipeline, table and reason',
    view: summaryOf(rejects),
    query: select({
      columns: [
        ...group,
        sql`count(*) AS rows_rejected`,
        sql`count(DISTINCT rejected.load_id) AS load_count`,
        sql`min(run.load_date) AS first_seen`,
        sql`max(run.load_date) AS last_seen`,
      ],
      from: sql`${rejects} AS rejected`,
      joins: [
        leftJoin(
          sql`${LOAD_METRICS} AS run`,
          sql`run.load_id = rejected.load_id`,
          sql`run.pipeline = rejected.pipeline`,
        ),
      ],
      groupBy: group,
    }),
  };
}

export function logViewsDdl(rejects: readonly Name[]): Statement[] {
  return [metricsView(), ...rejects.map(summaryView)];
}
