import { groupBy, memoize } from '../core/collections';
import { mappingsOf } from '../core/compiler/outline';
import { startsWith } from '../core/json/json-value';
import { type Problem, pathOf } from '../core/problem';
import type { Project } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { goTo } from './canvas-scene';
import { currentProject } from './project-store';
import { select, showTab, useView } from './view-store';

/** The table whose declaration or mapping the problem lies in. */
function tableOfProblem(project: Project, problem: Problem): string | undefined {
  if (problem.table) return problem.table;
  const path = pathOf(problem.place);
  const isTypeOf = (mappingPath: typeof path): boolean =>
    path[2] === 'field_type' && startsWith(path, mappingPath.slice(0, 2));
  return project.documents
    .get(problem.file)
    ?.outline?.tables.find(
      (table) =>
        startsWith(path, table.path) ||
        mappingsOf(table).some((each) => startsWith(path, each.path) || isTypeOf(each.path)),
    )?.id;
}

export const problemsByTable = memoize((project: Project) =>
  groupBy(projectProblems(project), (problem) => tableOfProblem(project, problem)),
);

export const problemsByFile = memoize((project: Project) =>
  groupBy(projectProblems(project), ({ file }) => file),
);

/** Leads to the problem's table on the canvas and to its range in the editor. */
export function showProblem(problem: Problem): void {
  const project = currentProject();
  const table = tableOfProblem(project, problem);
  if (project.documents.has(problem.file)) select({ kind: 'source', file: problem.file });
  if (table) goTo(table);
  useView.setState({ cursor: { file: problem.file, place: problem.place } });
  showTab('dvpd');
}
