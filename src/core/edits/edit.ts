import { groupBy } from '../collections';
import type { DataColumn, Field, Outline, Table } from '../compiler/outline';
import { editJson, type JsonEdit } from '../json/edit-json';
import type { JsonPath } from '../json/json-value';
import { syntaxTree } from '../json/syntax-tree';
import type { VaultTable } from '../model/vault';
import { unitOfWork } from '../pausable';
import { InputError } from '../problem';
import { type Project, withChanges } from '../project/project';
import { quoted } from '../wording';

/** What the user means, as a step from one project to the next. It may throw an `InputError`. */
export type Edit = (project: Project) => Project;

export type FileEdit = JsonEdit & { readonly file: string };

export function chain(...edits: readonly Edit[]): Edit {
  return (project) => edits.reduce((current, edit) => edit(current), project);
}

export function inFile(file: string, edits: readonly JsonEdit[]): FileEdit[] {
  return edits.map((edit) => ({ ...edit, file }));
}

export function editFiles(project: Project, edits: readonly FileEdit[]): Project {
  const changes = [...groupBy(edits, (edit) => edit.file)].map(([file, fileEdits]) => {
    const text = project.files.get(file) ?? '{}\n';
    const splice = (): string => {
      const { root, errors } = syntaxTree(text);
      if (errors.length > 0 || root?.type !== 'object') throw brokenJson(file);
      return editJson(text, fileEdits);
    };
    return [file, unitOfWork(() => [JSON.stringify(fileEdits), text], splice)] as const;
  });
  return withChanges(project, changes);
}

export function setValue(file: string, path: JsonPath, value: unknown): Edit {
  return (project) => editFiles(project, [{ file, path, set: value }]);
}

function brokenJson(file: string): InputError {
  return new InputError(`The JSON of ${file} is broken. Mend it first, or undo.`);
}

export function outlineOf(project: Project, file: string): Outline {
  const outline = project.documents.get(file)?.outline;
  if (!outline) throw brokenJson(file);
  return outline;
}

function found<T>(thing: T | undefined, name: string): T {
  if (thing === undefined) throw new InputError(`${quoted(name)} is no longer in the project.`);
  return thing;
}

export function vaultTable(project: Project, id: string): VaultTable {
  return found(project.vault.tables.get(id), id);
}

export function fieldOf(outline: Outline, name: string): Field {
  return found(
    outline.fields.find((field) => field.name === name),
    name,
  );
}

export function columnOf(table: Table, name: string): DataColumn {
  return found(
    table.dataColumns.find((column) => column.name === name),
    name,
  );
}

/** The table as one document declares it. */
export function declaredIn(project: Project, file: string, id: string): Table | undefined {
  return project.documents.get(file)?.drawn?.tables.find((table) => table.id === id);
}

/** Every entry that declares the table: one per document, or its draft. */
export function entriesOf({
  declarations,
  draft,
  table,
}: VaultTable): { file: string; table: Table }[] {
  if (draft) return [{ file: draft.file, table }];
  return declarations.map((each) => ({ file: each.outline.file, table: each.table }));
}

export function requireName(name: string, what: string): string {
  const trimmed = name.trim();
  if (trimmed === '') throw new InputError(`${what} needs a name.`);
  return trimmed;
}
