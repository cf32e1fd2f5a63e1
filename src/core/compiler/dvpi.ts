import { groupBy, unique, uniqueBy } from '../collections';
import { DVPD_VERSION } from '../dvpd/document-schema';
import { isJsonObject, type JsonObject, valueAt } from '../json/json-value';
import { allColumns, hashColumns } from './columns';
import { extensions } from './extensions';
import { type Column, type Field, isEffectivity, type Table } from './outline';
import {
  type Hash,
  type HashPart,
  hashFormat,
  type LoadOperation,
  type Pipeline,
} from './pipeline';
import { stagedHashes, stageMetaColumns } from './stage';

/** The pipeline as a DVPI document. It holds no time stamp, so equal input gives equal bytes. */
export function printDvpi(pipeline: Pipeline): string {
  const { raw, exact } = pipeline;
  if (exact) return exact.restore(printDvpi(exact.pipeline));
  const dvpi = {
    dvdp_compiler: 'Vaultwright',
    dvpi_version: DVPD_VERSION,
    dvpd_version: raw.dvpd_version,
    pipeline_name: pipeline.name,
    pipeline_revision_tag: 'pipeline_revision_tag' in raw ? raw.pipeline_revision_tag : '--none--',
    dvpd_filename: pipeline.file.split('/').at(-1),
    ...extensions(raw),
    tables: pipeline.tables
      .filter((table) => !table.isStructural)
      .map((table) => tableEntry(table, pipeline)),
    data_extraction: raw.data_extraction,
    parse_sets: [
      {
        stage_properties: pipeline.stages.map((stage) => ({
          ...stage.raw,
          stage_table_name: stage.table,
          storage_component: stage.storageComponent,
        })),
        record_source_name_expression: pipeline.recordSource,
        fields: pipeline.fields.map(fieldEntry),
        hashes: pipeline.hashes.map(hashEntry),
        load_operations: pipeline.operations.map((operation) =>
          operationEntry(operation, pipeline),
        ),
        stage_columns: stageColumnEntries(pipeline),
      },
    ],
  };
  return `${JSON.stringify(dvpi, null, 2)}\n`;
}

function tableEntry(table: Table, pipeline: Pipeline): JsonObject {
  const schemaEntry = valueAt(pipeline.raw, table.path.slice(0, 2));
  return {
    table_name: table.name,
    table_stereotype: table.stereotype,
    table_comment: table.raw.table_comment ?? undefined,
    schema_name: table.schema,
    storage_component: table.storageComponent,
    ...('isEnddated' in table && {
      is_enddated: table.isEnddated,
      uses_diff_hash: table.diffHashColumn !== undefined,
    }),
    ...(table.stereotype === 'sat' && {
      has_deletion_flag: table.hasDeletionFlag,
      is_effectivity_sat: isEffectivity(table),
      is_multiactive: table.isMultiActive,
      compare_criteria: table.compareCriteria,
      driving_keys: table.drivingKeys,
    }),
    ...(isJsonObject(schemaEntry) && extensions(schemaEntry)),
    ...extensions(table.raw),
    columns: allColumns(table).map((column) => columnEntry(column, table, pipeline)),
  };
}

function columnEntry(column: Column, table: Table, pipeline: Pipeline): JsonObject {
  const entry = {
    column_name: column.name,
    is_nullable: 'mappings' in column,
    column_class: column.class,
    column_type: column.type,
  };
  if ('parent' in column) {
    const declared =
      table.stereotype === 'lnk'
        ? table.parents.find((parent) => parent.column === column.name)
        : undefined;
    const parent = {
      parent_key_column_name: column.parent.keyColumn,
      parent_table_name: column.parent.name,
    };
    return Object.assign(entry, parent, extensions(declared?.raw, 'c'));
  }
  if (!('mappings' in column)) return entry;
  const [{ raw, path }] = column.mappings;
  const fieldComment = valueAt(pipeline.raw, [...path.slice(0, 2), 'field_comment']);
  return Object.assign(
    entry,
    {
      column_content_comment:
        ('column_content_comment' in raw ? raw.column_content_comment : fieldComment) ?? undefined,
      exclude_from_change_detection:
        'keyColumn' in table ? undefined : (raw.exclude_from_change_detection ?? false),
      prio_for_column_position: column.positionPriority,
    },
    ...column.mappings.map((mapping) => extensions(mapping.raw, 'c')),
  );
}

function fieldEntry({ raw }: Field, index: number): JsonObject {
  return {
    ...raw,
    targets: undefined,
    field_position: index + 1,
    needs_encryption: 'needs_encryption' in raw ? raw.needs_encryption : false,
  };
}

function hashEntry(hash: Hash): JsonObject {
  const { table } = hash;
  const format = hashFormat(hash);
  const omitsFields = table.stereotype === 'hub' && hash.parts.length === 0;
  return {
    hash_name: hash.name,
    stage_column_name: hash.stageColumn,
    hash_origin_table: table.name,
    column_class: hash.kind === 'key' ? 'key' : 'diff_hash',
    column_type: format.columnType,
    hash_encoding: format.encoding,
    hash_function: format.function,
    hash_concatenation_seperator: table.profile.separator,
    hash_timestamp_format_sqlstyle: table.profile.settings.hash_timestamp_format_sqlstyle,
    hash_null_value_string: table.profile.settings.hash_null_value_string,
    model_profile_name: table.profile.name,
    multi_row_content: table.stereotype === 'sat' ? table.isMultiActive : undefined,
    related_key_hash: hash.parentKey?.name,
    direct_key_field: hash.directField?.name,
    hash_fields: omitsFields ? undefined : hash.parts.map((part) => hashFieldEntry(hash, part)),
  };
}

