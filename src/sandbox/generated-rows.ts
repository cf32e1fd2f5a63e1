import { unique } from '../core/collections';
import { isKeyPart } from '../core/compiler/columns';
import type { Field } from '../core/compiler/outline';
import type { Pipeline } from '../core/compiler/pipeline';
import { loadRules, type Operations } from '../core/generate/load-rules';
import { type DataType, parseDataType } from '../core/sql/data-type';
import { isDelivered } from '../core/staging/hard-rules';
import { bulkText, type Row } from './engine';

// Three deliveries tell one story: things 1 and 2 change, and 1 changes back; 3 is missing once;
// each delivery brings new ones. Keys count from 1 in every source, so that sources meet in hubs.
const STORY = [
  { things: [1, 2, 3, 4, 5, 6], changed: [] },
  { things: [1, 2, 4, 5, 6, 7, 8], changed: [1, 2] },
  { things: [1, 2, 3, 4, 5, 6, 7, 8, 9], changed: [2] },
];
const CHANGE = 10;
const SECOND_ROW = 20;
const OTHER_ROLE = 41;

/** Invented deliveries as CSV text, which fit the types and keys of the pipeline. */
export function generatedDeliveries(pipeline: Pipeline): string[] {
  const fields = pipeline.fields.filter(isDelivered);
  const stable = stableFields(pipeline);
  const repeating = repeatingFields(pipeline);
  const rules = pipeline.tables.map(loadRules(pipeline).of);
  let sequence = 0;

  return STORY.map(({ things, changed }) => {
    const row = (thing: number, isSecond: boolean): Row => {
      sequence += isSecond ? 0 : 1;
      return fields.map((field) => {
        const operations = rules.find((each) => each.operations?.field === field)?.operations;
        if (operations) return ordinaryOperation(operations);
        if (rules.some((each) => each.sequence === field))
          return valueFor(pipeline, field, sequence);
        const change = changed.some((each) => each === thing) && !stable.has(field) ? CHANGE : 0;
        const repeat = isSecond && repeating.has(field.name) ? SECOND_ROW : 0;
        return valueFor(
          pipeline,
          field,
          thing + change + repeat + roleOf(pipeline, field) * OTHER_ROLE,
        );
      });
    };
    const rows = things.flatMap((thing) =>
      repeating.size > 0 && thing % 2 === 0
        ? [row(thing, false), row(thing, true)]
        : [row(thing, false)],
    );
    return bulkText([fields.map(({ name }) => name), ...rows]);
  });
}

/** Fields that fill one key column in different roles must not describe the same thing. */
function roleOf({ tables }: Pipeline, field: Field): number {
  const roles = tables
    .flatMap(({ dataColumns }) => dataColumns.filter(isKeyPart))
    .map(({ mappings }) => unique(mappings.map((each) => each.field)).indexOf(field.name));
  return Math.max(0, ...roles);
}

/** An operation that is neither a deletion nor a before-image. */
function ordinaryOperation({ field, deletions, beforeImages }: Operations): string {
  const special = [...deletions, ...beforeImages].map((word) => word.trim().toUpperCase());
  const kind = parseDataType(field.type)?.kind;
  if (kind === 'boolean') return String(!special.some((word) => /^[TY1]/.test(word)));
  const words = kind === 'text' ? ['U', 'I', 'X'] : ['0', '2', '9'];
  return words.find((word) => !special.includes(word)) ?? '';
}

/** The key of the thing that a row describes, and whatever must never change for it. */
function stableFields({ operations }: Pipeline): Set<Field> {
  const satellites = operations.filter(({ table }) => table.stereotype === 'sat');
  const subject = satellites[0] ?? operations[0];
  const events = operations.filter(
    ({ table }) => table.stereotype === 'sat' && table.compareCriteria === 'key',
  );
  const parts = [
    ...(subject?.key?.parts ?? subject?.values.slice(0, 1) ?? []),
    ...events.flatMap(({ values }) => values),
  ];
  const direct = operations.flatMap(({ key }) => key?.directField ?? []);
  // A ready-made key stands for its parts, so they change together or not at all.
  if (direct.length > 0) parts.push(...operations.flatMap(({ key }) => key?.parts ?? []));
  return new Set([...parts.map(({ field }) => field), ...direct]);
}

/** The fields that feed only multi-active satellites, and so may differ between rows of a key. */
function repeatingFields({ fields, tables }: Pipeline): Set<string> {
  const multiActive = tables.filter((table) => table.stereotype === 'sat' && table.isMultiActive);
  const isRepeating = ({ mappings }: Field): boolean =>
    mappings.length > 0 &&
    mappings.every((mapping) => multiActive.some(({ name }) => name === mapping.table));
  return new Set(fields.filter(isRepeating).map(({ name }) => name));
}

function valueFor(pipeline: Pipeline, field: Field, number: number): string {
  const types = [field.type, ...field.mappings.flatMap(({ column }) => column?.type ?? [])].flatMap(
    (type) => parseDataType(type) ?? [],
  );
  const room = Math.min(...types.map((type) => ('length' in type && type.length) || Infinity));
  const type = types.find(({ kind }) => kind !== 'text');
  if (type)
    return typedValue(
      type,
      number,
      types.some(({ kind }) => kind === 'integer'),
    );

  if (field.mappings.some(({ column }) => column === undefined)) {
    return number.toString(16).padStart(Math.min(room, 32), '0');
  }
  const isKey = pipeline.hashes.some(({ parts }) =>
    parts.some((part) => part.field === field && isKeyPart(part.column)),
  );
  const digits = String(number).padStart(2, '0');
  const choices = [isKey ? String(number) : `${field.name} ${digits}`, digits];
  return choices.find((text) => text.length <= room) ?? (number % 36).toString(36);
}

function typedValue(type: DataType, number: number, isWhole: boolean): string {
  const moment = new Date(Date.UTC(2024, 0, number, 9, number)).toISOString();
  switch (type.kind) {
    case 'decimal': {
      const { precision = 18, scale = 0 } = type;
      const whole = number % 10 ** Math.min(precision - scale, 9);
      return scale > 0 && !isWhole ? `${whole}.${(number % 9) + 1}` : String(whole);
    }
    case 'boolean':
      return String((number + Math.floor(number / CHANGE)) % 2 === 1);
    case 'date':
      return moment.slice(0, 10);
    case 'time':
      return moment.slice(11, 19);
    case 'timestamp':
      return moment.slice(0, 19);
    case 'uuid':
      return `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`;
    case 'binary':
      return number.toString(16).padStart(2, '0');
    case 'json':
      return `{"n": ${number}}`;
    default:
      return String(number);
  }
}
