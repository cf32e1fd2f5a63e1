import { groupBy, memoize, uniqueBy } from '../collections';
import { isKeyPart } from '../compiler/columns';
import type { DataColumn, Hub, Link, Table } from '../compiler/outline';
import type { Hash } from '../compiler/pipeline';
import { isDependent, personalColumns } from '../model/personal';
import type { Vault, VaultTable } from '../model/vault';

/** A hub or link of which some rows are the person's. */
export interface Reached {
  readonly table: Hub | Link;
  /** 0 for the person's hub, 1 for its links, 2 for their dependent hubs, and so on. */
  readonly depth: number;
  /** For a link: the positions of the parents that make a row the person's. */
  readonly via: readonly number[];
  /** For a dependent hub: the links that name its rows, each with the hub's position. */
  readonly owners: { readonly link: Link; readonly position: number }[];
  /** Its key is made of a personal value, and so has to go as well. */
  readonly losesKey: boolean;
}

/** By table id, nearest first. */
export type Reach = ReadonlyMap<string, Reached>;

export function isLoaded({ declarations }: VaultTable): boolean {
  return declarations.some(({ table }) => !table.isStructural);
}

export function personalOf(vault: Vault, table: Table): DataColumn[] {
  const subject = vault.tables.get(table.id);
  return table.dataColumns.filter(({ name }) => subject && personalColumns(subject).has(name));
}

const pipelinesByFile = memoize(({ pipelines }: Vault) => groupBy(pipelines, ({ file }) => file));

/** Whether a parent's key is another parent's and more, as for a customer's numbered addresses. */
function extendsKey(vault: Vault, link: VaultTable, position: number, base: number): boolean {
  const fieldsOf = (hash: Hash | undefined): string[] =>
    hash?.parts.map(({ field }) => field.name) ?? [];
  return link.declarations
    .flatMap(({ outline }) => pipelinesByFile(vault).get(outline.file) ?? [])
    .flatMap(({ operations }) => operations.filter(({ table }) => table.id === link.id))
    .some(({ parentKeys }) => {
      const [own, other] = [fieldsOf(parentKeys[position]), fieldsOf(parentKeys[base])];
      return (
        other.length > 0 && own.length > other.length && other.every((each) => own.includes(each))
      );
    });
}

/** Follows links outwards only, so a row that two people share does not lead on to the other one. */
export function reachOf(vault: Vault, person: Hub): Reach {
  const reach = new Map<string, Reached>();
  const add = (table: Hub | Link, depth: number, via: readonly number[] = []): Reached => {
    const parents = table.stereotype === 'lnk' ? table.parents : [];
    const losesKey =
      personalOf(vault, table).some(isKeyPart) ||
      via.some((at) => reach.get(parents[at]?.hub.id ?? '')?.losesKey);
    const reached = { table, depth, via, owners: [], losesKey };
    reach.set(table.id, reached);
    return reached;
  };
  let hubs = [add(person, 0)];
  for (let depth = 1; hubs.length > 0; depth += 2) {
    const inner = new Set(hubs.map(({ table }) => table.id));
    const children = [...inner].flatMap((id) => vault.children.get(id) ?? []);
    hubs = [];
    for (const subject of uniqueBy(children, ({ id }) => id)) {
      const link = subject.table;
      if (link.stereotype !== 'lnk' || reach.has(link.id) || !isLoaded(subject)) continue;
      const via = link.parents.flatMap(({ hub }, at) => (inner.has(hub.id) ? at : []));
      add(link, depth, via);
      const leading = via.filter((at) => !isDependent(subject, at));
      for (const [position, parent] of link.parents.entries()) {
        const hub = vault.tables.get(parent.hub.id)?.table;
        const known = reach.get(parent.hub.id);
        if (hub?.stereotype !== 'hub' || (known && known.depth < depth)) continue;
        const follows = (at: number): boolean =>
          isDependent(subject, position) || extendsKey(vault, subject, position, at);
        if (!leading.some(follows)) continue;
        const dependent = known ?? add(hub, depth + 1);
        if (!known) hubs.push(dependent);
        dependent.owners.push({ link, position });
      }
    }
  }
  return reach;
}
