import { z } from 'zod';
import { tableSchema } from '../dvpd/document-schema';
import { type Entry, readEntries, readEntry } from '../dvpd/read-entry';
import { name } from '../dvpd/scalars';
import { parseJsonObject } from '../json/parse-json';
import { type Problem, Report } from '../problem';
import { baseName } from './paths';

export const DETAIL_LEVELS = ['name', 'keys', 'all'] as const;

const point = z.tuple([z.number(), z.number()]);
const noteSchema = z.object({ text: z.string(), position: point });
export const draftSchema = tableSchema.extend({ schema_name: name });

export const diagramSchema = z.object({
  owner: z.string().optional(),
  description: z.string().optional(),
  tables: z.array(z.string()).optional(),
  detail: z.enum(DETAIL_LEVELS).default('all'),
  collapsed: z.array(z.string()).default([]),
  positions: z.record(z.string(), point).default({}),
  notes: z.array(noteSchema).default([]),
  drafts: z.array(z.unknown()).default([]),
});

export type Detail = (typeof DETAIL_LEVELS)[number];
export type Point = readonly [x: number, y: number];
export type Note = z.output<typeof noteSchema>;

/** A drawn table that nothing maps to yet: a DVPD table entry, plus its schema. */
export interface Draft extends Entry<z.output<typeof draftSchema>> {
  readonly file: string;
}

export interface Diagram {
  readonly file: string;
  readonly text: string;
  readonly name: string;
  /** Who answers for this subject area, and what it covers. */
  readonly owner: string | undefined;
  readonly description: string | undefined;
  /** The ids of the tables in this view. Undefined shows every table. */
  readonly tables: readonly string[] | undefined;
  readonly detail: Detail;
  /** The hubs and links whose satellites are folded away. */
  readonly collapsed: readonly string[];
  readonly positions: ReadonlyMap<string, Point>;
  readonly notes: readonly Note[];
  readonly drafts: readonly Draft[];
  readonly problems: readonly Problem[];
}

export function readDiagram(file: string, text: string): Diagram {
  const report = new Report(file);
  const json = parseJsonObject(text, report) ?? {};
  const value = readEntry(diagramSchema, json, [], report)?.value ?? diagramSchema.parse({});
  const drafts = readEntries(draftSchema, value.drafts, ['drafts'], report);
  return {
    file,
    text,
    name: baseName(file).replace(/\.json$/, ''),
    owner: value.owner,
    description: value.description,
    tables: value.tables,
    detail: value.detail,
    collapsed: value.collapsed,
    positions: new Map(Object.entries(value.positions)),
    notes: value.notes,
    drafts: drafts.map((draft) => ({ ...draft, file })),
    problems: report.problems,
  };
}
