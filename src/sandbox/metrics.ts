import { groupBy } from '../core/collections';
import { LOAD_METRICS, REJECT_SUMMARY } from '../core/generate/log-views';
import { sql } from '../core/sql/fragment';
import type { Database } from './database';
import type { QueryResult } from './engine';

export interface RunMetrics {
  readonly loadDate: string;
  readonly read: number;
  readonly inserted: number;
  readonly rejected: number;
}

export interface Metrics {
  /** By pipeline, oldest first. */
  readonly runs: ReadonlyMap<string, readonly RunMetrics[]>;
  readonly rejects: QueryResult;
}

const MOST_REASONS = sql`1000`;

/** What the two operator's views of `ddl.sql` say. */
export async function readMetrics(database: Database): Promise<Metrics> {
  const rows = await database.rows(
    sql`SELECT pipeline, load_date, rows_read, rows_inserted, rows_rejected
      FROM ${LOAD_METRICS} ORDER BY pipeline, load_date`,
  );
  const runs = rows.map(([pipeline, loadDate, read, inserted, rejected]) => ({
    pipeline: pipeline ?? '',
    loadDate: loadDate ?? '',
    read: Number(read),
    inserted: Number(inserted),
    rejected: Number(rejected),
  }));
  const rejects = await database.result(
    sql`SELECT pipeline, table_name, reason, rows_rejected, first_seen, last_seen
      FROM ${REJECT_SUMMARY} ORDER BY rows_rejected DESC, 1, 2, 3 LIMIT ${MOST_REASONS}`,
  );
  return { runs: groupBy(runs, ({ pipeline }) => pipeline), rejects };
}
