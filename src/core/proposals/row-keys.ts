import { canBeKey } from '../profiling/profile-source';
import { identifiesRows } from '../profiling/source-profile';
import { counted, listed } from '../wording';
import { isSameSet, isSubset } from './field-sets';
import { isVersionedBy, type OwnKey, TELLING_ROWS } from './own-keys';
import { type Reference, subjectOfTarget } from './references';
import { kindOf, type Source, typeOf } from './source';
import { isBusinessCode, isLabel, isLineNumber, isRowMarker, squashed } from './words';

/** What identifies a source's subject. */
export interface RowKey {
  /** Empty when nothing does. */
  readonly fields: readonly string[];
  /** False when a key has several rows. */
  readonly isUnique: boolean;
  /** Only its name speaks for it. A driving key ends relations, so it must not rest on that. */
  readonly isGuessed?: boolean;
  readonly reason: string;
}

export interface Neighbourhood {
  readonly own: readonly OwnKey[];
  readonly outgoing: readonly Reference[];
  readonly incoming: readonly Reference[];
}

/** The referring source's fields that hold these fields of its target, if it has them all. */
export function supplied(reference: Reference, wanted: readonly string[]): string[] | undefined {
  const fields = wanted.flatMap(
    (name) => reference.fields[reference.toFields.indexOf(name)] ?? repeated(reference, name) ?? [],
  );
  return fields.length === wanted.length ? fields : undefined;
}

/**
 * A source may carry `customer_no` beside `customer_id`. Only a name that says whose number it is
 * counts, and only beside the plain reference: `ship_to_customer_id` means another customer.
 */
function repeated(reference: Reference, name: string): string | undefined {
  const { from, fields, toFields } = reference;
  const subject = squashed(subjectOfTarget(reference));
  const qualified = (field: string): string =>
    squashed(field).includes(subject) ? squashed(field) : subject + squashed(field);
  const isPlain = fields.every((field, at) => squashed(field) === qualified(toFields[at] ?? ''));
  if (!isPlain || from === reference.to) return undefined;
  const copy = [...from.fields.keys()].find((field) => squashed(field) === qualified(name));
  const emptyRows = (field: string): number | undefined => from.profile?.fields.get(field)?.nulls;
  const isAsFilled =
    copy !== undefined &&
    (from.declared.notNull.has(copy) ||
      (emptyRows(copy) !== undefined && emptyRows(copy) === emptyRows(fields[0] ?? '')));
  return isAsFilled ? copy : undefined;
}

export function isSurrogate(source: Source, key: readonly string[]): boolean {
  const [field = ''] = key;
  const kind = kindOf(source, field) ?? '';
  return (
    key.length === 1 && ['integer', 'decimal', 'uuid'].includes(kind) && !isBusinessCode(field)
  );
}

function isFilled({ declared, profile }: Source, key: readonly string[]): boolean {
  return key.every((name) => declared.notNull.has(name) || profile?.fields.get(name)?.nulls === 0);
}

export function rowKeyOf(source: Source, around: Neighbourhood): RowKey {
  const key = findKey(source, around);
  const { delivery, sequence_field } = source.decision;
  const isOrdered = delivery === 'change-feed' && sequence_field !== undefined;
  return isOrdered && key.fields.length > 0 && !key.isUnique
    ? { ...key, isUnique: true, reason: `${key.reason} In a change feed, those are its versions.` }
    : key;
}

function findKey(source: Source, around: Neighbourhood): RowKey {
  const { key } = source.decision;
  if (key?.every((name) => source.fields.has(name))) {
    const declared = [source.declared.primaryKey ?? [], ...source.declared.uniqueKeys];
    const isUnique = source.profile
      ? identifiesRows(source.profile, key)
      : !source.declared.primaryKey || declared.some((each) => each[0] && isSubset(each, key));
    return { fields: key, isUnique, reason: `You chose ${listed(key)} as the key.` };
  }
  const [own] = around.own;
  if (own && isVersionedBy(source, own.field)) {
    const reason = `The declared primary key identifies a version, and ${own.field} the thing itself.`;
    return { fields: [own.field], isUnique: false, reason };
  }
  const first = declaredKey(source) ?? namedKey(source, own) ?? sampledKey(source, around);
  if (!first) {
    const reason = `No key is declared, and ${source.profile ? 'the samples show none to rely on' : 'no column is named like one'}.`;
    return { fields: [], isUnique: false, reason };
  }
  return isSurrogate(source, first.fields) ? naturalKey(source, first, around) : first;
}

