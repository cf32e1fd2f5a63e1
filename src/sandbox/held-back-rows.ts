import type { Satellite } from '../core/compiler/outline';
import { rowValues } from '../core/generate/load-log';
import { loadRules } from '../core/generate/load-rules';
import { sourceColumns, tableName } from '../core/generate/names';
import { TechnicalColumns } from '../core/generate/technical-columns';
import { anyOf, list, name, type Sql, sql, text } from '../core/sql/fragment';
import { isCounter } from '../core/staging/counters';
import type { Database } from './database';
import { AS_DELIVERED, HELD_BACK, type Load, restage, STAGED } from './kept-delivery';
import { isDeletion, keyOf, timestamp } from './stored-columns';

// A typed source table cannot take a value that does not fit, so its row never reaches the load.
// The load must not read that gap as news: the row's key is neither deleted nor given half a set.

const SET_REASON = 'Another row of the same multi-active set has a value that does not fit.';

function satelliteKeys(
  database: Database,
  delivery: Load,
  isWanted: (satellite: Satellite) => boolean,
): ReturnType<typeof restage> & { keys: { table: Satellite; key: Sql }[] } {
  const staging = restage(database, delivery);
  const keys = delivery.pipeline.operations.flatMap(({ table, key }) =>
    table.stereotype === 'sat' && key && isWanted(table)
      ? { table, key: staging.stage.key(key) }
      : [],
  );
  return { ...staging, keys };
}

const isHeldKey = (value: Sql, key: Sql): Sql =>
  sql`${value} IN (SELECT ${key} FROM ${STAGED} WHERE ${HELD_BACK} IS NOT NULL)`;

/** Holds back the whole multi-active set of each row that is held back. */
export async function holdBackSets(database: Database, delivery: Load): Promise<void> {
  const { stage, fill, keys } = satelliteKeys(database, delivery, (each) => each.isMultiActive);
  if (keys.length === 0) return;
  const values = rowValues({ stage, dialect: database.dialect });
  await fill();
  const isInBrokenSet = sql`${HELD_BACK} IS NULL AND ${anyOf(keys.map(({ key }) => isHeldKey(key, key)))}`;
  // A row can be in two sets, and then breaks the second one too.
  while (
    (await database.rows(sql`SELECT 1 FROM ${STAGED} WHERE ${isInBrokenSet} LIMIT 1`)).length > 0
  ) {
    await database.run(
      sql`UPDATE ${STAGED} SET ${HELD_BACK} = ${text(SET_REASON)}, ${AS_DELIVERED} = ${values} WHERE ${isInBrokenSet}`,
    );
  }
  const fields = [...sourceColumns(delivery.pipeline).values()].map((column) => name(column));
  await database.run(
    sql`DELETE FROM ${delivery.table}`,
    sql`INSERT INTO ${delivery.table} SELECT ${list([...fields, HELD_BACK, AS_DELIVERED])} FROM ${STAGED}`,
  );
}

/** The commands that take back what the load concludes from the absence of held-back rows. */
export async function undoFalseDeletions(database: Database, delivery: Load): Promise<Sql[]> {
  const rules = loadRules(delivery.pipeline);
  const { fill, keys } = satelliteKeys(
    database,
    delivery,
    // A counter follows the rows that could be loaded, as it does for any other reject.
    (each) => rules.of(each).absence.length > 0 && !isCounter(each),
  );
  if (keys.length === 0) return [];
  await fill();
  const now = timestamp(delivery.loadDate);
  return keys.flatMap(({ table, key }) => {
    const technical = new TechnicalColumns(table, database.dialect);
    const target = sql`${tableName(table)} AS t`;
    const isHeld = isHeldKey(keyOf(table), key);
    const removal = sql`DELETE FROM ${target} WHERE ${isHeld} AND ${isDeletion(table)}
      AND ${name('t', technical.loadDate)} = ${technical.asLoadDate(now)}`;
    if (!table.isEnddated) return removal;
    const reopening = sql`UPDATE ${target} SET ${name(technical.endDate)} = ${technical.asEndDate(technical.farFuture)}
      WHERE ${isHeld} AND ${name('t', technical.endDate)} = ${technical.asEndDate(now)}
      AND ${keyOf(table)} NOT IN (SELECT ${keyOf(table, 'n')} FROM ${tableName(table)} AS n
        WHERE ${name('n', technical.loadDate)} >= ${technical.asLoadDate(now)})`;
    return [removal, reopening];
  });
}
