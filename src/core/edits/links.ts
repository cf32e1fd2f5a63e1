import { hashedColumns } from '../compiler/columns';
import { defaultParentColumn } from '../compiler/default-names';
import {
  EVERY_RELATION,
  type Hub,
  isEffectivity,
  type Link,
  MAIN_RELATION,
} from '../compiler/outline';
import { satellitesOf } from '../model/vault';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { addDraft, declare, newTableId } from './declare';
import { coverByRules } from './deletion-rules';
import { chain, declaredIn, type Edit, editFiles, fieldOf, outlineOf, vaultTable } from './edit';
import { feedHub, hubFeeds, type KeyChoice, matchingFeed, roleName } from './feed-hub';
import { subjectOf, suggestName } from './table-names';
import { targetFor } from './targets';

export function linkOf(project: Project, id: string): Link {
  const { table } = vaultTable(project, id);
  if (table.stereotype !== 'lnk') throw new InputError(`${quoted(table.name)} is not a link.`);
  return table;
}

export function hubOf(project: Project, id: string): Hub {
  const { table } = vaultTable(project, id);
  if (table.stereotype !== 'hub') throw new InputError(`${quoted(table.name)} is not a hub.`);
  return table;
}

export function columnForRole(hub: Hub, role: string | undefined): string {
  return defaultParentColumn(hub.keyColumn, roleName(role)?.toUpperCase());
}

/** A parent as a document declares it: by name alone where that says all. */
export function parentEntry(
  hub: Pick<Hub, 'name' | 'keyColumn'>,
  column: string,
  relation: string | undefined,
): unknown {
  const hasDefaultName = column === defaultParentColumn(hub.keyColumn, relation);
  if (relation === undefined && hasDefaultName) return hub.name;
  return {
    table_name: hub.name,
    relation_name: relation?.toLowerCase(),
    hub_key_column_name_in_link: hasDefaultName ? undefined : column.toLowerCase(),
  };
}

/** The relation must be named wherever the hub has another one than the main. */
export function relationFor(project: Project, file: string, choice: KeyChoice): string | undefined {
  const isPlain = hubFeeds(project, file, choice.hub).every(
    ({ relation }) => relation === MAIN_RELATION,
  );
  return isPlain ? undefined : matchingFeed(project, file, choice)?.relation;
}

/**
 * Lets a source load the link and its drawn effectivity. There is one key choice for each parent,
 * and a last one, naming the link itself, if it has dependent child keys.
 */
export function feedLink(file: string, id: string, keys: readonly KeyChoice[]): Edit {
  const choices = keys.filter(({ hub }) => hub !== id);
  return (before) => {
    if (declaredIn(before, file, id)) return before;
    const fed = chain(...choices.map((choice) => feedHub(file, choice)))(before);
    const link = linkOf(fed, id);
    if (link.parents.length === 0)
      throw new InputError(`Connect a hub to ${quoted(link.name)} first.`);
    const childKeys = hashedColumns(link).map((column, index) => {
      const field = fieldOf(
        outlineOf(fed, file),
        keys[choices.length]?.fields[index] ?? column.name,
      );
      return {
        file,
        path: [...field.path, 'targets'],
        append: targetFor(link, column, field, [EVERY_RELATION]),
      };
    });
    const relations = choices.map((choice) => relationFor(fed, file, choice));
    if (
      new Set(choices.map(({ hub }, index) => `${hub}\n${relations[index]}`)).size < choices.length
    ) {
      throw new InputError('A hub that takes part twice needs different columns for each role.');
    }
    const parents = link.parents.map(({ hub, column }, index) =>
      parentEntry(hub, column, relations[index]),
    );
    const effectivities = satellitesOf(fed.vault, id).filter(
      ({ table, draft }) =>
        draft && table.stereotype === 'sat' && isEffectivity(table) && table.trackedRelation,
    );
    return chain(
      declare(file, id, { link_parent_tables: parents }),
      (project) => editFiles(project, childKeys),
      ...effectivities.flatMap(({ table }) => [
        declare(file, table.id),
        coverByRules(file, table.name),
      ]),
    )(fed);
  };
}

