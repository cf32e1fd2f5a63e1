import { groupBy } from '../collections';
import { type Mapping, type Outline, parentsOf, type Table, tableId } from '../compiler/outline';
import type { Stereotype } from '../dvpd/document-schema';
import { type JsonEdit, removals } from '../json/edit-json';
import { type JsonObject, type JsonPath, valueAt } from '../json/json-value';
import type { VaultTable } from '../model/vault';
import { InputError } from '../problem';
import { diagramPath, MAIN_VIEW } from '../project/paths';
import { quoted } from '../wording';
import { dropFromRules } from './deletion-rules';
import {
  declaredIn,
  type Edit,
  editFiles,
  type FileEdit,
  inFile,
  outlineOf,
  vaultTable,
} from './edit';
import { keyColumnName, keyProperty, requireFreeName } from './table-names';

// A table lives either in the documents that load it or, while none does, as a draft in the
// diagram file. These edits move it between the two.

const MAIN_DIAGRAM = diagramPath(MAIN_VIEW);

export interface NewTable {
  readonly stereotype: Stereotype;
  readonly name: string;
  readonly schema: string;
  /** Further DVPD properties. */
  readonly properties?: JsonObject;
}

export function newTableId({ schema, name }: NewTable): string {
  return tableId(schema, name.trim());
}

export function addDraft({ stereotype, name: wanted, schema, properties }: NewTable): Edit {
  return (project) => {
    const name = requireFreeName(project, wanted);
    const hasKey = stereotype === 'hub' || stereotype === 'lnk';
    const draft = {
      schema_name: schema,
      table_name: name,
      table_stereotype: stereotype,
      ...(hasKey && { [keyProperty(stereotype)]: keyColumnName(project, stereotype, name) }),
      ...(stereotype === 'ref' && { is_enddated: true }),
      ...properties,
    };
    return editFiles(project, [{ file: MAIN_DIAGRAM, path: ['drafts'], append: draft }]);
  };
}

export function addToSchema(outline: Outline, schema: string, entry: JsonObject): JsonEdit {
  const schemas = outline.raw.data_vault_model;
  const index = Array.isArray(schemas)
    ? schemas.findIndex((each) => String(valueAt(each, ['schema_name'])).toLowerCase() === schema)
    : -1;
  return index < 0
    ? { path: ['data_vault_model'], append: { schema_name: schema, tables: [entry] } }
    : { path: ['data_vault_model', index, 'tables'], append: entry };
}

/** The paths that remove these table entries, or their whole schema entry when none is left. */
export function entryPaths(outline: Outline, tables: readonly Table[]): JsonPath[] {
  return [...groupBy(tables, (table) => table.path[1]).values()].flatMap((group) => {
    const siblings = valueAt(outline.raw, group[0].path.slice(0, 3));
    const isEmptied = Array.isArray(siblings) && siblings.length === group.length;
    return isEmptied ? [group[0].path.slice(0, 2)] : group.map((table) => table.path);
  });
}

/** The table's entry as one more document must have it. */
export function entryIn(
  outline: Outline,
  { table, draft }: Pick<VaultTable, 'table' | 'draft'>,
): JsonObject {
  const hashName = ({ raw }: Table): string =>
    String(raw.diff_hash_column_name ?? '').toUpperCase();
  const rival = outline.tables.find(
    (each) => hashName(each) !== '' && hashName(each) === hashName(table),
  );
  if (rival && !draft) {
    throw new InputError(
      `${table.name} and ${rival.name} name their diff hash alike, so one source cannot load both. Rename one.`,
    );
  }

  const keepsProfile = draft !== undefined || table.profile === outline.profile;
  return {
    ...table.raw,
    schema_name: undefined,
    is_only_structural_element: undefined,
    ...(rival && { diff_hash_column_name: undefined }),
    ...(!keepsProfile && { model_profile_name: table.profile.name }),
  };
}

/** Declares the table in one more document. Its parents must be declared there already. */
export function declare(file: string, id: string, overrides: JsonObject = {}): Edit {
  return (project) => {
    if (declaredIn(project, file, id)) return project;
    const outline = outlineOf(project, file);
    const { table, draft } = vaultTable(project, id);
    if (outline.tables.some(({ name }) => name === table.name)) {
      throw new InputError(
        `${outline.name} already loads a table named ${quoted(table.name)} in another schema.`,
      );
    }
    const entry = { ...entryIn(outline, { table, draft }), ...overrides };
    return editFiles(project, [
      { file, ...addToSchema(outline, table.schema, entry) },
      ...(draft ? inFile(draft.file, removals([draft.path])) : []),
    ]);
  };
}

/** The tables, and all that hang on them in this document. */
function withDependants(outline: Outline, ids: ReadonlySet<string>): Table[] {
  const doomed = new Set<Table>();
  for (const table of outline.tables) {
    if (ids.has(table.id) || parentsOf(table).some((parent) => doomed.has(parent)))
      doomed.add(table);
  }
  return [...doomed];
}

/** Removes tables and mappings from one document, with the constants that only they used. */
export function withdrawalEdits(
  outline: Outline,
  tables: readonly Table[],
  mappings: readonly Mapping[],
): FileEdit[] {
  const names = new Set(tables.map(({ name }) => name));
  const chosen = new Set(mappings);
  const mappingPaths = outline.fields.flatMap((field) => {
    const doomed = field.mappings.filter(
      (mapping) => names.has(mapping.table) || chosen.has(mapping),
    );
    const isSpent =
      field.constant !== undefined && doomed.length > 0 && doomed.length === field.mappings.length;
    return isSpent ? [field.path] : doomed.map(({ path }) => path);
  });
  return inFile(outline.file, [
    ...removals([...mappingPaths, ...entryPaths(outline, tables)]),
    ...dropFromRules(outline, names),
  ]);
}

/** Stops loading tables from one source. Those that no other source loads stay drawn, as drafts. */
export function withdraw(
  file: string,
  ids: ReadonlySet<string>,
  mappings: readonly Mapping[] = [],
): Edit {
  return (project) => {
    const outline = outlineOf(project, file);
    const tables = withDependants(outline, ids);
    const drafts = tables
      .filter(({ id }) => vaultTable(project, id).declarations.length === 1)
      .map((table) => ({
        file: MAIN_DIAGRAM,
        path: ['drafts'],
        append: { schema_name: table.schema, ...table.raw },
      }));
    return editFiles(project, [...withdrawalEdits(outline, tables, mappings), ...drafts]);
  };
}
