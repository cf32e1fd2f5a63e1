import { proxy, wrap } from 'comlink';
import type { InputFile } from '../../core/sources/import/file-format';
import type { ImportPlan } from '../../core/sources/import/plan';
import type { Progress, ReadOptions } from '../../core/sources/import/read-files';
import { startWorker } from '../../sandbox/start-worker';
import { withProgress } from '../../state/progress';
import type { Read } from './read-worker';
import readWorker from './read-worker?worker&url';

/** A single source has no steps that would show how far the reading is. */
const STEPS_OF_ONE_FILE = 3;

/** Resolves with undefined when the user cancels. */
export function readInBackground(
  files: readonly InputFile[],
  options: ReadOptions,
): Promise<ImportPlan | undefined> {
  const worker = startWorker(readWorker);
  const failed = new Promise<never>((_, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message ?? 'The reader did not start.'));
  });
  return withProgress('Reading', ({ report }) => {
    report({ subject: files[0]?.path ?? '' });
    const onProgress = ({ done, total, subject }: Progress): void =>
      report({ subject, share: total > STEPS_OF_ONE_FILE ? done / total : undefined });
    return Promise.race([wrap<Read>(worker)(files, options, proxy(onProgress)), failed]);
  }).finally(() => worker.terminate());
}
