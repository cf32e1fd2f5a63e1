import {
  type DataColumn,
  type Hub,
  isEffectivity,
  type Link,
  type Satellite,
  type Table,
} from '../compiler/outline';
import { nameGiver } from '../generate/names';
import type { JsonPath } from '../json/json-value';
import { satellitesOf, type Vault } from '../model/vault';
import { Report } from '../problem';
import { MANIFEST_PATH } from '../project/paths';
import { isCounter } from '../staging/counters';
import { quoted, suggestion } from '../wording';
import type { ContentChoice, DefinitionEntry } from './definitions';
import type {
  Carried,
  Content,
  DerivedColumn,
  DerivedTable,
  Effectivity,
  Origin,
} from './derived-table';

/** What a definition can refer to. */
export interface Scope {
  readonly vault: Vault;
  readonly derived: ReadonlyMap<string, DerivedTable>;
}

const WORDS = { hub: 'a hub', lnk: 'a link', sat: 'a satellite', ref: 'a reference table' };

export function originOf(table: Table, column: string): Origin {
  return { table: table.id, column: column.toUpperCase() };
}

export function loadDateOf(table: Table): Origin {
  return originOf(table, table.profile.settings.load_date_column_name);
}

/** Turns one definition's names into tables and columns, and remembers what it has looked up. */
export class Resolution {
  readonly report = new Report(MANIFEST_PATH);
  readonly columns: DerivedColumn[] = [];
  readonly reads = new Set<string>();
  private readonly checks: ((scope: Scope) => boolean)[] = [];
  private readonly names = new Set<string>();
  private readonly giveName = nameGiver();

  constructor(
    private readonly entry: DefinitionEntry,
    private scope: Scope | undefined,
  ) {}

  /** Lets go of the scope, and returns a test of whether another one would give the same result. */
  close(): (scope: Scope) => boolean {
    this.scope = undefined;
    return (scope) => this.checks.every((holds) => holds(scope));
  }

  lookUp<T>(question: (scope: Scope) => readonly T[]): readonly T[] {
    const answer = this.scope ? question(this.scope) : [];
    this.checks.push((scope) => {
      const now = question(scope);
      return now.length === answer.length && now.every((each, index) => each === answer[index]);
    });
    return answer;
  }

  refuse(place: JsonPath, message: string, code = 'bad-derived-table'): undefined {
    this.report.error(code, [...this.entry.path, ...place], message);
  }

  table<S extends Table['stereotype']>(
    id: string,
    place: JsonPath,
    ...stereotypes: S[]
  ): Extract<Table, { stereotype: S }> | undefined {
    const table = this.lookUp(({ vault }) => [vault.tables.get(id)])[0]?.table;
    if (!table) {
      const message = `The vault has no table ${quoted(id)}. Name one as schema.table.`;
      return this.refuse(place, message, 'unknown-table');
    }
    const isWanted = (each: Table): each is Extract<Table, { stereotype: S }> =>
      stereotypes.some((stereotype) => stereotype === each.stereotype);
    if (!isWanted(table)) {
      const wanted = stereotypes.map((stereotype) => WORDS[stereotype]).join(' or ');
      return this.refuse(place, `${quoted(id)} is ${WORDS[table.stereotype]}. Name ${wanted}.`);
    }
    this.reads.add(id);
    return table;
  }

  satellite(id: string, place: JsonPath, parents: readonly (Hub | Link)[]): Satellite | undefined {
    const satellite = this.table(id, place, 'sat');
    if (satellite && this.lookUp(({ vault }) => [vault.tables.get(id)?.draft !== undefined])[0]) {
      const message = `Nothing loads ${quoted(satellite.name)} yet. Map a column to it.`;
      return this.refuse(place, message, 'unknown-table');
    }
    if (!satellite || parents.some((parent) => parent.id === satellite.parent.id)) return satellite;
    const message = `${quoted(satellite.name)} describes ${quoted(satellite.parent.name)}, whose key ${quoted(this.entry.definition.name)} does not have. Remove it here.`;
    return this.refuse(place, message, 'unreachable-table');
  }

