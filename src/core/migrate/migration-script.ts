import { DIALECT_LABELS } from '../dialects/dialect-names';
import { idOf, keyTable, rejectsTables, sourceTable, tableName } from '../generate/names';
import { KEY_NUMBER, sequenceKeyType } from '../generate/sequence-keys';
import type { Name } from '../sql/fragment';
import { printScript } from '../sql/printer';
import { command } from '../sql/statement';
import { DELIVERIES_TABLE, isPersistent, persistentTable } from '../staging/persistent-stage';
import { carryComments } from './carry-comments';
import { carryTable } from './carry-table';
import { breaksHistory, IMPACT_LABELS } from './change';
import type { Comparison } from './compare-projects';
import { canCopy, copyDelivery, copyTable } from './copy-rows';
import { createDerived, dropDerived } from './derived-changes';
import { followDdl, viewIds } from './follow-ddl';
import { renameInLogs } from './log-renames';
import { modelTables, vaultTables } from './model-tables';
import { keptTable, moveTables } from './move-tables';
import { type Both, both, differs } from './pairing';
import { forgottenRecordSources } from './record-sources';
import { reshapeTable, widenColumn } from './reshape-table';
import { checkReturningTables } from './returning-tables';
import { type LeftBehind, ScriptWriter } from './script-writer';
import { keepsLanding, replacesLanding, type SourcePair } from './source-changes';
import { clearMoved, copySplits } from './splits';
import { reshapePersistentStage, staysPersistent } from './staging-changes';

interface MigrationOptions {
  /** Lets a table whose rows cannot be carried over begin anew, beside the old one. */
  readonly successors?: boolean;
}

export type Migration =
  | { readonly script: string; readonly left: LeftBehind }
  | { readonly refusals: readonly string[]; readonly needsSuccessors: boolean };

function writeSteps(writer: ScriptWriter, comparison: Comparison): void {
  const { tables, numbered, sources, pipelines, derived } = comparison;
  const carried = tables.filter(({ changes }) => !changes.some(breaksHistory));
  const landed = sources.filter(keepsLanding);
  const reshapeLanding = (source: SourcePair): unknown =>
    reshapeTable(writer, both(source, sourceTable), source.columns);
  const replaced = new Set(
    landed.filter(
      (source) =>
        replacesLanding(source, writer.dialect) || !writer.allows(() => reshapeLanding(source)),
    ),
  );
  const widened = landed.filter((source) => !replaced.has(source));
  const copied = new Set(
    carried.filter((table) => canCopy(table) && !writer.allows(() => carryTable(writer, table))),
  );
  const inPlace = carried.filter((table) => !copied.has(table));
  const persistent = sources.filter(staysPersistent);
  const keepsDeliveries = pipelines.before.some(isPersistent) && pipelines.after.some(isPersistent);
  const places = [
    ...persistent.map((source) => both(source, persistentTable)),
    ...(keepsDeliveries ? [{ before: DELIVERIES_TABLE, after: DELIVERIES_TABLE }] : []),
    ...inPlace.map((table) => both(table, tableName)),
    ...carried.flatMap(({ feeds }) => feeds.map((feed) => both(feed, ({ table }) => table))),
    ...widened.map((source) => both(source, sourceTable)),
    ...numbered.map((table) => both(table, keyTable)),
  ];
  const moves = places.filter((place) => differs(place, idOf));
  const [owned, vault] = [both(pipelines, modelTables), both(pipelines, vaultTables)];
  const without = (side: keyof Both<unknown>): Name[] => {
    const placed = new Set(places.map((place) => idOf(place[side])));
    return owned[side].filter((table) => !placed.has(idOf(table)));
  };
  const wanted = new Set([
    ...owned.after.map(idOf),
    ...vault.after.flatMap(viewIds),
    ...derived.after.map(({ id }) => id),
  ]);
  const crowded = new Set(
    vault.before.filter((table) => viewIds(table).some((id) => wanted.has(id))).map(({ id }) => id),
  );
  const isInTheWay = (table: Name): boolean => wanted.has(idOf(table)) || crowded.has(idOf(table));
  const keptAside = without('before').filter(isInTheWay);
  const altered = inPlace
    .filter(({ changes }) => changes.some(({ isCommentOnly }) => !isCommentOnly))
    .map((table) => both(table, tableName));
  const disturbed = [...altered, ...moves];
  const [created, left] = [
    without('after'),
    without('before').filter((table) => !isInTheWay(table)),
  ];
  const rejects = both(pipelines, rejectsTables);
  const ownRejects = (side: keyof Both<unknown>, other: keyof Both<unknown>): Name[] =>
    rejects[side].filter((table) => !rejects[other].map(idOf).includes(idOf(table)));

  checkReturningTables(writer, comparison, owned, { created, left });
  followDdl(writer, vault, {
    left: new Set([...left, ...ownRejects('before', 'after')].map(idOf)),
    disturbed: {
      before: new Set([...keptAside, ...disturbed.map(({ before }) => before)].map(idOf)),
      after: new Set(disturbed.map(({ after }) => idOf(after))),
    },
    created: new Set([...created, ...ownRejects('after', 'before')].map(idOf)),
  });
  moveTables(writer, keptAside, moves);
  const placeOf = (old: Name): Name => (isInTheWay(old) ? keptTable(writer, old) : old);
  for (const table of without('before')) writer.leave(table, placeOf(table));
  for (const table of inPlace) {
    copySplits(writer, table);
    carryTable(writer, table);
    clearMoved(writer, comparison, table);
  }
  for (const table of copied) copySplits(writer, table, placeOf(tableName(table.before)));
  for (const table of copied) copyTable(writer, table, placeOf(tableName(table.before)));
  for (const source of widened) reshapeLanding(source);
  for (const source of persistent) reshapePersistentStage(writer, source);
  for (const table of inPlace) carryComments(writer, tableName(table.after), table.columns, table);
  for (const { after, columns } of widened) carryComments(writer, sourceTable(after), columns);
  for (const source of replaced) copyDelivery(writer, source, placeOf(sourceTable(source.before)));
  for (const table of numbered)
    widenColumn(writer, both(table, keyTable), KEY_NUMBER, both(table, sequenceKeyType));
  renameInLogs(writer, comparison, carried);
  writer.refusals.push(...forgottenRecordSources(comparison));
}

