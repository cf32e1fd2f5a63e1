import { type Link, MAIN_RELATION } from '../compiler/outline';
import { hasRoles } from '../compiler/relations';
import { removals } from '../json/edit-json';
import { satellitesOf } from '../model/vault';
import { InputError } from '../problem';
import { quoted } from '../wording';
import { keepingDrivingKeys } from './driving-keys';
import { chain, type Edit, editFiles, entriesOf, inFile, requireName, vaultTable } from './edit';
import { feedHub, type KeyChoice, roleName, serveEveryRelation } from './feed-hub';
import { followedInQueries } from './follow-in-sql';
import { columnForRole, hubOf, linkOf, parentEntry, relationFor } from './links';
import { recordColumnRename } from './rename-entry';

/** Adds a hub to a link. `keys` has a choice for each source that loads the link. */
export function addParent(
  linkId: string,
  hubId: string,
  role: string | undefined,
  keys: ReadonlyMap<string, KeyChoice>,
): Edit {
  return (before) => {
    const project = chain(...[...keys].map(([file, choice]) => feedHub(file, choice)))(before);
    const hub = hubOf(project, hubId);
    const column = columnForRole(hub, role);
    if (linkOf(project, linkId).parents.some((parent) => parent.column === column)) {
      throw new InputError(
        `${quoted(hub.name)} is in this link already. Name the role of its second use.`,
      );
    }
    const edits = entriesOf(vaultTable(project, linkId)).flatMap(({ file, table }) => {
      if (table.stereotype !== 'lnk' || table.isStructural) return [];
      const choice = keys.get(file);
      const relation = choice ? relationFor(project, file, choice) : roleName(role)?.toUpperCase();
      if (
        choice &&
        table.parents.some(
          (each) =>
            each.hub.id === hubId &&
            (each.relation ?? MAIN_RELATION) === (relation ?? MAIN_RELATION),
        )
      ) {
        throw new InputError('A hub that takes part twice needs different columns for each role.');
      }
      return inFile(file, [
        { path: [...table.path, 'link_parent_tables'], append: parentEntry(hub, column, relation) },
        ...(relation !== undefined && !hasRoles(table) ? serveEveryRelation(table) : []),
      ]);
    });
    return editFiles(project, edits);
  };
}

function editParents(linkId: string, editsFor: (link: Link) => Parameters<typeof inFile>[1]): Edit {
  return (project) =>
    editFiles(
      project,
      entriesOf(vaultTable(project, linkId)).flatMap(({ file, table }) =>
        table.stereotype === 'lnk' && !table.isStructural ? inFile(file, editsFor(table)) : [],
      ),
    );
}

export function removeParent(linkId: string, position: number): Edit {
  return (project) => {
    const { parents, name } = linkOf(project, linkId);
    if (parents.length === 1 && !vaultTable(project, linkId).draft) {
      throw new InputError(`${quoted(name)} needs at least one hub. Delete the link instead.`);
    }
    const column = parents[position]?.column;
    const drivingKeys = satellitesOf(project.vault, linkId)
      .flatMap(entriesOf)
      .flatMap(({ file, table }) => {
        const index =
          table.stereotype === 'sat' && column ? (table.drivingKeys?.indexOf(column) ?? -1) : -1;
        return index < 0
          ? []
          : { file, path: [...table.path, 'driving_keys', index], set: undefined };
      });
    const removal = editParents(linkId, (link) =>
      removals(link.parents.slice(position, position + 1).map(({ path }) => path)),
    );
    return removal(editFiles(project, drivingKeys));
  };
}

/** Swaps a parent with the next one, which changes the order in which the link's key is hashed. */
export function swapParents(linkId: string, position: number): Edit {
  return editParents(linkId, ({ parents }) => {
    const [first, second] = parents.slice(position, position + 2);
    if (!first || !second) return [];
    return [
      { path: first.path, set: second.raw ?? second.hub.name },
      { path: second.path, set: first.raw ?? first.hub.name },
    ];
  });
}

export function renameParentColumn(linkId: string, position: number, name: string): Edit {
  const rename = editParents(linkId, ({ parents }) =>
    parents.slice(position, position + 1).map(({ path, raw, hub }) => ({
      path,
      set: {
        table_name: hub.name,
        ...raw,
        hub_key_column_name_in_link: requireName(name, 'A column'),
      },
    })),
  );
  return followedInQueries((project) => {
    const from = linkOf(project, linkId).parents[position]?.column ?? name;
    const renamed = keepingDrivingKeys([linkId], rename)(project);
    return recordColumnRename(linkId, from, name.trim())(renamed);
  });
}