  /** Adds a column, and returns its name. Where that is taken, `prefix` sets it apart. */
  add(column: DerivedColumn, prefix?: string): string {
    const wanted = column.name.toLowerCase();
    const name = this.giveName(prefix && this.names.has(wanted) ? `${prefix}_${wanted}` : wanted);
    this.names.add(name);
    this.columns.push({ ...column, name });
    return name;
  }

  /** Keeps names for columns that are added last. Returns the function that adds them. */
  reserve(columns: readonly DerivedColumn[]): () => void {
    for (const { name } of columns) this.names.add(this.giveName(name));
    return () => this.columns.push(...columns);
  }

  addKey(name: string, owner: Hub | Link, origin: Origin, isOwn = false): string {
    const type = owner.profile.keyHash.columnType;
    return this.add({ name, type, class: isOwn ? 'key' : 'parent_key', origins: [origin] });
  }

  carry(table: Table, column: DataColumn, more: Partial<DerivedColumn> = {}): Carried {
    const { name, type, comment } = column;
    const origins = [originOf(table, name)];
    const own = column.class === 'business_key' ? 'business_key' : 'content';
    return {
      column,
      name: this.add({ name, type, comment, origins, class: own, ...more }, table.name),
    };
  }

  /** `more` overrides what the chosen columns would take from the satellite. */
  content(
    satellite: Satellite,
    { columns, names = {} }: ContentChoice,
    place: JsonPath,
    more: Partial<DerivedColumn> = {},
  ): Content {
    const offered = new Map(
      satellite.dataColumns
        .toSorted((a, b) => a.positionPriority - b.positionPriority)
        .map((column) => [column.name.toLowerCase(), column]),
    );
    const carried = (columns ?? [...offered.keys()]).flatMap((wanted, index) => {
      const column = offered.get(wanted);
      if (!column) {
        const message = `${quoted(satellite.name)} has no column ${quoted(wanted)}. ${suggestion(wanted, offered.keys(), 'Remove it here.')}`;
        return this.refuse([...place, 'columns', index], message, 'unknown-column') ?? [];
      }
      const name = Object.hasOwn(names, wanted) ? names[wanted] : undefined;
      if (name && this.names.has(name)) {
        const message = `Another column is called ${quoted(name)}. Choose another name.`;
        this.refuse([...place, 'names', wanted], message, 'name-collision');
      }
      return this.carry(satellite, column, { ...more, name: name ?? wanted });
    });
    return { satellite, columns: carried };
  }

  /** Unless some are chosen: the effectivity, driven and counter satellites, or else all of the link's. */
  effectivity(link: Link, chosen: readonly string[] | undefined, place: JsonPath): Effectivity {
    const tracks = (table: Table): boolean =>
      isEffectivity(table) ||
      isCounter(table) ||
      (table.stereotype === 'sat' && Boolean(table.drivingKeys?.length));
    const own = this.lookUp(({ vault }) => satellitesOf(vault, link.id)).flatMap(
      ({ table, draft }) => (draft ? [] : table),
    );
    const ids = chosen ?? (own.some(tracks) ? own.filter(tracks) : own).map(({ id }) => id);
    const satellites = ids.flatMap(
      (id, index) => this.satellite(id, [...place, 'effectivity', index], [link]) ?? [],
    );
    const [stored] = this.lookUp(({ vault }) => [vault.tables.get(link.id)]);
    const isTrackedByEveryLoad = stored?.declarations.every(
      ({ table, outline }) =>
        table.isStructural || outline.tables.some((each) => ids.includes(each.id) && tracks(each)),
    );
    return { satellites, needsRow: satellites.length > 0 && Boolean(isTrackedByEveryLoad) };
  }
}
