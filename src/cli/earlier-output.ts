import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';

/** The files with this ending that lie directly in a folder of the output. Links are not among them. */
export function outputFiles(out: string, folder: string, ending: string): string[] {
  if (!statSync(out, { throwIfNoEntry: false })?.isDirectory()) return [];
  if (!statSync(join(out, folder), { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(join(out, folder), { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(ending))
    .map(({ name }) => posix.join(folder, name));
}

/** The removals, for `writeOutput`, of those of the files whose text shows that we wrote them. */
export function removalsOf(
  out: string,
  paths: readonly string[],
  isOurs: (text: string, path: string) => boolean,
): [path: string, text: null][] {
  return paths
    .filter((path) => isOurs(readFileSync(join(out, path), 'utf8'), path))
    .map((path) => [path, null]);
}
