import { memoize } from '../collections';
import type { Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { markedFields } from '../model/personal';
import { type Problem, Report } from '../problem';
import type { Project } from '../project/project';
import { isDelivered } from '../staging/hard-rules';
import { isPersistent } from '../staging/persistent-stage';
import { sourceQueryOf } from '../staging/source-query';
import { quoted } from '../wording';
import { withQueryMarks } from './query-marks';

const referencesOf = ({ tables }: Pipeline): Table[] =>
  tables.filter(({ stereotype }) => stereotype === 'ref');

const problemsOf = memoize((pipeline: Pipeline): readonly Problem[] => {
  const report = new Report(pipeline.file);
  const wayOut = sourceQueryOf(pipeline)
    ? 'set "xvw_personal": false on the field if it tells of nobody'
    : 'unmark it if it tells of nobody';
  for (const table of referencesOf(pipeline)) {
    for (const { field, path } of table.dataColumns.flatMap(({ mappings }) => mappings)) {
      if (!markedFields(pipeline).has(field)) continue;
      const message = `${quoted(field)} is personal, and could never be erased from the reference table ${quoted(table.name)}, which has no key. Load it into a hub’s satellite, or ${wayOut}.`;
      report.error('personal-reference', path, message);
    }
  }
  const hasKeys = pipeline.hashes.some(({ kind }) => kind === 'key');
  for (const field of hasKeys ? [] : pipeline.fields.filter(isDelivered)) {
    const { name, mappings, isIgnored, path } = field;
    const isKept = mappings.length === 0 && (isPersistent(pipeline) || !isIgnored);
    if (!isKept || !markedFields(pipeline).has(name)) continue;
    const message = `${quoted(name)} is personal, and could never be erased from the rejects or the persistent stage of a source without a key. Give the source a hub, or ignore the field and keep no deliveries.`;
    report.error('personal-reference', [...path, 'field_name'], message);
  }
  return report.problems;
});

/** An erasure finds a person by a key, so no personal value may go where there is none. */
export const personalReferences: (project: Project) => readonly Problem[] = memoize((project) => {
  const isQueried = project.vault.pipelines.some(
    (pipeline) => sourceQueryOf(pipeline) && referencesOf(pipeline).length > 0,
  );
  return (isQueried ? withQueryMarks(project) : project).vault.pipelines.flatMap(problemsOf);
});
