import { byCodePoint, groupBy, memoize, unique } from '../collections';
import type { Outline } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { derivedTables } from '../derived/derived-tables';
import type { Problem } from '../problem';
import type { Project } from '../project/project';
import { tableBehind } from './readable-tables';
import { QUERY_PATH, sourceQueryOf } from './source-query';

/** The tables that a source query reads, and those behind the derived ones among them. */
function tablesQueried(project: Project, outline: Outline): Set<string> {
  const ids = new Set(sourceQueryOf(outline)?.tables.map((id) => tableBehind(project, id)));
  for (const id of ids)
    for (const read of derivedTables(project).tables.get(id)?.reads ?? []) ids.add(read);
  return ids;
}

/** The tables that a load brings news to. A query only repeats the keys of a hub or link that it reads. */
export function tablesFed(project: Project, pipeline: Pipeline): string[] {
  const queried = tablesQueried(project, pipeline);
  const fed = pipeline.operations.filter(
    ({ table }) => !('keyColumn' in table && queried.has(table.id)),
  );
  return unique(fed.map(({ table }) => table.id));
}

interface QueryOrder {
  /** The pipelines with a source query, each after those that it reads. */
  readonly pipelines: readonly Pipeline[];
  /** One for each pipeline of a circle. */
  readonly problems: readonly Problem[];
}

export const queryOrder: (project: Project) => QueryOrder = memoize((project) => {
  const queries = project.vault.pipelines
    .filter(sourceQueryOf)
    .sort((a, b) => byCodePoint(a.name, b.name));
  const writers = groupBy(
    queries.flatMap((pipeline) =>
      tablesFed(project, pipeline).map((table) => ({ table, pipeline })),
    ),
    ({ table }) => table,
  );
  const ordered = new Set<Pipeline>();
  const problems = new Map<string, Problem>();
  /** The way to the pipeline at hand: each one, with the table by which it needs the next. */
  const way = new Map<Pipeline, string>();
  const visit = (pipeline: Pipeline): void => {
    if (ordered.has(pipeline)) return;
    if (way.has(pipeline)) {
      const circle = [...way].slice([...way.keys()].indexOf(pipeline));
      const steps = circle.map(
        ([{ name }, table], at) =>
          `${name} reads ${table}, which ${(circle[at + 1]?.[0] ?? pipeline).name} loads`,
      );
      const message = `A query cannot load after itself: ${steps.join('; ')}. Read another table, or load another.`;
      for (const [{ file }] of circle)
        problems.set(file, {
          code: 'query-cycle',
          severity: 'error',
          message,
          file,
          place: QUERY_PATH,
        });
      return;
    }
    for (const table of tablesQueried(project, pipeline)) {
      way.set(pipeline, table);
      for (const writer of writers.get(table) ?? []) visit(writer.pipeline);
    }
    way.delete(pipeline);
    ordered.add(pipeline);
  };
  for (const pipeline of queries) visit(pipeline);
  return { pipelines: [...ordered], problems: [...problems.values()] };
});
