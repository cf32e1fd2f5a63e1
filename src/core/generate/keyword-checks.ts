import type { z } from 'zod';
import { type DataColumn, mappingsOf } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import {
  ANNOUNCED_KEYWORDS,
  deletionRuleSchema,
  extractionSchema,
  fieldSchema,
  linkParentSchema,
  rootSchema,
  schemaEntrySchema,
  stageSchema,
  tableSchema,
  targetSchema,
} from '../dvpd/document-schema';
import { profileSchema } from '../dvpd/profile';
import { isJsonObject, type JsonObject, type JsonPath, valueAt } from '../json/json-value';
import type { Report } from '../problem';
import { nearName, quoted, suggestion } from '../wording';
import { misspeltSetting } from './misspelt-setting';

const HOMES: readonly (readonly [z.ZodObject, string])[] = [
  [rootSchema, 'at the top of the document'],
  [deletionRuleSchema, 'in an entry of "deletion_detection_rules"'],
  [profileSchema, 'in the model profile'],
  [fieldSchema, 'on a field'],
  [tableSchema, 'on a table'],
  [extractionSchema, 'in "data_extraction"'],
  [linkParentSchema, 'on an entry of "link_parent_tables"'],
];

const LOAD_SETTINGS = new Map(
  HOMES.toReversed().flatMap(([schema, home]) =>
    Object.keys(schema.shape)
      .filter((key) => key.startsWith('xvw_'))
      .map((key) => [key, home] as const),
  ),
);

const SOURCE_KEYS = ['source_object_schema', 'source_object_name'];

const LOAD_WORDS = /sequence|delet|operation|before_image|hash|trim|escape|key_case|key_mode|cdc/;

/** A keyword that would change the load is never passed over. Other unknown keys are harmless. */
export function checkKeywords(pipeline: Pipeline, report: Report): void {
  const entriesOf = (key: string): JsonPath[] => {
    const entries = pipeline.raw[key];
    return Array.isArray(entries) ? entries.map((_, index) => [key, index]) : [];
  };
  const pathsOf = (entries: readonly { readonly path: JsonPath }[]): JsonPath[] =>
    entries.map(({ path }) => path);
  const levels: readonly (readonly [z.ZodObject, readonly JsonPath[]])[] = [
    [rootSchema, [[]]],
    [extractionSchema, [['data_extraction']]],
    [stageSchema, pathsOf(pipeline.stages)],
    [fieldSchema, pathsOf(pipeline.fields)],
    [targetSchema, pathsOf(pipeline.tables.flatMap(mappingsOf))],
    [schemaEntrySchema, entriesOf('data_vault_model')],
    [tableSchema, pathsOf(pipeline.tables)],
    [
      linkParentSchema,
      pathsOf(pipeline.tables.flatMap((table) => ('parents' in table ? table.parents : []))),
    ],
    [deletionRuleSchema, entriesOf('deletion_detection_rules')],
  ];
  for (const [schema, paths] of levels) {
    for (const path of paths) {
      const entry = valueAt(pipeline.raw, path);
      if (!isJsonObject(entry)) continue;
      for (const key of Object.keys(entry)) {
        const cause =
          Object.hasOwn(schema.shape, key) || entry[key] === null
            ? undefined
            : objection(key, schema, entry);
        if (cause)
          report.error('unsupported-keyword', { keyOf: [...path, key] }, `${quoted(key)} ${cause}`);
      }
    }
  }
  for (const column of pipeline.tables.flatMap(({ dataColumns }) => dataColumns))
    checkOverruled(column, report);
}

const HASH_SETTINGS = {
  exclude_from_key_hash: 'isExcludedFromKey',
  exclude_from_change_detection: 'isExcludedFromChangeDetection',
  update_on_every_load: 'isUpdatedOnEveryLoad',
  prio_in_key_hash: 'keyPriority',
  prio_in_diff_hash: 'diffPriority',
} as const;

/** The first mapping defines a column. A later one may leave a setting out, but not contradict it. */
function checkOverruled(column: DataColumn, report: Report): void {
  const [first, ...others] = column.mappings;
  for (const { raw, path, column: own } of others) {
    for (const [key, setting] of Object.entries(HASH_SETTINGS)) {
      if ((raw[key] ?? undefined) === undefined || own?.[setting] === column[setting]) continue;
      const message = `${quoted(key)} would be ignored: the mapping of ${quoted(first.field)} comes first, and defines the column ${quoted(column.name)} otherwise. Give both the same value.`;
      report.error('unsupported-keyword', { keyOf: [...path, key] }, message);
    }
  }
}

function objection(key: string, schema: z.ZodObject, entry: JsonObject): string | undefined {
  if (key === 'deletion_detection' || nearName(key, ['deletion_detection_rules'])) {
    return 'would change the load, and is not read here. Put a list "deletion_detection_rules" at the top of the document.';
  }
  if (ANNOUNCED_KEYWORDS.has(key))
    return 'would change the load, and is not implemented. Remove it to get SQL.';
  if (key.startsWith('xvw_')) {
    const meant = nearName(key, LOAD_SETTINGS.keys());
    if (meant) return `would be ignored here. Write ${quoted(meant)} ${LOAD_SETTINGS.get(meant)}.`;
    return LOAD_WORDS.test(key)
      ? 'is no setting that a load knows. Correct or remove it.'
      : undefined;
  }
  // These two are open to the keys of other tools, so only a close miss of the source counts.
  if (schema === stageSchema) return undefined;
  if (schema === extractionSchema)
    return nearName(key, SOURCE_KEYS, 2) && misspeltSetting(key, schema, entry);
  // A rule that loses its partition to a typing error would delete every other key.
  const isRuleKey = schema === deletionRuleSchema && !/^x|comment|description|name$/.test(key);
  return isRuleKey
    ? `is no key of a deletion rule. ${suggestion(key, Object.keys(schema.shape), 'Remove it.')}`
    : misspeltSetting(key, schema, entry);
}
