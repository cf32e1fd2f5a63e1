import type { Edit } from '../core/edits/edit';
import { sqlProblems } from '../core/generate/sql-problems';
import { pausable, unitOfWork } from '../core/pausable';
import type { Project } from '../core/project/project';
import { nextTask, SLICE_MILLISECONDS, withProgress } from './progress';

/** The checks that the next render would otherwise run all at once. */
function checked(project: Project): Project {
  for (const pipeline of project.vault.pipelines)
    unitOfWork(
      () => [pipeline],
      () => sqlProblems(pipeline, project.manifest.dialect),
    );
  return project;
}

/**
 * Works out an edit that may rewrite hundreds of documents, and lets the page draw and answer
 * meanwhile. Gives an edit that has the result at hand, or undefined when the user cancels.
 */
export function workedOut(label: string, edit: Edit, before: Project): Promise<Edit | undefined> {
  const attempt = pausable(() => checked(edit(before)));
  return withProgress(label, async ({ signal, report }) => {
    let steps = 0;
    while (!signal.aborted) {
      // The time to come back to the last pause does not count.
      let deadline: number | undefined;
      const result = attempt(() => {
        deadline ??= performance.now() + SLICE_MILLISECONDS;
        steps++;
        return performance.now() > deadline;
      });
      if (result) return (project: Project) => (project === before ? result.value : edit(project));
      report({
        subject: `${steps.toLocaleString('en')} steps done. Nothing changes until the last.`,
      });
      await nextTask();
    }
    return undefined;
  });
}
