import type { z } from 'zod';
import { memoize } from '../collections';
import type { Field, Reference, Satellite, Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { deletionRuleSchema, rootSchema } from '../dvpd/document-schema';
import { type Entry, readEntries } from '../dvpd/read-entry';
import { flag } from '../dvpd/scalars';
import { type JsonPath, valueAt } from '../json/json-value';
import { isError, type Problem, Report } from '../problem';
import { isCounter } from '../staging/counters';
import { quoted, suggestion } from '../wording';
import { findPartition, type Partition } from './partitions';

const RULES = 'deletion_detection_rules';
const SEQUENCE = 'xvw_sequence_field';

/** Within its reach, a key that the delivery lacks is deleted. */
export interface AbsenceRule {
  readonly partition: Partition | undefined;
  /** Where `key_fields` name less than the whole key: a key is present if these values are. */
  readonly presence: Partition | undefined;
  readonly mostDeletedShare: number | undefined;
}

export interface Operations {
  readonly field: Field;
  readonly deletions: readonly string[];
  readonly beforeImages: readonly string[];
}

export interface TableRules {
  sequence: Field | undefined;
  readonly absence: AbsenceRule[];
  /** How the feed marks its rows, also for a table that records no deletions. */
  operations: Operations | undefined;
  recordsDeletionEvents: boolean;
}

interface LoadRules {
  of(table: Table): Readonly<TableRules>;
  readonly problems: readonly Problem[];
}

type Rule = Entry<z.output<typeof deletionRuleSchema>>;

interface Reading {
  readonly pipeline: Pipeline;
  readonly report: Report;
  of(table: Table): TableRules;
  findField(name: string, place: JsonPath): Field | undefined;
}

/** Those of the stored keys that a full extract answers for. */
export function ownRecordSources({ recordSource, raw }: Pipeline): string[] {
  const former = rootSchema.shape.xvw_former_record_sources.safeParse(
    raw.xvw_former_record_sources,
  );
  return [recordSource, ...(former.data ?? [])];
}

/** What the document says about deletions and change feeds, table by table. */
export const loadRules: (pipeline: Pipeline) => LoadRules = memoize((pipeline) => {
  const report = new Report(pipeline.file);
  const byTable = new Map<Table, TableRules>();
  const reading: Reading = {
    pipeline,
    report,
    of(table) {
      const rules = byTable.get(table) ?? {
        sequence: undefined,
        absence: [],
        operations: undefined,
        recordsDeletionEvents: false,
      };
      byTable.set(table, rules);
      return rules;
    },
    findField(name, place) {
      const alike = pipeline.fields.filter(
        (each) => each.name.toLowerCase() === name.toLowerCase(),
      );
      const field = alike.length === 1 ? alike[0] : alike.find((each) => each.name === name);
      if (field) return field;
      const advice = suggestion(
        name,
        pipeline.fields.map((each) => each.name),
        'Add it to "fields".',
      );
      report.error('unknown-field', place, `There is no field ${quoted(name)}. ${advice}`);
      return undefined;
    },
  };

  const list = pipeline.raw[RULES] ?? [];
  if (!Array.isArray(list)) {
    report.error('wrong-type', [RULES], `${quoted(RULES)} must be a list in [ and ].`);
  }
  const rules = readEntries(deletionRuleSchema, list, [RULES], report);
  readSequences(rules, reading);
  for (const rule of rules) readRule(rule, reading);
  // Counter records compare whole extracts, with or without a rule that narrows them.
  for (const { absence } of pipeline.tables.filter(isCounter).map(reading.of)) {
    if (absence.length === 0)
      absence.push({ partition: undefined, presence: undefined, mostDeletedShare: undefined });
  }
  return { of: reading.of, problems: report.problems.filter(isError) };
});

/** A table's own sequence comes first, then its parent's, then the one of the whole document. */
function readSequences(rules: readonly Rule[], reading: Reading): void {
  const { pipeline, report } = reading;
  const namedAt = (path: JsonPath): Field | undefined => {
    const name = valueAt(pipeline.raw, [...path, SEQUENCE]);
    return typeof name === 'string' ? reading.findField(name, [...path, SEQUENCE]) : undefined;
  };
  const claims = [
    ...[[], ['data_extraction'], ...rules.map(({ path }) => path)].map((path) => ({
      path,
      field: namedAt(path),
    })),
    ...pipeline.fields
      .filter((field) => SEQUENCE in field.raw && flag.safeParse(field.raw[SEQUENCE]).data)
      .map((field) => ({ path: field.path, field })),
  ].filter(({ field }) => field !== undefined);
  const general = claims[0]?.field;
  for (const { path, field } of claims) {
    if (field === general) continue;
    const message = `${quoted(general?.name ?? '')} already orders this feed. Keep one, or name each on its satellites.`;
    report.error('bad-sequence', [...path, SEQUENCE], message);
  }
  const own = new Map(pipeline.tables.map((table) => [table, namedAt(table.path)]));
  for (const table of pipeline.tables) {
    const inherited = table.stereotype === 'sat' ? own.get(table.parent) : undefined;
    reading.of(table).sequence = own.get(table) ?? inherited ?? general;
    if (table.stereotype === 'ref' && own.get(table)) {
      const message =
        'A reference table has no key whose versions could be ordered. Remove this, or use a hub and a satellite.';
      report.error('bad-sequence', [...table.path, SEQUENCE], message);
    }
  }
}

const EVENT_KEYS = ['xvw_operation_field', 'xvw_delete_values', 'xvw_before_image_values'];
const ABSENCE_KEYS = ['partitioning_fields', 'join_path', 'xvw_max_deleted_share'];

function readRule(rule: Rule, reading: Reading): void {
  const { value, raw, path } = rule;
  const refuse = (place: JsonPath, message: string): void =>
    reading.report.error('bad-deletion-rule', [...path, ...place], message);
  const isEvent = value.procedure === 'deletion_event_transformation';
  for (const key of isEvent ? ABSENCE_KEYS : EVENT_KEYS) {
    const isEmpty = raw[key] === undefined || String(raw[key] ?? '') === '';
    if (!isEmpty)
      refuse(
        [key],
        `${quoted(key)} means nothing to ${value.procedure}. Remove it, or change the procedure.`,
      );
  }
  if (value.tables_to_cleanup.length === 0) {
    refuse(['tables_to_cleanup'], 'This rule cleans up no table. Name its satellites.');
  }
  const tables = value.tables_to_cleanup.flatMap((name, index): (Satellite | Reference)[] => {
    const table = reading.pipeline.tables.find((each) => each.name === name.toLowerCase());
    const cause = table
      ? causeOfRefusal(table, isEvent)
      : `is not declared. ${suggestion(
          name,
          reading.pipeline.tables.map((each) => each.name),
          'Name a satellite of this document.',
        )}`;
    if (cause) refuse(['tables_to_cleanup', index], `${quoted(name)} ${cause}`);
    return table && !cause && 'isEnddated' in table ? [table] : [];
  });
  if (isEvent) readOperations(rule, tables, reading);
  else
    for (const table of tables) reading.of(table).absence.push(readAbsence(rule, table, reading));
}

function causeOfRefusal(table: Table, isEvent: boolean): string | undefined {
  if (table.stereotype === 'ref') {
    return isEvent
      ? 'is a reference table, which has no key to delete. Use a hub and a satellite.'
      : undefined;
  }
  if (table.stereotype !== 'sat') return 'keeps its keys for ever. Name a satellite of it instead.';
  const canRecord = table.hasDeletionFlag || ((table.isEnddated || isCounter(table)) && !isEvent);
  return canRecord ? undefined : 'cannot record a deletion. Set "has_deletion_flag" on it.';
}

function readOperations({ value, path }: Rule, tables: readonly Table[], reading: Reading): void {
  const place = [...path, 'xvw_operation_field'];
  if (value.xvw_operation_field === undefined) {
    const message =
      'Name the field that marks a deleted row in "xvw_operation_field", and its values in "xvw_delete_values".';
    reading.report.error('bad-deletion-rule', place, message);
    return;
  }
  const field = reading.findField(value.xvw_operation_field, place);
  if (!field) return;
  const deletions = value.xvw_delete_values ?? ['D'];
  const beforeImages = value.xvw_before_image_values ?? [];
  for (const table of reading.pipeline.tables) {
    const rules = reading.of(table);
    const isListed = tables.includes(table);
    if (table.stereotype === 'ref' || (isListed && rules.recordsDeletionEvents)) {
      const cause =
        table.stereotype === 'ref'
          ? 'needs every row in each delivery, and a change feed has only some. Load it from another source.'
          : 'is in two rules for deletion events. Keep one.';
      reading.report.error(
        'bad-deletion-rule',
        [...path, 'procedure'],
        `${quoted(table.name)} ${cause}`,
      );
    }
    if (isListed || !rules.operations) rules.operations = { field, deletions, beforeImages };
    rules.recordsDeletionEvents ||= isListed;
  }
}

function readAbsence(
  { value, path }: Rule,
  table: Satellite | Reference,
  reading: Reading,
): AbsenceRule {
  const { pipeline, report } = reading;
  const fieldsOf = (
    key: 'key_fields' | 'partitioning_fields',
  ): { field: Field; place: JsonPath }[] =>
    (value[key] ?? []).flatMap((name, index) => {
      const place = [...path, key, index];
      const field = reading.findField(name, place);
      return field ? [{ field, place }] : [];
    });
  if (value.join_path?.length && !value.partitioning_fields?.length) {
    const message =
      'A join path leads to partitioning columns, and there are none. Add "partitioning_fields", or remove it.';
    report.error('bad-deletion-rule', [...path, 'join_path'], message);
  }
  const keyFields = fieldsOf('key_fields');
  const keyParts = new Set(
    pipeline.operations
      .filter((operation) => operation.table === table)
      .flatMap(({ key, values }) =>
        key?.directField ? [key.directField] : (key?.parts ?? values).map((part) => part.field),
      ),
  );
  const strangers = keyFields.filter(({ field }) => !keyParts.has(field));
  for (const { field, place } of strangers) {
    const message = `${quoted(field.name)} is no part of the key of ${quoted(table.name)}. List only key fields here.`;
    report.error('bad-deletion-rule', place, message);
  }
  const isPartOfKey =
    table.stereotype === 'sat' &&
    strangers.length === 0 &&
    [...keyParts].some(
      (part) => part.constant === undefined && !keyFields.some(({ field }) => field === part),
    );
  const joinPath = { names: value.join_path ?? [], place: [...path, 'join_path'] };
  return {
    partition: findPartition(pipeline, table, fieldsOf('partitioning_fields'), joinPath, report),
    presence: isPartOfKey
      ? findPartition(pipeline, table, keyFields, { ...joinPath, names: [] }, report)
      : undefined,
    mostDeletedShare: value.xvw_max_deleted_share,
  };
}
