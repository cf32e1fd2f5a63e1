import { z } from 'zod';
import {
  deletionRuleSchema,
  extractionSchema,
  fieldSchema,
  linkParentSchema,
  rootSchema,
  schemaEntrySchema,
  stageSchema,
  tableSchema,
  targetSchema,
} from './document-schema';
import { profileSchema } from './profile';

/** Replaces placeholders of the level-by-level readers by what they hold, keeping their help. */
export function nested(
  outer: z.ZodObject,
  inner: Readonly<Record<string, z.ZodType>>,
): z.ZodObject {
  const described = Object.entries(inner).map(([key, type]) => [
    key,
    type.describe(outer.shape[key]?.description ?? ''),
  ]);
  return outer.extend(Object.fromEntries(described));
}

export function printed(schema: z.ZodType, title: string): object {
  return {
    ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' }),
    title,
  };
}

export function documentJsonSchema(): object {
  const table = nested(tableSchema, {
    link_parent_tables: z.array(z.union([z.string(), linkParentSchema])).optional(),
  });
  const document = nested(rootSchema, {
    data_extraction: extractionSchema,
    stage_properties: z.array(stageSchema),
    fields: z.array(nested(fieldSchema, { targets: z.array(targetSchema) })),
    data_vault_model: z.array(nested(schemaEntrySchema, { tables: z.array(table) })),
    deletion_detection_rules: z.array(deletionRuleSchema).optional(),
  });
  return printed(document, 'DVPD document');
}

export function profileJsonSchema(): object {
  return printed(profileSchema, 'DVPD model profile');
}
