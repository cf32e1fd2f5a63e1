import { byCodePoint, unique, uniqueBy } from '../collections';
import { hashedColumns } from '../compiler/columns';
import type { Hub } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { DIALECT_LABELS, type DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { ERASURE_FORMS } from '../dialects/erasure-forms';
import { typeOf } from '../generate/conventions';
import { loadStatements } from '../generate/load-statements';
import { idOf, stageTable } from '../generate/names';
import { requireSound } from '../migrate/compare-projects';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { formatDataType } from '../sql/data-type';
import { type Name, type Sql, sql } from '../sql/fragment';
import { printScript, printSql } from '../sql/printer';
import type { Statement } from '../sql/statement';
import { spells } from '../sql/type-fit';
import { counted, listed, quoted } from '../wording';
import { type CopyEraser, eraseDeliveries } from './erase-deliveries';
import { eraseVault } from './erase-vault';
import { type ErasurePlan, findHub, keyFate, planErasure } from './erasure-plan';
import { leftoversQuery } from './leftovers';
import { PersonKeys } from './person-keys';

export interface ErasureRequest {
  readonly hub: string;
  /** One text for each column of the business key, in hashing order. An empty one is NULL. */
  readonly key: readonly string[];
}

export interface Erasure {
  readonly plan: ErasurePlan;
  /** It ends in a query for what earlier models have left behind. */
  readonly script: string;
}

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

function erasureStatements(
  keys: PersonKeys,
  key: readonly string[],
  inCopies?: CopyEraser,
): Statement[] {
  const { plan, dialect, forms } = keys;
  const { session } = dialect;
  const command = (code: readonly Sql[], comment?: string): Statement => ({
    kind: 'command',
    code,
    comment,
  });
  const holdsPerson = (pipeline: Pipeline): boolean =>
    plan.sources.has(pipeline) || pipeline.tables.some(({ id }) => plan.reach.has(id));
  const pipelines = plan.vault.pipelines.filter(holdsPerson);
  const scratch = uniqueBy(
    pipelines.flatMap((pipeline) => scratchTables(pipeline, dialect)),
    idOf,
  );
  const workTables = keys.workTables(key);
  // There is no stage here, so a dialect that drops it too is given one of the work tables.
  const cleanUp = dialect.forms.dropWorkTables(workTables, keys.tableOf(plan.hub));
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
    ...workTables,
    command(session.beginWrites),
    ...eraseDeliveries(keys, inCopies),
    ...eraseVault(keys),
    command(uniqueBy(cleanUp, (code) => printSql(code, dialect))),
    command(session.commit),
    command(
      [leftoversQuery(plan, forms)],
      'Any row here names a column that an earlier model has left, and that is NOT erased',
    ),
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
  const plan = planErasure(project, findHub(project.vault, request.hub));
  if (plan.tables.size + plan.sources.size === 0)
    throw new InputError(
      `Nothing of ${plan.hub.name} is marked as personal. Mark its personal columns first.`,
    );
  checkKey(plan.hub, request.key);
  const heading = [
    `Erases the personal values of one key of ${plan.hub.id}, for ${label}. Written by Vaultwright.`,
    dialect.session.hasTransactions
      ? 'It is one transaction.'
      : 'Stop the loads first. If it fails, run it again.',
    keyFate(plan),
    'Erase the person in the sources too, or the next delivery brings the values back.',
    ...plan.unreached.map((line) => `Not erased: ${line}`),
  ].map((line) => printScript(line, [], dialect));
  const statements = erasureStatements(new PersonKeys(plan, dialect, forms), request.key, inCopies);
  return { plan, script: `${heading.join('')}\n${printScript('', statements, dialect)}` };
}
