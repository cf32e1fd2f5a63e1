import { groupBy, memoize, unique } from '../collections';
import type { Report } from '../problem';
import { listed, quoted } from '../wording';
import {
  EVERY_RELATION,
  type Hub,
  isEffectivity,
  type Link,
  type LinkParent,
  MAIN_RELATION,
  mappingsOf,
  type Outline,
  type Satellite,
  type Table,
} from './outline';

// A relation is one way of reading a key out of a delivered row: an order's buyer and its
// recipient are two relations of the customer hub. A table is loaded once for each of its relations.

/** A table whose relations could not be decided is absent, and its cause has been reported. */
export type Relations = ReadonlyMap<Table, readonly string[]>;

export function describeRelation(relation: string): string {
  if (relation === EVERY_RELATION) return 'every relation';
  return relation === MAIN_RELATION ? 'the main relation' : `the relation ${quoted(relation)}`;
}

export function describeRelations(relations: readonly string[]): string {
  const shown = relations.slice(0, 3).map(describeRelation);
  return listed(relations.length > 3 ? [...shown, `${relations.length - 3} more`] : shown);
}

/** The relations that the table's own mappings serve by name. */
export const mappedRelations: (table: Table) => readonly string[] = memoize((table) => {
  const relations = unique(mappingsOf(table).flatMap((mapping) => mapping.relations));
  return relations.filter((relation) => relation !== EVERY_RELATION);
});

/** A hub that is mapped once, with no word about relations, serves whichever a link needs. */
const servesAnyRelation: (hub: Hub) => boolean = memoize((hub) => {
  const mappings = mappingsOf(hub).filter((mapping) => !mapping.relations.includes(EVERY_RELATION));
  return mappings.length > 0 && mappings.every((mapping) => !mapping.namesRelations);
});

export function hasRoles(link: Link): boolean {
  return link.parents.some((parent) => parent.relation !== undefined);
}

/** Which of the hub's keys the link takes while it loads `relation`. */
export function parentRelation(link: Link, parent: LinkParent, relation: string): string {
  if (parent.relation !== undefined) return parent.relation;
  return hasRoles(link) || servesAnyRelation(parent.hub) ? MAIN_RELATION : relation;
}

export function resolveRelations({ tables, incomplete }: Outline, report: Report): Relations {
  const relations = new Map<Table, readonly string[]>();
  const satellites = groupBy(
    tables.filter((table) => table.stereotype === 'sat'),
    (satellite): Table => satellite.parent,
  );
  const resolve = (table: Table): readonly string[] | undefined => {
    switch (table.stereotype) {
      case 'hub':
        return hubRelations(table, report);
      case 'lnk':
        return satellites.get(table)?.some(({ name }) => incomplete.has(name))
          ? undefined
          : linkRelations(table, satellites.get(table) ?? [], relations, report);
      case 'sat':
        return satelliteRelations(table, relations.get(table.parent), report);
      case 'ref':
        return unique([MAIN_RELATION, ...mappedRelations(table)]);
    }
  };
  for (const table of tables) {
    const resolved = incomplete.has(table.name) ? undefined : resolve(table);
    if (resolved) relations.set(table, resolved);
  }
  return relations;
}

function hubRelations(hub: Hub, report: Report): readonly string[] | undefined {
  const relations = mappedRelations(hub);
  if (relations.length > 0 || hub.isStructural) return relations;
  const [mapping] = mappingsOf(hub);
  if (mapping) {
    const message = `Every mapping to the hub ${quoted(hub.name)} says "*", so nothing names a relation to load. Remove "relation_names" from one.`;
    report.error('hub-without-relation', [...mapping.path, 'relation_names'], message);
  }
  return undefined;
}

function demandedRelations(satellite: Satellite): readonly string[] {
  const mapped = mappedRelations(satellite);
  const tracked = satellite.trackedRelation;
  return mapped.length > 0 || tracked === undefined || tracked === EVERY_RELATION
    ? mapped
    : [tracked];
}

