// An edit is one synchronous function, however many documents it rewrites. To spread it over many
// tasks, it is stopped between two units of work and later run again from its start. The units
// that are done then give their results at once, so each run gets further.

interface Results {
  readonly next: Map<unknown, Results>;
  done?: { readonly value: unknown };
}

const PAUSE = new Error('The work is paused.');

let running: { readonly results: Results; isDue(): boolean; hasAdvanced: boolean } | undefined;

/** `compute` must be pure, and `key` must hold all that it depends on. */
export function unitOfWork<T>(key: () => readonly unknown[], compute: () => T): T {
  if (!running) return compute();
  let node = running.results;
  for (const part of key()) {
    const child = node.next.get(part) ?? { next: new Map() };
    node.next.set(part, child);
    node = child;
  }
  if (!node.done) {
    if (running.hasAdvanced && running.isDue()) throw PAUSE;
    node.done = { value: compute() };
    running.hasAdvanced = true;
  }
  return node.done.value as T;
}

/** Each call of the result runs `work` until it ends, or has finished a unit and `isDue` to pause. */
export function pausable<T>(work: () => T): (isDue: () => boolean) => { value: T } | undefined {
  const results: Results = { next: new Map() };
  return (isDue) => {
    running = { results, isDue, hasAdvanced: false };
    try {
      return { value: work() };
    } catch (error) {
      if (error === PAUSE) return undefined;
      throw error;
    } finally {
      running = undefined;
    }
  };
}
