import { hashedColumns } from '../compiler/columns';
import type { Hub } from '../compiler/outline';
import { DIALECT_LABELS, type DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { ERASURE_FORMS } from '../dialects/erasure-forms';
import { typeOf } from '../generate/conventions';
import { requireSound } from '../migrate/compare-projects';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { formatDataType } from '../sql/data-type';
import { printScript } from '../sql/printer';
import { spells } from '../sql/type-fit';
import { counted, listed, quoted } from '../wording';
import type { CopyEraser } from './erase-deliveries';
import { findHub, keyFate } from './erasure-plan';
import { erasureStatements } from './erasure-statements';
import { planStrata, unreachedLeftovers } from './strata';
import { versionsOf } from './vault-versions';

export interface ErasureRequest {
  readonly hub: string;
  /** One text for each column of the business key, in hashing order. An empty one is NULL. */
  readonly key: readonly string[];
}

interface Erasure {
  /** Personal data that the script does not reach, each in a sentence. */
  readonly unreached: readonly string[];
  /** After its commit, it fails if the database has further columns that may hold the person. */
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
  const versions = versionsOf(project, dialectName);
  const hub = findHub(versions[0].project.vault, request.hub);
  checkKey(hub, request.key);
  const strata = planStrata(versions, { hub, key: request.key });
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
