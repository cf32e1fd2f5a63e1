import { sourceColumns, sourceTable } from '../core/generate/names';
import { loadScript } from '../core/generate/scripts';
import { InputError } from '../core/problem';
import { list, name, onlyIf, sql } from '../core/sql/fragment';
import type { LoadKind } from '../core/staging/delivery';
import { replayScript } from '../core/staging/replay-scripts';
import { sourceQueryOf } from '../core/staging/source-query';
import type { Database } from './database';
import type { Heartbeat } from './engine';
import { undoFalseDeletions } from './held-back-rows';
import { HELD_BACK, type Load } from './kept-delivery';

const LAST_COMMIT = /^COMMIT;\s*$(?![\s\S])/m;

export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^Invalid Input Error: /, '');
}

/**
 * Puts the delivery where the load reads it, and runs the pipeline's script up to its final
 * COMMIT. The caller commits or rolls back. A failure leaves the vault as it was.
 */
export async function beginLoad(
  database: Database,
  delivery: Load,
  kind: LoadKind = 'load',
  heartbeat?: Heartbeat,
): Promise<void> {
  const { pipeline } = delivery;
  const source = sourceTable(pipeline);
  const columns = list([...sourceColumns(pipeline).values()].map((column) => name(column)));
  const script = (kind === 'load' ? loadScript : replayScript)(pipeline, database.engine.dialect);
  if (!LAST_COMMIT.test(script)) throw new Error('A load script must end in its COMMIT.');
  try {
    const corrections =
      delivery.misfitCount > 0 ? await undoFalseDeletions(database, delivery) : [];
    await database.run(
      ...onlyIf(
        kind === 'load' && !sourceQueryOf(pipeline),
        sql`TRUNCATE ${source}`,
        sql`INSERT INTO ${source} (${columns}) SELECT ${columns} FROM ${delivery.table} WHERE ${HELD_BACK} IS NULL`,
      ),
      database.dialect.session.setLoadDate(delivery.loadDate),
    );
    await database.engine.run(script.replace(LAST_COMMIT, ''), heartbeat);
    if (corrections.length > 0) await database.run(...corrections);
  } catch (error) {
    // A cancelled load is no refusal.
    await heartbeat?.();
    throw new InputError(`${delivery.file}: ${causeOf(error)}`);
  }
}