/** For each parent, the source's feed in the parent's role, where that is beyond doubt. */
export function obviousKeys(project: Project, file: string, link: Link): (KeyChoice | undefined)[] {
  return link.parents.map(({ hub, relation }) => {
    const feeds = hubFeeds(project, file, hub.id);
    const isOnlyUse =
      feeds.length === 1 && link.parents.filter((each) => each.hub.id === hub.id).length === 1;
    const feed = isOnlyUse
      ? feeds[0]
      : feeds.find((each) => each.relation === (relation ?? MAIN_RELATION));
    return feed && { hub: hub.id, fields: feed.fields };
  });
}

/** A drawn link starts to load as soon as one source feeds all of its hubs. */
export function adoptDrawnLinks(file: string, hubId: string): Edit {
  return (project) => {
    const adoptions = (project.vault.children.get(hubId) ?? []).flatMap(({ table, draft }) => {
      if (!draft || table.stereotype !== 'lnk' || table.parents.length < 2) return [];
      const choices = obviousKeys(project, file, table);
      return choices.every((choice) => choice !== undefined)
        ? feedLink(file, table.id, choices)
        : [];
    });
    return chain(...adoptions)(project);
  };
}

interface NewLink {
  readonly name: string;
  readonly parents: readonly KeyChoice[];
  /** The source that loads it. Without one, the link is a draft and the key fields are unused. */
  readonly file: string | undefined;
  readonly hasEffectivity: boolean;
  /** Positions in `parents`. */
  readonly drivingParents: readonly number[];
}

export function addLink({ name, parents, file, hasEffectivity, drivingParents }: NewLink): Edit {
  return (project) => {
    const ends = parents.map(({ hub: id, role }) => {
      const hub = hubOf(project, id);
      return { hub, column: columnForRole(hub, role), relation: roleName(role)?.toUpperCase() };
    });
    if (new Set(ends.map(({ column }) => column)).size < ends.length) {
      throw new InputError('A hub that takes part twice needs a role to tell the two apart.');
    }
    const link = {
      stereotype: 'lnk',
      name,
      schema: ends[0]?.hub.schema ?? project.manifest.naming.schema,
      properties: {
        link_parent_tables: ends.map(({ hub, column, relation }) =>
          parentEntry(hub, column, relation),
        ),
      },
    } as const;
    const id = newTableId(link);
    const drivingKeys = ends
      .filter((_, index) => drivingParents.includes(index))
      .map(({ column }) => column);
    return chain(
      addDraft(link),
      hasEffectivity ? addEffectivity(id, drivingKeys) : chain(),
      file === undefined ? chain() : feedLink(file, id, parents),
    )(project);
  };
}

/** Adds a satellite without content, loaded by the first source of the link. */
export function addEffectivity(linkId: string, drivingKeys: readonly string[] = []): Edit {
  return (project) => {
    const { table: link, declarations } = vaultTable(project, linkId);
    const satellite = {
      stereotype: 'sat',
      name: suggestName(project, 'effectivity', subjectOf(project, link)),
      schema: link.schema,
      properties: {
        satellite_parent_table: link.name,
        tracked_relation_name: EVERY_RELATION,
        has_deletion_flag: link.profile.settings.has_deletion_flag_default ? undefined : true,
        driving_keys:
          drivingKeys.length > 0 ? drivingKeys.map((key) => key.toLowerCase()) : undefined,
      },
    } as const;
    const file = declarations[0]?.outline.file;
    const loading =
      file === undefined
        ? []
        : [declare(file, newTableId(satellite)), coverByRules(file, satellite.name)];
    return chain(addDraft(satellite), ...loading)(project);
  };
}
