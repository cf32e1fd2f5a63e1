import Papa from 'papaparse';
import { memoize } from '../collections';
import type { Pipeline } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { loadablePipelines, setLoadDate } from '../generate/scripts';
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
  return data.flatMap(([written = '', time = ''], at) => {
    const [name, loadDate] = [persistent.has(written) ? written : written.trim(), time.trim()];
    const isHeader = at === 0 && /^pipeline.*load_time$/i.test(name + loadDate);
    if (isHeader || (name === '' && loadDate === '')) return [];
    const pipeline = persistent.get(name);
    if (pipeline && spells(loadDate, TIMESTAMP)) return { pipeline, loadDate };
    const cause = spells(loadDate, TIMESTAMP)
      ? `${quoted(name)} is no pipeline with a persistent stage. Restore it, or remove its lines.`
      : `This is not a pipeline and a load date. Give the result of ${DELIVERIES_PATH} as CSV.`;
    throw new InputError(`${file}:${at + 1}:1: ${cause}`);
  });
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
