import type { ProjectFiles } from './paths';
import { changesBetween } from './project';

interface Reconciliation {
  /** What only the other side changed. */
  readonly incoming: ReadonlyMap<string, string | null>;
  /** The other side's text of the files that both changed, each in its own way. */
  readonly contested: ReadonlyMap<string, string | null>;
}

/** Compares two copies of a project, file by file, with the state that they last shared. */
export function reconcile(
  base: ProjectFiles,
  mine: ProjectFiles,
  theirs: ProjectFiles,
): Reconciliation {
  const incoming = new Map<string, string | null>();
  const contested = new Map<string, string | null>();
  for (const [path, text] of changesBetween(base, theirs)) {
    if (text === (mine.get(path) ?? null)) continue;
    (mine.get(path) === base.get(path) ? incoming : contested).set(path, text);
  }
  return { incoming, contested };
}
