import { FORMAT_VERSION } from '../core/project/manifest';
import type { ProjectFiles } from '../core/project/paths';
import { openProject, type Project } from '../core/project/project';
import { readFiles, readRecord, STORAGE_VERSION } from '../storage/database';
import { choose, notifyError } from './dialogs';
import { leaveFolder, resumeFolder } from './folder-binding';
import { NO_PROJECT, useProjectStore } from './project-store';
import { keepSaved, useSaving } from './saving';
import { resetView, useView } from './view-store';

const NEWER =
  'This project was saved by a newer Vaultwright, so it is read-only here. Update Vaultwright to edit it.';

let stopSaving = (): void => {};

/** The address names the open project, so each tab returns to its own after a reload. */
function showInAddress(id: string | undefined): void {
  history.replaceState(null, '', id === undefined ? location.pathname + location.search : `#${id}`);
}

const viewKey = (id: string): string => `view of ${id}`;

// And to the view that it showed.
useView.subscribe(({ diagram }, previous) => {
  const { id } = useProjectStore.getState();
  if (id !== undefined && diagram !== previous.diagram)
    sessionStorage.setItem(viewKey(id), diagram);
});

/** False when the user would rather stay, because the latest changes could not be saved. */
export async function closeProject(): Promise<boolean> {
  await useSaving.getState().flush();
  if (useSaving.getState().status.kind === 'failed') {
    const answer = await choose({
      title: 'Leave without saving?',
      lines: ['The latest changes to this project are not saved. Export the project to keep them.'],
      choices: [{ value: 'leave', label: 'Leave', tone: 'danger' }],
      isFinal: true,
    });
    if (!answer) return false;
  }
  abandonProject();
  return true;
}

export function abandonProject(): void {
  stopSaving();
  stopSaving = () => {};
  leaveFolder();
  useProjectStore.setState(NO_PROJECT);
  showInAddress(undefined);
}

function show(id: string, project: Project, stored: ProjectFiles, isStoredByNewer = false): void {
  const isNewer = isStoredByNewer || project.manifest.formatVersion > FORMAT_VERSION;
  resetView(project);
  // An unknown view gives way to the main one when the project is set.
  useView.setState(({ diagram }) => ({ diagram: sessionStorage.getItem(viewKey(id)) ?? diagram }));
  useProjectStore.setState({
    ...NO_PROJECT,
    id,
    project,
    readOnlyReason: isNewer ? NEWER : undefined,
  });
  showInAddress(id);
  if (!isStoredByNewer) stopSaving = keepSaved(id, stored);
}

export async function startProject(project: Project): Promise<boolean> {
  if (!(await closeProject())) return false;
  const id = [...crypto.getRandomValues(new Uint32Array(2))]
    .map((part) => part.toString(36))
    .join('');
  show(id, project, new Map());
  // Without this the browser may clear the storage when the disk runs low.
  void navigator.storage?.persist();
  return true;
}

export async function openStoredProject(id: string): Promise<void> {
  if (!(await closeProject())) return;
  const record = await readRecord(id);
  if (!record) return;
  const files = await readFiles(id);
  show(id, openProject(files), files, record.storageVersion > STORAGE_VERSION);
  if (record.folder && !useProjectStore.getState().readOnlyReason)
    resumeFolder(id).catch(notifyError);
}
