import { md5 } from '@noble/hashes/legacy.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { groupBy, memoize, uniqueBy } from '../collections';
import type { Field, Outline, Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { META_SCHEMA } from '../dialects/dialect';
import { valueAt } from '../json/json-value';
import { environmentPrefix } from '../project/environment';
import { type Name, name } from '../sql/fragment';
import { hardRules, isDelivered } from '../staging/hard-rules';
import { sourceQueryOf } from '../staging/source-query';

export const LANDING_SCHEMA = 'landing';
export const LOADS_TABLE = name(META_SCHEMA, 'loads');
/** Of the pipelines that belong to no environment, and so of all in the sandbox. */
export const REJECTS_TABLE = name(META_SCHEMA, 'rejects');
export const LAYOUTS_TABLE = name(META_SCHEMA, 'table_layouts');
export const VALID_FROM = 'dv_valid_from';
export const VALID_TO = 'dv_valid_to';
/** Starts the names of work tables and their columns, and so no name of a user's. */
export const WORK_PREFIX = 'xvw_';

/** Names that we make up are the same in every dialect, so they keep to the strictest limit. */
const PORTABLE_BYTES = 63;
const FINGERPRINT_LENGTH = 8;

export function byteLength(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : utf8ToBytes(text).length;
}

function cut(text: string, bytes: number): string {
  const letters = [...text].slice(0, bytes);
  while (byteLength(letters.join('')) > bytes) letters.pop();
  return letters.join('');
}

export function fingerprinted(text: string, identity: string): string {
  const fingerprint = bytesToHex(md5(utf8ToBytes(identity))).slice(0, FINGERPRINT_LENGTH);
  return `${cut(text, PORTABLE_BYTES - FINGERPRINT_LENGTH - 1)}_${fingerprint}`;
}

export function shortened(text: string): string {
  const folded = text.toLowerCase();
  return byteLength(folded) <= PORTABLE_BYTES ? folded : fingerprinted(folded, folded);
}

/** Hands out names that are short enough and differ from all earlier ones. */
export function nameGiver(taken: Iterable<string> = []): (wanted: string) => string {
  const given = new Set(taken);
  return (wanted) => {
    let candidate = shortened(wanted);
    for (let count = 2; given.has(candidate); count++) candidate = shortened(`${wanted}_${count}`);
    given.add(candidate);
    return candidate;
  };
}

export function idOf(table: Name): string {
  return table.parts.join('.').toLowerCase();
}

export function tableName(table: Table): Name {
  return name(table.schema, table.name);
}

export function hasViews(table: Table): boolean {
  return table.stereotype === 'sat' || (table.stereotype === 'ref' && table.isEnddated);
}

export function currentView(table: Table): Name {
  return name(table.schema, `${table.name}_current`);
}

export function historyView(table: Table): Name {
  return name(table.schema, `${table.name}_history`);
}

function extractionSetting(pipeline: Outline, key: string): string | undefined {
  const value = valueAt(pipeline.raw, ['data_extraction', key]);
  return typeof value === 'string' ? value : undefined;
}

export function hasLandingTable(pipeline: Outline): boolean {
  return (
    extractionSetting(pipeline, 'source_object_name') === undefined && !sourceQueryOf(pipeline)
  );
}

/** What a load reads, unless it has a source query. A long pipeline name is cut where PostgreSQL would cut it. */
export function sourceTable(pipeline: Outline): Name {
  const object = extractionSetting(pipeline, 'source_object_name');
  const schema = extractionSetting(pipeline, 'source_object_schema');
  if (object !== undefined) return schema === undefined ? name(object) : name(schema, object);
  return name(LANDING_SCHEMA, cut(pipeline.name.toLowerCase(), PORTABLE_BYTES));
}

export function stageTable({ stages: [stage], name: pipelineName }: Outline): Name {
  if (stage && 'stage_table_name' in stage.raw) return name(stage.schema, stage.table);
  return name(stage?.schema ?? 'stage', shortened(`${pipelineName}_stage`));
}

/** The rejects hold delivered values, so each environment has a table that can be granted on its own. */
export function rejectsTable(pipeline: Outline): Name {
  return name(META_SCHEMA, shortened(`${environmentPrefix(pipeline)}rejects`));
}

export function rejectsTables(pipelines: readonly Outline[]): Name[] {
  return pipelines.length > 0 ? uniqueBy(pipelines.map(rejectsTable), idOf) : [REJECTS_TABLE];
}

export function workTableHome(pipeline: Outline, table: Name): Name {
  const stage = stageTable(pipeline);
  const identity = `${idOf(stage)}\n${idOf(table)}`;
  return name(...stage.parts.slice(0, 1), fingerprinted(idOf(table), identity));
}

/** Where a change feed's sequence values are kept for one satellite. */
export function sequenceTable(pipeline: Outline, table: Table): Name {
  const identity = `${pipeline.name}\n${table.id}`.toLowerCase();
  return name(META_SCHEMA, fingerprinted(`${table.name}_sequence`, identity));
}

/** Where the sequence keys of a hub or link are kept with their business keys. */
export function keyTable(owner: Table): Name {
  return name(META_SCHEMA, fingerprinted(`${owner.name}_keys`, owner.id));
}

/**
 * The column of each delivered field, in order. Fields that differ only in case get a suffix. A long
 * name is shortened in a landing table, unless a hard rule reads the column by it.
 */
export const sourceColumns: (pipeline: Pipeline) => ReadonlyMap<Field, string> = memoize(
  (pipeline) => {
    const delivered = pipeline.fields.filter(isDelivered);
    const namesakes = groupBy(delivered, (field) => field.name.toLowerCase());
    const ruled = new Set([...hardRules(pipeline).values()].flatMap(({ reads }) => reads));
    const isLanding = hasLandingTable(pipeline);
    return new Map(
      delivered.map((field) => {
        const folded = field.name.toLowerCase();
        const isAlone = namesakes.get(folded)?.length === 1;
        const column = isAlone ? folded : (pipeline.stageColumns.get(field.name) ?? folded);
        return [field, isLanding && !ruled.has(field) ? shortened(column) : column.toLowerCase()];
      }),
    );
  },
);