function hashFieldEntry(
  hash: Hash,
  { field, table, column, mapping, parentPosition }: HashPart,
): JsonObject {
  return {
    field_name: field.name,
    field_target_table: table.name,
    field_target_column: column.name,
    prio_in_key_hash: hash.kind === 'key' ? column.keyPriority : undefined,
    prio_in_diff_hash: hash.kind === 'diff' ? column.diffPriority : undefined,
    prio_for_row_order: table.stereotype === 'sat' ? column.rowOrderPriority : undefined,
    parent_declaration_position: parentPosition,
    ...extensions(mapping.raw, 'h'),
  };
}

interface HashUse {
  readonly hashClass: string;
  readonly column: string;
  readonly hash: Hash;
}

function hashUses({ table, key, parentKeys, diffHash }: LoadOperation): HashUse[] {
  const use = (hashClass: string, column: string | undefined, hash: Hash | undefined): HashUse[] =>
    hash && column !== undefined ? [{ hashClass, column, hash }] : [];
  switch (table.stereotype) {
    case 'hub':
      return use('key', table.keyColumn, key);
    case 'lnk':
      return [
        ...table.parents.flatMap(({ column }, index) =>
          use(`parent_key_${index + 1}`, column, parentKeys[index]),
        ),
        ...use('key', table.keyColumn, key),
      ];
    case 'sat':
      return [
        ...use('parent_key', table.parent.keyColumn, key),
        ...use('diff_hash', table.diffHashColumn, diffHash),
      ];
    case 'ref':
      return use('diff_hash', table.diffHashColumn, diffHash);
  }
}

function operationEntry(operation: LoadOperation, pipeline: Pipeline): JsonObject {
  const { table, values } = operation;
  const dataMapping = values.map(({ column, field, mapping }) => ({
    column_name: column.name,
    field_name: field.name,
    column_class: column.class,
    stage_column_name: pipeline.stageColumns.get(field.name),
    is_multi_active_key: column.mappings[0].raw.is_multi_active_key ?? undefined,
    ...extensions(mapping.raw, 'l'),
  }));
  return {
    table_name: table.name,
    relation_name: operation.relation,
    ...extensions(table.raw),
    hash_mappings: hashUses(operation).map(({ hashClass, column, hash }) => ({
      hash_class: hashClass,
      column_name: column,
      hash_name: hash.name,
      stage_column_name: hash.stageColumn,
      direct_key_field: hash.directField?.name,
    })),
    data_mapping: dataMapping.length > 0 ? dataMapping : undefined,
  };
}

interface Target {
  readonly table: Table;
  readonly column: Column;
}

function targetEntries(targets: readonly Target[]): JsonObject {
  const distinct = uniqueBy(targets, ({ table, column }) => `${table.name}\n${column.name}`);
  const classes = unique(distinct.map(({ column }) => column.class));
  return {
    column_classes: classes.length > 0 ? classes : ['unmapped'],
    targets: distinct.map(({ table, column }) => ({
      table_name: table.name,
      column_name: column.name,
      column_type: column.type,
      column_class: column.class,
    })),
  };
}

/** The key columns that each delivered hash key is stored in. */
function directKeyTargets({ operations }: Pipeline): Map<Field | undefined, Target[]> {
  const uses = operations.flatMap((operation) =>
    hashUses(operation).flatMap(({ hash, column: name }) => {
      const { table } = operation;
      const column = hash.directField && hashColumns(table).find((each) => each.name === name);
      return column ? { table, column, field: hash.directField } : [];
    }),
  );
  return groupBy(uses, ({ field }) => field);
}

function stageColumnEntries(pipeline: Pipeline): JsonObject[] {
  const meta = stageMetaColumns(pipeline).map((column) => ({
    stage_column_name: column.name,
    stage_column_class: column.class,
    is_nullable: false,
    column_type: column.type,
  }));
  const keyTargets = directKeyTargets(pipeline);
  const hashes = stagedHashes(pipeline.hashes).map((hash) => ({
    stage_column_name: hash.stageColumn,
    stage_column_class: hash.directField ? 'direct_key' : 'hash',
    is_nullable: false,
    column_type: hashFormat(hash).columnType,
    hash_name: hash.name,
    field_name: hash.directField?.name,
    ...(hash.directField && targetEntries(keyTargets.get(hash.directField) ?? [])),
  }));
  const directFields = new Set(pipeline.hashes.map((hash) => hash.directField));
  const valuesByField = groupBy(
    pipeline.operations.flatMap((operation) => operation.values),
    (value) => value.field,
  );
  const data = pipeline.fields
    .filter((field) => valuesByField.has(field) && !directFields.has(field))
    .map((field) => ({
      stage_column_name: pipeline.stageColumns.get(field.name),
      stage_column_class: 'data',
      is_nullable: true,
      column_type: field.type,
      field_name: field.name,
      ...targetEntries(valuesByField.get(field) ?? []),
    }));
  return [...meta, ...hashes, ...data];
}
