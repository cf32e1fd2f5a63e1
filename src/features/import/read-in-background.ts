import { proxy, wrap } from 'comlink';
import { decodingGivenUp, decodingSeconds } from '../../core/limits';
import type { InputFile } from '../../core/sources/import/file-format';
import type { ImportPlan } from '../../core/sources/import/plan';
import type { Progress, ReadOptions } from '../../core/sources/import/read-files';
import { startWorker } from '../../sandbox/start-worker';
import { type Job, withProgress } from '../../state/progress';
import type { Read } from './read-worker';
import readWorker from './read-worker?worker&url';

/** A single source has no steps that would show how far the reading is. */
const STEPS_OF_ONE_FILE = 3;

/** Gives the plan, or the path of a file that has stalled the worker. */
function readOrStall(
  files: readonly InputFile[],
  options: ReadOptions,
  { report, signal }: Job,
): Promise<ImportPlan | string> {
  const worker = startWorker(readWorker);
  let timer: ReturnType<typeof setTimeout> | undefined;
  return new Promise<ImportPlan | string>((resolve, reject) => {
    worker.onerror = ({ message }) => reject(new Error(message ?? 'The reader did not start.'));
    signal.addEventListener('abort', () => reject(signal.reason));
    const onProgress = ({ done, total, subject, cells }: Progress): void => {
      report({ subject, share: total > STEPS_OF_ONE_FILE ? done / total : undefined });
      clearTimeout(timer);
      if (cells !== undefined) timer = setTimeout(resolve, decodingSeconds(cells) * 1000, subject);
    };
    wrap<Read>(worker)(files, options, proxy(onProgress)).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    worker.terminate();
  });
}

async function readAll(
  files: readonly InputFile[],
  options: ReadOptions,
  job: Job,
): Promise<ImportPlan> {
  const result = await readOrStall(files, options, job);
  if (typeof result !== 'string') return result;
  const plan = await readAll(
    files.filter(({ path }) => path !== result),
    options,
    job,
  );
  const remark = { severity: 'error', message: decodingGivenUp(result) } as const;
  return { ...plan, remarks: [remark, ...plan.remarks] };
}

/** Resolves with undefined when the user cancels. */
export function readInBackground(
  files: readonly InputFile[],
  options: ReadOptions,
): Promise<ImportPlan | undefined> {
  return withProgress('Reading', (job) => {
    job.report({ subject: files[0]?.path ?? '' });
    return readAll(files, options, job);
  });
}
