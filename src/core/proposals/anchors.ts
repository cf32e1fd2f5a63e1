import { memoize } from '../collections';
import type { SHAPES } from '../dvpd/document-schema';
import { canBeKey } from '../profiling/profile-source';
import { listed } from '../wording';
import { isAmong, isSubset } from './field-sets';
import { aligned, distinctEnds, type End, endKey, type Hubs } from './hubs';
import { type Reference, subjectOfTarget } from './references';
import { type RowKey, supplied } from './row-keys';
import {
  chooseShape,
  possibleShapes,
  SETS_NEED_ALL,
  type ShapeChoice,
  singleRowKey,
} from './shapes';
import { bareNames, describingFields, type Source, typeOf } from './source';
import type { Survey } from './survey';
import { isKeyWord, singular, wordsOf } from './words';

export type Shape = (typeof SHAPES)[number];

/** What the rows of a source hang on. */
export interface Anchor {
  readonly shape: Shape;
  readonly reason: string;
  /** The hubs that identify a row: one, unless the shape is a link. */
  readonly ends: readonly End[];
  /** The rest of the key: dependent child keys, or what tells multi-active rows apart. */
  readonly rest: readonly string[];
  readonly isUnique: boolean;
}

const MOST_KEY_FIELDS = 8;

/** Decides what each source becomes, and so where a reference to it leads. */
export class Anchors {
  private readonly known = new Map<Source, Anchor | undefined>();

  constructor(
    private readonly survey: Survey,
    private readonly hubs: Hubs,
  ) {}

  /**
   * Makes the hubs first, which needs no other source's anchor, so that a source can be merged into
   * any of them. A rejected source comes last and so takes no name from an open one.
   */
  makeHubs(waiting: readonly Source[]): void {
    const withHub = waiting.filter(
      (source) => !this.survey.listReason(source) && this.choice(source).shape === 'hub',
    );
    const isFirst = ({ status, decision }: Source): boolean => status === 'open' && !decision.hub;
    for (const source of withHub.filter(isFirst)) this.of(source);
    for (const reference of waiting.flatMap((source) =>
      source.status === 'open' ? this.linkable(source) : [],
    )) {
      if (typeof reference.to === 'string') this.endsOf(reference);
    }
    for (const source of withHub) this.of(source);
  }

  /** Undefined while it is being decided, which a circle of references runs into. */
  of(source: Source): Anchor | undefined {
    if (!this.known.has(source)) {
      this.known.set(source, undefined);
      this.known.set(source, rowByRow(source, this.survey.keyOf(source), this.decide(source)));
    }
    return this.known.get(source);
  }

  /** The references that are to become links, as far as their targets allow. */
  private linkable(source: Source): Reference[] {
    return this.survey
      .neighbourhood(source)
      .outgoing.filter(
        (each) => !this.obstacle(each) && !isAmong(source.decision.unlinked, each.fields),
      );
  }

  /** Why the reference cannot lead to a hub. */
  obstacle(reference: Reference): string | undefined {
    const { to } = reference;
    const name = typeof to === 'string' ? to : to.outline.name;
    if (this.survey.leadsToList(reference)) return `${name} is a code list`;
    const isLeftOut =
      typeof to !== 'string' && (to.status === 'ignored' || to.status === 'rejected');
    return isLeftOut ? `${name} is ${to.status}` : undefined;
  }

  /** A link connects only hubs, so a reference to a link leads to each of its hubs. */
  endsOf(reference: Reference): End[] {
    const { to, toFields } = reference;
    if (typeof to === 'string')
      return [
        {
          hub: this.hubs.implied(reference, to),
          fields: reference.fields,
          role: roleOf(reference),
        },
      ];
    const ends = to.status === 'modelled' ? this.hubs.fedBy(to, toFields) : this.of(to)?.ends;
    return (ends ?? []).flatMap(({ hub, fields: wanted, role }) => {
      const fields = supplied(reference, wanted);
      const roles = [roleOf(reference), ends?.length === 1 ? undefined : role].filter(Boolean);
      return fields ? { hub, fields, role: roles.join('_') || undefined } : [];
    });
  }

  /** The shapes that the user may choose from. */
  shapesFor(source: Source): Shape[] {
    return possibleShapes(source, this.survey.keyOf(source), this.toOthers(source));
  }

  private toOthers(source: Source): Reference[] {
    return this.linkable(source).filter(({ to }) => to !== source);
  }

  private choice(source: Source): ShapeChoice {
    const isReferred = this.survey.neighbourhood(source).incoming.length > 0;
    return chooseShape(source, this.survey.keyOf(source), this.toOthers(source), isReferred);
  }

