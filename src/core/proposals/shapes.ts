import { unique } from '../collections';
import { listed } from '../wording';
import type { Shape } from './anchors';
import { isSubset } from './field-sets';
import { type Reference, subjectOfTarget } from './references';
import { isSurrogate, type RowKey } from './row-keys';
import { describingFields, kindOf, type Source } from './source';
import { isLineNumber, soundsLikeLine } from './words';

export interface ShapeChoice {
  readonly shape: Exclude<Shape, 'reference'>;
  readonly reason: string;
  /** The references that identify a row. */
  readonly owners: readonly Reference[];
}

function subjects(references: readonly Reference[]): string {
  return listed(references.map((each) => subjectOfTarget(each).replaceAll('_', ' ')));
}

function ownersOf(key: RowKey, references: readonly Reference[]): Reference[] {
  const place = ({ fields }: Reference): number => key.fields.indexOf(fields[0] ?? '');
  const within = references
    .filter(({ fields }) => isSubset(fields, key.fields))
    .sort((a, b) => place(a) - place(b));
  // A key that holds (order, line) holds the order too, and the longer reference says more.
  return within.filter(
    ({ fields }) =>
      !within.some(
        (other) => other.fields.length > fields.length && isSubset(fields, other.fields),
      ),
  );
}

function restOf(key: RowKey, owners: readonly Reference[]): string[] {
  return key.fields.filter((field) => !owners.some(({ fields }) => fields.includes(field)));
}

/**
 * A multi-active satellite takes the delivered rows of a key for all that it has, which only a full
 * extract promises. Any other delivery may bring single rows, so each needs a key of its own.
 */
const bringsWholeSets = ({ decision }: Source): boolean => decision.delivery === 'full';

export const SETS_NEED_ALL = 'As a full extract, it would get a multi-active satellite.';

/** Where a key has several rows that may come one by one: the fields that identify each. */
export function singleRowKey(source: Source, key: RowKey): string[] {
  const { primaryKey = [] } = source.declared;
  const isReliable =
    primaryKey.every((field) => source.fields.has(field)) && !source.profile?.repeatsPrimaryKey;
  return key.isUnique || bringsWholeSets(source) || !isReliable || isSubset(primaryKey, key.fields)
    ? []
    : unique([...key.fields, ...primaryKey]);
}

/** The shapes that the user may choose from. */
export function possibleShapes(
  source: Source,
  key: RowKey,
  references: readonly Reference[],
): Shape[] {
  const owners = ownersOf(key, references);
  const isOneToOne = key.isUnique && owners.length === 1 && restOf(key, owners).length === 0;
  const isLinkable = (references.length > 0 && !isOneToOne) || singleRowKey(source, key).length > 0;
  return [
    'hub',
    ...(isOneToOne ? (['satellite'] as const) : []),
    ...(references.length > 0 ? (['multi-active'] as const) : []),
    ...(isLinkable ? (['link'] as const) : []),
    ...(source.personal.size === 0 ? (['reference'] as const) : []),
  ];
}

/** `references` are those that lead to the hubs of other sources. */
export function chooseShape(
  source: Source,
  key: RowKey,
  references: readonly Reference[],
  isReferred: boolean,
): ShapeChoice {
  const { shape, hub } = source.decision;
  const owners = ownersOf(key, references);
  const isChosen =
    shape !== undefined &&
    shape !== 'reference' &&
    possibleShapes(source, key, references).includes(shape);
  if (hub === undefined && isChosen) {
    const reason = 'You chose this shape.';
    if (shape === 'link') return { shape, reason, owners: key.isUnique ? owners : references };
    return { shape, reason, owners: [...owners, ...references].slice(0, 1) };
  }
  if (hub === undefined && !key.isUnique)
    return withoutUniqueKey(source, key, references, isReferred);
  if (hub !== undefined || owners.length === 0)
    return withOwnKey(source, key, hub ? [] : references, isReferred);
  return withOwners(source, restOf(key, owners), owners, references, isReferred);
}

function withOwnKey(
  source: Source,
  key: RowKey,
  references: readonly Reference[],
  isReferred: boolean,
): ShapeChoice {
  const content = describingFields(source, [
    ...key.fields,
    ...references.flatMap(({ fields }) => fields),
  ]);
  const isRelation = content.length === 0 || soundsLikeLine(source.subject);
  if (!isReferred && references.length > 1 && isRelation && isSurrogate(source, key.fields)) {
    const reason = `It connects ${subjects(references)}, and nothing refers to it, so its own number is only a dependent child key.`;
    return { shape: 'link', reason, owners: [] };
  }
  const reason = `It has a key of its own${isReferred ? ', by which it is referred to' : ''}.`;
  return { shape: 'hub', reason, owners: [] };
}

function withOwners(
  source: Source,
  rest: readonly string[],
  owners: readonly Reference[],
  references: readonly Reference[],
  isReferred: boolean,
): ShapeChoice {
  const owner = subjects(owners);
  const isOneToOne =
    rest.length === 0 && owners.every(({ fields }) => isSubset(fields, owners[0]?.fields ?? []));
  if (rest.length === 0 && !isOneToOne)
    return {
      shape: 'link',
      owners,
      reason: `Its key only joins ${owner}, so it is their relation.`,
    };
  if (isReferred) {
    const kind = isOneToOne ? `a kind of ${owner}` : `a part of ${owner}`;
    const reason = `It is ${kind} that other sources refer to as such, and links connect only hubs.`;
    return { shape: 'hub', owners: [], reason };
  }
  if (isOneToOne)
    return {
      shape: 'satellite',
      owners: owners.slice(0, 1),
      reason: `It has one row per ${owner}, and only describes it.`,
    };
  const isCounted = (field: string): boolean =>
    isLineNumber(field) || (soundsLikeLine(source.subject) && kindOf(source, field) === 'integer');
  const isSet = references.length === 1 && !rest.some(isCounted);
  if (isSet && bringsWholeSets(source)) {
    const reason = `It has several rows per ${owner}, told apart by ${listed(rest)}, and each delivery brings them all.`;
    return { shape: 'multi-active', owners, reason };
  }
  const reason = `A row exists only within its ${owner}, so ${listed(rest)} is a dependent child key.`;
  return { shape: 'link', owners, reason: isSet ? `${reason} ${SETS_NEED_ALL}` : reason };
}

/** Whatever the rows turn out to be, a multi-active satellite keeps each of them. */
function withoutUniqueKey(
  source: Source,
  key: RowKey,
  references: readonly Reference[],
  isReferred: boolean,
): ShapeChoice {
  const keepsAll = 'a multi-active satellite keeps every row';
  const { profile, declared } = source;
  // Content without any key would go to the rejects.
  const isAlwaysNamed = references
    .flatMap(({ fields }) => fields)
    .some((field) =>
      profile
        ? !profile.fields.get(field)?.nulls
        : declared.notNull.has(field) || declared.notNull.size === 0,
    );
  const hasOwn = key.fields.length > 0 && ownersOf(key, references).length === 0;
  if (hasOwn ? isReferred || references.length === 0 : !isAlwaysNamed)
    return { shape: 'hub', owners: [], reason: `Nothing tells its rows apart, so ${keepsAll}.` };
  if (references.length === 1 && !hasOwn) {
    const reason = `It may have several rows per ${subjects(references)}, so ${keepsAll}.`;
    return { shape: 'multi-active', owners: references, reason };
  }
  return {
    shape: 'link',
    owners: references,
    reason: `Its rows connect ${subjects(references)} and have no key of their own, so ${keepsAll}.`,
  };
}
