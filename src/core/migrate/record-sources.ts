import { groupBy } from '../collections';
import { loadRules, ownRecordSources } from '../generate/load-rules';
import { quoted } from '../wording';
import type { Comparison } from './compare-projects';

/**
 * A full extract deletes only keys of its own record sources, and stored rows keep theirs for good.
 * So a new record source needs the old one beside it, unless another source has taken that over.
 */
export function forgottenRecordSources({ sources, pipelines }: Comparison): string[] {
  const claims = groupBy(
    pipelines.after.flatMap((pipeline) => pipeline.tables.map(({ id }) => ({ id, pipeline }))),
    ({ id }) => id,
  );
  return sources.flatMap(({ before, after }) => {
    if (before.recordSource === after.recordSource) return [];
    const orphaned = after.tables.find(
      (table) =>
        table.stereotype === 'sat' &&
        loadRules(after).of(table).absence.length > 0 &&
        !claims
          .get(table.id)
          ?.some(({ pipeline }) => ownRecordSources(pipeline).includes(before.recordSource)),
    );
    return orphaned
      ? `${after.name} would no longer delete the keys that it loaded into ${orphaned.id} as ${quoted(before.recordSource)}. Add that to the list "xvw_former_record_sources" at the top of ${after.file}.`
      : [];
  });
}
