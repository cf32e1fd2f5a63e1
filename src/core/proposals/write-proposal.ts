import { groupBy } from '../collections';
import { defaultDiffHashColumn, defaultParentColumn } from '../compiler/default-names';
import { EVERY_RELATION, MAIN_RELATION, tableId } from '../compiler/outline';
import { entryIn } from '../edits/declare';
import { type FileEdit, inFile } from '../edits/edit';
import { parentEntry } from '../edits/links';
import { relationNames, targetFor } from '../edits/targets';
import { byteLength } from '../generate/names';
import type { JsonEdit } from '../json/edit-json';
import type { JsonObject } from '../json/json-value';
import { isMarkedPersonal, PERSONAL_KEY } from '../model/personal';
import { freeName } from '../project/naming';
import type { Project } from '../project/project';
import { distinctEnds, type End, endKey, type PlannedHub } from './hubs';
import { columnNamer, MOST_BYTES, shortened } from './names';
import {
  endsOf,
  linksOf,
  type PlannedLink,
  type PlannedSatellite,
  type Proposal,
} from './proposal';
import { typeOf } from './source';

/** The types of each hub's key columns, wide enough for every source that feeds it. */
export type KeyTypes = ReadonlyMap<PlannedHub, readonly string[]>;

interface Use {
  /** Undefined when the document feeds the hub in only this way. */
  readonly relation: string | undefined;
  /** The link's column for it. */
  readonly column: string;
}

/** Collects the tables and targets of one document, so that it is written in one pass. */
class DocumentPlan {
  readonly tables: { schema: string; entry: JsonObject }[] = [];
  readonly targets = new Map<string, JsonObject[]>();
  private readonly uses = new Map<string, Use>();

  constructor(
    private readonly project: Project,
    private readonly proposal: Proposal,
  ) {}

  addHub(hub: PlannedHub, ends: readonly End[], types: readonly string[]): void {
    const { source, centre } = this.proposal;
    const entry = hub.existing
      ? entryIn(source.outline, hub.existing)
      : {
          table_name: hub.name,
          table_stereotype: 'hub',
          table_comment: hub.owner && commentOf(hub.owner),
          hub_key_column_name: hub.keyColumn,
        };
    this.tables.push({ schema: hub.schema, entry });
    const taken = new Set<string>();
    const room = MOST_BYTES - byteLength(`${hub.keyColumn}__99`);
    const main =
      centre.kind === 'hub' && centre.end.hub === hub ? ends[0] : ends.find(({ role }) => !role);
    for (const end of ends) {
      const wanted = end === main ? MAIN_RELATION : shortened(end.role ?? 'other', room);
      const role = freeName(wanted, (each) => taken.has(each));
      taken.add(role);
      const relation = ends.length > 1 ? role : undefined;
      this.uses.set(endKey(end), {
        relation: relation?.toUpperCase(),
        column: defaultParentColumn(hub.keyColumn, role).toUpperCase(),
      });
      for (const [index, column] of hub.columns.entries()) {
        const name = end.fields[index] ?? '';
        const field = { name, type: typeOf(source, name) };
        const type = types[index] ?? column.type;
        this.map(name, targetFor(hub, { ...column, type }, field, [relation ?? MAIN_RELATION]));
      }
    }
  }

  addLink(link: PlannedLink): void {
    const { source, centre } = this.proposal;
    const parents = link.ends.flatMap((end) => {
      const use = this.uses.get(endKey(end));
      return use ? { ...use, end } : [];
    });
    this.addTable(link.name, 'lnk', {
      table_comment: link === centre ? commentOf(source) : undefined,
      link_key_column_name: link.keyColumn,
      link_parent_tables: parents.map(({ end: { hub }, column, relation }) =>
        parentEntry({ name: hub.name, keyColumn: hub.keyColumn.toUpperCase() }, column, relation),
      ),
    });
    const hasRoles = parents.some(({ relation }) => relation !== undefined);
    const columns = this.mapColumns(
      link.name,
      link.dependentKeys,
      [link.keyColumn, ...parents.map(({ column }) => column)],
      () => ({
        relation_names: relationNames([hasRoles ? EVERY_RELATION : MAIN_RELATION]),
      }),
    );
    const drivers = link.drivers?.map((end) => this.uses.get(endKey(end))?.column ?? '');
    const drivingKeys = drivers && [...drivers, ...columns].map((name) => name.toLowerCase());
    for (const satellite of link.satellites) this.addSatellite(satellite, link, drivingKeys);
  }

