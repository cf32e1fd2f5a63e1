import { byCodePoint, unique, uniqueBy } from '../collections';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import type { ErasureForms } from '../dialects/erasure-forms';
import { createSchemas } from '../generate/ddl-statements';
import { rejectsDdl } from '../generate/load-log';
import { loadStatements } from '../generate/load-statements';
import { idOf, nameGiver, rejectsTables, stageTable } from '../generate/names';
import { ALTERATIONS } from '../migrate/alterations';
import { modelTables } from '../migrate/model-tables';
import { type Name, nested, sql } from '../sql/fragment';
import { printSql } from '../sql/printer';
import { command, type Statement } from '../sql/statement';
import { type CopyEraser, eraseDeliveries, formerInDeliveries } from './erase-deliveries';
import { eraseVault, formerInVault } from './erase-vault';
import type { Former } from './former-columns';
import { leftoversQuery } from './leftovers';
import { PersonKeys } from './person-keys';
import type { Stratum } from './strata';

const NOT_COMPLETE =
  'The erasure is committed but NOT complete: the columns that the query before this one lists may hold the person. Drop them, or run vaultwright migrate again for the migration that left them, with their fields marked as personal.';

/** The stage, and without transactions the work tables that a failed load has left. */
function scratchTables(pipeline: Pipeline, dialect: Dialect): Name[] {
  const work = dialect.session.hasTransactions ? [] : loadStatements(pipeline, dialect);
  return [
    stageTable(pipeline),
    ...work.flatMap((each) => (each.kind === 'work-table' && each.home) || []),
  ];
}

function sourcesOf({ plan }: PersonKeys): Pipeline[] {
  return plan.vault.pipelines.filter(
    (pipeline) =>
      plan.sources.has(pipeline) || pipeline.tables.some(({ id }) => plan.reach.has(id)),
  );
}

/** A database that never had an older model, or whose owner has dropped its remains, gets them empty. */
function ensureLeftovers(
  strata: readonly Stratum[],
  steps: readonly { keys: PersonKeys; former: Former }[],
  dialect: Dialect,
): Statement[] {
  const used = new Set(steps.flatMap(({ keys }) => [...keys.used]));
  const tables = strata
    .flatMap(({ version }) => [...(version.past?.left.tables.values() ?? [])])
    .filter(({ table }) => used.has(table));
  const [current = [], ...older] = steps.map(({ keys }) =>
    rejectsTables(keys.plan.vault.pipelines),
  );
  const rejects = uniqueBy([...current, ...older.flat()], idOf).slice(current.length);
  const { addColumns, hasOtherType: skipsPresent } = ALTERATIONS[dialect.name];
  const columns = steps
    .flatMap(({ keys, former }) => [
      ...formerInVault(keys, former),
      ...formerInDeliveries(keys, former),
    ])
    .flatMap(({ place, columns }) => (place && skipsPresent ? addColumns(place, columns) : []));
  return [
    createSchemas(
      tables.map(({ table }) => table.parts[0] ?? ''),
      dialect,
    ),
    ...tables.map(
      ({ table, columns }): Statement => ({
        kind: 'create-table',
        comment: 'A migration has left this table. A database that lacks it gets it empty',
        table,
        columns: columns.map(({ name, type }) => ({ name, type })),
      }),
    ),
    ...rejects.map(rejectsDdl),
    command(
      columns,
      'Migrations have left these columns. A database that lacks them gets them empty',
    ),
  ];
}

export function erasureStatements(
  strata: readonly Stratum[],
  dialect: Dialect,
  forms: ErasureForms,
  inCopies?: CopyEraser,
): Statement[] {
  const { session } = dialect;
  const giveName = nameGiver();
  const found = strata
    .toReversed()
    .flatMap(({ version, former, plan, key }) =>
      plan && key
        ? { keys: new PersonKeys(plan, version, dialect, forms, giveName), former, key }
        : [],
    );
  const steps = found.map((step, at) => {
    const { keys, former } = step;
    const earlier = found.slice(at + 1).map((each) => each.keys);
    const writes = [
      ...eraseDeliveries(keys, former, earlier, inCopies),
      ...eraseVault(keys, former),
    ];
    return { ...step, writes };
  });
  const searches = steps.flatMap(({ keys, key }) => (keys.isAsked ? keys.findKeys(key) : []));
  const workTables = searches.map(({ work }) => work);
  if (!workTables[0]) return [];
  const pipelines = steps.flatMap(({ keys }) => sourcesOf(keys));
  // The name of an old stage may be that of a table by now.
  const stored = new Set(
    strata.flatMap(({ version }) => modelTables(version.project.vault.pipelines)).map(idOf),
  );
  const scratch = uniqueBy(
    pipelines.flatMap((pipeline) => scratchTables(pipeline, dialect)),
    idOf,
  ).filter((table) => !stored.has(idOf(table)));
  // There is no stage here, so a dialect that drops it too is given one of the work tables.
  const cleanUp = dialect.forms.dropWorkTables(workTables, workTables[0].table);
  const leftovers = leftoversQuery(strata, dialect);
  return [
    command(session.begin),
    command(
      session.lock(unique(pipelines.map((each) => idOf(stageTable(each)))).sort(byCodePoint)),
      'Wait for the loads that may hold the person',
    ),
    command(
      scratch.map((table) => sql`DROP TABLE IF EXISTS ${table}`),
      'These are copies of the last delivery and its hashes, which each load makes anew',
    ),
    ...ensureLeftovers(strata, steps, dialect),
    ...searches.flatMap(({ statements }) => statements),
    command(session.beginWrites),
    ...steps.flatMap(({ writes }) => writes),
    command(uniqueBy(cleanUp, (code) => printSql(code, dialect))),
    command(searches.flatMap(({ journal }) => (journal ? sql`DROP TABLE ${journal}` : []))),
    command(session.commit),
    command([leftovers], 'Any row here names a column that may hold the person, and is NOT erased'),
    { kind: 'guard', condition: sql`EXISTS ${nested(leftovers)}`, message: NOT_COMPLETE },
  ];
}
