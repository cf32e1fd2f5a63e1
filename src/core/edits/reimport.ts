import type { Field, Outline } from '../compiler/outline';
import { type JsonEdit, removals } from '../json/edit-json';
import { type Project, withChanges } from '../project/project';
import { declaredKeys, keyEntries } from '../sources/declared-keys';
import type { FoundSource } from '../sources/findings';
import type { SourceColumn, SourceTable } from '../sources/source-table';
import { canonicalType } from '../sql/data-type';
import { hardRules, isDelivered } from '../staging/hard-rules';
import { deletionRules } from './deletion-rules';
import { chain, type Edit, editFiles, type FileEdit, inFile, outlineOf } from './edit';
import { fitVaultColumns } from './fit-vault-columns';
import { withSampleHeaders } from './follow-names';
import { deleteFields, fieldEntry, renameField } from './sources';

interface ColumnChanges {
  readonly added: readonly SourceColumn[];
  readonly removed: readonly Field[];
  readonly retyped: readonly { readonly field: Field; readonly column: SourceColumn }[];
}

/** What happens to a field that the source no longer has. */
export type Departure = 'keep' | 'remove' | { readonly renamedTo: string };

interface Reimport {
  /** The document of the source. */
  readonly file: string;
  readonly source: FoundSource;
  /** By field name. The others get their `usualDeparture`. */
  readonly departures?: ReadonlyMap<string, Departure>;
}

export function columnChanges(outline: Outline, columns: readonly SourceColumn[]): ColumnChanges {
  const fields = new Map(outline.fields.map((field) => [field.name, field]));
  const names = new Set(columns.map(({ name }) => name));
  return {
    added: columns.filter(({ name }) => !fields.has(name)),
    removed: outline.fields.filter((field) => !names.has(field.name) && isDelivered(field)),
    retyped: columns.flatMap((column) => {
      const field = fields.get(column.name);
      return field && canonicalType(field.type) !== canonicalType(column.type)
        ? { field, column }
        : [];
    }),
  };
}

export function hasChanges(outline: Outline | undefined, { columns }: SourceTable): boolean {
  return !!outline && Object.values(columnChanges(outline, columns)).flat().length > 0;
}

/** A field that the model uses stays until the user says otherwise, since its history would go too. */
export function usualDeparture(outline: Outline, { name, mappings }: Field): 'keep' | 'remove' {
  const named = deletionRules(outline).flatMap(({ raw }) => Object.values(raw).flat());
  const read = [...hardRules(outline).values()].flatMap(({ reads }) =>
    reads.map((field) => field.name),
  );
  const isUsed =
    mappings.length > 0 || [outline.raw.xvw_sequence_field, ...named, ...read].includes(name);
  return isUsed ? 'keep' : 'remove';
}

/** Brings sources up to date. Their mappings, and every diagram, stay as they are. */
export function reimportSources(reimports: readonly Reimport[]): Edit {
  const stated = reimports.flatMap(({ file, departures = new Map<string, Departure>() }) =>
    [...departures].flatMap(([name, departure]) => {
      if (departure === 'keep') return [];
      if (departure === 'remove') return deleteFields(file, [name]);
      return renameField(file, name, departure.renamedTo);
    }),
  );
  const update: Edit = (project) => {
    const samples = reimports.flatMap(({ file, source }) => {
      const outline = outlineOf(project, file);
      const added = columnChanges(outline, source.columns).added.map(({ name }) => name);
      // Earlier deliveries had no value for a new column, and must still load once it is mapped.
      return added.length > 0 ? withSampleHeaders(project, outline, { added }) : [];
    });
    const edits = reimports.flatMap((reimport) => documentEdits(project, reimport));
    const retyped = reimports.flatMap(({ file, source }) => {
      const outline = outlineOf(project, file);
      return columnChanges(outline, source.columns).retyped.map((each) => ({ outline, ...each }));
    });
    return fitVaultColumns(retyped)(editFiles(withChanges(project, samples), edits));
  };
  return chain(...stated, update);
}

function documentEdits(project: Project, { file, source, departures }: Reimport): FileEdit[] {
  const outline = outlineOf(project, file);
  const { added, removed, retyped } = columnChanges(outline, source.columns);
  const columns = new Map(source.columns.map((column) => [column.name, column]));
  const gone = removed.filter(
    (field) => (departures?.get(field.name) ?? usualDeparture(outline, field)) === 'remove',
  );
  return inFile(file, [
    ...retyped.map(({ field, column }) => ({
      path: [...field.path, 'field_type'],
      set: column.type,
    })),
    ...outline.fields.flatMap((field) => {
      const column = columns.get(field.name);
      return column ? changed(field, fieldFacts(column, source)) : [];
    }),
    ...changed({ raw: outline.raw, path: [] }, sourceFacts(outline, source)),
    ...added.map((column) => ({ path: ['fields'], append: fieldEntry(column) })),
    ...removals(gone.map(({ path }) => path)),
  ]);
}

type Facts = Readonly<Record<string, unknown>>;

/** A comment that the user wrote stays where the source has none. */
function fieldFacts({ comment, isNotNull, spelling }: SourceColumn, source: FoundSource): Facts {
  return {
    ...(comment && { field_comment: comment }),
    ...(source.isDeclared && { xvw_not_null: isNotNull || undefined }),
    ...spelling,
  };
}

/** A schema states all keys. Data knows only those that tie its lists together. */
function sourceFacts(outline: Outline, source: FoundSource): Facts {
  if (!source.isDeclared) {
    const { primaryKey, foreignKeys } = declaredKeys(outline);
    const hasNone = !primaryKey && foreignKeys.length === 0;
    return hasNone && source.primaryKey ? keyEntries(source) : {};
  }
  return {
    ...(source.comment && { pipeline_comment: source.comment }),
    xvw_source_schema: source.schema ?? outline.raw.xvw_source_schema,
    xvw_source_table: source.table,
    ...keyEntries(source),
  };
}

function changed({ raw, path }: Pick<Field, 'raw' | 'path'>, facts: Facts): JsonEdit[] {
  return Object.entries(facts)
    .filter(([key, value]) => JSON.stringify(raw[key]) !== JSON.stringify(value))
    .map(([key, set]) => ({ path: [...path, key], set }));
}
