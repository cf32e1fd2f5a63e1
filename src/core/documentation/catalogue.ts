import { memoize } from '../collections';
import type { DialectName } from '../dialects/dialect-names';
import type { Stereotype } from '../dvpd/document-schema';
import type { Problem } from '../problem';
import type { Diagram } from '../project/diagram';
import type { Document, Project } from '../project/project';
import { canonicalType } from '../sql/data-type';

// What the site, the mapping and the metadata mart all describe: sources and tables with their
// columns, and the flows between columns.

export interface Entry {
  readonly kind: 'source' | Stereotype | 'derived';
  /** The kind in the field's words, such as "Multi-active satellite". */
  readonly label: string;
  /** Unique among all sources, or among all tables: a pipeline's name, or `schema.table`. */
  readonly id: string;
  readonly name: string;
  /** With its placeholders filled in. A source has none. */
  readonly schema: string | undefined;
  readonly description: string | undefined;
  readonly page: string;
  readonly facts: readonly (readonly [label: string, value: string])[];
  /** A table's by their names in upper case, and a source's as written. */
  readonly columns: Map<string, EntryColumn>;
  /** Why the page may say less than it should. */
  readonly gaps: string[];
  readonly problems: Problem[];
  readonly areas: Area[];
  /** A parent is referred to by key, and an input gives rows. */
  readonly parents: Set<Entry>;
  readonly children: Set<Entry>;
  readonly inputs: Set<Entry>;
  readonly outputs: Set<Entry>;
}

export interface Source extends Entry {
  readonly document: Document;
  /** The text of the query over the vault that it reads, if it is one. */
  readonly query: string | undefined;
}

export interface EntryColumn {
  readonly entry: Entry;
  readonly name: string;
  readonly type: string;
  readonly role: string;
  readonly description?: string;
  /** A field's constant, or the hard rule that gives the value. */
  readonly rule?: string;
  readonly isPersonal: boolean;
  readonly from: Flow[];
  readonly to: Flow[];
}

export const WAYS = {
  copy: 'copied',
  key: 'in the key',
  diff: 'in the diff hash',
  rule: 'by a hard rule',
  query: 'by a query',
  derived: 'derived',
} as const;

export interface Flow {
  readonly from: EntryColumn;
  readonly to: EntryColumn;
  readonly way: keyof typeof WAYS;
  /** Undefined for the main relation. */
  readonly relation: string | undefined;
}

export interface Area {
  readonly view: Diagram;
  readonly page: string;
  readonly tables: readonly Entry[];
}

export interface Catalogue {
  readonly project: Project;
  readonly dialect: DialectName;
  readonly name: string;
  readonly sources: readonly Source[];
  /** By the id that the model uses. Those of the vault come first. */
  readonly tables: ReadonlyMap<string, Entry>;
  readonly areas: readonly Area[];
  /** Errors and warnings. */
  readonly problems: readonly Problem[];
}

type Given = 'kind' | 'label' | 'id' | 'name' | 'schema' | 'description' | 'page' | 'facts';

export function newEntry(given: Pick<Entry, Given>): Entry {
  const [parents, children] = [new Set<Entry>(), new Set<Entry>()];
  const [inputs, outputs] = [new Set<Entry>(), new Set<Entry>()];
  const lists = { gaps: [], problems: [], areas: [] };
  return { ...given, ...lists, columns: new Map(), parents, children, inputs, outputs };
}

export function addColumn(
  entry: Entry,
  key: string,
  column: Omit<EntryColumn, 'entry' | 'from' | 'to'>,
): EntryColumn {
  const type = canonicalType(column.type).toLowerCase();
  const added = { ...column, type, entry, from: [], to: [] };
  entry.columns.set(key, added);
  return added;
}

export function addParent(child: Entry, parent: Entry | undefined): void {
  if (!parent) return;
  child.parents.add(parent);
  parent.children.add(child);
}

export function addInput(reader: Entry | undefined, input: Entry | undefined): void {
  if (!reader || !input || reader === input) return;
  reader.inputs.add(input);
  input.outputs.add(reader);
}

/** A column may have thousands of flows, and two columns one for each of thousands of relations. */
const relationsFrom = memoize((_: EntryColumn) => new Map<EntryColumn, Set<Flow['relation']>>());

/** A column that an error has kept out of the catalogue has no flow. */
export function addFlow(
  from: EntryColumn | undefined,
  to: EntryColumn | undefined,
  way: Flow['way'],
  relation?: string,
): void {
  if (!from || !to) return;
  const relations = relationsFrom(from).get(to) ?? new Set();
  if (relations.has(relation)) return;
  relationsFrom(from).set(to, relations.add(relation));
  const flow = { from, to, way, relation };
  from.to.push(flow);
  to.from.push(flow);
}

export function entriesOf({ sources, tables }: Catalogue): Entry[] {
  return [...sources, ...tables.values()];
}

export function presentFacts(facts: Record<string, string | false | undefined>): Entry['facts'] {
  return Object.entries(facts).flatMap(([label, value]) =>
    value ? [[label, value] as const] : [],
  );
}
