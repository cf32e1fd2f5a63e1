import { tableId } from '../compiler/outline';
import { followInDiagrams } from '../edits/diagrams';
import { type Edit, editFiles, type FileEdit, requireName } from '../edits/edit';
import { requireFreeName } from '../edits/table-names';
import { InputError } from '../problem';
import { MANIFEST_PATH } from '../project/paths';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { DERIVED_KEY, type Definition } from './definitions';
import type { DerivedTable } from './derived-table';
import { derivedTables } from './derived-tables';

function derivedTable(project: Project, id: string): DerivedTable {
  const table = derivedTables(project).tables.get(id);
  if (!table) throw new InputError(`${quoted(id)} is no longer in the project.`);
  return table;
}

export function addDerived(definition: Definition): Edit {
  return (project) =>
    editFiles(project, [{ file: MANIFEST_PATH, path: [DERIVED_KEY], append: definition }]);
}

/** Writes the keys that differ, and leaves the others as they are spelt. */
export function revisions(table: DerivedTable, changes: Partial<Definition>): FileEdit[] {
  const now = new Map(Object.entries(table.definition));
  return Object.entries(changes)
    .filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(now.get(key)))
    .map(([key, set]) => ({ file: MANIFEST_PATH, path: [...table.path, key], set }));
}

export function reviseDerived(id: string, changes: Partial<Definition>): Edit {
  return (project) => editFiles(project, revisions(derivedTable(project, id), changes));
}

/** Gives it another name or schema, and takes the facts that read it along. */
export function moveDerived(id: string, wanted: { name?: string; schema?: string }): Edit {
  return (project) => {
    const table = derivedTable(project, id);
    const isSameName = (wanted.name ?? table.name).trim().toLowerCase() === table.name;
    const name = isSameName ? table.name : requireFreeName(project, wanted.name ?? '');
    const schema = requireName(wanted.schema ?? table.schema, 'A schema').toLowerCase();
    const newId = tableId(schema, name);
    if (newId === id) return project;
    const { tables } = derivedTables(project);
    if (tables.has(newId) || project.vault.tables.has(newId))
      throw new InputError(`The schema ${quoted(schema)} already has a table of this name.`);
    const follow = (read: string): string => (read === id ? newId : read);
    const readers = [...tables.values()].flatMap((each) => {
      if (each.kind !== 'fact') return [];
      const { source, dimensions } = each.definition;
      return revisions(each, { source: follow(source), dimensions: dimensions.map(follow) });
    });
    return editFiles(project, [
      ...revisions(table, { name, schema }),
      ...readers,
      ...followInDiagrams(project, new Map([[id, newId]])),
    ]);
  };
}

/** Ids of other tables are passed over. `followInDerived` sees to the facts that read these. */
export function deleteDerived(ids: readonly string[]): Edit {
  return (project) => {
    const doomed = ids.flatMap((id) => derivedTables(project).tables.get(id) ?? []);
    if (doomed.length === 0) return project;
    const paths =
      doomed.length === project.manifest.derivedTables.length
        ? [[DERIVED_KEY]]
        : doomed.map(({ path }) => path).sort((a, b) => Number(b[1]) - Number(a[1]));
    return editFiles(project, [
      ...paths.map((path) => ({ file: MANIFEST_PATH, path, set: undefined })),
      ...followInDiagrams(project, new Map(doomed.map(({ id }) => [id, undefined]))),
    ]);
  };
}
