import { createStore, type StoreApi } from 'zustand';
import { showProgress } from './dialogs';

/** Work that ends sooner than this shows no dialog. */
const QUIET_MILLISECONDS = 700;

/** How long work may go on before the page gets a turn. */
export const SLICE_MILLISECONDS = 25;

/** Unlike a timer, a message is not held back in a hidden tab. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

export interface Progress {
  readonly subject: string;
  /** From 0 to 1, where that is known. */
  readonly share?: number;
}

export interface Job {
  /** Aborts when the user cancels. */
  readonly signal: AbortSignal;
  readonly report: StoreApi<Progress>['setState'];
}

/** Shows long work with a way to cancel it. Resolves with undefined when the user does. */
export async function withProgress<T>(
  title: string,
  work: (job: Job) => Promise<T>,
): Promise<T | undefined> {
  const progress = createStore<Progress>(() => ({ subject: '' }));
  const cancelling = new AbortController();
  const cancelled = new Promise<undefined>((resolve) =>
    cancelling.signal.addEventListener('abort', () => resolve(undefined)),
  );
  let hide = (): void => {};
  const timer = setTimeout(() => {
    hide = showProgress(title, progress, () => cancelling.abort());
  }, QUIET_MILLISECONDS);
  try {
    return await Promise.race([
      work({ signal: cancelling.signal, report: progress.setState }),
      cancelled,
    ]);
  } finally {
    clearTimeout(timer);
    hide();
  }
}
