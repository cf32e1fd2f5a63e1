import { byCodePoint, unique, uniqueBy } from '../collections';
import { hashedColumns } from '../compiler/columns';
import type { Hub } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { DIALECT_LABELS, type DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { ERASURE_FORMS, type ErasureForms } from '../dialects/erasure-forms';
import { typeOf } from '../generate/conventions';
import { createSchemas } from '../generate/ddl-statements';
import { loadStatements } from '../generate/load-statements';
import { idOf, nameGiver, stageTable } from '../generate/names';
import { ALTERATIONS } from '../migrate/alterations';
import { requireSound } from '../migrate/compare-projects';
import { modelTables } from '../migrate/migration-script';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { formatDataType } from '../sql/data-type';
import { type Name, nested, type Sql, sql } from '../sql/fragment';
import { printScript, printSql } from '../sql/printer';
import type { Statement } from '../sql/statement';
import { spells } from '../sql/type-fit';
import { counted, listed, quoted } from '../wording';
import { type CopyEraser, eraseDeliveries, formerInDeliveries } from './erase-deliveries';
import { eraseVault, formerInVault } from './erase-vault';
import { findHub, keyFate, planStrata, type Stratum, unreachedLeftovers } from './erasure-plan';
import type { Former } from './former-columns';
import { leftoversQuery } from './leftovers';
import { PersonKeys } from './person-keys';
import { versionsOf } from './vault-versions';

export interface ErasureRequest {
  readonly hub: string;
  /** One text for each column of the business key, in hashing order. An empty one is NULL. */
  readonly key: readonly string[];
}

export interface Erasure {
  /** Personal data that the script does not reach, each in a sentence. */
  readonly unreached: readonly string[];
  /** After its commit, it fails if the database has further columns that may hold the person. */
  readonly script: string;
}

const NOT_COMPLETE =
  'The erasure is committed but NOT complete: the columns that the query before this one lists may hold the person. Drop them, or run vaultwright migrate again for the migration that left them, with their fields marked as personal.';

function checkKey(hub: Hub, key: readonly string[]): void {
  const columns = hashedColumns(hub);
  const names = listed(
    columns.map(({ name }) => name.toLowerCase()),
    columns.length,
  );
  if (key.length !== columns.length)
    throw new InputError(
      `The key of ${hub.name} has ${counted(columns.length, 'part')}: ${names}. Give a value for each, in this order.`,
    );
  const parts = key.map((part) => part.replace(/^ +| +$/g, ''));
  if (parts.every((part) => part === ''))
    throw new InputError(`The key is empty. Give the person’s ${names}.`);
  for (const [at, { name, type: written }] of columns.entries()) {
    const [part = '', type] = [parts[at], typeOf(written)];
    // A text that is too long for the hub may still be among the rejects.
    if (part.includes('\0') || (part !== '' && type.kind !== 'text' && !spells(part, type)))
      throw new InputError(
        `${quoted(part)} is no ${formatDataType(type)}, the type of ${name.toLowerCase()}.`,
      );
  }
}

/** The stage, and without transactions the work tables that a failed load has left. */
function scratchTables(pipeline: Pipeline, dialect: Dialect): Name[] {
  const work = dialect.session.hasTransactions ? [] : loadStatements(pipeline, dialect);
  return [
    stageTable(pipeline),
    ...work.flatMap((each) => (each.kind === 'work-table' && each.home) || []),
  ];
}

const command = (code: readonly Sql[], comment?: string): Statement => ({
  kind: 'command',
  code,
  comment,
});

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
    command(
      columns,
      'Migrations have left these columns. A database that lacks them gets them empty',
    ),
  ];
}

function erasureStatements(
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
  const workTables = steps.flatMap(({ keys, key }) => (keys.isAsked ? keys.workTables(key) : []));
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
  const leftovers = leftoversQuery(strata, forms);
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
    ...workTables,
    command(session.beginWrites),
    ...steps.flatMap(({ writes }) => writes),
    command(uniqueBy(cleanUp, (code) => printSql(code, dialect))),
    command(session.commit),
    command([leftovers], 'Any row here names a column that may hold the person, and is NOT erased'),
    { kind: 'guard', condition: sql`EXISTS ${nested(leftovers)}`, message: NOT_COMPLETE },
  ];
}

/** For a `deployed` project. Throws an `InputError` where the script could miss something or would do nothing. */
export function erasure(
  project: Project,
  request: ErasureRequest,
  dialectName: DialectName,
  inCopies?: CopyEraser,
): Erasure {
  const [dialect, forms, label] = [
    DIALECTS[dialectName],
    ERASURE_FORMS[dialectName],
    DIALECT_LABELS[dialectName],
  ];
  if (!forms)
    throw new InputError(
      `${label} cannot change stored rows, so nothing can be erased there. With Delta tables, choose Databricks.`,
    );
  requireSound(project, 'project', dialectName);
  const hub = findHub(project.vault, request.hub);
  checkKey(hub, request.key);
  const strata = planStrata(versionsOf(project, dialectName), { hub, key: request.key });
  const statements = erasureStatements(strata, dialect, forms, inCopies);
  const plan = strata.at(-1)?.plan;
  if (!plan || statements.length === 0)
    throw new InputError(
      `Nothing of ${hub.name} is marked as personal. Mark its personal columns first.`,
    );
  const unreached = [...plan.unreached, ...strata.flatMap(unreachedLeftovers)];
  const heading = [
    `Erases the personal values of one key of ${hub.id}, for ${label}. Written by Vaultwright.`,
    dialect.session.hasTransactions
      ? 'It is one transaction.'
      : 'Stop the loads first. If it fails, run it again.',
    keyFate(plan),
    'Erase the person in the sources too, or the next delivery brings the values back.',
    ...unreached.map((line) => `Not erased: ${line}`),
  ].map((line) => printScript(line, [], dialect));
  return { unreached, script: `${heading.join('')}\n${printScript('', statements, dialect)}` };
}
