import { z } from 'zod';
import { memoize } from '../collections';
import { tableId } from '../compiler/outline';
import { readEntry, readOwnEntry } from '../dvpd/read-entry';
import { name } from '../dvpd/scalars';
import type { JsonPath } from '../json/json-value';
import { type Problem, Report } from '../problem';
import { MANIFEST_PATH } from '../project/paths';
import { spells, TIMESTAMP } from '../sql/type-fit';

export const DERIVED_KEY = 'derived_tables';
export const MART_SCHEMA = 'mart';

export const DERIVED_KINDS = ['pit', 'bridge', 'dimension', 'fact'] as const;
export type DerivedKind = (typeof DERIVED_KINDS)[number];

export const PERIODS = ['hour', 'day', 'week', 'month'] as const;

const folded = name.transform((text) => text.toLowerCase());

export function isSnapshotStart(text: string): boolean {
  return /^(19[7-9]|2\d\d)\d-\d\d-\d\d( \d\d:\d\d:\d\d)?$/.test(text) && spells(text, TIMESTAMP);
}

const snapshotsSchema = z.strictObject({
  every: z.enum(PERIODS),
  start: z.string().refine(isSnapshotStart, {
    error: 'must be a time from 1970 on, as YYYY-MM-DD or YYYY-MM-DD HH:MM:SS',
  }),
});

/** The first snapshot, in UTC, also gives the time of day and the day of the week or month. */
export type Snapshots = z.output<typeof snapshotsSchema>;

const contentSchema = z.strictObject({
  table: folded,
  key: folded.optional(),
  columns: z.array(folded).optional(),
  names: z.record(folded, folded).optional(),
  not_summed: z.boolean().optional(),
});

/**
 * Without `columns`, all of them. `key` is for a fact that has the satellite's parent twice, and
 * `not_summed` lets a fact repeat its numbers, as for a price.
 */
export type ContentChoice = z.output<typeof contentSchema>;

const stepSchema = z.strictObject({
  link: folded,
  from: folded,
  to: folded,
  effectivity: z.array(folded).optional(),
});

/** `from` and `to` are the link's columns, which tell the roles of one hub apart. */
export type StepChoice = z.output<typeof stepSchema>;

const common = {
  name: folded,
  schema: folded.default(MART_SCHEMA),
  comment: z.string().optional(),
};

const SCHEMAS = {
  pit: z.object({
    kind: z.literal('pit'),
    ...common,
    parent: folded,
    satellites: z.array(folded).default([]),
    snapshots: snapshotsSchema,
  }),
  bridge: z.object({
    kind: z.literal('bridge'),
    ...common,
    path: z.array(stepSchema).default([]),
    snapshots: snapshotsSchema,
  }),
  dimension: z.object({
    kind: z.literal('dimension'),
    ...common,
    type: z.literal([1, 2]),
    parent: folded,
    satellites: z.array(contentSchema).default([]),
  }),
  fact: z.object({
    kind: z.literal('fact'),
    ...common,
    source: folded,
    satellites: z.array(contentSchema).default([]),
    effectivity: z.array(folded).optional(),
    dimensions: z.array(folded).default([]),
  }),
};

export const definitionSchema = z.union(Object.values(SCHEMAS));

/** An entry of `derived_tables`, with its names in lower case. */
export type Definition<K extends DerivedKind = DerivedKind> = z.output<(typeof SCHEMAS)[K]>;

export interface DefinitionEntry {
  readonly id: string;
  readonly definition: Definition;
  readonly path: JsonPath;
  readonly problems: readonly Problem[];
}

const kindSchema = z.object({ kind: z.enum(DERIVED_KINDS) });

/** `problems` are those of the entries that could not be read at all. */
export const readDefinitions = memoize((list: readonly unknown[]) => {
  const entries: DefinitionEntry[] = [];
  const unread: Problem[] = [];
  for (const [index, raw] of list.entries()) {
    const path = [DERIVED_KEY, index];
    const report = new Report(MANIFEST_PATH);
    const kind = kindSchema.safeParse(raw).data?.kind;
    if (!kind) readEntry(kindSchema, raw, path, report);
    const definition = kind && readOwnEntry(SCHEMAS[kind], raw, path, report)?.value;
    const { problems } = report;
    if (definition)
      entries.push({ id: tableId(definition.schema, definition.name), definition, path, problems });
    else for (const problem of problems) unread.push(problem);
  }
  return { entries, problems: unread };
});
