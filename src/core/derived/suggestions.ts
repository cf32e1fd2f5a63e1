import { uniqueBy } from '../collections';
import type { Hub, Link, LinkParent, Satellite } from '../compiler/outline';
import { subjectOf, takenNames } from '../edits/table-names';
import { personalColumns } from '../model/personal';
import { satellitesOf, type Vault } from '../model/vault';
import { freeName } from '../project/naming';
import type { Project } from '../project/project';
import {
  type ContentChoice,
  type Definition,
  type DerivedKind,
  MART_SCHEMA,
  type Snapshots,
  type StepChoice,
} from './definitions';
import { type Bridge, type DerivedTable, type Dimension, keyColumnsOf } from './derived-table';
import { derivedTables } from './derived-tables';
import { fanOut } from './repeated-measures';

const SUFFIXES = { pit: 'pit', bridge: 'bridge', dimension: 'dim', fact: 'fact' };

/** What a derived table is about: `customer` for `customer_dim`. */
export function subjectOfDerived({ name, kind }: Pick<DerivedTable, 'name' | 'kind'>): string {
  return name.replace(new RegExp(`_${SUFFIXES[kind]}$`), '');
}

/** In the schema of the last derived table, so that a choice of one is made only once. */
function named<K extends DerivedKind>(project: Project, kind: K, subject: string) {
  const taken = takenNames(project);
  const nameFor = (each: string): string => `${each}_${SUFFIXES[kind]}`;
  const name = nameFor(freeName(subject, (each) => taken.has(nameFor(each))));
  const schema = [...derivedTables(project).tables.values()].at(-1)?.schema ?? MART_SCHEMA;
  return { kind, name, schema };
}

export function loadedSatellites(vault: Vault, parent: string): Satellite[] {
  return satellitesOf(vault, parent).flatMap(({ table, draft }) =>
    table.stereotype === 'sat' && !draft ? table : [],
  );
}

/** Personal columns reach a mart only by the user's choice. */
export function suggestColumns(vault: Vault, { id, dataColumns }: Satellite): ContentChoice {
  const stored = vault.tables.get(id);
  const open = dataColumns.filter(({ name }) => !stored || !personalColumns(stored).has(name));
  if (open.length === dataColumns.length) return { table: id };
  return { table: id, columns: open.map(({ name }) => name.toLowerCase()) };
}

/** Those with one row at a time that describe the key, and do not just track its loads. */
function describing(vault: Vault, parent: string): ContentChoice[] {
  return loadedSatellites(vault, parent)
    .filter(
      (each) =>
        each.dataColumns.length > 0 && !each.isMultiActive && each.compareCriteria !== 'none',
    )
    .map((each) => suggestColumns(vault, each));
}

export function suggestPit(project: Project, parent: Hub | Link, snapshots: Snapshots): Definition {
  const satellites = loadedSatellites(project.vault, parent.id).map(({ id }) => id);
  const base = named(project, 'pit', subjectOf(project, parent));
  return { ...base, parent: parent.id, satellites, snapshots };
}

export function suggestDimension(project: Project, parent: Hub | Link): Definition {
  const base = named(project, 'dimension', subjectOf(project, parent));
  return { ...base, type: 2, parent: parent.id, satellites: describing(project.vault, parent.id) };
}

export function dimensionsOf(project: Project, parents: readonly string[]): Dimension[] {
  return [...derivedTables(project).tables.values()].flatMap((table) =>
    table.kind === 'dimension' && parents.includes(table.definition.parent) ? table : [],
  );
}

/** A link without measures is taken to be about the hub that drives it, such as an order line. */
function measuresOf(vault: Vault, link: Link): ContentChoice[] {
  const own = describing(vault, link.id);
  if (own.length > 0) return own;
  const satellites = loadedSatellites(vault, link.id);
  const sets = satellites.find(({ isMultiActive }) => isMultiActive);
  if (sets) return [suggestColumns(vault, sets)];
  const driving = satellites.flatMap(({ drivingKeys = [] }) => drivingKeys);
  const [grain, other] = link.parents.filter(({ column }) => driving.includes(column));
  return grain && !other ? describing(vault, grain.hub.id) : [];
}

/** Those of the first link whose rows the path does not repeat. */
function measuresOfPath(vault: Vault, bridge: Bridge): ContentChoice[] {
  const keys = keyColumnsOf(bridge);
  const isOnce = (link: Link): boolean =>
    keys.some((key) => key.owner.id === link.id && !fanOut({ bridge }, keys, key));
  const offers = bridge.steps
    .filter(({ link }) => isOnce(link))
    .map(({ link }) => measuresOf(vault, link));
  return offers.find((choices) => choices.length > 0) ?? [];
}

export function suggestFact(project: Project, source: Link | Bridge): Definition {
  const isLink = 'stereotype' in source;
  const owners = isLink
    ? source.parents.map(({ hub }) => hub)
    : keyColumnsOf(source).map(({ owner }) => owner);
  const dimensions = dimensionsOf(
    project,
    owners.map(({ id }) => id),
  );
  return {
    ...named(project, 'fact', isLink ? subjectOf(project, source) : subjectOfDerived(source)),
    source: source.id,
    satellites: isLink ? measuresOf(project.vault, source) : measuresOfPath(project.vault, source),
    dimensions: uniqueBy(dimensions, ({ definition }) => definition.parent).map(({ id }) => id),
  };
}

/** A way through a link, from one of its hubs to another. */
export interface Crossing {
  readonly link: Link;
  readonly from: LinkParent;
  readonly to: LinkParent;
}

/** The ways on from a hub, or through a link. A link with one hub leads back to it. */
export function crossings(vault: Vault, id: string): Crossing[] {
  const own = vault.tables.get(id);
  const links = own?.table.stereotype === 'lnk' ? [own] : (vault.children.get(id) ?? []);
  return links.flatMap(({ table: link, draft }) => {
    if (link.stereotype !== 'lnk' || draft) return [];
    const starts = link.parents.filter(({ hub }) => hub.id === id || link.id === id);
    return starts.flatMap((from) =>
      link.parents
        .filter((to) => to !== from || link.parents.length === 1)
        .map((to) => ({ link, from, to })),
    );
  });
}

export function stepOf({ link, from, to }: Crossing): StepChoice {
  return { link: link.id, from: from.column.toLowerCase(), to: to.column.toLowerCase() };
}

export function suggestBridge(project: Project, first: Crossing, snapshots: Snapshots): Definition {
  const base = named(project, 'bridge', subjectOf(project, first.from.hub));
  return { ...base, path: [stepOf(first)], snapshots };
}
