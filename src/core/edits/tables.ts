import { groupBy } from '../collections';
import { defaultKeyColumn } from '../compiler/default-names';
import type { Hub, Link } from '../compiler/outline';
import { type Outline, type Table, tableId } from '../compiler/outline';
import { type JsonEdit, removals } from '../json/edit-json';
import type { Vault } from '../model/vault';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { setColumnProperty } from './columns';
import { addToSchema, entryPaths, withdrawalEdits } from './declare';
import { renameInRules } from './deletion-rules';
import { followInDiagrams } from './diagrams';
import { keepingDrivingKeys } from './driving-keys';
import {
  chain,
  type Edit,
  editFiles,
  entriesOf,
  type FileEdit,
  inFile,
  outlineOf,
  requireName,
  vaultTable,
} from './edit';
import { followedInQueries } from './follow-in-sql';
import { renameEntry } from './rename-entry';
import { keyColumnName, keyProperty, requireFreeName } from './table-names';

function linksAt(project: Project, id: string): string[] {
  return [vaultTable(project, id), ...(project.vault.children.get(id) ?? [])]
    .filter(({ table }) => table.stereotype === 'lnk')
    .map((link) => link.id);
}

function propertyEdits(project: Project, id: string, key: string, value: unknown): FileEdit[] {
  return entriesOf(vaultTable(project, id)).map(({ file, table }) => ({
    file,
    path: [...table.path, key],
    set: value,
  }));
}

/** Renames a hash key, and the link columns that were spelt out after it. */
function keyRenameEdits(project: Project, table: Hub | Link, name: string | undefined): FileEdit[] {
  const newKey = name ?? defaultKeyColumn(table.stereotype, table.name);
  const followers = (project.vault.children.get(table.id) ?? [])
    .flatMap(entriesOf)
    .flatMap(({ file, table: child }) =>
      (child.stereotype === 'lnk' ? child.parents : [])
        .filter(
          ({ hub, raw, column }) =>
            hub.id === table.id &&
            raw?.hub_key_column_name_in_link &&
            `${column}_`.startsWith(`${hub.keyColumn}_`),
        )
        .map(({ hub, path, column }) => ({
          file,
          path: [...path, 'hub_key_column_name_in_link'],
          set: (newKey + column.slice(hub.keyColumn.length)).toLowerCase(),
        })),
    );
  return [...propertyEdits(project, table.id, keyProperty(table.stereotype), name), ...followers];
}

/** Sets a DVPD property in every declaration of the table. `undefined` restores its default. */
export function setTableProperty(id: string, key: string, value: unknown): Edit {
  return followedInQueries((project) => {
    const { table } = vaultTable(project, id);
    if ('keyColumn' in table && key === keyProperty(table.stereotype)) {
      const edits = keyRenameEdits(project, table, typeof value === 'string' ? value : undefined);
      return keepingDrivingKeys(linksAt(project, id), (current) => editFiles(current, edits))(
        project,
      );
    }
    const multiActiveKeys = key === 'is_multiactive' && !value ? table.dataColumns : [];
    return chain(
      ...multiActiveKeys.map(({ name }) =>
        setColumnProperty(id, name, 'is_multi_active_key', undefined),
      ),
      (current) => editFiles(current, propertyEdits(current, id, key, value)),
    )(project);
  });
}

/** The places where a child names this parent. */
function parentReferences(child: Table, id: string, name: string): JsonEdit[] {
  if (child.stereotype === 'sat')
    return [{ path: [...child.path, 'satellite_parent_table'], set: name }];
  const parents =
    child.stereotype === 'lnk' ? child.parents.filter(({ hub }) => hub.id === id) : [];
  return parents.map(({ path, raw }) => ({
    path: raw ? [...path, 'table_name'] : path,
    set: name,
  }));
}

