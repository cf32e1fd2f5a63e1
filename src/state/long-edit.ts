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
    const begun = performance.now();
    let steps = 0;
    while (!signal.aborted) {
      // A slice works at least as long as it took to come back to the last pause, so that coming
      // back is never more than half of the whole.
      const start = performance.now();
      let deadline: number | undefined;
      const result = attempt(() => {
        const now = performance.now();
        deadline ??= now + Math.max(SLICE_MILLISECONDS, now - start);
        steps++;
        return now > deadline;
      });
      if (result) {
        // Drawing the result of long work is long too.
        if (performance.now() - begun > SLICE_MILLISECONDS) await nextTask();
        return (project: Project) => (project === before ? result.value : edit(project));
      }
      report({
        subject: `${steps.toLocaleString('en')} steps done. Nothing changes until the last.`,
      });
      await nextTask();
    }
    return undefined;
  });
}