function declaredKey(source: Source): RowKey | undefined {
  const { primaryKey, uniqueKeys } = source.declared;
  const fields = [primaryKey, ...uniqueKeys].find(
    (key) => key?.every((name) => source.fields.has(name)) && isFilled(source, key),
  );
  const kind = fields === primaryKey ? 'the declared primary key' : 'declared unique';
  const isRefuted = fields === primaryKey && source.profile?.repeatsPrimaryKey === true;
  const doubt = isRefuted ? ', but repeats in the samples' : '';
  return (
    fields && { fields, isUnique: !isRefuted, reason: `${listed(fields)} is ${kind}${doubt}.` }
  );
}

function sampleSize({ profile }: Source): string {
  return counted(profile?.rows ?? 0, 'sample row');
}

function namedKey(source: Source, own: OwnKey | undefined): RowKey | undefined {
  if (!own) return undefined;
  const nulls = source.profile?.fields.get(own.field)?.nulls;
  const sampled = own.isUnique ? `is unique in ${sampleSize(source)}` : 'repeats in the samples';
  const reason =
    `${own.field} is named like the key, and ${source.profile ? sampled : 'is not declared unique'}.` +
    (nulls ? ` It is empty in ${counted(nulls, 'row')}, which a load keeps as rejects.` : '');
  const isGuessed = !source.profile;
  return { fields: [own.field], isUnique: own.isUnique, isGuessed, reason };
}

/** Samples make many columns unique by chance, so only a key that makes sense is believed. */
function sampledKey(source: Source, { outgoing }: Neighbourhood): RowKey | undefined {
  const { profile } = source;
  if (!profile) return undefined;
  const referring = outgoing.flatMap(({ fields }) => fields);
  const [firstField] = source.fields.keys();
  const makesSense = (key: readonly string[]): boolean => {
    const rest = key.filter((name) => !referring.includes(name));
    if (key.some((name) => !source.fields.has(name) || source.personal.has(name))) return false;
    if (outgoing.length === 0)
      return key.length === 1 && key[0] === firstField && !isMoment(source, key);
    if (rest.length > 0) return key.length === 2 && rest.length === 1 && rest.every(isLineNumber);
    const owner = outgoing.find(({ fields }) => isSameSet(fields, key));
    const isTelling = profile.rows >= TELLING_ROWS * profile.deliveries;
    return (
      owner !== undefined && isTelling && (outgoing.length === 1 || isNamedAfter(source, owner))
    );
  };
  const fields = profile.candidateKeys.find(makesSense);
  return (
    fields && {
      fields,
      isUnique: true,
      reason: `${listed(fields)} is unique in ${sampleSize(source)}.`,
    }
  );
}

function isMoment(source: Source, key: readonly string[]): boolean {
  return key.some((name) => /^time/.test(kindOf(source, name) ?? ''));
}

function isNamedAfter(source: Source, reference: Reference): boolean {
  return squashed(source.subject).includes(squashed(subjectOfTarget(reference)));
}

/** A key that people use outlives the database that counts up the surrogate. */
function naturalKey(source: Source, surrogate: RowKey, around: Neighbourhood): RowKey {
  const { own, outgoing, incoming } = around;
  const isNatural = (key: readonly string[]): boolean => {
    const owners = outgoing.filter(({ fields, to }) => to !== source && isSubset(fields, key));
    const rest = key.filter((name) => !owners.some(({ fields }) => fields.includes(name)));
    if (isSubset(surrogate.fields, key) || !isFilled(source, key)) return false;
    const isUnfit = (name: string): boolean =>
      !canBeKey(typeOf(source, name)) ||
      source.personal.has(name) ||
      isRowMarker(name) ||
      isLabel(name);
    if (rest.some(isUnfit) || (source.profile && !identifiesRows(source.profile, key)))
      return false;
    if (owners.length === 0) return rest.some(isBusinessCode);
    return key.length > 1 || owners.some((owner) => isNamedAfter(source, owner));
  };
  const candidates = [...source.declared.uniqueKeys, ...own.map(({ field }) => [field])].filter(
    isNatural,
  );
  const lacking = (key: readonly string[]): Reference[] =>
    incoming.filter((reference) => !supplied(reference, key));
  const natural = candidates.find((key) => lacking(key).length === 0);
  if (natural) {
    const others = incoming.length > 0 ? 'every referring source has it' : 'no source refers to it';
    const reason = `${listed(natural)} is a natural key, and replaces the surrogate ${listed(surrogate.fields)} because ${others}.`;
    return { fields: natural, isUnique: true, reason };
  }
  const [passed] = candidates;
  if (!passed) return surrogate;
  const names = [...new Set(lacking(passed).map(({ from }) => from.outline.name))];
  const reason = `${surrogate.reason} ${listed(passed)} would be the natural key, but is missing in ${listed(names, 3)}.`;
  return { ...surrogate, reason };
}
