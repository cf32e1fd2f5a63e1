import { type Remote, wrap } from 'comlink';
import type { SandboxService } from './sandbox-worker';
import sandboxWorker from './sandbox-worker?worker&url';
import { startWorker } from './start-worker';

export interface SandboxClient {
  /** Settles even if the worker fails or is stopped first. */
  call<T>(use: (service: Remote<SandboxService>) => Promise<T>): Promise<T>;
  /** Ends the worker in the middle of whatever it does. The database goes with it. */
  stop(): void;
}

export function startSandbox(): SandboxClient {
  const worker = startWorker(sandboxWorker);
  const service = wrap<SandboxService>(worker);
  const waiting = new Set<(error: Error) => void>();
  let end: Error | undefined;
  const fail = (cause: string): void => {
    end = new Error(cause);
    worker.terminate();
    for (const reject of waiting) reject(end);
  };
  worker.addEventListener('error', ({ message }) =>
    fail(`The database has stopped: ${message || 'its files could not be loaded'}.`),
  );
  return {
    call: (use) =>
      new Promise((resolve, reject) => {
        if (end) return reject(end);
        waiting.add(reject);
        use(service)
          .then(resolve, reject)
          .finally(() => waiting.delete(reject));
      }),
    stop: () => fail('The database was stopped.'),
  };
}
