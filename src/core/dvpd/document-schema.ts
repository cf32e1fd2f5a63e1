import { z } from 'zod';
import { comment, flag, keyword, name, optional, wholeNumber } from './scalars';
import { sqlTexts } from './sql-texts';

// Each level is read on its own, so that one bad entry does not hide the problems of the others.
// `json-schema.ts` nests the levels for the editor.

export const DVPD_VERSION = '0.6.3';
export const STEREOTYPES = ['hub', 'lnk', 'sat', 'ref'] as const;
export const COMPARE_CRITERIA = [
  'key+current',
  'key+data',
  'key',
  'current',
  'data',
  'none',
] as const;
const DELETION_PROCEDURES = [
  'stage_comparison',
  'key_comparison',
  'deletion_event_transformation',
] as const;

const entries = z.array(z.unknown());
const text = z.string();

const fieldNames = z.array(name).min(1, { error: 'must name at least one field' });

const foreignKeySchema = z.object({
  fields: fieldNames.describe('The fields of this source that refer to the other.'),
  source: name.describe('The pipeline of the source that they refer to.'),
  references: fieldNames.describe('Its fields, in the same order.'),
});

export const SHAPES = ['hub', 'satellite', 'multi-active', 'link', 'reference'] as const;
export const SPLITS = ['personal', 'volatile'] as const;

export const decisionSchema = z.object({
  rejected: optional(z.boolean(), 'The proposal for this source was turned down.'),
  shape: optional(z.enum(SHAPES), 'What the source becomes.'),
  name: optional(name, 'The subject that its tables are named after.'),
  key: optional(fieldNames, 'The fields that identify a row.'),
  hub: optional(name, 'The hub that the source is merged into, as schema.name.'),
  unlinked: optional(z.array(fieldNames), 'References that stay content instead of links.'),
  undriven: optional(z.array(fieldNames), 'References whose links have no driving key.'),
  unsplit: optional(z.array(z.enum(SPLITS)), 'Satellite splits that are not wanted.'),
  delivery: optional(z.enum(['increment', 'full', 'change-feed']), 'What a delivery holds.'),
  sequence_field: optional(name, 'For a change feed: the field that orders its versions.'),
  operation_field: optional(name, 'For a change feed: the field that marks deletions.'),
});

const sequenceField = optional(
  name,
  'The field that orders the versions of a key in a change feed.',
);

export const rootSchema = z.object({
  dvpd_version: z
    .union([text, z.number()], { error: 'must be text such as "0.6.3"' })
    .describe('The DVPD version that this document needs.'),
  pipeline_name: name.describe('Names the pipeline and its load script. Unique in the project.'),
  pipeline_revision_tag: optional(z.unknown(), 'A version or build tag of your choice.'),
  pipeline_comment: optional(z.unknown(), 'What this pipeline is for.'),
  record_source_name_expression: text.describe('Stored with every row as its record source.'),
  model_profile_name: optional(name, 'The profile for hashing and technical columns.'),
  data_extraction: z.looseObject({}).describe('Where the delivered rows are read from.'),
  stage_properties: entries.describe('Where the stage table is kept.'),
  fields: entries.describe('The source columns, and where each one goes.'),
  data_vault_model: entries.describe('The tables that this pipeline loads, by schema.'),
  deletion_detection_rules: optional(z.unknown(), 'How deleted rows are noticed.'),
  xvw_sequence_field: sequenceField,
  xvw_former_record_sources: optional(
    z.array(text),
    'Earlier record sources of this pipeline, whose keys a full extract deletes too.',
  ),
  xvw_persistent_stage: optional(flag, 'Keeps every delivery, so that the vault can be rebuilt.'),
  xvw_source_schema: optional(name, 'The schema that the source was imported from.'),
  xvw_source_table: optional(name, 'The name that the source was imported under.'),
  xvw_primary_key: optional(fieldNames, 'The primary key that the source declares.'),
  xvw_unique_keys: optional(z.array(fieldNames), 'The unique keys that the source declares.'),
  xvw_foreign_keys: optional(
    z.array(foreignKeySchema),
    'The foreign keys that the source declares.',
  ),
  xvw_subject_area: optional(
    text,
    'The subject area that gets the tables proposed for this source.',
  ),
  xvw_proposal: optional(decisionSchema, 'What you decided about the proposal for this source.'),
});