  addSatellite(
    satellite: PlannedSatellite,
    parent: { name: string; keyColumn: string },
    drivingKeys?: readonly string[],
  ): void {
    const { name, fields, isMultiActive, activeKey } = satellite;
    const { settings } = this.proposal.source.outline.profile;
    const needsFlag = fields.length === 0 || drivingKeys !== undefined;
    this.addTable(name, 'sat', {
      satellite_parent_table: parent.name,
      is_multiactive: isMultiActive || undefined,
      has_deletion_flag: (needsFlag && !settings.has_deletion_flag_default) || undefined,
      driving_keys: drivingKeys,
      ...this.diffHash(name, fields, isMultiActive),
    });
    this.mapContent(name, fields, isMultiActive ? activeKey : [], [
      parent.keyColumn,
      defaultDiffHashColumn(name, isMultiActive),
    ]);
  }

  addReference(name: string, fields: readonly string[]): void {
    this.addTable(name, 'ref', {
      table_comment: commentOf(this.proposal.source),
      is_enddated: true,
      ...this.diffHash(name, fields, false),
    });
    this.mapContent(name, fields, [], [defaultDiffHashColumn(name, false)]);
  }

  /** The reference compiler wants the name spelled out. A hash of no column makes no sense. */
  private diffHash(table: string, fields: readonly string[], isMultiActive: boolean): JsonObject {
    if (fields.length === 0) return {};
    if (fields.every((field) => this.isUntracked(field))) return { uses_diff_hash: false };
    return { diff_hash_column_name: defaultDiffHashColumn(table, isMultiActive).toLowerCase() };
  }

  private isUntracked(field: string): boolean {
    const { source, key } = this.proposal;
    return source.effects.get(field) === 'no-change' && !key.fields.includes(field);
  }

  private mapContent(
    table: string,
    fields: readonly string[],
    activeKey: readonly string[],
    reserved: readonly string[],
  ): void {
    this.mapColumns(table, fields, reserved, (field) => ({
      is_multi_active_key: activeKey.includes(field) || undefined,
      exclude_from_change_detection: this.isUntracked(field) || undefined,
    }));
  }

  private mapColumns(
    table: string,
    fields: readonly string[],
    reserved: readonly string[],
    settings: (field: string) => JsonObject,
  ): string[] {
    const nameOf = columnNamer(this.proposal.source.outline.profile, reserved);
    return fields.map((field) => {
      const name = nameOf(field);
      this.map(field, {
        table_name: table,
        column_name: name === field ? undefined : name,
        ...settings(field),
      });
      return name;
    });
  }

  private addTable(name: string, stereotype: string, properties: JsonObject): void {
    const schema = this.project.manifest.naming.schema.toLowerCase();
    const drawn = this.project.vault.tables.get(tableId(schema, name))?.table.comment;
    const entry = { table_name: name, table_stereotype: stereotype, ...properties };
    this.tables.push({ schema, entry: drawn ? { ...entry, table_comment: drawn } : entry });
  }

  private map(field: string, target: JsonObject): void {
    this.targets.set(field, [...(this.targets.get(field) ?? []), target]);
  }
}

function commentOf({ outline }: Proposal['source']): string | undefined {
  const comment = outline.raw.pipeline_comment;
  return typeof comment === 'string' ? comment : undefined;
}

/** The edits that turn an unmapped document into the proposed one. */
export function proposalEdits(
  project: Project,
  proposal: Proposal,
  keyTypes: KeyTypes,
): FileEdit[] {
  const { source, centre, ignored } = proposal;
  const plan = new DocumentPlan(project, proposal);
  for (const [hub, ends] of groupBy(distinctEnds(endsOf(proposal)), (end) => end.hub)) {
    plan.addHub(hub, ends, keyTypes.get(hub) ?? []);
  }
  if (centre.kind === 'reference') plan.addReference(centre.name, centre.fields);
  if (centre.kind === 'hub')
    for (const each of centre.satellites) plan.addSatellite(each, centre.end.hub);
  for (const link of linksOf(proposal)) plan.addLink(link);

  const fields = [...source.fields.values()].map(
    ({ name, path }): JsonEdit =>
      ignored.includes(name)
        ? { path: [...path, 'xvw_ignored'], set: true }
        : { path: [...path, 'targets'], set: plan.targets.get(name) ?? [] },
  );
  const markers = [...source.fields.values()]
    .filter((field) => source.personal.has(field.name) && !isMarkedPersonal(field))
    .map(({ path }): JsonEdit => ({ path: [...path, PERSONAL_KEY], set: true }));
  const model = [...groupBy(plan.tables, ({ schema }) => schema)].map(([schema, tables]) => ({
    schema_name: schema,
    tables: tables.map(({ entry }) => entry),
  }));
  return inFile(source.file, [...fields, ...markers, { path: ['data_vault_model'], set: model }]);
}
