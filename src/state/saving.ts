import { create } from 'zustand';
import type { ProjectFiles } from '../core/project/paths';
import { listed } from '../core/wording';
import { storedProject } from '../storage/database';
import { choose, messageOf } from './dialogs';
import { currentProject, projectName, receive, useProjectStore } from './project-store';
import { synchronise } from './synchronise';

type SaveStatus =
  { readonly kind: 'saved' | 'saving' } | { readonly kind: 'failed'; readonly cause: string };

export const useSaving = create<{ status: SaveStatus; flush(): Promise<void> }>(() => ({
  status: { kind: 'saved' },
  flush: async () => {},
}));

export async function askWhichWins(
  paths: readonly string[],
  where: string,
): Promise<'mine' | 'theirs'> {
  for (;;) {
    const answer = await choose({
      title: `Changed both here and ${where}`,
      lines: [
        `${listed(paths)} ${paths.length === 1 ? 'was' : 'were'} changed on both sides. The version that you do not choose is replaced.`,
      ],
      choices: [
        { value: 'theirs', label: `Use the version ${where}` },
        { value: 'mine', label: 'Keep the version here', tone: 'primary' },
      ],
      dismissLabel: '',
    });
    if (answer) return answer;
  }
}

function causeOf(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === 'QuotaExceededError';
  return isFull ? 'The browser’s storage is full.' : messageOf(error);
}

/** Saves the open project as it changes, and follows what other tabs save. Returns the way to stop. */
export function keepSaved(id: string, stored: ProjectFiles): () => void {
  const tabs = new BroadcastChannel(`vaultwright ${id}`);
  let isOpen = true;
  const sync = synchronise({
    replica: storedProject(id, () => projectName(currentProject())),
    base: stored,
    mine: () => currentProject().files,
    receive,
    settle: (paths) => askWhichWins(paths, 'in another tab'),
    onWritten: () => isOpen && tabs.postMessage('saved'),
    onSettled: (error) =>
      useSaving.setState({
        status: error === undefined ? { kind: 'saved' } : { kind: 'failed', cause: causeOf(error) },
      }),
  });
  const save = (): Promise<void> => {
    if (useSaving.getState().status.kind === 'saved')
      useSaving.setState({ status: { kind: 'saving' } });
    return sync.run();
  };
  const warnOfLoss = (event: BeforeUnloadEvent): void => {
    if (useSaving.getState().status.kind !== 'saved') event.preventDefault();
  };
  tabs.onmessage = () => void sync.run({ pull: true });
  window.addEventListener('beforeunload', warnOfLoss);
  const unsubscribe = useProjectStore.subscribe((state, previous) => {
    if (state.project.files !== previous.project.files) void save();
  });
  useSaving.setState({ status: { kind: 'saved' }, flush: save });
  void save();
  return () => {
    isOpen = false;
    sync.stop();
    unsubscribe();
    tabs.close();
    window.removeEventListener('beforeunload', warnOfLoss);
    useSaving.setState(useSaving.getInitialState());
  };
}
