import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { refreshPath } from '../core/derived/derived-table';
import { derivedTables } from '../core/derived/derived-tables';
import type { DialectName } from '../core/dialects/dialect-names';
import { loadPath, projectScripts } from '../core/generate/scripts';
import { isError } from '../core/problem';
import { deployed, withPlaceholders } from '../core/project/deployed';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { loadOrder } from '../core/schedule/load-order';
import { ORDER_PATH, scriptsInOrder, withLoadOrder } from '../core/schedule/schedule-files';
import { replayPath } from '../core/staging/replay-scripts';
import { counted } from '../core/wording';
import { outputFiles, removalsOf } from './earlier-output';
import { printProblems } from './print-problems';
import { readProjectFolder } from './read-folder';
import { writeOutput } from './write-output';

interface Options {
  readonly dialect: DialectName;
  readonly out: string;
  readonly set?: Record<string, string>;
}

const OUR_HEADING = /^--.*written by Vaultwright\./i;

/** What an earlier run wrote, by its own list. Files of the user's own stay, even copies of ours. */
function earlierScripts(out: string): string[] {
  const order = join(out, ORDER_PATH);
  return existsSync(order) ? scriptsInOrder(readFileSync(order, 'utf8')) : [];
}

export async function generate(root: string, { dialect, out, set }: Options): Promise<void> {
  const folder = readProjectFolder(root);
  const project = deployed(withPlaceholders(openProject(folder.files), set));
  printProblems(
    folder,
    projectProblems(project, dialect).filter(({ severity }) => severity !== 'advice'),
  );
  // Settings that cannot be read must not be replaced by defaults.
  if (project.manifest.problems.some(isError)) return;

  const scripts = projectScripts(project, dialect);
  const files = withLoadOrder(loadOrder(project, dialect), scripts);
  // The old script of a pipeline that is now blocked must not be run against the new tables.
  const stale = new Set([
    ...earlierScripts(out),
    ...[...project.documents.values()].flatMap(({ outline }) =>
      outline ? [loadPath(outline), replayPath(outline)] : [],
    ),
    ...[...derivedTables(project).tables.values()].map(refreshPath),
  ]);
  const gone = ['', 'load', 'refresh', 'replay']
    .flatMap((each) => outputFiles(out, each, '.sql'))
    .filter((path) => stale.has(path) && !files.has(path));
  await writeOutput(out, [...removalsOf(out, gone, (text) => OUR_HEADING.test(text)), ...files]);
  console.log(`Wrote ${counted(scripts.size, 'script')} and the load order to ${out}.`);
}