function documentReferences(outline: Outline, from: string, to: string): JsonEdit[] {
  const mappings = outline.fields
    .flatMap((field) => field.mappings)
    .filter(({ table }) => table === from);
  return [
    ...mappings.map(({ path }) => ({ path: [...path, 'table_name'], set: to })),
    ...renameInRules(
      outline,
      ['tables_to_cleanup', 'join_path'],
      (name) => name.toLowerCase() === from,
      to,
    ),
  ];
}

/** Renames the table everywhere. A key column that was named after it is renamed with it. */
export function renameTable(id: string, wanted: string): Edit {
  return followedInQueries((project) => {
    const { table, declarations } = vaultTable(project, id);
    if (wanted.trim().toLowerCase() === table.name) return project;
    const name = requireFreeName(project, wanted);
    const newId = tableId(table.schema, name);
    const keyEdits = (): FileEdit[] => {
      if (table.stereotype !== 'hub' && table.stereotype !== 'lnk') return [];
      const follows =
        keyColumnName(project, table.stereotype, table.name).toUpperCase() === table.keyColumn;
      const key = follows
        ? keyColumnName(project, table.stereotype, name)
        : table.keyColumn.toLowerCase();
      const isStated = entriesOf(vaultTable(project, id)).every(
        (entry) => keyProperty(table.stereotype) in entry.table.raw,
      );
      return isStated && !follows ? [] : keyRenameEdits(project, table, key);
    };
    const edits = [
      ...propertyEdits(project, id, 'table_name', name),
      ...keyEdits(),
      ...declarations.flatMap(({ outline }) =>
        inFile(outline.file, documentReferences(outline, table.name, name)),
      ),
      ...(project.vault.children.get(id) ?? [])
        .flatMap(entriesOf)
        .flatMap(({ file, table: child }) => inFile(file, parentReferences(child, id, name))),
      ...followInDiagrams(project, new Map([[id, newId]])),
      ...renameEntry(project, { kind: 'table', from: id, to: newId }),
    ];
    const rename: Edit = (current) => editFiles(current, edits);
    return keepingDrivingKeys(linksAt(project, id), rename, (link) => (link === id ? newId : link))(
      project,
    );
  });
}

export function moveToSchema(id: string, wanted: string): Edit {
  return followedInQueries((project) => {
    const { table, declarations, draft } = vaultTable(project, id);
    const schema = requireName(wanted, 'A schema').toLowerCase();
    const newId = tableId(schema, table.name);
    if (newId === id) return project;
    if (project.vault.tables.has(newId))
      throw new InputError(`The schema ${quoted(schema)} already has a table of this name.`);
    const moves = declarations.flatMap(({ outline, table: declared }) =>
      inFile(outline.file, [
        addToSchema(outline, schema, declared.raw),
        ...removals(entryPaths(outline, [declared])),
      ]),
    );
    return editFiles(project, [
      ...moves,
      ...(draft ? propertyEdits(project, id, 'schema_name', schema) : []),
      ...followInDiagrams(project, new Map([[id, newId]])),
      ...renameEntry(project, { kind: 'table', from: id, to: newId }),
    ]);
  });
}

/** The tables, with the links and satellites that cannot be without them. */
function withDescendants(vault: Vault, ids: readonly string[]): Set<string> {
  const all = new Set(ids);
  for (const id of all) for (const child of vault.children.get(id) ?? []) all.add(child.id);
  return all;
}

export function deleteTables(ids: readonly string[]): Edit {
  return (project) => {
    const doomed = [...withDescendants(project.vault, ids)].map((id) => vaultTable(project, id));
    const edits = [...groupBy(doomed.flatMap(entriesOf), ({ file }) => file)].flatMap(
      ([file, entries]) => {
        const tables = entries.map(({ table }) => table);
        if (project.diagrams.has(file))
          return inFile(file, removals(tables.map(({ path }) => path)));
        return withdrawalEdits(outlineOf(project, file), tables, []);
      },
    );
    const forgotten = new Map(doomed.map(({ id }) => [id, undefined]));
    return editFiles(project, [...edits, ...followInDiagrams(project, forgotten)]);
  };
}
