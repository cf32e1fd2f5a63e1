import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { unique } from '../core/collections';
import { InputError } from '../core/problem';
import { UsageError } from './outcome';

/** Equal for two paths that some file system takes for the same file. */
export function foldedPath(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

/** A function is called when its turn comes, so that a large output is never all in memory. */
type Text = string | (() => string);

/**
 * Writes files below a folder, and removes those whose text is null. All are written under
 * temporary names before the first takes its place, so a full disk leaves the old output whole.
 */
export function writeOutput(
  folder: string,
  changes: Iterable<readonly [path: string, text: Text | null]>,
): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`${folder} is a file. Name a folder for the output.`);
  }
  const root = join(resolve(folder), sep);
  const all = [...changes].map(([path, text], index) => {
    const target = resolve(root, path);
    if (!target.startsWith(root)) throw new InputError(`${path} would lie outside ${folder}.`);
    const temporary = join(dirname(target), `.vaultwright-${process.pid}-${index}`);
    return { path, text, target, temporary };
  });
  const written = all.filter(({ text }) => text !== null);
  const claimed = new Map<string, string>();
  for (const { path, target } of written) {
    const rival = claimed.get(foldedPath(target));
    if (rival) throw new InputError(`${rival} and ${path} would be the same file in ${folder}.`);
    claimed.set(foldedPath(target), path);
    if (statSync(target, { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`${join(folder, path)} is a folder, so no file can take its name.`);
    }
  }

  for (const parent of unique([root, ...written.map(({ target }) => dirname(target))])) {
    mkdirSync(parent, { recursive: true });
  }
  try {
    for (const { temporary, text } of written)
      writeFileSync(temporary, typeof text === 'function' ? text() : (text ?? ''));
    for (const { target, text } of all) if (text === null) rmSync(target, { force: true });
    for (const { temporary, target } of written) renameSync(temporary, target);
  } catch (error) {
    for (const { temporary } of written) rmSync(temporary, { force: true });
    throw error;
  }
}