/** The first that says anything decides: its roles, its own mappings, its satellites, its hubs. */
function linkRelations(
  link: Link,
  satellites: readonly Satellite[],
  known: Relations,
  report: Report,
): readonly string[] | undefined {
  const mapped = mappedRelations(link);
  if (link.isStructural) return mapped;
  if (link.parents.length === 0 || link.parents.some(({ hub }) => !known.has(hub)))
    return undefined;
  if (hasRoles(link)) {
    const mapping = mappingsOf(link).find(({ relations }) => !relations.includes(EVERY_RELATION));
    if (!mapping) return [MAIN_RELATION];
    const message = `The parents of ${quoted(link.name)} name their roles, so a field that is mapped to the link must serve them all. Set its "relation_names" to ["*"].`;
    report.error('roles-and-relations', mapping.path, message);
    return undefined;
  }
  // The same hub twice without roles has been reported.
  if (unique(link.parents.map(({ hub }) => hub)).length < link.parents.length) return undefined;
  if (mapped.length > 0) return mapped;
  const demanded = unique(satellites.flatMap(demandedRelations));
  if (demanded.length === 0) return sharedRelations(link, known, report);

  const hubs = link.parents.map(({ hub }) => hub);
  const isServed = (relation: string): boolean =>
    hubs.some((hub) => known.get(hub)?.includes(relation)) &&
    hubs.every((hub) => known.get(hub)?.includes(relation) || servesAnyRelation(hub));
  for (const satellite of satellites) {
    for (const relation of demandedRelations(satellite).filter((each) => !isServed(each))) {
      const message = `${quoted(satellite.name)} is loaded for ${describeRelation(relation)}, for which the hubs of ${quoted(link.name)} have no keys. Map their keys for it, or name another relation.`;
      report.error('relation-not-in-hubs', [...satellite.path, 'table_name'], message);
    }
  }
  return demanded.every(isServed) ? demanded : undefined;
}

function sharedRelations(
  link: Link,
  known: Relations,
  report: Report,
): readonly string[] | undefined {
  const particular = link.parents.filter(({ hub }) => !servesAnyRelation(hub));
  const keyless = particular.filter(({ hub }) => known.get(hub)?.length === 0);
  for (const { hub, path } of keyless) reportKeylessParent(hub, path, report);
  if (keyless.length > 0) return undefined;
  const [first, ...others] = particular.map(({ hub }) => known.get(hub) ?? []);
  if (!first) return [MAIN_RELATION];
  const shared = first.filter((relation) => others.every((other) => other.includes(relation)));
  if (shared.length > 0) return shared;
  const message = `The hubs of ${quoted(link.name)} share no relation. Give each parent its "relation_name", or map the keys for a common one.`;
  report.error('no-shared-relation', [...link.path, 'link_parent_tables'], message);
  return undefined;
}

function reportKeylessParent(parent: Hub | Link, place: Table['path'], report: Report): void {
  const isStarred =
    parent.directKeys.length > 0 || (parent.stereotype === 'hub' && parent.dataColumns.length > 0);
  const advice = isStarred
    ? 'Its mappings all say "*", which names no relation. Remove "relation_names" from one.'
    : `Map a field to it with "use_as_key_hash"${parent.stereotype === 'hub' ? ', or map its business key' : ''}.`;
  const message = `Nothing gives the key of the structural table ${quoted(parent.name)}. ${advice}`;
  report.error('parent-without-key', place, message);
}

function satelliteRelations(
  satellite: Satellite,
  offered: readonly string[] | undefined,
  report: Report,
): readonly string[] | undefined {
  const { name, parent, path, trackedRelation } = satellite;
  if (trackedRelation !== undefined && mappedRelations(satellite).length > 0) {
    const message = `The mappings of ${quoted(name)} already say which relations it is loaded for. Remove this key, or set their "relation_names" to ["*"].`;
    report.error('tracked-and-mapped', { keyOf: [...path, 'tracked_relation_name'] }, message);
    return undefined;
  }
  const demanded = demandedRelations(satellite);
  if (!offered) return demanded;
  // A structural link has no hubs here, so its key cannot be computed.
  const lacksKey =
    parent.stereotype === 'lnk' && parent.isStructural && parent.directKeys.length === 0;
  if (offered.length === 0 || lacksKey) {
    reportKeylessParent(parent, [...path, 'satellite_parent_table'], report);
    return undefined;
  }
  if (demanded.length === 0) {
    if (offered.length === 1 || trackedRelation !== undefined || !isEffectivity(satellite))
      return offered;
    const message = `${quoted(parent.name)} is loaded for ${describeRelations(offered)}. Say which one ${quoted(name)} follows in "tracked_relation_name", or "*" for all.`;
    report.error('ambiguous-tracking', [...path, 'table_name'], message);
    return undefined;
  }
  const available = new Set(offered);
  const missing = demanded.filter((relation) => !available.has(relation));
  for (const relation of missing) {
    const mapping = mappingsOf(satellite).find(({ relations }) => relations.includes(relation));
    const message = `${quoted(name)} is loaded for ${describeRelation(relation)}, but its parent ${quoted(parent.name)} only for ${describeRelations(offered)}. Name a relation of the parent, or map the parent's key for this one.`;
    report.error(
      'relation-not-in-parent',
      mapping?.path ?? [...path, 'tracked_relation_name'],
      message,
    );
  }
  return demanded;
}
