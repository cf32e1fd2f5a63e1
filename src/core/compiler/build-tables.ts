import { groupBy } from '../collections';
import { linkParentSchema, STEREOTYPES, type Stereotype } from '../dvpd/document-schema';
import type { Profile } from '../dvpd/profile';
import { readEntry } from '../dvpd/read-entry';
import { isJsonObject, type JsonPath } from '../json/json-value';
import type { Report } from '../problem';
import { quoted, suggestion } from '../wording';
import { defaultDiffHashColumn, defaultKeyColumn, defaultParentColumn } from './default-names';
import {
  type DataColumn,
  type DataColumnSettings,
  type Hub,
  type Link,
  type LinkParent,
  type Mapping,
  type Reference,
  type Satellite,
  type Table,
  tableId,
} from './outline';
import type { TableDeclaration, TableDeclarations } from './read-tables';

// A search for a near name reads every table, so a flood of errors goes without.
export const MOST_SUGGESTIONS = 200;

interface TableContext {
  readonly report: Report;
  profileOf(declaration: TableDeclaration): Profile;
  mappingsOf(table: string): readonly Mapping[];
  /** Reports a name that no table has. */
  findTable(name: string, place: JsonPath): Table | TableDeclaration | undefined;
}

/** Joins declarations and mappings into tables that point at their parents. */
export function buildTables(
  { byName: declarations, isWhole }: TableDeclarations,
  mappings: readonly Mapping[],
  profileOf: TableContext['profileOf'],
  report: Report,
): Table[] {
  const tables = new Map<string, Table>();
  const mappingsByTable = groupBy(mappings, (mapping) => mapping.table);
  const context: TableContext = {
    report,
    profileOf,
    mappingsOf: (table) => mappingsByTable.get(table) ?? [],
    findTable(name, place) {
      if (isWhole && !declarations.has(name)) {
        const candidates = report.problems.length < MOST_SUGGESTIONS ? declarations.keys() : [];
        const advice = suggestion(name, candidates, 'Add it to "data_vault_model".');
        report.error('unknown-table', place, `No table ${quoted(name)} is declared. ${advice}`);
      }
      return tables.get(name) ?? declarations.get(name);
    },
  };
  for (const { table, path } of mappings) context.findTable(table, [...path, 'table_name']);
  for (const stereotype of STEREOTYPES) {
    for (const declaration of declarations.values()) {
      if (declaration?.value.table_stereotype !== stereotype) continue;
      const table = buildTable(declaration, context);
      if (table) tables.set(table.name, table);
    }
  }
  return [...tables.values()];
}

/** Undefined for a satellite without a usable parent. */
export function buildTable(
  declaration: TableDeclaration,
  context: TableContext,
): Table | undefined {
  const { value, name } = declaration;
  const base = tableBase(declaration, context);
  switch (value.table_stereotype) {
    case 'hub': {
      const keyColumn = value.hub_key_column_name?.toUpperCase() ?? defaultKeyColumn('hub', name);
      return { stereotype: 'hub', ...base, keyColumn };
    }
    case 'lnk':
      return {
        stereotype: 'lnk',
        ...base,
        keyColumn: value.link_key_column_name?.toUpperCase() ?? defaultKeyColumn('lnk', name),
        parents: base.isStructural ? [] : linkParents(declaration, context),
        isMeantWithoutSatellite: value.is_link_without_sat ?? false,
      };
    case 'sat':
      return buildSatellite(declaration, base, context);
    case 'ref':
      return buildReference(declaration, base);
  }
}

type TableBase = Omit<Hub, 'stereotype' | 'keyColumn'>;

function tableBase(declaration: TableDeclaration, context: TableContext): TableBase {
  const { value, raw, path, name, schema, storageComponent } = declaration;
  const mappings = context.mappingsOf(name);
  const byColumn = groupBy(mappings, (mapping) => mapping.column?.name);
  const dataColumns = [...byColumn.values()].flatMap((group): DataColumn[] => {
    const settings = group[0].column;
    if (!settings) return [];
    return [{ class: columnClass(value.table_stereotype, settings), mappings: group, ...settings }];
  });
  const isParent = value.table_stereotype === 'hub' || value.table_stereotype === 'lnk';
  return {
    id: tableId(schema, name),
    name,
    schema,
    storageComponent: value.storage_component?.toLowerCase() ?? storageComponent,
    comment: value.table_comment,
    profile: context.profileOf(declaration),
    isStructural: isParent && (value.is_only_structural_element ?? false),
    dataColumns,
    directKeys: byColumn.get(undefined) ?? [],
    raw,
    path,
  };
}

function columnClass(stereotype: Stereotype, column: DataColumnSettings): DataColumn['class'] {
  if (stereotype === 'hub' || stereotype === 'lnk') {
    if (column.isExcludedFromKey) return 'content_untracked';
    return stereotype === 'hub' ? 'business_key' : 'dependent_child_key';
  }
  const isUntracked = column.isExcludedFromChangeDetection || column.isUpdatedOnEveryLoad;
  return isUntracked ? 'content_untracked' : 'content';
}

