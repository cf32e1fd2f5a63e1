import { hasLandingTable, REJECTS_TABLE, sourceTable } from '../core/generate/names';
import { notePaths } from '../core/migrate/migration-notes';
import type { CopyEraser } from '../core/privacy/erase-deliveries';
import { type ErasureRequest, erasure } from '../core/privacy/erasure-script';
import { InputError } from '../core/problem';
import { withChanges } from '../core/project/project';
import { onlyIf, sql, text } from '../core/sql/fragment';
import { setColumns } from '../core/sql/set-columns';
import { sourceQueryOf } from '../core/staging/source-query';
import type { Database } from './database';
import { AS_DELIVERED, HELD_BACK, type Load, STAGED, UNNUMBERED } from './kept-delivery';
import { causeOf } from './run-load';

/** The reason that a held-back row was given quotes its value. */
const PLAIN_REASON = text('A value does not fit. The row was erased since.');

/** Runs the erasure script, and lets it reach the sandbox's own copies of the deliveries too. */
export async function eraseSamples(
  database: Database,
  loads: readonly Load[],
  request: ErasureRequest,
): Promise<void> {
  const inCopies: CopyEraser = ({ pipeline, nulls, isErased, inJson }) => {
    const hasStandIn = !hasLandingTable(pipeline) && !sourceQueryOf(pipeline);
    const heldBack = [
      [AS_DELIVERED.parts.join(), inJson(AS_DELIVERED)],
      [HELD_BACK.parts.join(), sql`CASE WHEN ${HELD_BACK} IS NOT NULL THEN ${PLAIN_REASON} END`],
    ] as const;
    const ofLoad = ({ table, misfitCount }: Load) => [
      setColumns(table, [...nulls, ...heldBack], [isErased]),
      ...onlyIf(
        misfitCount > 0,
        setColumns(
          REJECTS_TABLE,
          [['reason', PLAIN_REASON]],
          [
            sql`row_values IN (SELECT ${AS_DELIVERED} FROM ${table} WHERE ${HELD_BACK} = ${PLAIN_REASON})`,
          ],
        ),
      ),
    ];
    return [
      ...onlyIf(hasStandIn, setColumns(sourceTable(pipeline), nulls, [isErased])),
      ...loads.filter((load) => load.pipeline.name === pipeline.name).flatMap(ofLoad),
    ];
  };
  // The samples are loaded into a new database, which no migration has touched.
  const notes = notePaths(database.project.files).map((path) => [path, null] as const);
  const project = withChanges(database.project, notes);
  const { script } = erasure(project, request, database.engine.dialect, inCopies);
  await database.engine.run(script).catch((error) => {
    throw new InputError(`The erasure failed: ${causeOf(error)}`);
  });
  // They hold the rows that were last checked, and are filled anew for each use.
  await database.run(...[STAGED, UNNUMBERED].map((table) => sql`DROP TABLE IF EXISTS ${table}`));
}
