import { requireName } from '../../core/edits/edit';
import { newProject, setSetting } from '../../core/edits/settings';
import { InputError } from '../../core/problem';
import { openProject } from '../../core/project/project';
import { commitEdit } from '../../state/apply-edit';
import { type Command, runCommand } from '../../state/commands';
import { askName, choose, notify } from '../../state/dialogs';
import { bindFolder, useFolder } from '../../state/folder-binding';
import { abandonProject, closeProject, startProject } from '../../state/open-project';
import { currentProject, projectName, useProjectStore } from '../../state/project-store';
import { toggleTheme } from '../../state/theme';
import { deleteProject } from '../../storage/database';
import { canUseFolders, folderReplica, pickFolder } from '../../storage/folder';

export async function confirmDeletion(id: string, name: string): Promise<boolean> {
  const answer = await choose({
    title: `Delete ${name}?`,
    lines: [
      'The project and its sample data are removed from this browser. This cannot be undone. Exports and folders on disk are left alone.',
    ],
    choices: [{ value: 'delete', label: 'Delete', tone: 'danger' }],
    isFinal: true,
  });
  if (!answer) return false;
  if (useProjectStore.getState().id === id) abandonProject();
  await deleteProject(id);
  return true;
}

async function openFolder(): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  const files = await folderReplica(folder).read();
  if (await startProject(files?.size ? openProject(files) : newProject(folder.name)))
    await bindFolder(folder);
}

async function keepInFolder(): Promise<void> {
  const folder = await pickFolder();
  if (!folder) return;
  await bindFolder(folder);
  const { failure } = useFolder.getState();
  if (failure) throw new InputError(failure);
  notify(`The project is now kept in ${folder.name} too. Sample data stays in the browser.`);
}

function rename(): void {
  const submit = (name: string): void =>
    commitEdit('Rename project', setSetting(['name'], requireName(name, 'A project')));
  askName({
    title: 'Rename the project',
    label: 'Name',
    initial: projectName(currentProject()),
    action: 'Rename',
    submit,
  });
}

const isOpen = (): boolean => useProjectStore.getState().id !== undefined;
const isEditable = (): boolean => isOpen() && !useProjectStore.getState().readOnlyReason;
const isBound = (): boolean => useFolder.getState().folder !== undefined;

export const projectCommands: readonly Command[] = [
  {
    id: 'new-project',
    label: 'New project',
    group: 'Project',
    run: () => startProject(newProject('Untitled')),
  },
  {
    id: 'open-example',
    label: 'Open the example',
    group: 'Project',
    run: async () => (await import('./example')).openExample(),
  },
  {
    id: 'open-folder',
    label: 'Open a folder on disk',
    group: 'Project',
    when: canUseFolders,
    run: openFolder,
  },
  { id: 'all-projects', label: 'All projects', group: 'Project', when: isOpen, run: closeProject },
  {
    id: 'rename-project',
    label: 'Rename the project',
    group: 'Project',
    when: isEditable,
    run: rename,
  },
  {
    id: 'bind-folder',
    label: 'Keep in a folder on disk',
    group: 'Project',
    when: () => isEditable() && canUseFolders() && !isBound(),
    run: keepInFolder,
  },
  {
    id: 'keep-as-zip',
    label: 'Keep a copy on disk, as a zip',
    group: 'Project',
    when: () => isOpen() && !canUseFolders(),
    run: () => runCommand('export-project'),
  },
  {
    id: 'unbind-folder',
    label: 'Disconnect from the folder',
    group: 'Project',
    when: isBound,
    run: () => bindFolder(undefined),
  },
  {
    id: 'delete-project',
    label: 'Delete the project',
    group: 'Project',
    when: isOpen,
    run: () => confirmDeletion(useProjectStore.getState().id ?? '', projectName(currentProject())),
  },
  { id: 'toggle-theme', label: 'Switch between light and dark', group: 'View', run: toggleTheme },
];