/** One line for each change, with its class. */
function describeChanges({ differences }: Comparison): string[] {
  return differences.flatMap(({ name: subject, changes }) =>
    changes.map(({ impact, text: what }) => `${subject} (${IMPACT_LABELS[impact]}): ${what}`),
  );
}

/** The script that takes a database from the older project to the newer, or why there is none. */
export function migrationScript(comparison: Comparison, options: MigrationOptions = {}): Migration {
  const { dialect, tables } = comparison;
  const lost = tables.flatMap(({ after, changes }) =>
    changes.filter(breaksHistory).map((change) => `${after.id}: ${change.text}`),
  );
  if (lost.length > 0 && !options.successors) return { refusals: lost, needsSuccessors: true };

  const writer = new ScriptWriter(comparison);
  dropDerived(writer, comparison);
  writeSteps(writer, comparison);
  createDerived(writer, comparison);
  if (writer.refusals.length > 0) return { refusals: writer.refusals, needsSuccessors: false };

  const steps = writer.statements();
  const { left } = writer;
  const { isAtomic } = writer.alterations;
  const advice = [
    'Stop the loads and run this once. Then deploy the new ddl.sql and loads.',
    isAtomic ? 'It is one transaction.' : 'This database cannot undo DDL: stop at the first error.',
  ];
  const heading = [
    `A migration for ${DIALECT_LABELS[dialect.name]}, written by Vaultwright.`,
    steps.length > 0 ? advice.join(' ') : 'The database needs no change.',
    ...describeChanges(comparison),
  ]
    .map((line) => printScript(line, [], dialect))
    .join('');
  if (steps.length === 0) return { script: heading, left };
  const { begin, commit } = dialect.session;
  const body = isAtomic ? [command(begin), ...steps, command(commit)] : steps;
  return { script: `${heading}\n${printScript('', body, dialect)}`, left };
}
