import Papa from 'papaparse';
import { memoize } from '../collections';
import type { Pipeline } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { loadablePipelines } from '../generate/loadable-pipelines';
import { setLoadDate } from '../generate/scripts';
import { requireMerged } from '../merge-conflict';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import type { CsvFile } from '../sources/csv-rows';
import { spells, TIMESTAMP } from '../sql/type-fit';
import { quoted } from '../wording';
import { isPersistent } from './persistent-stage';
import { DELIVERIES_PATH, replayScript } from './replay-scripts';

interface KeptDelivery {
  readonly pipeline: Pipeline;
  readonly loadDate: string;
  /** The date of the pipeline's load before this one, if its delivery was not kept. */
  readonly unkeptLoad: string | undefined;
}

/** Reads the result of `waitingDeliveries`, saved as CSV with or without its header. */
export function readKeptDeliveries(
  project: Project,
  dialect: DialectName,
  { file, text }: CsvFile,
): KeptDelivery[] {
  const persistent = new Map(
    loadablePipelines(project, dialect)
      .filter(isPersistent)
      .map((each) => [each.name, each]),
  );
  requireMerged(file, text);
  // Clients differ in their separator, and some pad their columns.
  const [, delimiter = ','] = /([,;|\t]) *"?\d{4}-\d\d-\d\d/.exec(text) ?? [];
  const { data } = Papa.parse<string[]>(text.replace(/\r\n?/g, '\n'), { delimiter, newline: '\n' });
  return data.flatMap(([written = '', time = '', unkept = ''], at) => {
    const [name, loadDate] = [persistent.has(written) ? written : written.trim(), time.trim()];
    const isHeader = at === 0 && /^pipeline.*load_time(.*unkept_load)?$/i.test(name + loadDate);
    if (isHeader || (name === '' && loadDate === '')) return [];
    const pipeline = persistent.get(name);
    // Clients print NULL in many ways, and a date in any spelling has digits.
    const unkeptLoad = /\d/.test(unkept) ? unkept.trim() : undefined;
    if (pipeline && spells(loadDate, TIMESTAMP)) return { pipeline, loadDate, unkeptLoad };
    const cause = spells(loadDate, TIMESTAMP)
      ? `${quoted(name)} is no pipeline with a persistent stage. Restore it, or remove its lines.`
      : `This is not a pipeline and a load date. Give the result of ${DELIVERIES_PATH} as CSV.`;
    throw new InputError(`${file}:${at + 1}:1: ${cause}`);
  });
}

/** The history that a rebuild from these deliveries would lack, each part in a sentence. */
export function unkeptHistory({ vault }: Project, deliveries: readonly KeptDelivery[]): string[] {
  return [
    ...vault.pipelines
      .filter((pipeline) => !isPersistent(pipeline))
      .map(({ name }) => `${name} has no persistent stage.`),
    ...deliveries.flatMap(({ pipeline, unkeptLoad }) =>
      unkeptLoad
        ? `${pipeline.name} was loaded up to ${unkeptLoad} without keeping its deliveries.`
        : [],
    ),
  ];
}

/** A piece for each delivery, because years of them are more than one text should hold. */
export function* rebuildScript(
  deliveries: readonly KeptDelivery[],
  dialect: DialectName,
): Generator<string> {
  const scriptOf = memoize((pipeline: Pipeline) => replayScript(pipeline, dialect));
  const { scriptBreak = '' } = DIALECTS[dialect].syntax;
  for (const { pipeline, loadDate } of deliveries)
    yield `${setLoadDate(dialect, loadDate)}\n${scriptOf(pipeline)}${scriptBreak}\n`;
  yield `${setLoadDate(dialect, undefined)}\n`;
}