  private decide(source: Source): Anchor {
    const key = this.survey.keyOf(source);
    const listReason = this.survey.listReason(source);
    if (listReason)
      return { shape: 'reference', reason: listReason, ends: [], rest: [], isUnique: true };
    const { shape, reason, owners } = this.choice(source);
    if (shape === 'hub') return this.ownHub(source, reason);
    const ends = distinctEnds(owners.flatMap((owner) => this.endsOf(owner)));
    const held = ends.flatMap(({ fields }) => fields);
    const rest = key.fields.filter((field) => !held.includes(field));
    if (shape === 'link' && key.fields.length > 0 && !key.isUnique && rest.length > 0) {
      const own = this.ownHub(source, reason);
      return { ...own, shape, ends: [...own.ends, ...ends] };
    }
    if (ends.length === 0 && (owners.length > 0 || shape !== 'link'))
      return this.ownHub(
        source,
        'The sources that it refers to offer no hub for its rows, so it gets its own.',
      );
    const isUnique = key.isUnique && (shape !== 'multi-active' || ends.length > 1);
    return { shape: ends.length > 1 ? 'link' : shape, reason, ends, rest, isUnique };
  }

  private ownHub(source: Source, reason: string): Anchor {
    const { decision, subject, outline } = source;
    const key = this.survey.keyOf(source);
    const fields = key.fields.length > 0 ? key.fields : standInKey(source);
    const base = { shape: 'hub', rest: [], isUnique: key.isUnique } as const;
    const chosen = decision.hub && this.hubs.fitting(decision.hub, source, fields);
    if (chosen) {
      const end = { hub: chosen, fields: aligned(chosen, fields), role: undefined };
      return { ...base, reason: `You merged it into ${chosen.name}.`, ends: [end] };
    }
    const lost = decision.hub
      ? ` The hub ${decision.hub}, which you merged it into, is gone or has another key.`
      : '';
    const made = this.hubs.madeFor(source, fields, this.survey);
    if (made)
      return {
        ...base,
        reason: `A source that refers to it already feeds ${made.hub.name}.${lost}`,
        ends: [made],
      };
    const qualified = [source.declared.schema ?? [], subject].flat().join('_');
    const subjects = decision.name ? [decision.name] : [subject, qualified, outline.name];
    const hub = this.hubs.create(subjects, source, fields);
    const standIn = key.fields.length > 0 ? '' : ` ${listed(fields)} stand in for a key.`;
    return { ...base, reason: reason + standIn + lost, ends: [{ hub, fields, role: undefined }] };
  }
}

/** Gives each row of a key its own history, unless the user has asked for sets of rows. */
function rowByRow(source: Source, key: RowKey, anchor: Anchor): Anchor {
  const fields = singleRowKey(source, key);
  const ends = anchor.ends.filter((end) => isSubset(end.fields, fields));
  const { shape = 'link' } = source.decision;
  if (anchor.isUnique || ends.length === 0 || shape !== 'link') return anchor;
  const rest = fields.filter((field) => !ends.some((end) => end.fields.includes(field)));
  const reason = `A delivery may bring only some rows of a key, so ${listed(rest)} is a dependent child key. ${SETS_NEED_ALL}`;
  return { shape, reason, ends, rest, isUnique: true };
}

const endIds = memoize(({ ends }: Anchor) => new Set(ends.map(endKey)));

/** Those of the ends that the anchor does not have. */
export function endsBeyond(anchor: Anchor, ends: readonly End[]): End[] {
  return distinctEnds(ends).filter((end) => !endIds(anchor).has(endKey(end)));
}

/** The more fields there are in it, the less likely two different things share a key. */
function standInKey(source: Source): string[] {
  const all = [...source.fields.keys()];
  const keyable = all.filter((field) => canBeKey(typeOf(source, field)));
  const describing = describingFields(source, [...source.personal]);
  const choices = [keyable.filter((field) => describing.includes(field)), keyable, all];
  return (choices.find(({ length }) => length > 0) ?? all).slice(0, MOST_KEY_FIELDS);
}

/** What the names of the referring fields add to those of the target: `bill_to` and `ober`. */
function roleOf(reference: Reference): string | undefined {
  const known = [subjectOfTarget(reference), ...reference.toFields].flatMap(wordsOf);
  const joined = [known.join(''), ...reference.toFields.map((field) => wordsOf(field).join(''))];
  const bare = bareNames(reference.from);
  const words = reference.fields
    .flatMap((field) => wordsOf(bare.get(field) ?? field))
    .filter((word) => !isKeyWord(word) && !known.includes(singular(word)) && !known.includes(word))
    .filter((word) => !joined.some((name) => name.includes(word) && word.length > 3));
  return [...new Set(words)].join('_') || undefined;
}