export const extractionSchema = z.object({
  fetch_module_name: optional(z.unknown(), 'Names the tool that fetches the data.'),
  source_object_schema: optional(name, 'The schema of the table or view that a load reads.'),
  source_object_name: optional(
    name,
    'The table or view that a load reads, instead of a landing table.',
  ),
  xvw_query: optional(sqlTexts, 'A SELECT over the vault that a load reads, instead of a table.'),
  xvw_sequence_field: sequenceField,
});

export const stageSchema = z.object({
  stage_schema: name.describe('The schema of the stage table.'),
  stage_table_name: optional(name, 'The stage table. Default: the pipeline name and _stage.'),
  storage_component: optional(text, 'The database that holds this stage, if there are several.'),
});

export const fieldSchema = z.object({
  field_name: z.string().describe('The column name in the source. Letter case counts.'),
  field_type: text.describe('The SQL type of the delivered values, such as VARCHAR(100).'),
  field_comment: optional(comment, 'What the field means. Becomes the comment of its columns.'),
  field_value: optional(z.unknown(), 'A constant. The field is then not read from the source.'),
  needs_encryption: optional(flag, 'Makes the field personal. Vaultwright does not encrypt it.'),
  targets: entries.describe('The columns that this field is loaded into.'),
  xvw_personal: optional(flag, 'The field holds personal data, which an erasure removes.'),
  xvw_hard_rule: optional(
    sqlTexts,
    'A SQL expression over the delivered row that gives the value.',
  ),
  xvw_result_type: optional(text, 'The type of the hard rule’s result. Default: the field type.'),
  xvw_is_computed: optional(flag, 'The field is not delivered: its hard rule computes it.'),
  xvw_ignored: optional(flag, 'The field is left out of the vault on purpose.'),
  xvw_not_null: optional(flag, 'The source declares that the field is never NULL.'),
  xvw_date_order: optional(
    keyword(['day-first', 'month-first']),
    'How sample files mean a date such as 01/02/2024.',
  ),
  xvw_decimal_mark: optional(z.enum(['.', ',']), 'The decimal mark of numbers in sample files.'),
  xvw_sequence_field: optional(flag, 'This field orders the versions of a key in a change feed.'),
});

export const targetSchema = z.object({
  table_name: name.describe('A table of data_vault_model.'),
  column_name: optional(name, 'The column in that table. Default: the field name.'),
  column_type: optional(text, 'The type of the column. Default: the field type.'),
  column_comment: optional(comment, 'The comment of the column. Default: the field comment.'),
  column_content_comment: optional(comment, 'The comment of the column, as DVPI spells it.'),
  relation_names: optional(
    z.array(name),
    'The roles that this mapping serves: / is the main one, * is all.',
  ),
  exclude_from_key_hash: optional(
    flag,
    'Stores the column in a hub or link without making it part of the key.',
  ),
  exclude_from_change_detection: optional(
    flag,
    'A change in this column alone makes no new version.',
  ),
  update_on_every_load: optional(
    flag,
    'Overwrites the stored value on each load, as for a last-seen date.',
  ),
  use_as_key_hash: optional(flag, 'The field already holds the hash key of this hub or link.'),
  is_multi_active_key: optional(
    flag,
    'Tells apart the rows of one key in a multi-active satellite.',
  ),
  prio_in_key_hash: optional(
    wholeNumber,
    'Lower numbers come first in the key hash; ties go by name.',
  ),
  prio_in_diff_hash: optional(
    wholeNumber,
    'Lower numbers come first in the diff hash; ties go by name.',
  ),
  prio_for_column_position: optional(wholeNumber, 'Lower numbers come first in the table.'),
  prio_for_row_order: optional(
    wholeNumber,
    'Orders the rows of a multi-active set, for tools that need it.',
  ),
  row_order_direction: optional(keyword(['asc', 'desc']), 'The direction of that row order.'),
});

export const schemaEntrySchema = z.object({
  schema_name: name.describe('The database schema of these tables.'),
  storage_component: optional(text, 'The database that holds this schema, if there are several.'),
  tables: entries.describe('The hubs, links, satellites and reference tables in this schema.'),
});

