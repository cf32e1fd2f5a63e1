import { byCodePoint } from '../core/collections';
import type { Pipeline } from '../core/compiler/pipeline';
import type { DialectName } from '../core/dialects/dialect-names';
import { loadablePipelines } from '../core/generate/loadable-pipelines';
import { baseName, byDeliveryName, type ProjectFiles, samplePaths } from '../core/project/paths';
import type { Project } from '../core/project/project';
import type { CsvFile } from '../core/sources/csv-rows';
import { readMoment } from '../core/sources/read-moment';
import { queryOrder } from '../core/staging/query-order';
import { generatedDeliveries } from './generated-rows';

/** One file for one pipeline. Deliveries of the same name belong to the same round of loads. */
export interface Delivery extends CsvFile {
  readonly pipeline: string;
  readonly name: string;
}

export function deliveryName(path: string): string {
  return baseName(path).replace(/\.csv$/i, '');
}

export function sampleDeliveries(files: ProjectFiles, pipeline: string): Delivery[] {
  return samplePaths(files, pipeline).map((file) => ({
    pipeline,
    name: deliveryName(file),
    file,
    text: files.get(file) ?? '',
  }));
}

export function inventedDeliveries(pipeline: Pipeline): Delivery[] {
  return generatedDeliveries(pipeline).map((text, index) => {
    const name = `generated-${index + 1}`;
    return { pipeline: pipeline.name, name, file: `${pipeline.name}/${name}`, text };
  });
}

/** Round by round, as a scheduler would run them. */
export function inLoadOrder(deliveries: readonly Delivery[]): Delivery[] {
  return deliveries.toSorted(
    (a, b) => byDeliveryName(a.name, b.name) || byCodePoint(a.pipeline, b.pipeline),
  );
}

/** A source query has no files. It runs at the end of each round, after the queries that it reads. */
export function withQueryRuns(
  project: Project,
  engine: DialectName,
  deliveries: readonly Delivery[],
): Delivery[] {
  const loadable = new Set(loadablePipelines(project, engine));
  const queries = queryOrder(project)
    .pipelines.filter((each) => loadable.has(each))
    .map(({ name }) => name);
  const files = deliveries.filter(({ pipeline }) => !queries.includes(pipeline));
  return files.flatMap((delivery, at) => {
    const { name } = delivery;
    const runs = queries.map((pipeline) => ({
      pipeline,
      name,
      file: `${pipeline}/${name}`,
      text: '',
    }));
    return files[at + 1]?.name === name ? delivery : [delivery, ...runs];
  });
}

/** Loads are this far apart, which leaves room for a change feed's versions between them. */
export const LOAD_STEP = 60_000;
const DAY = 86_400_000;
const FIRST_DAY = Date.UTC(2025, 0, 1);

/**
 * The load date in milliseconds. It comes from no clock, so that equal samples give an equal
 * vault: a round starts on the day in its name, or else on the day after the round before.
 */
export function nextLoadTime(
  name: string,
  previous: { readonly name: string; readonly time: number } | undefined,
): number {
  const [, year, month, day] = /(?<!\d)((?:19|20)\d\d)-?(\d\d)-?(\d\d)(?!\d)/.exec(name) ?? [];
  const named = readMoment(`${year}-${month}-${day}`, 'day-first');
  if (!previous) return named ? Date.parse(named) : FIRST_DAY;
  const earliest = previous.time + LOAD_STEP;
  if (named) return Math.max(Date.parse(named), earliest);
  return name === previous.name ? earliest : (Math.floor(previous.time / DAY) + 1) * DAY;
}

/** `YYYY-MM-DD HH:MM:SS` in UTC. */
export function timestampText(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replace('T', ' ');
}
