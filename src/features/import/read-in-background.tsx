import { proxy, wrap } from 'comlink';
import { type ReactNode, useEffect } from 'react';
import { createStore, type StoreApi, useStore } from 'zustand';
import type { InputFile } from '../../core/sources/import/file-format';
import type { ImportPlan } from '../../core/sources/import/plan';
import type { Progress, ReadOptions } from '../../core/sources/import/read-files';
import { startWorker } from '../../sandbox/start-worker';
import { showDialog } from '../../state/dialogs';
import { Button } from '../../ui/button';
import { Dialog } from '../../ui/dialog';
import type { Read } from './read-worker';
import readWorker from './read-worker?worker&url';

/** A reading that ends sooner than this shows no dialog. */
const QUIET_MILLISECONDS = 700;
const STEPS_OF_ONE_FILE = 3;

type Reading = Progress & { readonly isOver?: boolean };

interface ReadingProps {
  readonly reading: StoreApi<Reading>;
  cancel(): void;
  close(): void;
}

function ReadingDialog({ reading, cancel, close }: ReadingProps): ReactNode {
  const { done, total, subject, isOver } = useStore(reading);
  useEffect(() => (isOver ? close() : undefined), [isOver, close]);
  // A single source has no steps that would show how far the reading is.
  const share = total > STEPS_OF_ONE_FILE ? done / total : undefined;
  return (
    <Dialog title="Reading" close={cancel} footer={<Button onClick={cancel}>Cancel</Button>}>
      <p className="truncated muted">{subject}</p>
      <progress className="import-progress" aria-label="Progress" value={share} />
    </Dialog>
  );
}

/** Resolves with undefined when the user cancels. */
export async function readInBackground(
  files: readonly InputFile[],
  options: ReadOptions,
): Promise<ImportPlan | undefined> {
  const worker = startWorker(readWorker);
  const reading = createStore<Reading>(() => ({
    done: 0,
    total: 1,
    subject: files[0]?.path ?? '',
  }));
  let cancel = (): void => {};
  const stopped = new Promise<undefined>((resolve, reject) => {
    cancel = () => resolve(undefined);
    worker.onerror = ({ message }) => reject(new Error(message ?? 'The reader did not start.'));
  });

  const timer = setTimeout(
    () => showDialog(({ close }) => <ReadingDialog {...{ reading, cancel, close }} />),
    QUIET_MILLISECONDS,
  );
  const onProgress = proxy((progress: Progress) => reading.setState(progress));
  try {
    return await Promise.race([wrap<Read>(worker)(files, options, onProgress), stopped]);
  } finally {
    clearTimeout(timer);
    worker.terminate();
    reading.setState({ isOver: true });
  }
}
