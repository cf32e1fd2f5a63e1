import '../sandbox/without-eval';
import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../ui/tokens.css';
import '../ui/controls.css';
import '../ui/layout.css';
import '../ui/overlays.css';
import { createRoot } from 'react-dom/client';
import { importCommands } from '../features/import/file-intake';
import { projectCommands } from '../features/projects/project-commands';
import { listenToKeys, registerCommands } from '../state/commands';
import { notifyError } from '../state/dialogs';
import { keepOffline } from '../state/offline';
import { openStoredProject } from '../state/open-project';
import { startTheme } from '../state/theme';
import { App } from './app';

async function start(root: HTMLElement): Promise<void> {
  startTheme();
  registerCommands([...projectCommands, ...importCommands]);
  listenToKeys();
  keepOffline();
  if (location.hash) {
    // The workspace's script arrives while the project is read and compiled.
    await Promise.all([import('./workspace'), openStoredProject(location.hash.slice(1))]).catch(
      notifyError,
    );
  }
  createRoot(root).render(<App />);
}

void start(document.getElementById('root') ?? document.body);
