import type { Field, Outline } from '../compiler/outline';
import {
  inheritsPersonal,
  isMarkedPersonal,
  needsEncryption,
  PERSONAL_KEY,
  personalColumns,
} from '../model/personal';
import type { VaultTable } from '../model/vault';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { splitSatellite } from './content';
import { newTableId } from './declare';
import {
  type Edit,
  editFiles,
  entriesOf,
  type FileEdit,
  fieldOf,
  outlineOf,
  vaultTable,
} from './edit';

function markerEdits(outline: Outline, field: Field, isPersonal: boolean): FileEdit[] {
  const { file } = outline;
  if (!isPersonal && inheritsPersonal(outline, field) && !isMarkedPersonal(field))
    return [{ file, path: [...field.path, PERSONAL_KEY], set: false }];
  if (isMarkedPersonal(field) === isPersonal) return [];
  const keys = [PERSONAL_KEY, ...(needsEncryption(field) ? ['needs_encryption'] : [])];
  return keys.map((key) => ({ file, path: [...field.path, key], set: isPersonal || undefined }));
}

export function markFields(file: string, names: readonly string[], isPersonal: boolean): Edit {
  return (project) => {
    const outline = outlineOf(project, file);
    const edits = names.flatMap((name) => markerEdits(outline, fieldOf(outline, name), isPersonal));
    return editFiles(project, edits);
  };
}

/** Marks every field that feeds the columns, in every document. */
export function markColumns(id: string, columns: readonly string[], isPersonal: boolean): Edit {
  return (project) => {
    const edits = vaultTable(project, id).declarations.flatMap(({ outline, table }) => {
      const feeding = new Set(
        table.dataColumns
          .filter(({ name }) => columns.includes(name))
          .flatMap(({ mappings }) => mappings.map(({ field }) => field)),
      );
      return outline.fields
        .filter(({ name }) => feeding.has(name))
        .flatMap((field) => markerEdits(outline, field, isPersonal));
    });
    return editFiles(project, edits);
  };
}

/** Says whether the rows of a link's parent belong to whoever its other parents are. */
export function setDependent(linkId: string, position: number, isDependent: boolean): Edit {
  return (project) => {
    const edits = entriesOf(vaultTable(project, linkId)).flatMap(({ file, table }): FileEdit[] => {
      const parent = table.stereotype === 'lnk' ? table.parents[position] : undefined;
      if (!parent) return [];
      const { path, raw, hub } = parent;
      if (raw)
        return [{ file, path: [...path, 'xvw_is_dependent'], set: isDependent || undefined }];
      return isDependent
        ? [{ file, path, set: { table_name: hub.name, xvw_is_dependent: true } }]
        : [];
    });
    return editFiles(project, edits);
  };
}

/** Whether a satellite has both personal and other content. */
export function mixesPersonal(subject: VaultTable): boolean {
  const { table } = subject;
  const personal = personalColumns(subject);
  return (
    table.stereotype === 'sat' &&
    personal.size > 0 &&
    table.dataColumns.some((column) => !personal.has(column.name) && !column.isMultiActiveKey)
  );
}

/** Moves a satellite's personal columns to one of their own, and gives its id. */
export function separatePersonal(project: Project, id: string): { edit: Edit; id: string } {
  const subject = vaultTable(project, id);
  const { table } = subject;
  const personal = personalColumns(subject);
  if (!mixesPersonal(subject))
    throw new InputError(`${table.name} does not hold both personal and other columns.`);
  const isSet = table.stereotype === 'sat' && table.isMultiActive;
  const rowKey = table.dataColumns
    .filter((column) => column.isMultiActiveKey)
    .map(({ name }) => name);
  if (isSet && (rowKey.length === 0 || rowKey.some((name) => personal.has(name)))) {
    throw new InputError(
      `The rows of ${table.name} could not be paired again after a split. Give it a multi-active key that is not personal.`,
    );
  }
  const split = splitSatellite(project, id, [...personal], {
    about: 'personal',
    shared: isSet ? rowKey : [],
  });
  return { edit: split.edit, id: newTableId(split.table) };
}
