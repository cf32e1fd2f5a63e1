import { uniqueBy } from '../collections';
import { hashedColumns } from '../compiler/columns';
import { type Hub, MAIN_RELATION, type Outline, tableId } from '../compiler/outline';
import { hubFeeds } from '../edits/feed-hub';
import { subjectOf } from '../edits/table-names';
import type { FedColumn } from '../edits/targets';
import type { VaultTable } from '../model/vault';
import { applyPattern } from '../project/naming';
import type { Project } from '../project/project';
import { isSameSet, isSubset } from './field-sets';
import { columnNamer, type TableName, type TableNames } from './names';
import type { Reference } from './references';
import { supplied } from './row-keys';
import { type Source, typeOf } from './source';
import type { Survey } from './survey';
import { squashed } from './words';

export interface PlannedHub extends TableName {
  readonly id: string;
  readonly schema: string;
  readonly subject: string;
  /** In hashing order. */
  readonly columns: readonly FedColumn[];
  /** Set when the project has the hub already, loaded or only drawn. */
  readonly existing: VaultTable | undefined;
  /** The source that a new hub is made for. */
  readonly owner: Source | undefined;
}

/** Fields of a source that hold the key of a hub. */
export interface End {
  readonly hub: PlannedHub;
  readonly fields: readonly string[];
  readonly role: string | undefined;
}

export const endKey = ({ hub, fields }: End): string => JSON.stringify([hub.id, fields]);

export function distinctEnds(ends: readonly End[]): End[] {
  return uniqueBy(ends, endKey);
}

/** The hubs that the project has and those that are proposed, each as one object. */
export class Hubs {
  readonly byId = new Map<string, PlannedHub>();
  private readonly impliedHubs = new Map<string, PlannedHub>();

  constructor(
    private readonly project: Project,
    private readonly names: TableNames,
  ) {
    for (const existing of project.vault.tables.values()) {
      const { table, id } = existing;
      if (table.stereotype !== 'hub' || hashedColumns(table).length === 0) continue;
      this.byId.set(id, this.adopted(existing, table, hashedColumns(table)));
    }
  }

  /** A new hub whose key is like these fields of the source. */
  create(
    subjects: readonly string[],
    like: Source,
    fields: readonly string[],
    names = fields,
  ): PlannedHub {
    const { name, keyColumn } = this.names.claim('hub', subjects);
    const schema = this.project.manifest.naming.schema.toLowerCase();
    const id = tableId(schema, name);
    const columns = keyColumns(like, fields, names, keyColumn);
    const subject = subjectOf(this.project, { stereotype: 'hub', name });
    const owner = names === fields ? like : undefined;
    const hub = this.drawn(id, columns) ?? {
      id,
      name,
      keyColumn,
      schema,
      subject,
      columns,
      existing: undefined,
      owner,
    };
    this.byId.set(id, hub);
    return hub;
  }

  /** The hub of this id, if it takes a key like these fields. One that is only drawn takes any. */
  fitting(id: string, source: Source, fields: readonly string[]): PlannedHub | undefined {
    const hub = this.byId.get(id) ?? this.drawn(id, keyColumns(source, fields, fields, ''));
    if (hub) this.byId.set(id, hub);
    return hub?.columns.length === fields.length ? hub : undefined;
  }

  /** The hub of something that is referred to, but that no source describes. */
  implied({ from, fields, toFields }: Reference, subject: string): PlannedHub {
    const { naming } = this.project.manifest;
    const key = `${subject}\n${fields.length}`;
    const hub =
      this.impliedHubs.get(key) ??
      this.fitting(tableId(naming.schema, applyPattern(naming, 'hub', subject)), from, fields) ??
      this.create([subject], from, fields, [...toFields]);
    this.impliedHubs.set(key, hub);
    return hub;
  }

  /** The hubs that a modelled source feeds from these of its fields. */
  fedBy(source: Source, fields: readonly string[]): End[] {
    const all = this.feedsOf(source).filter((end) => isSubset(end.fields, fields));
    const whole = all.filter((end) => isSameSet(end.fields, fields));
    if (whole.length === 0) return all.length > 0 ? all : this.describedBy(source);
    return [whole.find((end) => isDescribed(source.outline, end)) ?? whole[0] ?? []].flat();
  }

