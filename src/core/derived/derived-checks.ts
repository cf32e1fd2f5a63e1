import { byCodePoint, groupBy, memoize, unique } from '../collections';
import type { Pipeline } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { perDialect } from '../dialects/per-dialect';
import { loadablePipelines } from '../generate/loadable-pipelines';
import {
  currentView,
  hasLandingTable,
  hasViews,
  historyView,
  idOf,
  sourceTable,
  stageTable,
} from '../generate/names';
import { SqlChecks } from '../generate/table-checks';
import { isError, type Problem, Report } from '../problem';
import { foldedPath, MANIFEST_PATH } from '../project/paths';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { type DerivedTable, isRefreshed, refreshPath } from './derived-table';
import { derivedTables } from './derived-tables';

interface CheckedTables {
  /** Those that SQL is written for, each after the ones that it reads. */
  readonly usable: readonly DerivedTable[];
  readonly problems: readonly Problem[];
  /** The pipelines that write the tables that it reads itself, in name order. */
  loadersOf(table: DerivedTable): Pipeline[];
}

const spellingProblems = perDialect((table: DerivedTable, dialect) => {
  const checks = new SqlChecks(DIALECTS[dialect], new Report(MANIFEST_PATH));
  const place = [...table.path, 'name'];
  checks.schema(table.schema, [...table.path, 'schema']);
  checks.name(table.name, place);
  checks.columnCount(table.columns.length, place);
  for (const column of table.columns) checks.column(column.name, place);
  if (table.comment?.includes('\0')) {
    const message = 'This text holds the character U+0000, which SQL cannot carry. Remove it.';
    checks.report.error('bad-text', [...table.path, 'comment'], message);
  }
  return checks.report.problems;
});

const generatedNames = memoize((pipeline: Pipeline) =>
  [
    stageTable(pipeline),
    ...(hasLandingTable(pipeline) ? [sourceTable(pipeline)] : []),
    ...pipeline.tables.filter(hasViews).flatMap((each) => [currentView(each), historyView(each)]),
  ].map(idOf),
);

/** The derived tables as one dialect sees them. */
export const checkedTables: (project: Project, dialect: DialectName) => CheckedTables = perDialect(
  (project, dialect) => {
    const { vault } = project;
    const { tables, problems: found } = derivedTables(project);
    const problems = [...found];
    const pipelines = tables.size > 0 ? loadablePipelines(project, dialect) : [];
    const taken = new Set(pipelines.flatMap(generatedNames));
    const loads = groupBy(
      pipelines.flatMap((pipeline) =>
        pipeline.operations.map(({ table }) => ({ pipeline, table })),
      ),
      ({ table }) => table.id,
    );
    const scripts = new Set<string>();
    const usable = new Map<string, DerivedTable>();
    for (const table of tables.values()) {
      const report = new Report(MANIFEST_PATH);
      const place = [...table.path, 'name'];
      if (taken.has(table.id)) {
        const message = `${quoted(table.id)} is already a stage, a landing table or a satellite's view. Rename it.`;
        report.error('name-collision', place, message);
      }
      if (isRefreshed(table) && scripts.size === scripts.add(foldedPath(refreshPath(table))).size) {
        const message = `Another table is refreshed by ${refreshPath(table)} too. Rename one of them.`;
        report.error('name-collision', place, message);
      }
      for (const id of table.problems.some(isError) ? [] : table.reads) {
        const read = vault.tables.get(id);
        if (!read?.draft && !read?.table.isStructural) continue;
        const message = `${quoted(table.name)} reads ${quoted(id)}, which nothing loads. Map a source to that table.`;
        report.error('bad-derived-table', place, message);
      }
      const own = [...spellingProblems(table, dialect), ...report.problems];
      for (const problem of own) problems.push({ ...problem, table: table.id });
      // Where a table that it reads is left out for errors, those say what to do.
      const isFed = table.reads.every((id) => loads.has(id) || usable.has(id));
      if (isFed && ![...table.problems, ...own].some(isError)) usable.set(table.id, table);
    }
    return {
      usable: [...usable.values()],
      problems,
      loadersOf: ({ reads }) =>
        unique(reads.flatMap((id) => loads.get(id) ?? []).map(({ pipeline }) => pipeline)).sort(
          (a, b) => byCodePoint(a.name, b.name),
        ),
    };
  },
);
