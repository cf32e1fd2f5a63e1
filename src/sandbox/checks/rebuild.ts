import { groupBy } from '../../core/collections';
import type { Table } from '../../core/compiler/outline';
import { loadRules } from '../../core/generate/load-rules';
import { type Sql, sql, text } from '../../core/sql/fragment';
import { counted } from '../../core/wording';
import type { Database } from '../database';
import { type Load, restage, STAGED, UNNUMBERED } from '../kept-delivery';
import { rejectedCondition } from '../load-log';
import type { CheckResult, Finding } from '../reports';
import type { Rebuild } from './delivered-rows';
import { tableDifferences } from './rebuild-table';
import { rejoinDifferences } from './rejoin-rows';

/** Whether a load after this one has written to the table. */
export function isLoadedLater(loads: readonly Load[], load: Load, { id }: Table): boolean {
  return loads
    .slice(loads.indexOf(load) + 1)
    .some(({ pipeline }) => pipeline.operations.some(({ table }) => table.id === id));
}

/** Reads each delivery back from the vault as it is now, going back in its history. */
export async function checkRebuild(
  database: Database,
  loads: readonly Load[],
  tell: (share: number) => Promise<void>,
): Promise<CheckResult> {
  const findings: Finding[] = [];
  const highest = new Map<string, string>();
  for (const [index, load] of loads.entries()) {
    const heartbeat = (): Promise<void> => tell(index / loads.length);
    await heartbeat();
    const { pipeline } = load;
    const { stage, fill } = restage(database, load);
    const sequences = new Map<string, Sql>();
    const rebuild: Rebuild = {
      database,
      load,
      stage,
      isRejected: await rejectedCondition(database, load, stage),
      seenUpTo(sequence) {
        const id = `${pipeline.name}\n${database.print(sequence)}`;
        sequences.set(id, sequence);
        const seen = highest.get(id);
        return seen === undefined ? undefined : text(seen);
      },
    };
    // A plain reference table keeps only its last delivery, by design.
    const operations = pipeline.operations.filter(
      ({ table }) =>
        table.stereotype !== 'ref' || table.isEnddated || !isLoadedLater(loads, load, table),
    );
    // In a change feed it is time that ties a row's parts together.
    const isFeed = pipeline.tables
      .map(loadRules(pipeline).of)
      .some((rules) => rules.sequence ?? rules.operations);
    const differences = [
      ...[...groupBy(operations, ({ table }) => table).values()].flatMap((each) =>
        tableDifferences(rebuild, each),
      ),
      ...(isFeed ? [] : rejoinDifferences(rebuild)),
    ];
    await fill(heartbeat);
    for (const { meaning, query } of differences) {
      findings.push(...(await database.findings(`${load.file}: These rows ${meaning}.`, query)));
      await heartbeat();
    }
    for (const [id, sequence] of sequences) {
      const seen = highest.get(id);
      const most =
        seen === undefined ? sql`max(${sequence})` : sql`greatest(max(${sequence}), ${text(seen)})`;
      const [[value] = []] = await database.rows(sql`SELECT ${most} FROM ${STAGED}`);
      if (value != null) highest.set(id, value);
    }
  }
  // These are as large as the last delivery.
  await database.run(...[STAGED, UNNUMBERED].map((table) => sql`DROP TABLE IF EXISTS ${table}`));
  const scope = `${counted(loads.length, 'delivery', 'deliveries')} compared with the vault and its rejects`;
  return { id: 'rebuild', title: 'Every delivery can be rebuilt', scope, findings };
}
