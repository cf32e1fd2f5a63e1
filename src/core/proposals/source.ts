import type { z } from 'zod';
import { memoize } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import { decisionSchema } from '../dvpd/document-schema';
import { isMarkedPersonal } from '../model/personal';
import type { SourceProfile, SourceProfiles } from '../profiling/source-profile';
import type { Project } from '../project/project';
import { type DeclaredKeys, declaredKeys } from '../sources/declared-keys';
import { type DataType, parseDataType } from '../sql/data-type';
import { isDelivered } from '../staging/hard-rules';
import { sourceQueryOf } from '../staging/source-query';
import { type Effect, effectOn } from './field-rules';
import {
  accompaniesPersonal,
  isChangeStamp,
  isCreationStamp,
  isRowMarker,
  marksPerson,
  soundsPersonal,
  squashed,
  subjectOfTable,
  wordsOf,
} from './words';

export type Decision = z.output<typeof decisionSchema>;

/** `modelled` once anything is mapped, whether by an accepted proposal or by hand. */
export type Status = 'open' | 'rejected' | 'ignored' | 'modelled';

/** All that is known about a source before anything is concluded from it. */
export interface Source {
  readonly file: string;
  readonly outline: Outline;
  readonly status: Status;
  /** Its name where it comes from. */
  readonly table: string;
  readonly subject: string;
  /** The delivered fields that are not ignored, by name. */
  readonly fields: ReadonlyMap<string, Field>;
  readonly effects: ReadonlyMap<string, Effect | undefined>;
  readonly personal: ReadonlySet<string>;
  readonly declared: DeclaredKeys;
  /** Undefined without readable sample rows. */
  readonly profile: SourceProfile | undefined;
  readonly decision: Decision;
}

export const decisionOf = memoize(
  ({ raw }: Outline): Decision => decisionSchema.safeParse(raw.xvw_proposal).data ?? {},
);

export function statusOf(outline: Outline): Status {
  const { tables, fields } = outline;
  if (tables.length > 0 || fields.some(({ mappings }) => mappings.length > 0)) return 'modelled';
  if (fields.every(({ isIgnored, constant }) => isIgnored || constant !== undefined))
    return 'ignored';
  return decisionOf(outline).rejected ? 'rejected' : 'open';
}

export function readSources(project: Project, profiles: SourceProfiles): Source[] {
  return [...project.documents.values()].flatMap(({ file, outline }) => {
    if (!outline || sourceQueryOf(outline)) return [];
    const declared = declaredKeys(outline);
    const table = declared.table ?? outline.name;
    const fields = outline.fields.filter((each) => isDelivered(each) && !each.isIgnored);
    const effects = new Map(
      fields.map(({ name }) => [name, effectOn(project.manifest.fieldRules, name)]),
    );
    const sampled = profiles.get(file);
    const profile = sampled?.rows ? sampled : undefined;
    return {
      file,
      outline,
      status: statusOf(outline),
      table,
      subject: subjectOfTable(table),
      fields: new Map(fields.map((field) => [field.name, field])),
      effects,
      personal: guessPersonal(fields, effects, profile),
      declared,
      profile,
      decision: decisionOf(outline),
    };
  });
}

function guessPersonal(
  fields: readonly Field[],
  effects: Source['effects'],
  profile: SourceProfile | undefined,
): Set<string> {
  const isPlain = ({ name }: Field): boolean =>
    effects.get(name) === 'personal' ||
    profile?.fields.get(name)?.holdsEmails === true ||
    // The id of an address or a card is no address or card.
    marksPerson(name) ||
    (soundsPersonal(name) && !/(?<!login|tax)id$/.test(squashed(name)));
  const plain = new Set(fields.filter((field) => isMarkedPersonal(field) || isPlain(field)));
  const isAboutPeople = fields.some(
    ({ name }) => marksPerson(name) || /^e?mail/.test(squashed(name)),
  );
  const follows = ({ name }: Field): boolean =>
    (plain.size > 0 && accompaniesPersonal(name)) ||
    (isAboutPeople && ['name', 'title'].includes(squashed(name)));
  return new Set(
    fields
      .filter((field) => isMarkedPersonal(field) || effects.get(field.name) !== 'ordinary')
      .filter((field) => plain.has(field) || follows(field))
      .map(({ name }) => name),
  );
}

export function typeOf(source: Source, field: string): string {
  return source.fields.get(field)?.type ?? '';
}

export function kindOf(source: Source, field: string): DataType['kind'] | undefined {
  return parseDataType(typeOf(source, field))?.kind;
}

export function isText(source: Source, field: string): boolean {
  return kindOf(source, field) === 'text';
}

/** The fields that say something about the thing, and not about its row. */
export function describingFields(source: Source, except: readonly string[]): string[] {
  return [...source.fields.keys()].filter(
    (name) =>
      !except.includes(name) &&
      ![isRowMarker, isChangeStamp, isCreationStamp].some((isStamp) => isStamp(name)) &&
      source.effects.get(name) !== 'ignore',
  );
}

/** Each field's name without a prefix that all of them share, such as `o_` in `o_custkey`. */
export const bareNames = memoize(({ fields }: Source): ReadonlyMap<string, string> => {
  const words = [...fields.keys()].map((name) => [name, wordsOf(name)] as const);
  const prefix = words[0]?.[1][0] ?? '';
  const isShared =
    words.length > 2 &&
    prefix.length <= 3 &&
    words.every(([, each]) => each.length > 1 && each[0] === prefix);
  return new Map(words.map(([name, each]) => [name, each.slice(Number(isShared)).join('_')]));
});
