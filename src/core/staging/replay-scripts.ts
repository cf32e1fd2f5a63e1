import type { Pipeline } from '../compiler/pipeline';
import { DIALECT_LABELS, type DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { loadStatements } from '../generate/load-statements';
import { idOf, LOADS_TABLE } from '../generate/names';
import { declaredName } from '../project/environment';
import { fileName } from '../project/paths';
import { list, type Sql, sql, text } from '../sql/fragment';
import { printScript } from '../sql/printer';
import { leftJoin, notExists, select } from '../sql/statement';
import { TIMESTAMP } from '../sql/type-fit';
import { DELIVERIES_TABLE, isPersistent, persistentTable } from './persistent-stage';

export const DELIVERIES_PATH = 'kept-deliveries.sql';

export function replayPath({ name }: Pick<Pipeline, 'name'>): string {
  return `replay/${fileName(name)}.sql`;
}

/** The pipeline's load, reading the kept delivery of the load date that the caller has set. */
export function replayScript(pipeline: Pipeline, dialectName: DialectName): string {
  const dialect = DIALECTS[dialectName];
  const heading = `Replays the delivery of the given load date from ${idOf(persistentTable(pipeline))}, for ${DIALECT_LABELS[dialectName]}. Written by Vaultwright.`;
  return printScript(heading, loadStatements(pipeline, dialect, undefined, 'replay'), dialect);
}

/**
 * It leaves out what the load log has, so a rebuild that was stopped goes on where it was.
 * `unkept_load` is the date of the load before a delivery, if that one was not kept.
 */
function waitingDeliveries(pipelines: readonly Pipeline[], dialectName: DialectName): Sql {
  // Other environments may keep their deliveries in the same table.
  const isOwn =
    pipelines.some((each) => declaredName(each) !== each.name) &&
    sql`kept.pipeline IN (${list(pipelines.map(({ name }) => text(name)))})`;
  const asText = (time: Sql): Sql => DIALECTS[dialectName].plainText(time, TIMESTAMP);
  const unkept = sql`max(CASE WHEN earlier.load_date IS NULL THEN kept.previous_load_date END)`;
  const waiting = select({
    columns: [
      sql`kept.pipeline`,
      sql`${asText(sql`kept.load_date`)} AS load_time`,
      sql`${asText(unkept)} AS unkept_load`,
    ],
    from: sql`${DELIVERIES_TABLE} AS kept`,
    joins: [
      leftJoin(
        sql`${DELIVERIES_TABLE} AS earlier`,
        sql`earlier.pipeline = kept.pipeline`,
        sql`earlier.load_date = kept.previous_load_date`,
      ),
    ],
    where: [
      ...(isOwn ? [isOwn] : []),
      notExists(
        sql`${LOADS_TABLE} AS done`,
        sql`done.pipeline = kept.pipeline`,
        sql`done.load_date = kept.load_date`,
      ),
    ],
    groupBy: [sql`kept.pipeline`, sql`kept.load_date`],
  });
  return sql`${waiting}\nORDER BY 2, max(kept.load_id), 1`;
}

/** Path → script. None for a project without a persistent stage. */
export function replayScripts(
  pipelines: readonly Pipeline[],
  dialect: DialectName,
): [string, string][] {
  const persistent = pipelines.filter(isPersistent);
  if (persistent.length === 0) return [];
  const heading =
    'The kept deliveries that this vault lacks, in the order in which to replay them. Written by Vaultwright.';
  const listing = printScript(
    heading,
    [{ kind: 'command', code: [waitingDeliveries(persistent, dialect)] }],
    DIALECTS[dialect],
  );
  return [
    [DELIVERIES_PATH, listing],
    ...persistent.map((pipeline): [string, string] => [
      replayPath(pipeline),
      replayScript(pipeline, dialect),
    ]),
  ];
}
