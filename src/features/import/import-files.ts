import { manifestText, newProject } from '../../core/edits/settings';
import { InputError } from '../../core/problem';
import { fileKind, MANIFEST_PATH, type ProjectFiles } from '../../core/project/paths';
import { openProject, withChanges } from '../../core/project/project';
import { sortIncoming } from '../../core/project/sort-incoming';
import type { InputFile } from '../../core/sources/import/file-format';
import { isSourceFile } from '../../core/sources/import/source-extensions';
import { listed } from '../../core/wording';
import { choose, messageOf } from '../../state/dialogs';
import { currentProject, useProjectStore } from '../../state/project-store';
import {
  decodeFile,
  type IncomingFile,
  type PickedFile,
  readIncoming,
} from '../../storage/incoming-files';
import { type Destination, finishImport } from './finish-import';

const MOST_LINES = 8;
const MAY_BE_OF_PROJECT = /\.(json|dvpd)$|(^|\/)samples\/[^/]+\/[^/]+\.csv$/i;

async function acceptsBroken(broken: readonly string[]): Promise<boolean> {
  const request = {
    title: broken.length === 1 ? 'A file is broken' : 'Some files are broken',
    lines: [
      ...broken.slice(0, MOST_LINES),
      'Nothing has been imported. You can import anyway and mend the JSON in the editor.',
    ],
    choices: [{ value: 'import', label: 'Import anyway' }],
  } as const;
  return broken.length === 0 || (await choose(request)) !== undefined;
}

/** The files to write, once the user has said what happens to those that exist. */
async function withoutSurprises(files: ProjectFiles): Promise<ProjectFiles | undefined> {
  const existing = currentProject().files;
  const clashes = [...files]
    .filter(([path, text]) => (existing.get(path) ?? text) !== text)
    .map(([path]) => path);
  if (clashes.length === 0) return files;
  const answer = await choose({
    title: 'Replace existing files?',
    lines: [`The project already has ${listed(clashes)}, with other content.`],
    choices: [
      ...(clashes.length < files.size
        ? [{ value: 'skip', label: 'Import only the new ones' } as const]
        : []),
      { value: 'replace', label: 'Replace', tone: 'danger' },
    ],
  });
  return (
    answer &&
    new Map([...files].filter(([path]) => answer === 'replace' || !clashes.includes(path)))
  );
}

/** A project's files are UTF-8, so a plain `.json` in UTF-16 can only be data. */
function mayBeOfProject(path: string, [firstByte = 0]: Uint8Array): boolean {
  return (
    MAY_BE_OF_PROJECT.test(path) && (firstByte < 0xfe || !/(?<!\.dvpd|profile)\.json$/i.test(path))
  );
}

/** Tells the files of a project, which are taken as they are, from those that describe sources. */
function sortFiles(incoming: readonly IncomingFile[]): {
  files: ProjectFiles;
  broken: readonly string[];
  sources: readonly InputFile[];
} {
  const texts = incoming.map(({ path, bytes, isPacked }) => ({
    path,
    isPacked,
    text: mayBeOfProject(path, bytes) ? decodeFile(path, bytes) : '',
  }));
  const { files, broken, others } = sortIncoming(texts, currentProject());
  if ([...files.keys()].every((path) => fileKind(path) === 'sample'))
    return { files: new Map(), broken: [], sources: incoming };
  // A folder or zip with DVPD files may hold any others beside them.
  const loose = new Set(others.filter(({ isPacked }) => !isPacked).map(({ path }) => path));
  return { files, broken, sources: incoming.filter(({ path }) => loose.has(path)) };
}

async function destinationFor(
  files: ProjectFiles,
  picked: readonly PickedFile[],
): Promise<Destination | undefined> {
  if (files.has(MANIFEST_PATH) || useProjectStore.getState().id === undefined) {
    const path = picked[0]?.path ?? '';
    const title =
      ((picked.length === 1 || path.includes('/')) && path.split(/[/.]/)[0]) || 'Untitled';
    const project =
      files.size === 0
        ? newProject(title)
        : openProject(new Map([[MANIFEST_PATH, manifestText(title, false)], ...files]));
    return { isNew: true, project: () => project };
  }
  const accepted = await withoutSurprises(files);
  return accepted && { isNew: false, project: () => withChanges(currentProject(), accepted) };
}

async function runImport(picked: readonly PickedFile[], wantsPreview: boolean): Promise<void> {
  const incoming = await readIncoming(
    picked,
    (path) => isSourceFile(path) || /\.dvpd$/i.test(path),
  );
  if (incoming.length === 0)
    throw new InputError(`${picked[0]?.path}: There is no project, DVPD file or source in it.`);
  const { files, broken, sources } = sortFiles(incoming);
  const destination = (await acceptsBroken(broken)) && (await destinationFor(files, picked));
  if (!destination) return;
  if (sources.length === 0) return void (await finishImport(destination, []));
  const { importSourceFiles } = await import('./import-source-files');
  await importSourceFiles(sources, destination, wantsPreview);
}

/** Where nothing can be imported, says why, and leaves the project as it was. */
export async function importFiles(
  picked: readonly PickedFile[],
  { wantsPreview = false } = {},
): Promise<void> {
  try {
    if (picked.length > 0) await runImport(picked, wantsPreview);
  } catch (error) {
    await choose({
      title: 'Nothing was imported',
      lines: messageOf(error).split('\n').slice(0, MOST_LINES),
      choices: [],
      dismissLabel: 'Close',
    });
  }
}
