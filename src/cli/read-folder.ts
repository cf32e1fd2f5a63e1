import { readdirSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { byCodePoint } from '../core/collections';
import { largerThan, MOST_BYTES, requireSize } from '../core/limits';
import { InputError, type Problem } from '../core/problem';
import { SKIPPED_NAME, UTF_8 } from '../core/project/decode';
import { type FileKind, fileKind, mostBytesOf, type ProjectFiles } from '../core/project/paths';
import { isSystemError, systemCause, UsageError } from './outcome';

/** The files that were read from a folder, by their paths inside it. */
export interface Folder {
  /** As the user gave it. */
  readonly root: string;
  /** An unreadable file is here too, as empty text: it must count as broken, not as absent. */
  readonly files: ProjectFiles;
  readonly unreadable: ReadonlyMap<string, Problem>;
}

const MODEL_KINDS: readonly FileKind[] = ['manifest', 'document', 'profile', 'diagram', 'note'];

/** The project in a folder. Samples can be large, so they are read only on request. */
export function readProjectFolder(root: string, { samples = false } = {}): Folder {
  const paths = findFiles(root, samples ? [...MODEL_KINDS, 'sample'] : MODEL_KINDS);
  if (!paths.some((path) => fileKind(path) === 'manifest' || fileKind(path) === 'document')) {
    throw new InputError(`${root} holds no vaultwright.json and no *.dvpd.json file.`);
  }
  return readFiles(root, paths);
}

export function existing(path: string): Stats {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`${path} does not exist.`);
  return stats;
}

/** The paths of the files of some kinds, at any depth that `enters` allows, in path order. */
export function findFiles(
  root: string,
  kinds: readonly FileKind[],
  enters: (folder: string) => boolean = () => true,
): string[] {
  if (!existing(root).isDirectory()) throw new UsageError(`${root} is a file. Name a folder.`);
  const found: string[] = [];
  const visited = new Set<string>();
  // Links wait until the real folders are done, so a folder that has both names keeps its own.
  const links: string[] = [];
  const visit = (prefix: string): void => {
    const real = realpathSync.native(join(root, prefix));
    if (visited.has(real)) return;
    visited.add(real);
    const entries = readdirSync(real, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => byCodePoint(a.name, b.name))) {
      if (SKIPPED_NAME.test(entry.name)) continue;
      const path = prefix + entry.name;
      const isLink = entry.isSymbolicLink();
      // A link to nothing counts as a file, and is reported when it is read.
      const target = isLink ? statSync(join(root, path), { throwIfNoEntry: false }) : entry;
      const kind = fileKind(path);
      if (target?.isDirectory()) {
        if (enters(path) && isLink) links.push(`${path}/`);
        else if (enters(path)) visit(`${path}/`);
      } else if (kind && kinds.includes(kind) && (target?.isFile() ?? true)) {
        found.push(path);
      }
    }
  };
  visit('');
  for (const link of links) visit(link);
  return found.sort(byCodePoint);
}

/** The size is judged before anything is read. */
export function readWithinLimit(path: string, most = MOST_BYTES): Buffer {
  requireSize(path, statSync(path).size, 'This file', most);
  return readFileSync(path);
}

export function readFiles(root: string, paths: readonly string[]): Folder {
  const files = new Map<string, string>();
  const unreadable = new Map<string, Problem>();
  for (const file of paths) {
    try {
      files.set(file, UTF_8.decode(readWithinLimit(join(root, file), mostBytesOf(file))));
    } catch (error) {
      const message = `This file cannot be read: ${unreadableCause(error, file)}.`;
      files.set(file, '');
      unreadable.set(file, {
        code: 'unreadable-file',
        severity: 'error',
        message,
        file,
        place: [],
      });
    }
  }
  return { root, files, unreadable };
}

function unreadableCause(error: unknown, file: string): string {
  if (isSystemError(error)) return systemCause(error);
  return error instanceof TypeError
    ? 'it is not UTF-8 text. Save it as UTF-8'
    : `it is ${largerThan(mostBytesOf(file))}`;
}
