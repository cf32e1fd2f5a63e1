import type { DataColumn, Hub, Link, LinkParent, Satellite } from '../compiler/outline';
import type { JsonPath } from '../json/json-value';
import type { Problem } from '../problem';
import { fileName } from '../project/paths';
import { type Name, name } from '../sql/fragment';
import type { Definition, DerivedKind } from './definitions';

export const SNAPSHOT = 'dv_snapshot';
export const VERSION = 'dv_version';
export const IS_CURRENT = 'dv_is_current';
export const IS_DELETED = 'dv_is_deleted';

/** A column that a derived one comes from: of the vault, and so in upper case. */
export interface Origin {
  readonly table: string;
  readonly column: string;
}

export interface DerivedColumn {
  /** In lower case. */
  readonly name: string;
  readonly type: string;
  readonly class: 'key' | 'parent_key' | 'business_key' | 'content' | 'technical';
  readonly comment?: string | undefined;
  /** Empty for a column that the schedule gives. */
  readonly origins: readonly Origin[];
}

/** A column that holds the keys of a hub or link. */
export interface KeyColumn {
  readonly name: string;
  /** What the link that it comes from calls it. */
  readonly column: string;
  readonly owner: Hub | Link;
}

/** A vault column under the name that it has in the derived table. */
export interface Carried {
  readonly column: DataColumn;
  readonly name: string;
}

export interface Content {
  readonly satellite: Satellite;
  readonly columns: readonly Carried[];
}

/** The satellites that say whether a link's relation holds. It does while one of them is active. */
export interface Effectivity {
  readonly satellites: readonly Satellite[];
  /** Otherwise a relation also holds while none of them has a row for it. */
  readonly needsRow: boolean;
}

export interface Step {
  readonly link: Link;
  readonly from: LinkParent;
  readonly to: LinkParent;
  readonly effectivity: Effectivity;
  /** The bridge's columns that this step fills. */
  readonly keys: readonly KeyColumn[];
}

interface Common<K extends DerivedKind> {
  /** `schema.name`, as for a table of the vault. */
  readonly id: string;
  readonly kind: K;
  readonly schema: string;
  readonly name: string;
  readonly comment: string | undefined;
  readonly definition: Definition<K>;
  /** In vaultwright.json. */
  readonly path: JsonPath;
  readonly columns: readonly DerivedColumn[];
  /** The ids of the tables that it reads, which may be derived ones. */
  readonly reads: readonly string[];
  /** With an error, the rest holds what could be read, and there is no SQL. */
  readonly problems: readonly Problem[];
}

export interface Pit extends Common<'pit'> {
  readonly parent: Hub | Link | undefined;
  readonly pointers: readonly {
    readonly satellite: Satellite;
    readonly key: string;
    readonly date: string;
  }[];
}

export interface Bridge extends Common<'bridge'> {
  readonly steps: readonly Step[];
}

export interface Dimension extends Common<'dimension'> {
  readonly parent: Hub | Link | undefined;
  /** The column that facts refer to. */
  readonly key: string;
  readonly parentColumns: readonly { readonly column: string; readonly name: string }[];
  readonly content: readonly Content[];
}

export interface Fact extends Common<'fact'> {
  readonly source:
    | { readonly link: Link; readonly effectivity: Effectivity }
    | { readonly bridge: Bridge }
    | undefined;
  readonly keys: readonly KeyColumn[];
  /** The dependent child keys and other columns of the links. */
  readonly linkColumns: readonly {
    readonly key: KeyColumn;
    readonly columns: readonly Carried[];
  }[];
  readonly content: readonly (Content & {
    readonly key: KeyColumn;
    /** The link through which the satellite's numbers can be on several rows. */
    readonly repeatedBy: Link | undefined;
  })[];
  readonly references: readonly {
    readonly dimension: Dimension;
    readonly key: KeyColumn;
    readonly name: string;
  }[];
}

export type DerivedTable = Pit | Bridge | Dimension | Fact;

/** These are tables that a refresh fills. The others are views. */
export function isRefreshed(table: DerivedTable): table is Pit | Bridge {
  return table.kind === 'pit' || table.kind === 'bridge';
}

export function kindLabel({ definition }: Pick<DerivedTable, 'definition'>): string {
  if (definition.kind === 'dimension') return `Type ${definition.type} dimension`;
  return { pit: 'Point-in-time table', bridge: 'Bridge', fact: 'Fact' }[definition.kind];
}

export function derivedName(table: DerivedTable): Name {
  return name(table.schema, table.name);
}

export function refreshPath(table: DerivedTable): string {
  return `refresh/${fileName(table.name)}.sql`;
}

/** The columns by which its rows refer to hubs and links. A dimension is its parent's own row. */
export function keyColumnsOf(table: DerivedTable): readonly KeyColumn[] {
  if (table.kind === 'bridge') return table.steps.flatMap(({ keys }) => keys);
  if (table.kind === 'fact') return table.keys;
  const { parent: owner, columns } = table;
  if (table.kind === 'dimension' || !owner) return [];
  return [{ name: columns[1]?.name ?? '', column: owner.keyColumn, owner }];
}
