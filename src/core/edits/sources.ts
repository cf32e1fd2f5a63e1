import type { Field, Outline } from '../compiler/outline';
import { DVPD_VERSION } from '../dvpd/document-schema';
import { type JsonEdit, removals } from '../json/edit-json';
import type { JsonObject } from '../json/json-value';
import { printJsonFile } from '../json/print-json';
import { unitOfWork } from '../pausable';
import { InputError } from '../problem';
import { freeName, snakeCase } from '../project/naming';
import {
  baseName,
  documentPath,
  documentStem,
  foldedPath,
  sampleFolder,
  samplePaths,
} from '../project/paths';
import { type Project, withChanges } from '../project/project';
import { keyEntries } from '../sources/declared-keys';
import type { SourceColumn, SourceTable } from '../sources/source-table';
import { quoted } from '../wording';
import { withdraw } from './declare';
import { renameInRules } from './deletion-rules';
import {
  chain,
  type Edit,
  editFiles,
  fieldOf,
  inFile,
  outlineOf,
  requireName,
  vaultTable,
} from './edit';
import { followFieldInSql } from './follow-in-sql';
import { followFieldName, followSourceName, withSampleHeaders } from './follow-names';
import { renameEntry } from './rename-entry';
import { writeDefaultProfile } from './settings';
import { unmapField } from './unmap';

/** Equal for two names that would share a file on some file system. */
export function sourceIdentity(name: string): string {
  return foldedPath(documentPath(name));
}

function takenPaths(project: Project, except?: string): Set<string> {
  return new Set(
    [...project.documents.values()]
      .filter(({ file }) => file !== except)
      .flatMap(({ file, drawn }) => [foldedPath(file), drawn ? sourceIdentity(drawn.name) : file]),
  );
}

/** A pipeline name for the source that no other has. */
export function freeSourceName(project: Project, wanted: string): string {
  const taken = takenPaths(project);
  return freeName(snakeCase(wanted) || 'source', (name) => taken.has(sourceIdentity(name)));
}

function requireSourceName(taken: ReadonlySet<string>, wanted: string): string {
  const name = requireName(wanted, 'A source');
  if (taken.has(sourceIdentity(name)))
    throw new InputError(`There is already a source named ${quoted(name)}.`);
  return name;
}

export function fieldEntry(column: SourceColumn): JsonObject {
  return {
    field_name: column.name,
    field_type: column.type,
    field_comment: column.comment,
    xvw_not_null: column.isNotNull || undefined,
    ...column.spelling,
    targets: [],
  };
}

function sourceDocument(project: Project, source: SourceTable, name: string): string {
  return printJsonFile({
    dvpd_version: DVPD_VERSION,
    pipeline_name: name,
    pipeline_comment: source.comment,
    record_source_name_expression: name,
    data_extraction: { fetch_module_name: 'landing_table' },
    stage_properties: [{ stage_schema: project.manifest.naming.stage_schema }],
    xvw_source_schema: source.schema,
    xvw_source_table: source.table,
    ...keyEntries(source),
    fields: source.columns.map(fieldEntry),
    data_vault_model: [],
  });
}

function sourceDocuments(project: Project, sources: readonly SourceTable[]): [string, string][] {
  const taken = takenPaths(project);
  return sources.map((source) => {
    const name = requireSourceName(taken, source.name);
    taken.add(sourceIdentity(name));
    return [documentPath(name), sourceDocument(project, source, name)];
  });
}

export function addSource(source: SourceTable): Edit {
  return addSources([source]);
}

/** The project is derived once, however many sources there are. */
export function addSources(sources: readonly SourceTable[]): Edit {
  return (project) => {
    if (sources.length === 0) return project;
    const documents = unitOfWork(
      () => [project, sources],
      () => sourceDocuments(project, sources),
    );
    return withChanges(writeDefaultProfile(project), documents);
  };
}

/** Where the source's document is after a rename. A file that was named otherwise stays. */
export function renamedPath(outline: Outline, name: string): string {
  if (documentStem(outline.file) !== documentStem(documentPath(outline.name))) return outline.file;
  return (
    outline.file.slice(0, -baseName(outline.file).length) + baseName(documentPath(name.trim()))
  );
}

