import { unique } from '../../core/collections';
import type { LoadOperation } from '../../core/compiler/pipeline';
import { placeholderOf } from '../../core/generate/constants';
import { InputError } from '../../core/problem';
import { sql } from '../../core/sql/fragment';
import { select } from '../../core/sql/statement';
import { sourceQueryOf } from '../../core/staging/source-query';
import { counted } from '../../core/wording';
import type { Database } from '../database';
import { LOAD_STEP, timestampText } from '../deliveries';
import type { Load } from '../kept-delivery';
import type { CheckResult, Finding } from '../reports';
import { beginLoad } from '../run-load';
import { businessKeys, labelled, loadDateOf, stored, timestamp } from '../stored-columns';
import { shownColumns } from '../table-browser';
import { isLoadedLater } from './rebuild';

/** Runs the last delivery of each source once more, looks for new rows, and rolls back. */
export async function checkReload(
  database: Database,
  loads: readonly Load[],
  tell: (share: number) => Promise<void>,
): Promise<CheckResult> {
  // A query that ran before the last file was loaded has another result by now.
  const lastFile = loads.findLast(({ pipeline }) => !sourceQueryOf(pipeline))?.time ?? 0;
  const lastLoads = [...new Map(loads.map((load) => [load.pipeline, load])).values()].filter(
    ({ pipeline, time }) => !sourceQueryOf(pipeline) || time > lastFile,
  );
  const time = (loads.at(-1)?.time ?? 0) + LOAD_STEP;
  const loadDate = timestampText(time);
  const findings: Finding[] = [];
  for (const [index, load] of lastLoads.entries()) {
    const heartbeat = (): Promise<void> => tell(index / lastLoads.length);
    await heartbeat();
    // Where another source has had its say since, this one is news again.
    const tables = load.pipeline.operations
      .filter((operation) => !recordsEveryLoad(operation))
      .map(({ table }) => table)
      .filter((table) => !('isEnddated' in table && isLoadedLater(loads, load, table)));
    try {
      await beginLoad(database, { ...load, time, loadDate }, 'load', heartbeat);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      findings.push({ message: error.message, columns: [], rows: [], isCut: false });
      continue;
    }
    for (const table of unique(tables)) {
      const shown = shownColumns(database, table).visible.filter(
        (column) => !column.isTechnical || column.stored?.class === 'meta_deletion_flag',
      );
      const added = select({
        columns: labelled(shown.map(({ name, value }) => ({ label: name, value }))),
        from: stored(table),
        joins: businessKeys(database, table).joins,
        where: [sql`${loadDateOf(table, database.dialect)} >= ${timestamp(loadDate)}`],
      });
      const message = `${load.file}: Loading it again adds these rows to ${table.name}.`;
      findings.push(...(await database.findings(message, added)));
    }
    await database.run(sql`ROLLBACK`);
  }
  const scope = `The last delivery of ${counted(lastLoads.length, 'source')}, run a second time`;
  return { id: 'reload', title: 'Loading again adds nothing', scope, findings };
}

/** A tracking satellite is meant to add a row with every load. */
function recordsEveryLoad({ table, values }: LoadOperation): boolean {
  const isStamped = values.some(
    ({ field, column }) =>
      column.class === 'content' && placeholderOf(field.constant ?? '')?.startsWith('CURRENT_'),
  );
  return isStamped || (table.stereotype === 'sat' && table.compareCriteria === 'none');
}
