import type { ProjectFiles } from '../core/project/paths';
import { changesBetween, type FileChanges } from '../core/project/project';
import { reconcile } from '../core/project/reconcile';
import type { Replica } from '../storage/replica';

interface SyncOptions {
  readonly replica: Replica;
  /** What the replica held when it last agreed with the project. */
  readonly base: ProjectFiles;
  /** The files that belong in this replica, as they are now. */
  mine(base: ProjectFiles): ProjectFiles;
  receive(changes: FileChanges): void;
  /** Asks which side wins for files that both have changed. */
  settle(paths: readonly string[]): Promise<'mine' | 'theirs'>;
  onBase?(previous: ProjectFiles, base: ProjectFiles): Promise<void>;
  onWritten?(): void;
  onSettled(error?: unknown): void;
}

interface Synchroniser {
  /** Writes the project's changes. With `pull`, first takes in the replica's. */
  run(options?: { pull: boolean }): Promise<void>;
  stop(): void;
}

/** Keeps the project and one replica equal, one round at a time, and never overwrites unasked. */
export function synchronise(options: SyncOptions): Synchroniser {
  const { replica } = options;
  let { base } = options;
  let mustPull = false;
  let isStopped = false;
  let running: Promise<void> | undefined;

  const advance = async (next: ProjectFiles): Promise<void> => {
    const previous = base;
    base = next;
    await options.onBase?.(previous, next);
  };
  const pull = async (): Promise<void> => {
    const theirs = await replica.read();
    if (!theirs || isStopped || changesBetween(base, theirs).size === 0) return;
    const { contested } = reconcile(base, options.mine(theirs), theirs);
    const winner = contested.size > 0 ? await options.settle([...contested.keys()]) : 'mine';
    if (isStopped) return;
    // The user may take long to answer, and an answer holds only for the versions that it was about.
    if (contested.size > 0 && changesBetween(theirs, (await replica.read()) ?? theirs).size > 0)
      return pull();
    const { incoming } = reconcile(base, options.mine(theirs), theirs);
    options.receive([...incoming, ...(winner === 'theirs' ? contested : [])]);
    await advance(theirs);
  };
  const hasWork = (): boolean =>
    !isStopped && (mustPull || changesBetween(base, options.mine(base)).size > 0);
  const rounds = async (): Promise<void> => {
    while (hasWork()) {
      const mine = options.mine(base);
      if (mustPull) {
        mustPull = false;
        await pull();
      } else if (await replica.write(base, mine)) {
        await advance(mine);
        options.onWritten?.();
      } else {
        const stale = base;
        await pull();
        if (base === stale && !isStopped)
          throw new Error('A file is in the way that cannot be read.');
      }
    }
  };
  const finish = (error?: unknown): Promise<void> | undefined => {
    running = undefined;
    if (error === undefined && hasWork()) return run();
    if (!isStopped) options.onSettled(error);
    return undefined;
  };
  const run = ({ pull: pulls } = { pull: false }): Promise<void> => {
    mustPull ||= pulls;
    running ??= rounds().then(() => finish(), finish);
    return running;
  };
  return {
    run,
    stop() {
      isStopped = true;
    },
  };
}
