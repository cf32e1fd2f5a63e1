import type { DataColumn, Link } from '../compiler/outline';
import { parseDataType } from '../sql/data-type';
import type { Effectivity, Fact, KeyColumn, Step } from './derived-table';

export function isMeasure({ type }: DataColumn): boolean {
  return ['integer', 'decimal', 'float'].includes(parseDataType(type)?.kind ?? '');
}

interface Relation {
  readonly link: Link;
  readonly effectivity: Effectivity;
  /** The fact's column for each key column of the link. */
  readonly names: ReadonlyMap<string, string | undefined>;
}

function relationsOf(source: NonNullable<Fact['source']>, keys: readonly KeyColumn[]): Relation[] {
  const namesOf = (own: readonly KeyColumn[]): Map<string, string | undefined> =>
    new Map(own.map(({ column, name }) => [column, name]));
  if ('link' in source) return [{ ...source, names: namesOf(keys) }];
  const relations: (Relation & Step)[] = [];
  for (const step of source.bridge.steps) {
    const [names, previous] = [namesOf(step.keys), relations.at(-1)];
    if (previous) names.set(step.from.column, previous.names.get(previous.to.column));
    relations.push({ ...step, names });
  }
  return relations;
}

/** Whether at most one of the link's relations holds at a time for the known columns. */
function isSingledOut(
  { link, effectivity, names }: Relation,
  known: ReadonlySet<unknown>,
): boolean {
  const areKnown = (columns: readonly string[]): boolean =>
    columns.length > 0 && columns.every((column) => known.has(names.get(column)));
  const [satellite, rival] = effectivity.satellites;
  const childKeys = link.dataColumns.filter((column) => column.class === 'dependent_child_key');
  return (
    areKnown([link.keyColumn]) ||
    areKnown([...link.parents.map(({ column }) => column), ...childKeys.map(({ name }) => name)]) ||
    (!rival && effectivity.needsRow && areKnown(satellite?.drivingKeys ?? []))
  );
}

/** The first link that can give one value of `key` several rows of the fact at one time. */
export function fanOut(
  source: NonNullable<Fact['source']>,
  keys: readonly KeyColumn[],
  key: KeyColumn,
): Link | undefined {
  const open = new Set(relationsOf(source, keys));
  const known = new Set<unknown>([key.name]);
  for (;;) {
    const next = [...open].find((relation) => isSingledOut(relation, known));
    if (!next) break;
    open.delete(next);
    for (const name of next.names.values()) known.add(name);
  }
  const touches = ({ names }: Relation): boolean =>
    [...names.values()].some((name) => known.has(name));
  return [...open].find(touches)?.link;
}
