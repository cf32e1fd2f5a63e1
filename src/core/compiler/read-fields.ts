import type { z } from 'zod';
import { fieldSchema, targetSchema } from '../dvpd/document-schema';
import { type Entry, readEntries } from '../dvpd/read-entry';
import type { JsonPath } from '../json/json-value';
import { rangeOf } from '../json/locate';
import type { Report } from '../problem';
import { quoted } from '../wording';
import { EVERY_RELATION, type Field, MAIN_RELATION, type Mapping } from './outline';

const LAST_PRIORITY = 50_000;

export function readFields(list: unknown, text: string, report: Report): Field[] {
  if (Array.isArray(list) && list.length === 0) {
    report.error('no-fields', ['fields'], 'The source has no fields. Add at least one.');
  }
  const seen = new Set<string>();
  return readEntries(fieldSchema, list, ['fields'], report).flatMap(({ value, raw, path }) => {
    if (seen.has(value.field_name)) {
      const message = `There is already a field named ${quoted(value.field_name)}. Rename this one, or move its targets to the first.`;
      report.error('duplicate-field', [...path, 'field_name'], message);
      return [];
    }
    seen.add(value.field_name);
    const targets = readEntries(targetSchema, value.targets, [...path, 'targets'], report);
    return {
      name: value.field_name,
      type: value.field_type,
      comment: value.field_comment,
      constant: constantText(value.field_value, [...path, 'field_value'], text),
      hardRule: value.xvw_hard_rule,
      isComputed: value.xvw_is_computed ?? false,
      isIgnored: value.xvw_ignored ?? false,
      mappings: targets.map((target) => readMapping(value, target, report)),
      raw,
      path,
    };
  });
}

/** A number is taken as it is written, because parsing would round a long one. */
function constantText(value: unknown, path: JsonPath, text: string): string | undefined {
  if (value === undefined || typeof value === 'string') return value;
  const { offset, length } = rangeOf(text, path);
  return text.slice(offset, offset + length);
}

function readMapping(
  field: z.output<typeof fieldSchema>,
  { value: target, raw, path }: Entry<z.output<typeof targetSchema>>,
  report: Report,
): Mapping {
  const named = (target.relation_names ?? []).map((relation) => relation.toUpperCase());
  if (named.includes(EVERY_RELATION) && named.length > 1) {
    const message = '"*" already stands for every relation. Remove it, or remove the other names.';
    report.error('star-among-relations', [...path, 'relation_names'], message);
  }
  for (const key of ['prio_in_key_hash', 'prio_in_diff_hash'] as const) {
    if (typeof raw[key] !== 'number' || raw[key] === target[key]) continue;
    const message = `A priority is a whole number, so this one counts as ${target[key]}. Write that, or renumber the others.`;
    report.warning('fractional-priority', [...path, key], message);
  }
  const column = {
    name: (target.column_name ?? field.field_name).toUpperCase(),
    type: (target.column_type ?? field.field_type).toUpperCase(),
    comment: target.column_comment ?? target.column_content_comment ?? field.field_comment,
    isExcludedFromKey: target.exclude_from_key_hash ?? false,
    isExcludedFromChangeDetection: target.exclude_from_change_detection ?? false,
    isUpdatedOnEveryLoad: target.update_on_every_load ?? false,
    isMultiActiveKey: target.is_multi_active_key,
    keyPriority: target.prio_in_key_hash ?? 0,
    diffPriority: target.prio_in_diff_hash ?? 0,
    positionPriority: target.prio_for_column_position ?? LAST_PRIORITY,
    rowOrderPriority: target.prio_for_row_order ?? LAST_PRIORITY,
  };
  return {
    field: field.field_name,
    table: target.table_name.toLowerCase(),
    column: target.use_as_key_hash ? undefined : column,
    relations: named.length > 0 ? named : [MAIN_RELATION],
    namesRelations: named.length > 0,
    raw,
    path,
  };
}
