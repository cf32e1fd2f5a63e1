import { allColumns, hashedColumns } from '../compiler/columns';
import type { Mapping, Table } from '../compiler/outline';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { followKeyRenames } from './driving-keys';
import {
  chain,
  columnOf,
  type Edit,
  editFiles,
  entriesOf,
  type FileEdit,
  requireName,
  vaultTable,
} from './edit';
import { followedInQueries } from './follow-in-sql';
import { recordColumnRename } from './rename-entry';

/** Every mapping into the column, in every document. */
export function mappingsInto(
  project: Project,
  id: string,
  column: string,
): { file: string; mapping: Mapping }[] {
  return entriesOf(vaultTable(project, id)).flatMap(({ file, table }) => {
    const mappings = table.dataColumns.find(({ name }) => name === column)?.mappings ?? [];
    return mappings.map((mapping) => ({ file, mapping }));
  });
}

export function propertyEdits(
  project: Project,
  id: string,
  column: string,
  key: string,
  value: unknown,
): FileEdit[] {
  return mappingsInto(project, id, column).map(({ file, mapping }) => ({
    file,
    path: [...mapping.path, key],
    set: value,
  }));
}

export function setColumnProperty(id: string, column: string, key: string, value: unknown): Edit {
  return (project) => editFiles(project, propertyEdits(project, id, column, key, value));
}

export function priorityKey(table: Table): string {
  return 'keyColumn' in table ? 'prio_in_key_hash' : 'prio_in_diff_hash';
}

/** Fixes the hashing order by priorities, so that it no longer depends on names. */
function pinHashOrder(id: string, columns: readonly string[]): Edit {
  return (project) => {
    const key = priorityKey(vaultTable(project, id).table);
    return editFiles(
      project,
      columns.flatMap((column, index) => propertyEdits(project, id, column, key, index + 1)),
    );
  };
}

export function renameColumn(id: string, from: string, wanted: string): Edit {
  return followedInQueries((project) => {
    const { table } = vaultTable(project, id);
    const name = requireName(wanted, 'A column');
    const to = name.toUpperCase();
    if (to === from) return project;
    if (allColumns(table).some((column) => column.name.toUpperCase() === to)) {
      throw new InputError(`${quoted(table.name)} already has a column named ${quoted(name)}.`);
    }
    const order = hashedColumns(table).map((column) => (column.name === from ? to : column.name));
    const renamed = { ...columnOf(table, from), name: to };
    const dataColumns = table.dataColumns.map((column) =>
      column.name === from ? renamed : column,
    );
    const keepsOrder = hashedColumns({ ...table, dataColumns }).every(
      ({ name }, index) => name === order[index],
    );
    return chain(
      setColumnProperty(id, from, 'column_name', name.toLowerCase()),
      recordColumnRename(id, from, to),
      followKeyRenames(id, new Map([[from, to]])),
      keepsOrder ? chain() : pinHashOrder(id, order),
    )(project);
  });
}
