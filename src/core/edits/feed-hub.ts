import { hashedColumns, isKeyPart } from '../compiler/columns';
import {
  EVERY_RELATION,
  type Hub,
  MAIN_RELATION,
  mappingsOf,
  type Outline,
  type Table,
} from '../compiler/outline';
import { hasRoles, mappedRelations } from '../compiler/relations';
import type { JsonEdit } from '../json/edit-json';
import { InputError } from '../problem';
import { snakeCase } from '../project/naming';
import type { Project } from '../project/project';
import { widerType } from '../sql/wider-type';
import { valueType } from '../staging/hard-rules';
import { quoted } from '../wording';
import { setColumnProperty } from './columns';
import { declare } from './declare';
import {
  chain,
  declaredIn,
  type Edit,
  editFiles,
  fieldOf,
  inFile,
  outlineOf,
  vaultTable,
} from './edit';
import { storedKeyFields } from './stored-keys';
import { claimColumnName, targetFor } from './targets';

/** Which fields of a source hold a hub's business key. */
export interface KeyChoice {
  readonly hub: string;
  /** One for each key column, in hashing order. For a hub without a key, they become its key. */
  readonly fields: readonly string[];
  /** Needed when the source already feeds the hub from other fields. */
  readonly role?: string;
}

interface HubFeed {
  readonly relation: string;
  readonly fields: readonly string[];
}

/** The ways in which one source feeds the hub, the main one first. */
export function hubFeeds(project: Project, file: string, id: string): HubFeed[] {
  const hub = declaredIn(project, file, id);
  if (!hub) return [];
  const feeds = mappedRelations(hub).map((relation) => ({
    relation,
    fields: hashedColumns(hub).flatMap(
      ({ mappings }) =>
        mappings.find(
          ({ relations }) => relations.includes(relation) || relations.includes(EVERY_RELATION),
        )?.field ?? [],
    ),
  }));
  return feeds.sort(
    (a, b) => Number(b.relation === MAIN_RELATION) - Number(a.relation === MAIN_RELATION),
  );
}

export function matchingFeed(
  project: Project,
  file: string,
  { hub, fields }: KeyChoice,
): HubFeed | undefined {
  return hubFeeds(project, file, hub).find((feed) => feed.fields.join('\n') === fields.join('\n'));
}

export function roleName(role: string | undefined): string | undefined {
  return snakeCase(role ?? '') || undefined;
}

/** Lets the source feed the hub from the chosen fields, unless it does so already. */
export function feedHub(file: string, choice: KeyChoice): Edit {
  return (project) => {
    if (matchingFeed(project, file, choice)) return project;
    const { table } = vaultTable(project, choice.hub);
    const feeds = hubFeeds(project, file, choice.hub);
    const keyColumns = hashedColumns(table);
    const outline = outlineOf(project, file);
    const fields = choice.fields.map((name) => fieldOf(outline, name));
    if (fields.length === 0 || (keyColumns.length > 0 && fields.length !== keyColumns.length)) {
      throw new InputError(
        `Choose a source column for each part of the key of ${quoted(table.name)}.`,
      );
    }
    // A source that has only the stored key so far now gives the business key that goes with it.
    const isFirst = feeds.every((feed) => feed.fields.length === 0 && !choice.role);
    const relation = isFirst ? MAIN_RELATION : freeRole(choice, feeds, table);
    const taken = new Set<string>();
    const targets = fields.map((field, index): JsonEdit => {
      const column = keyColumns[index];
      const append = column
        ? targetFor(table, column, field, [relation])
        : {
            table_name: table.name,
            column_name: claimColumnName(field, taken),
            column_type: valueType(field) === field.type ? undefined : valueType(field),
          };
      return { path: [...field.path, 'targets'], append };
    });
    // A key that is too narrow for the new source would send its rows to the rejects.
    const widenings = keyColumns.flatMap((column, index) => {
      const field = fields[index];
      const type = widerType(column.type, field ? valueType(field) : column.type);
      return type === column.type
        ? []
        : setColumnProperty(table.id, column.name, 'column_type', type);
    });
    const declared = declaredIn(project, file, table.id);
    const storedKeys =
      declared?.directKeys.length && !isFirst
        ? [storedKeyFor(project, outline, table, relation)]
        : [];
    const preparations =
      declared?.stereotype === 'hub' && !isFirst ? prepareForRole(outline, declared, feeds) : [];
    return chain(
      declare(file, table.id),
      (current) => editFiles(current, inFile(file, [...preparations, ...targets, ...storedKeys])),
      ...widenings,
    )(project);
  };
}

/** A source that delivers a hub's key ready-made must do so in every role. */
function storedKeyFor(project: Project, outline: Outline, hub: Table, relation: string): JsonEdit {
  const [field, rival] = storedKeyFields(project, outline, hub)
    .map((name) => fieldOf(outline, name))
    .filter(({ mappings }) => mappings.length === 0);
  if (!field || rival)
    throw new InputError(
      `${outline.name} gives the stored key of ${quoted(hub.name)}, so it needs one more such column for this role, and only one.`,
    );
  const append = { table_name: hub.name, use_as_key_hash: true, relation_names: [relation] };
  return { path: [...field.path, 'targets'], append };
}

function freeRole({ role }: KeyChoice, feeds: readonly HubFeed[], hub: Table): string {
  const name = roleName(role);
  if (!name)
    throw new InputError(
      `This source already feeds ${quoted(hub.name)}. Name the role of this second use.`,
    );
  if (feeds.some(({ relation }) => relation === name.toUpperCase())) {
    throw new InputError(
      `This source already feeds ${quoted(hub.name)} in the role ${quoted(name)}. Choose another.`,
    );
  }
  return name;
}

export function serveEveryRelation(
  table: Table,
  isConcerned = (_column: Table['dataColumns'][number]): boolean => true,
): JsonEdit[] {
  return table.dataColumns
    .filter((column) => isConcerned(column) && column.mappings.length === 1)
    .map(({ mappings: [{ path }] }) => ({
      path: [...path, 'relation_names'],
      set: [EVERY_RELATION],
    }));
}

/**
 * A link that names no role follows every relation of its hubs, so a second one would silently
 * add rows to it. This ties such links to the relation that they have had so far.
 */
function prepareForRole(outline: Outline, hub: Hub, feeds: readonly HubFeed[]): JsonEdit[] {
  if (feeds.length !== 1 || feeds[0]?.relation !== MAIN_RELATION) return [];
  const usesOnlyMain = (table: Table): boolean =>
    mappingsOf(table).every(({ relations }) =>
      relations.every((each) => each === MAIN_RELATION || each === EVERY_RELATION),
    );
  const links = outline.tables
    .filter((table) => table.stereotype === 'lnk')
    .filter((link) => !hasRoles(link) && link.parents.every((parent) => usesOnlyMain(parent.hub)));
  const pins = links.flatMap((link): JsonEdit[] => {
    const parent = link.parents.find((each) => each.hub === hub);
    if (!parent) return [];
    const entry = { table_name: hub.name, ...parent.raw, relation_name: MAIN_RELATION };
    return [{ path: parent.path, set: entry }, ...serveEveryRelation(link)];
  });
  return [...pins, ...serveEveryRelation(hub, (column) => !isKeyPart(column))];
}
