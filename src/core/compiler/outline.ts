import type { CompareCriteria } from '../dvpd/document-schema';
import type { Profile } from '../dvpd/profile';
import type { SqlTexts } from '../dvpd/sql-texts';
import type { JsonObject, JsonPath } from '../json/json-value';

// What a document declares, with defaults filled in. An outline exists even while the document has
// errors, so the canvas can draw it. Table and schema names are in lower case; column and relation
// names in upper case; field names as written.

export const MAIN_RELATION = '/';
export const EVERY_RELATION = '*';

/** A JSON object of the document. */
interface Declared {
  readonly path: JsonPath;
  readonly raw: JsonObject;
}

export interface Field extends Declared {
  readonly name: string;
  readonly type: string;
  readonly comment: string | undefined;
  /** `field_value`: such a field is not delivered. */
  readonly constant: string | undefined;
  /** Read it through `hardRuleOf`. */
  readonly hardRule: SqlTexts | undefined;
  /** Not delivered: its hard rule computes it from other fields. */
  readonly isComputed: boolean;
  readonly isIgnored: boolean;
  readonly mappings: readonly Mapping[];
}

/** One entry of a field's `targets`. */
export interface Mapping extends Declared {
  readonly field: string;
  readonly table: string;
  /** Undefined when the field holds the table's hash key (`use_as_key_hash`). */
  readonly column: DataColumnSettings | undefined;
  /** Never empty: a mapping that names none serves the main relation. */
  readonly relations: readonly string[];
  readonly namesRelations: boolean;
}

export interface DataColumnSettings {
  readonly name: string;
  readonly type: string;
  readonly comment: string | undefined;
  readonly isExcludedFromKey: boolean;
  readonly isExcludedFromChangeDetection: boolean;
  readonly isUpdatedOnEveryLoad: boolean;
  readonly isMultiActiveKey: boolean | undefined;
  readonly keyPriority: number;
  readonly diffPriority: number;
  readonly positionPriority: number;
  readonly rowOrderPriority: number;
}

export interface DataColumn extends DataColumnSettings {
  readonly class: 'business_key' | 'dependent_child_key' | 'content' | 'content_untracked';
  /** The first one gives the column its settings. */
  readonly mappings: readonly [Mapping, ...Mapping[]];
}

export interface TechnicalColumn {
  readonly name: string;
  readonly type: string;
  readonly class:
    | 'meta_load_date'
    | 'meta_load_process_id'
    | 'meta_record_source'
    | 'meta_deletion_flag'
    | 'meta_load_enddate'
    | 'key'
    | 'diff_hash';
}

export interface ParentKeyColumn {
  readonly name: string;
  readonly type: string;
  readonly class: 'parent_key';
  readonly parent: Hub | Link;
}

export type Column = DataColumn | TechnicalColumn | ParentKeyColumn;

interface TableBase extends Declared {
  /** `schema.name`, which identifies the table across pipelines. */
  readonly id: string;
  readonly name: string;
  readonly schema: string;
  readonly storageComponent: string;
  readonly comment: string | undefined;
  readonly profile: Profile;
  /** Declared only as a parent: the pipeline neither creates nor loads it. */
  readonly isStructural: boolean;
  /** In the order of their first mapping. */
  readonly dataColumns: readonly DataColumn[];
  readonly directKeys: readonly Mapping[];
}

export interface Hub extends TableBase {
  readonly stereotype: 'hub';
  readonly keyColumn: string;
}

export interface LinkParent {
  readonly hub: Hub;
  readonly relation: string | undefined;
  /** The link's column for the hub's key. */
  readonly column: string;
  readonly path: JsonPath;
  /** Undefined for a parent that is declared by its name alone. */
  readonly raw: JsonObject | undefined;
}

export interface Link extends TableBase {
  readonly stereotype: 'lnk';
  readonly keyColumn: string;
  readonly parents: readonly LinkParent[];
  readonly isMeantWithoutSatellite: boolean;
}

export interface Satellite extends TableBase {
  readonly stereotype: 'sat';
  readonly parent: Hub | Link;
  readonly isMultiActive: boolean;
  readonly compareCriteria: CompareCriteria;
  readonly isEnddated: boolean;
  readonly hasDeletionFlag: boolean;
  readonly diffHashColumn: string | undefined;
  readonly drivingKeys: readonly string[] | undefined;
  readonly trackedRelation: string | undefined;
}

export interface Reference extends TableBase {
  readonly stereotype: 'ref';
  readonly isEnddated: boolean;
  readonly diffHashColumn: string | undefined;
}

export type Table = Hub | Link | Satellite | Reference;

export interface Stage extends Declared {
  readonly schema: string;
  readonly table: string;
  readonly storageComponent: string;
}

export interface Outline {
  readonly file: string;
  readonly raw: JsonObject;
  readonly name: string;
  readonly recordSource: string;
  readonly profile: Profile;
  readonly stages: readonly Stage[];
  readonly fields: readonly Field[];
  /** Parents before their children. */
  readonly tables: readonly Table[];
  /** The names of the tables that an error kept from being read in full. */
  readonly incomplete: ReadonlySet<string>;
}

export function tableId(schema: string, name: string): string {
  return `${schema}.${name}`.toLowerCase();
}

export function parentsOf(table: Table): (Hub | Link)[] {
  if (table.stereotype === 'lnk') return table.parents.map(({ hub }) => hub);
  return table.stereotype === 'sat' ? [table.parent] : [];
}

/** The hub or link whose keys the table's rows have. A reference table has none, and gives itself. */
export function keyOwnerOf<T extends Table>(table: T): Exclude<T, Satellite> | Hub | Link;
export function keyOwnerOf(table: Table): Table {
  return table.stereotype === 'sat' ? table.parent : table;
}

export function mappingsOf(table: Table): Mapping[] {
  const mappings: Mapping[] = [];
  for (const column of table.dataColumns) for (const each of column.mappings) mappings.push(each);
  return mappings.concat(table.directKeys);
}

export function isEffectivity(table: Table): boolean {
  return table.stereotype === 'sat' && table.dataColumns.length === 0;
}
