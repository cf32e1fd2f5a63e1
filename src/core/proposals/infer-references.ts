import { groupBy } from '../collections';
import { canBeKey } from '../profiling/profile-source';
import { shareFound } from '../profiling/value-set';
import { percent } from '../wording';
import { type OwnKey, TELLING_ROWS } from './own-keys';
import type { Reference } from './references';
import { bareNames, isText, type Source, typeOf } from './source';
import { isBusinessCode, joinedKeyStem, keyStem, soundsLikeList, squashed, wordsOf } from './words';

export type Target = Pick<OwnKey, 'source' | 'field' | 'label'>;

const MOST_FOUND = 0.8;
const NEARLY_ALL_FOUND = 0.95;
const PARENT = /^(parent|manager|supervisor|boss|reportsto|superior|vorgesetzter)(id|no|key)?$/;
const NO_ENTITY =
  /^(external|ext|legacy|old|new|source|parent|tax|vat|batch|row|record|unique|global|ref|reference|correlation|trace|request)$/;

interface Index {
  readonly byLabel: ReadonlyMap<string, readonly Target[]>;
  readonly bySubject: ReadonlyMap<string, readonly Target[]>;
  readonly sampledText: readonly Target[];
}

/** `keys` are the sources' own keys, and `all` has the keys of existing hubs too. */
export function indexTargets(keys: readonly Target[], all: readonly Target[]): Index {
  return {
    byLabel: groupBy(all, ({ label }) => label),
    bySubject: groupBy(keys, ({ source }) => squashed(source.subject)),
    sampledText: all.filter(({ source, field }) => source.profile && isText(source, field)),
  };
}

/** The references that names and sample values suggest. */
export function inferReferences(from: Source, own: readonly OwnKey[], index: Index): Reference[] {
  return [...from.fields.keys()].flatMap((field) => {
    if (own.some((key) => key.field === field) || !canBeKey(typeOf(from, field))) return [];
    return inferReference(from, field, own[0], index) ?? impliedReference(from, field) ?? [];
  });
}

/** Every run of whole words, the longest first, and in a name of one word every ending. */
function partsOf(words: readonly string[]): string[] {
  const [only = ''] = words;
  if (words.length === 1) return [...only].map((_, at) => only.slice(at)).slice(1, -4);
  const runs = words.flatMap((_, start) =>
    words.slice(start).map((_word, length) => words.slice(start, start + length + 1).join('')),
  );
  return runs.sort((a, b) => b.length - a.length);
}

/** Any table may have a `name` or a `gid`, so sharing one says nothing. */
function isDistinctive({ source, field, label }: Target): boolean {
  return (
    label.includes(squashed(source.subject)) ||
    keyStem(field) !== undefined ||
    joinedKeyStem(field) !== undefined
  );
}

function evidenceOf(share: number | undefined): string {
  if (share === undefined) return '';
  return share === 0
    ? ', and the two share no sample value, so their keys do not collide'
    : `, which has ${percent(share)} of its sample values`;
}

function inferReference(
  from: Source,
  field: string,
  ownKey: Target | undefined,
  index: Index,
): Reference | undefined {
  const words = wordsOf(bareNames(from).get(field) ?? field);
  const name = words.join('');
  const stem = keyStem(words.join('_'))?.join('');
  const values = from.profile?.fields.get(field)?.values;
  const shareIn = ({ source, field: key }: Target, probes?: number): number | undefined => {
    const others = source.profile?.fields.get(key)?.values;
    return values && others && shareFound(values, [others], probes);
  };
  const best = (
    targets: readonly Target[],
    isEnough: (share: number | undefined, target: Target) => boolean,
    cause: string,
  ): Reference | undefined => {
    const merit = ({ share, target }: (typeof judged)[number]): number =>
      (share ?? 0) +
      Number(target.source.declared.schema === from.declared.schema) +
      Number(name.includes(squashed(target.source.subject))) / 10;
    const judged = targets
      .filter((target) => target.source !== from || target.field === ownKey?.field)
      .map((target) => ({ target, share: shareIn(target) }))
      .filter(({ target, share }) => isEnough(share, target));
    const [winner] = judged.sort((a, b) => merit(b) - merit(a));
    if (!winner) return undefined;
    const { source: to, field: key } = winner.target;
    const reason = `${field} ${cause} ${to.outline.name}.${key}${evidenceOf(winner.share)}.`;
    return { from, fields: [field], to, toFields: [key], reason };
  };
  const isUnrefuted = (share: number | undefined): boolean => (share ?? 1) >= MOST_FOUND;
  const isConfirmed = (share: number | undefined): boolean => (share ?? 0) >= MOST_FOUND;
  // `order_number` is not the `id` of an order, even where both count from 1.
  const isSameSort = (share: number | undefined, { source, field: key }: Target): boolean =>
    isText(from, field) && values
      ? isConfirmed(share)
      : (stem === undefined ? isConfirmed(share) : isUnrefuted(share)) &&
        isBusinessCode(field) === isBusinessCode(key) &&
        isText(from, field) === isText(source, key);
  // A name that says what it refers to needs no overlap: two systems may number their orders apart.
  const isSelfEvident = (_share: number | undefined, { source }: Target): boolean =>
    name.includes(squashed(source.subject));
  const namesakes = index.byLabel.get(name) ?? [];
  // `email_address_id` in `email_address` is its own number, and no role of an address.
  const parts = stem === squashed(from.subject) ? [] : partsOf(words);
  const inParts = parts.flatMap((part) => index.byLabel.get(part) ?? []).filter(isDistinctive);
  const isTelling = isText(from, field) && (values?.length ?? 0) >= TELLING_ROWS / 4;
  return (
    best(
      namesakes,
      (share, target) => (isDistinctive(target) ? isUnrefuted(share) : isConfirmed(share)),
      'is named like the key',
    ) ??
    best(index.bySubject.get(stem ?? name) ?? [], isSameSort, 'is named after') ??
    best(namesakes, isSelfEvident, 'is named like the key') ??
    best(inParts, words.length > 1 ? isUnrefuted : isConfirmed, 'is named after the key') ??
    best(ownKey && PARENT.test(name) ? [ownKey] : [], isUnrefuted, 'sounds like a reference to') ??
    // Whole numbers overlap by chance, so values alone speak only for text.
    best(
      isTelling ? index.sampledText.filter((target) => (shareIn(target, 4) ?? 0) > 0.5) : [],
      (share) => (share ?? 0) >= NEARLY_ALL_FOUND,
      'looks like',
    )
  );
}

/** A file's `customer_id` stands for customers even when no file describes them. */
function impliedReference(from: Source, field: string): Reference | undefined {
  const words = wordsOf(field);
  const stem = words.slice(0, -1).join('_');
  const isEntity = words.at(-1) === 'id' && stem !== '' && !words.some((w) => NO_ENTITY.test(w));
  if (!isEntity || from.declared.primaryKey || from.personal.has(field) || soundsLikeList(stem))
    return undefined;
  const reason = `${field} is named like the key of a ${stem.replaceAll('_', ' ')}, which no source describes.`;
  return { from, fields: [field], to: stem, toFields: [field], reason };
}
