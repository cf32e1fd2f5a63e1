import { refreshPath } from '../core/derived/derived-table';
import { derivedTables } from '../core/derived/derived-tables';
import type { DialectName } from '../core/dialects/dialect-names';
import { loadPath, projectScripts } from '../core/generate/scripts';
import { isError } from '../core/problem';
import { deployed, withPlaceholders } from '../core/project/deployed';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { loadOrder } from '../core/schedule/load-order';
import { withLoadOrder } from '../core/schedule/schedule-files';
import { replayPath } from '../core/staging/replay-scripts';
import { counted } from '../core/wording';
import { printProblems } from './print-problems';
import { readProjectFolder } from './read-folder';
import { writeOutput } from './write-output';

interface Options {
  readonly dialect: DialectName;
  readonly out: string;
  readonly set?: Record<string, string>;
}

export function generate(root: string, { dialect, out, set }: Options): void {
  const folder = readProjectFolder(root);
  const project = deployed(withPlaceholders(openProject(folder.files), set));
  printProblems(
    folder,
    projectProblems(project, dialect).filter(({ severity }) => severity !== 'advice'),
  );
  // Settings that cannot be read must not be replaced by defaults.
  if (project.manifest.problems.some(isError)) return;

  const scripts = projectScripts(project, dialect);
  // The old script of a pipeline that is now blocked must not be run against the new tables.
  const stale = [...project.documents.values()].flatMap(({ outline }) =>
    outline ? [loadPath(outline), replayPath(outline)].map((path) => [path, null] as const) : [],
  );
  const staleRefreshes = [...derivedTables(project).tables.values()].map(
    (table) => [refreshPath(table), null] as const,
  );
  const files = withLoadOrder(loadOrder(project, dialect), scripts);
  writeOutput(out, new Map<string, string | null>([...stale, ...staleRefreshes, ...files]));
  console.log(`Wrote ${counted(scripts.size, 'script')} and the load order to ${out}.`);
}
