import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { unique } from '../core/collections';
import { InputError } from '../core/problem';
import { foldedPath } from '../core/project/paths';
import { isSystemError, UsageError } from './outcome';

/** A function is called when its turn comes, so that a large output is never all in memory. */
type Text = string | (() => string);

interface Change {
  readonly path: string;
  readonly text: Text | null;
  readonly target: string;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const DRAFTS = /^\.vaultwright-(\d+)$/;

/**
 * Writes files below a folder, and removes those whose text is null. All are drafted in a hidden
 * folder before the first takes its place, so a full disk or Ctrl+C leaves the old output whole.
 */
export async function writeOutput(
  folder: string,
  changes: Iterable<readonly [path: string, text: Text | null]>,
): Promise<void> {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new UsageError(`${folder} is a file. Name a folder for the output.`);
  }
  const made = mkdirSync(folder, { recursive: true });
  const root = join(realpathSync(folder), sep);
  const drafts = join(root, `.vaultwright-${process.pid}`);
  const all = [...changes].map(([path, text]) => ({ path, text, target: resolve(root, path) }));
  const written = all.filter(({ text }) => text !== null);
  const discard = (): void => {
    rmSync(drafts, { recursive: true, force: true });
    if (made && readdirSync(root).length === 0) rmdirSync(root);
  };
  // A listener runs only at an `await`, so no signal falls between two of the renames.
  const interrupt = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    requireInside(folder, root, all);
    requireFreeNames(folder, written);
    removeAbandonedDrafts(root);
    mkdirSync(drafts);
    for (const [at, { text }] of written.entries()) {
      writeFileSync(join(drafts, `${at}`), typeof text === 'function' ? text() : (text ?? ''));
      await setImmediate();
    }
    for (const parent of unique(written.map(({ target }) => dirname(target))))
      mkdirSync(parent, { recursive: true });
    for (const { target, text } of all) if (text === null) rmSync(target, { force: true });
    for (const [at, { target }] of written.entries()) renameSync(join(drafts, `${at}`), target);
    rmSync(drafts, { recursive: true });
  } catch (error) {
    discard();
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/** A link in a file's own place is replaced, not followed. One in a folder's place would be followed. */
function requireInside(folder: string, root: string, all: readonly Change[]): void {
  for (const [parent, path] of new Map(all.map((each) => [dirname(each.target), each.path]))) {
    let nearest = parent;
    while (!lstatSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
    if (!existsSync(nearest) || !join(realpathSync(nearest), sep).startsWith(root)) {
      const cause = parent.startsWith(root) ? ', through a symbolic link. Remove the link' : '';
      throw new InputError(`${path} would lie outside ${folder}${cause}.`);
    }
    accessSync(nearest, constants.W_OK);
  }
}

function requireFreeNames(folder: string, written: readonly Change[]): void {
  const claimed = new Map<string, string>();
  for (const { path, target } of written) {
    const rival = claimed.get(foldedPath(target));
    if (rival) throw new InputError(`${rival} and ${path} would be the same file in ${folder}.`);
    claimed.set(foldedPath(target), path);
    if (lstatSync(target, { throwIfNoEntry: false })?.isDirectory()) {
      throw new InputError(`${join(folder, path)} is a folder, so no file can take its name.`);
    }
  }
}

/** Only a command that was killed outright leaves its drafts. */
function removeAbandonedDrafts(root: string): void {
  for (const name of readdirSync(root)) {
    const owner = Number(DRAFTS.exec(name)?.[1]);
    if (owner === process.pid || (owner > 0 && !isRunning(owner)))
      rmSync(join(root, name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return isSystemError(error) && error.code === 'EPERM';
  }
}
