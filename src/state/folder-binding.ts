import { create } from 'zustand';
import { fileKind, type ProjectFiles } from '../core/project/paths';
import { readFiles, readRecord, setFolder, writeFolderBase } from '../storage/database';
import { folderReplica, hasAccess } from '../storage/folder';
import { messageOf } from './dialogs';
import { currentProject, receive, useProjectStore } from './project-store';
import { askWhichWins, useSaving } from './saving';
import { synchronise } from './synchronise';

const POLL_MS = 2000;

interface FolderState {
  readonly folder: FileSystemDirectoryHandle | undefined;
  /** The browser forgets its permission between visits, and asks again only on a click. */
  readonly needsAccess: boolean;
  readonly failure: string | undefined;
}

const UNBOUND: FolderState = { folder: undefined, needsAccess: false, failure: undefined };

export const useFolder = create<FolderState>(() => UNBOUND);

let following = new AbortController();

/** Samples may be personal, so only those that the folder has already are kept in step with it. */
function filesForFolder(inFolder: ProjectFiles): ProjectFiles {
  const { files } = currentProject();
  // The samples of a renamed source move, and must not just leave the folder.
  const moved = new Set([...inFolder].flatMap(([path, text]) => (files.has(path) ? [] : text)));
  return new Map(
    [...files].filter(
      ([path, text]) => fileKind(path) !== 'sample' || inFolder.has(path) || moved.has(text),
    ),
  );
}

export function leaveFolder(): void {
  following.abort();
  useFolder.setState(UNBOUND);
}

/** Keeps the project and the folder equal until `signal` aborts. */
async function keepInStep(
  id: string,
  folder: FileSystemDirectoryHandle,
  signal: AbortSignal,
): Promise<void> {
  const base = await readFiles(id, 'folderFiles');
  if (signal.aborted) return;
  const sync = synchronise({
    replica: folderReplica(folder),
    base,
    mine: filesForFolder,
    receive,
    settle: (paths) => askWhichWins(paths, 'in the folder'),
    async onBase(previous, next) {
      // Were the base stored ahead of the project, a reload would write stale files over the folder.
      await useSaving.getState().flush();
      if (useSaving.getState().status.kind === 'saved') await writeFolderBase(id, previous, next);
    },
    onSettled: (error) =>
      useFolder.setState({ failure: error === undefined ? undefined : messageOf(error) }),
  });
  const poll = (): void => {
    if (!document.hidden) void sync.run({ pull: true });
  };
  const timer = setInterval(poll, POLL_MS);
  const unsubscribe = useProjectStore.subscribe(() => void sync.run());
  window.addEventListener('focus', poll, { signal });
  signal.addEventListener('abort', () => {
    sync.stop();
    clearInterval(timer);
    unsubscribe();
  });
  await sync.run({ pull: true });
}

/** Of several tabs, only the one that was used last works on the folder. */
export async function followFolder(
  id: string,
  folder: FileSystemDirectoryHandle,
  { ask }: { ask: boolean },
): Promise<void> {
  const isAllowed = await hasAccess(folder, { ask });
  if (useProjectStore.getState().id !== id) return;
  following.abort();
  following = new AbortController();
  useFolder.setState({ folder, needsAccess: !isAllowed, failure: undefined });
  if (!isAllowed) return;
  const { signal } = following;
  const stolen = new AbortController();
  const hold = (): Promise<unknown> =>
    new Promise((release) => signal.addEventListener('abort', release));
  navigator.locks.request(`vaultwright folder ${id}`, { steal: true }, hold).catch(() => {
    stolen.abort();
    window.addEventListener('focus', () => resumeFolder(id), { signal, once: true });
  });
  await keepInStep(id, folder, AbortSignal.any([signal, stolen.signal]));
}

/** Follows the folder that the stored project is bound to, if any. */
export async function resumeFolder(id: string): Promise<void> {
  const folder = (await readRecord(id))?.folder;
  if (folder) await followFolder(id, folder, { ask: false });
  else if (useProjectStore.getState().id === id) leaveFolder();
}

export async function bindFolder(folder: FileSystemDirectoryHandle | undefined): Promise<void> {
  const { id } = useProjectStore.getState();
  if (id === undefined) return;
  leaveFolder();
  await useSaving.getState().flush();
  await setFolder(id, folder);
  if (folder) await followFolder(id, folder, { ask: true });
}