export const tableSchema = z.object({
  table_name: name.describe('The name of the table. Unique in the document.'),
  table_stereotype: keyword(STEREOTYPES).describe('Hub, link, satellite or reference table.'),
  table_comment: optional(comment, 'What the table holds. Becomes its comment in the database.'),
  storage_component: optional(text, 'The database that holds this table, if there are several.'),
  model_profile_name: optional(name, 'A profile other than the pipeline’s.'),
  is_only_structural_element: optional(
    flag,
    'Declared only as a parent: this pipeline neither creates nor loads it.',
  ),
  hub_key_column_name: optional(name, 'The hash key column of the hub.'),
  link_key_column_name: optional(name, 'The hash key column of the link.'),
  link_parent_tables: optional(entries, 'The hubs that the link connects, in hashing order.'),
  is_link_without_sat: optional(flag, 'The link has no satellite on purpose.'),
  satellite_parent_table: optional(name, 'The hub or link that the satellite describes.'),
  is_multiactive: optional(flag, 'A key has several rows at the same time.'),
  compare_criteria: optional(
    keyword(COMPARE_CRITERIA),
    'What a delivered row is compared with before it is inserted.',
  ),
  is_enddated: optional(flag, 'A replaced row gets an end date.'),
  uses_diff_hash: optional(flag, 'Finds changes by one hash instead of column by column.'),
  diff_hash_column_name: optional(name, 'The column that holds the diff hash.'),
  has_deletion_flag: optional(flag, 'The table can record that a key was deleted.'),
  driving_keys: optional(
    z.array(name),
    'Link columns whose earlier relations end when a new one arrives.',
  ),
  tracked_relation_name: optional(
    name,
    'The role that an effectivity satellite follows; * is all.',
  ),
  xvw_is_counter: optional(flag, 'The satellite books +1 and −1 as rows of its link come and go.'),
  xvw_sequence_field: sequenceField,
});

export const linkParentSchema = z.object({
  table_name: name.describe('A hub of data_vault_model.'),
  relation_name: optional(name, 'The role in which the hub takes part.'),
  xvw_is_dependent: optional(flag, 'Erasing another hub of the link also erases these rows.'),
  hub_key_column_name_in_link: optional(
    name,
    'The link column for this hub. Default: its key and the role.',
  ),
});

export const deletionRuleSchema = z.object({
  procedure: keyword(DELETION_PROCEDURES).describe('How this rule notices a deletion.'),
  tables_to_cleanup: z.array(name).describe('The satellites that record the deletion.'),
  rule_comment: optional(text, 'What the rule is for.'),
  key_fields: optional(z.array(name), 'The fields that hold the keys still present in the source.'),
  partitioning_fields: optional(
    z.array(name),
    'Only keys that share these values with the delivery can be deleted.',
  ),
  join_path: optional(
    z.array(name),
    'The tables that lead from the satellite to the partitioning columns.',
  ),
  xvw_max_deleted_share: optional(
    z.number().min(0).max(1),
    'Stops a load that would delete more than this share of the keys.',
  ),
  xvw_operation_field: optional(
    name,
    'The field of a change feed that says what happened to the row.',
  ),
  xvw_delete_values: optional(z.array(text), 'The operations that mean a deletion. Default: D.'),
  xvw_before_image_values: optional(
    z.array(text),
    'The operations that carry a row as it was before an update.',
  ),
  xvw_sequence_field: sequenceField,
});

/** Announced or drafted in DVPD 0.6.3. Each would change a load, and none is implemented. */
export const ANNOUNCED_KEYWORDS: ReadonlySet<string> = new Set([
  'key_sets',
  'link_key_sets',
  'parent_relation_name',
  'tracked_key_set',
  'hash_cleansing_rules',
  'history_depth_criteria',
  'history_depth_limit',
  'link_key_assemble_rule',
  'link_key_explicit_content_order',
  'content_enddate_columns',
  'active_keys_of_partition_sql',
  'deletion_detection',
]);

/** DVPD does not judge these, and no hash depends on them, so a bad value only draws a warning. */
export const TOLERATED_KEYS: ReadonlySet<string> = new Set([
  'needs_encryption',
  'row_order_direction',
  'is_link_without_sat',
]);

export type Stereotype = (typeof STEREOTYPES)[number];
export type CompareCriteria = (typeof COMPARE_CRITERIA)[number];
export type TableEntry = z.output<typeof tableSchema>;
