import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { groupBy } from '../core/collections';
import { compileDocument } from '../core/compiler/compile';
import { printDvpi } from '../core/compiler/dvpi';
import { readProfiles } from '../core/dvpd/profile';
import { InputError, type Problem } from '../core/problem';
import { baseName, foldedPath, MANIFEST_PATH } from '../core/project/paths';
import { counted } from '../core/wording';
import { UsageError } from './outcome';
import { printProblems } from './print-problems';
import { existing, type Folder, findFiles, readFiles } from './read-folder';
import { writeOutput } from './write-output';

interface Options {
  readonly out: string;
  readonly profiles?: string;
}

export async function compile(path: string, options: Options): Promise<void> {
  const isFolder = existing(path).isDirectory();
  const documents = isFolder
    ? readFiles(path, findFiles(path, ['document']))
    : readFiles(dirname(path), [basename(path)]);
  if (documents.files.size === 0) throw new InputError(`${path} holds no *.dvpd.json file.`);
  const profileFolder =
    options.profiles === undefined
      ? projectProfiles(documents.root, isFolder)
      : givenProfiles(options.profiles);
  const { profiles, problems: profileProblems } = readProfiles(profileFolder.files);

  const namesakes = groupBy(documents.files.keys(), (file) => foldedPath(outputName(file)));
  const results = [...documents.files].map(([file, text]) => {
    const name = outputName(file);
    const { pipeline, problems } = compileDocument(file, text, profiles);
    const rival = namesakes.get(foldedPath(name))?.find((other) => other !== file);
    if (rival === undefined) return { name, problems, dvpi: pipeline ? printDvpi(pipeline) : null };
    const message = `${join(documents.root, rival)} would be compiled to ${name} too. Rename one of the files, or compile them into different folders.`;
    const clash: Problem = {
      code: 'duplicate-output',
      severity: 'error',
      message,
      file,
      place: [],
    };
    return { name, problems: [clash, ...problems], dvpi: null };
  });

  printProblems(profileFolder, profileProblems);
  printProblems(
    documents,
    results.flatMap(({ problems }) => problems),
  );
  await writeOutput(
    options.out,
    results.map(({ name, dvpi }) => [name, dvpi]),
  );
  const compiled = results.filter(({ dvpi }) => dvpi !== null).length;
  console.log(`Compiled ${compiled} of ${counted(results.length, 'document')} to ${options.out}.`);
}

function outputName(file: string): string {
  return `${baseName(file).replace(/(\.dvpd)?(\.json)?$/i, '')}.dvpi.json`;
}

/** Without this check a mistyped folder would silently change every hash to the built-in kind. */
function givenProfiles(root: string): Folder {
  const paths = findFiles(root, ['profile']);
  if (paths.length === 0) throw new UsageError(`${root} holds no *profile.json file.`);
  return readFiles(root, paths);
}

function projectProfiles(folder: string, isSearchedWhole: boolean): Folder {
  for (let root = folder; ; root = join(root, '..')) {
    if (existsSync(join(root, MANIFEST_PATH))) return readFiles(root, findFiles(root, ['profile']));
    if (resolve(root) === resolve(root, '..')) break;
  }
  const isInProject = basename(resolve(folder)) === 'pipelines';
  const root = isInProject ? join(folder, '..') : folder;
  // A lone file may lie in a home folder, whose other subfolders have nothing to do with it.
  const enters = (path: string): boolean =>
    (isSearchedWhole && !isInProject) || /^([^/]*profiles|pipelines)(\/|$)/i.test(path);
  return readFiles(root, findFiles(root, ['profile'], enters));
}