function linkParents(
  { value, raw, path, name }: TableDeclaration,
  context: TableContext,
): LinkParent[] {
  const { report } = context;
  const listPath = [...path, 'link_parent_tables'];
  // A value of the wrong type has been reported already.
  if (raw.link_parent_tables == null || value.link_parent_tables?.length === 0) {
    const message = `The link ${quoted(name)} connects nothing. List its hubs in "link_parent_tables".`;
    report.error('link-without-parents', listPath, message);
  }
  return (value.link_parent_tables ?? []).flatMap((item, index) => {
    const itemPath = [...listPath, index];
    const isName = typeof item === 'string';
    if (!isName && !isJsonObject(item)) {
      const message = 'A parent must be the name of a hub, or an object with "table_name".';
      report.error('wrong-type', itemPath, message);
      return [];
    }
    const entry = readEntry(
      linkParentSchema,
      isName ? { table_name: item } : item,
      itemPath,
      report,
    );
    if (!entry) return [];
    const place = isName ? itemPath : [...itemPath, 'table_name'];
    const hub = context.findTable(entry.value.table_name.toLowerCase(), place);
    if (!hub) return [];
    if (!('stereotype' in hub) || hub.stereotype !== 'hub') {
      const message = `${quoted(hub.name)} is not a hub, and a link connects only hubs. Name a hub here.`;
      report.error('link-parent-not-hub', place, message);
      return [];
    }
    const relation = entry.value.relation_name?.toUpperCase();
    const column =
      entry.value.hub_key_column_name_in_link?.toUpperCase() ??
      defaultParentColumn(hub.keyColumn, relation);
    return { hub, relation, column, path: itemPath, raw: isName ? undefined : entry.raw };
  });
}

function satelliteParent(
  { value, raw, path, name }: TableDeclaration,
  context: TableContext,
): Hub | Link | undefined {
  const place = [...path, 'satellite_parent_table'];
  if (value.satellite_parent_table === undefined) {
    const message = `The satellite ${quoted(name)} has no parent. Name its hub or link in "satellite_parent_table".`;
    if (raw.satellite_parent_table == null)
      context.report.error('satellite-without-parent', place, message);
    return undefined;
  }
  const parent = context.findTable(value.satellite_parent_table.toLowerCase(), place);
  if (!parent || 'keyColumn' in parent) return parent;
  const message = `${quoted(parent.name)} is neither a hub nor a link, so it cannot have a satellite. Name a hub or a link here.`;
  context.report.error('satellite-parent-kind', place, message);
  return undefined;
}

function buildSatellite(
  declaration: TableDeclaration,
  base: TableBase,
  context: TableContext,
): Satellite | undefined {
  const { value, name, path } = declaration;
  if (value.is_only_structural_element) {
    const message =
      'Only a hub or link can be a structural element. Remove this key from the satellite.';
    context.report.error(
      'structural-satellite',
      { keyOf: [...path, 'is_only_structural_element'] },
      message,
    );
  }
  const parent = satelliteParent(declaration, context);
  if (!parent) return undefined;
  const defaults = base.profile.settings;
  const isMultiActive = value.is_multiactive ?? false;
  const compareCriteria = value.compare_criteria ?? base.profile.compareCriteria;
  const comparesContent =
    base.dataColumns.length > 0 && compareCriteria !== 'key' && compareCriteria !== 'none';
  const usesDiffHash = comparesContent && (value.uses_diff_hash ?? defaults.uses_diff_hash_default);
  const diffHashColumn =
    value.diff_hash_column_name?.toUpperCase() ?? defaultDiffHashColumn(name, isMultiActive);
  return {
    stereotype: 'sat',
    ...base,
    parent,
    isMultiActive,
    compareCriteria,
    isEnddated: value.is_enddated ?? defaults.is_enddated_default,
    hasDeletionFlag: value.has_deletion_flag ?? defaults.has_deletion_flag_default,
    diffHashColumn: usesDiffHash ? diffHashColumn : undefined,
    drivingKeys: value.driving_keys?.map((key) => key.toUpperCase()),
    trackedRelation: value.tracked_relation_name?.toUpperCase(),
  };
}

function buildReference({ value, name }: TableDeclaration, base: TableBase): Reference {
  const defaults = base.profile.settings;
  const usesDiffHash = value.uses_diff_hash ?? defaults.uses_diff_hash_default;
  const diffHashColumn =
    value.diff_hash_column_name?.toUpperCase() ?? defaultDiffHashColumn(name, false);
  return {
    stereotype: 'ref',
    ...base,
    isEnddated: value.is_enddated ?? defaults.is_enddated_default,
    diffHashColumn: usesDiffHash ? diffHashColumn : undefined,
  };
}
