import { join } from 'node:path';
import type { DialectName } from '../core/dialects/dialect-names';
import { INDEX_PAGE, PAGE_FOLDERS, PROBLEMS_PAGE } from '../core/documentation/addresses';
import { buildCatalogue } from '../core/documentation/build-catalogue';
import { PAGE_START, type Site, siteOf } from '../core/documentation/site';
import { withPlaceholders } from '../core/project/deployed';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { counted } from '../core/wording';
import { outputFiles, removalsOf } from './earlier-output';
import { printProblems } from './print-problems';
import { readProjectFolder } from './read-folder';
import { writeOutput } from './write-output';

interface Options {
  readonly out: string;
  readonly dialect?: DialectName;
  readonly set?: Record<string, string>;
}

/** The pages of an earlier run that describe what is gone. Files of the user's own stay. */
function stalePages(out: string, files: Site): [string, null][] {
  const pages = [
    ...PAGE_FOLDERS.flatMap((folder) => outputFiles(out, folder, '.html')),
    ...outputFiles(out, '', '.html').filter((path) => path === PROBLEMS_PAGE),
  ];
  const gone = pages.filter((path) => !files.has(path));
  return removalsOf(out, gone, (text) => text.startsWith(PAGE_START));
}

export async function docs(root: string, { out, set, ...options }: Options): Promise<void> {
  const folder = readProjectFolder(root);
  const project = withPlaceholders(openProject(folder.files), set);
  const dialect = options.dialect ?? project.manifest.dialect;
  printProblems(
    folder,
    projectProblems(project, dialect).filter(({ severity }) => severity !== 'advice'),
  );
  const files = siteOf(buildCatalogue(project, dialect));
  await writeOutput(out, [...stalePages(out, files), ...files]);
  console.log(`Wrote ${counted(files.size, 'file')}. Open ${join(out, INDEX_PAGE)}.`);
}