export function renameSource(file: string, wanted: string): Edit {
  return (before) => {
    const outline = outlineOf(before, file);
    const name = requireSourceName(takenPaths(before, file), wanted);
    const project = editFiles(before, [
      { file, path: ['pipeline_name'], set: name },
      ...followSourceName(before, outline, name),
      ...renameEntry(before, { kind: 'source', from: outline.name, to: name }),
    ]);
    const moves = new Map([
      [file, renamedPath(outline, name)],
      ...samplePaths(project.files, outline.name).map(
        (path) => [path, sampleFolder(name) + baseName(path)] as const,
      ),
    ]);
    const changes = [...moves]
      .filter(([from, to]) => from !== to)
      .flatMap(([from, to]) => [
        [from, null] as const,
        [to, project.files.get(from) ?? ''] as const,
      ]);
    return withChanges(project, changes);
  };
}

/** Removes the document and its samples. The tables that only it loaded stay drawn, as drafts. */
export function deleteSource(file: string): Edit {
  return (project) => {
    const { outline, drawn } = project.documents.get(file) ?? {};
    const emptied = outline
      ? withdraw(file, new Set(outline.tables.map(({ id }) => id)))(project)
      : project;
    const samples = drawn ? samplePaths(project.files, drawn.name) : [];
    return withChanges(
      emptied,
      [file, ...samples].map((path) => [path, null]),
    );
  };
}

function requireFieldName(outline: Outline, wanted: string): string {
  const name = requireName(wanted, 'A column');
  if (outline.fields.some((field) => field.name === name)) {
    throw new InputError(`${outline.name} already has a column named ${quoted(name)}.`);
  }
  return name;
}

export function addField(file: string, wanted: string, type: string): Edit {
  return (project) => {
    const field = {
      field_name: requireFieldName(outlineOf(project, file), wanted),
      field_type: type,
      targets: [],
    };
    return editFiles(project, [{ file, path: ['fields'], append: field }]);
  };
}

/** Renames a source column. The vault's columns keep their names, and so their hashing order. */
export function renameField(file: string, from: string, wanted: string): Edit {
  return (project) => {
    if (wanted.trim() === from) return project;
    const outline = outlineOf(project, file);
    const field = fieldOf(outline, from);
    const name = requireFieldName(outline, wanted);
    const pins = field.mappings
      .filter(
        ({ column, raw }) =>
          column && !('column_name' in raw) && column.name !== name.toUpperCase(),
      )
      .map(({ path }) => ({ path: [...path, 'column_name'], set: from }));
    const isSequence = outline.raw.xvw_sequence_field === from;
    const samples = withSampleHeaders(project, outline, { renamed: [from, name] });
    return editFiles(withChanges(project, samples), [
      ...followFieldName(project, outline, from, name),
      ...followFieldInSql(outline, field, name),
      ...renameEntry(project, { kind: 'field', of: outline.name, from, to: name }),
      ...inFile(file, [
        { path: [...field.path, 'field_name'], set: name },
        ...pins,
        ...(isSequence ? [{ path: ['xvw_sequence_field'], set: name }] : []),
        ...renameInRules(
          outline,
          ['key_fields', 'partitioning_fields', 'xvw_operation_field'],
          (each) => each === from,
          name,
        ),
      ]),
    ]);
  };
}

/** A column that only this field feeds follows its type. One that others feed too keeps its own. */
export function retypeField(file: string, name: string, type: string): Edit {
  return (project) => {
    const outline = outlineOf(project, file);
    const field = fieldOf(outline, name);
    const pins = field.mappings.flatMap(({ table, column, path, raw }): JsonEdit[] => {
      const id = outline.tables.find((each) => each.name === table)?.id;
      if (!id || !column || 'column_type' in raw) return [];
      const feeds = vaultTable(project, id).declarations.flatMap(
        (each) =>
          each.table.dataColumns.find((other) => other.name === column.name)?.mappings ?? [],
      );
      return feeds.length > 1 ? [{ path: [...path, 'column_type'], set: field.type.trim() }] : [];
    });
    return editFiles(
      project,
      inFile(file, [{ path: [...field.path, 'field_type'], set: type.trim() }, ...pins]),
    );
  };
}

function editFields(
  file: string,
  names: readonly string[],
  editFor: (fields: Field[]) => JsonEdit[],
): Edit {
  return (project) => {
    const fields = outlineOf(project, file).fields.filter(({ name }) => names.includes(name));
    return editFiles(project, inFile(file, editFor(fields)));
  };
}

export function deleteFields(file: string, names: readonly string[]): Edit {
  return chain(
    ...names.map((name) => unmapField(file, name)),
    editFields(file, names, (fields) => removals(fields.map(({ path }) => path))),
  );
}

export function ignoreFields(file: string, names: readonly string[], isIgnored: boolean): Edit {
  return editFields(file, names, (fields) =>
    fields.map(({ path }) => ({ path: [...path, 'xvw_ignored'], set: isIgnored || undefined })),
  );
}