  /** The hub that a modelled source has already made for the source that it refers to. */
  madeFor(source: Source, key: readonly string[], survey: Survey): End | undefined {
    const subject = squashed(source.decision.name ?? source.subject);
    // A reference to a link reaches that link's hubs, so open sources are looked through.
    const holders = new Map([[source, key]]);
    for (const [holder, held] of holders) {
      for (const reference of survey.neighbourhood(holder).incoming) {
        const { from } = reference;
        const fields = supplied(reference, held);
        if (!fields) continue;
        if (from.status !== 'modelled' && !holders.has(from)) holders.set(from, fields);
        const ends = this.feedsOf(from).filter((end) => isSameSet(end.fields, fields));
        const isTheOther = (end: End): boolean =>
          ends.length === 1 || !isDescribed(from.outline, end);
        const end =
          ends.find(({ hub }) => squashed(hub.subject) === subject) ??
          (holder === source ? ends.find(isTheOther) : undefined);
        if (!end) continue;
        const own = end.fields.flatMap((field) => key[fields.indexOf(field)] ?? []);
        return { hub: end.hub, fields: own, role: undefined };
      }
    }
    return undefined;
  }

  private describedBy(source: Source): End[] {
    return this.feedsOf(source)
      .filter((end) => isDescribed(source.outline, end))
      .slice(0, 1);
  }

  private feedsOf({ file, outline }: Source): End[] {
    return outline.tables.flatMap(({ id }) => {
      const hub = this.byId.get(id);
      if (!hub) return [];
      return hubFeeds(this.project, file, id)
        .filter(({ fields }) => fields.length === hub.columns.length)
        .map(({ fields, relation }) => ({
          hub,
          fields,
          role: relation === MAIN_RELATION ? undefined : relation.toLowerCase(),
        }));
    });
  }

  private drawn(id: string, columns: readonly FedColumn[]): PlannedHub | undefined {
    const existing = this.project.vault.tables.get(id);
    return existing?.draft && existing.table.stereotype === 'hub'
      ? this.adopted(existing, existing.table, columns)
      : undefined;
  }

  private adopted(existing: VaultTable, table: Hub, columns: readonly FedColumn[]): PlannedHub {
    const { id, name, schema } = table;
    const subject = subjectOf(this.project, table);
    return {
      id,
      name,
      schema,
      subject,
      keyColumn: table.keyColumn.toLowerCase(),
      columns,
      existing,
      owner: undefined,
    };
  }
}

function keyColumns(
  source: Source,
  fields: readonly string[],
  names: readonly string[],
  keyColumn: string,
): FedColumn[] {
  const nameOf = columnNamer(source.outline.profile, [keyColumn]);
  return fields.map((field, index) => ({
    name: nameOf(names[index] ?? field).toUpperCase(),
    type: typeOf(source, field),
    mappings: [{ raw: { prio_in_key_hash: fields.length > 1 ? index + 1 : undefined } }],
  }));
}

/** Whether the document's rows are about this hub: it has its satellite, or drives links by it. */
function isDescribed({ tables }: Outline, { hub, role }: End): boolean {
  return (
    role === undefined &&
    tables.some((table) => {
      if (table.stereotype !== 'sat') return false;
      const { parent, drivingKeys = [] } = table;
      if (parent.stereotype === 'hub') return parent.id === hub.id;
      return parent.parents.some(
        (each) => each.hub.id === hub.id && drivingKeys.includes(each.column),
      );
    })
  );
}

/** The key in the order of the hub's columns: by name where the names agree, else as it stands. */
export function aligned(hub: PlannedHub, key: readonly string[]): readonly string[] {
  const named = hub.columns.flatMap(
    ({ name }) => key.find((field) => squashed(field) === squashed(name)) ?? [],
  );
  return new Set(named).size === key.length ? named : key;
}
