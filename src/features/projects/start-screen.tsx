import {
  BookOpenCheck,
  FilePlus2,
  FolderGit2,
  type LucideIcon,
  Trash2,
  Upload,
} from 'lucide-react';
import { type ReactNode, useEffect, useId, useState } from 'react';
import { version } from '../../../package.json';
import { applies, commandById, runCommand } from '../../state/commands';
import { notifyError } from '../../state/dialogs';
import { useOffline } from '../../state/offline';
import { openStoredProject } from '../../state/open-project';
import { listProjects, type ProjectRecord } from '../../storage/database';
import { Button, IconButton } from '../../ui/button';
import { Logo } from '../../ui/logo';
import { confirmDeletion } from './project-commands';
import './projects.css';

const WAYS_IN: readonly { command: string; icon: LucideIcon; text: string }[] = [
  {
    command: 'open-example',
    icon: BookOpenCheck,
    text: 'A bookshop’s vault, with sample data to run.',
  },
  {
    command: 'import-files',
    icon: Upload,
    text: 'SQL DDL, data files, DVPD or a project zip.',
  },
  { command: 'new-project', icon: FilePlus2, text: 'Start from an empty canvas.' },
];

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function WayIn({ command, icon: Icon, text }: (typeof WAYS_IN)[number]): ReactNode {
  const id = useId();
  const { label } = commandById(command);
  return (
    <button
      type="button"
      className="way-in"
      aria-label={label}
      aria-describedby={id}
      onClick={() => runCommand(command)}
    >
      <Icon />
      <strong>{label}</strong>
      <span className="muted" id={id}>
        {text}
      </span>
    </button>
  );
}

export function StartScreen(): ReactNode {
  const [projects, setProjects] = useState<readonly ProjectRecord[]>([]);
  const worksOffline = useOffline(({ isReady }) => isReady);
  useEffect(() => {
    listProjects().then(setProjects, notifyError);
  }, []);
  const remove = async ({ id, name }: ProjectRecord): Promise<void> => {
    if (await confirmDeletion(id, name)) setProjects(await listProjects());
  };
  return (
    <main className="start">
      <div className="start-content">
        <header>
          <h1>
            <Logo size={34} /> Vaultwright
          </h1>
          <p className="muted">
            Draw a Data Vault, read its SQL as you go, and prove it on sample data. Nothing leaves
            this browser.
          </p>
        </header>
        <div className="ways-in">
          {WAYS_IN.map((way) => (
            <WayIn key={way.command} {...way} />
          ))}
        </div>
        {applies(commandById('open-folder')) && (
          <div>
            <Button tone="quiet" icon={FolderGit2} onClick={() => runCommand('open-folder')}>
              Open a folder on disk
            </Button>
          </div>
        )}
        {projects.length > 0 && (
          <section className="recent">
            <h2 className="muted">Your projects</h2>
            <ul>
              {projects.map((project) => (
                <li key={project.id}>
                  <button
                    type="button"
                    onClick={() => openStoredProject(project.id).catch(notifyError)}
                  >
                    <strong className="truncated">{project.name}</strong>
                    <span className="muted truncated spacer">{project.folder?.name}</span>
                    <span className="muted">{WHEN.format(project.savedAt)}</span>
                  </button>
                  <IconButton
                    icon={Trash2}
                    label={`Delete ${project.name}`}
                    onClick={() => remove(project).catch(notifyError)}
                  />
                </li>
              ))}
            </ul>
          </section>
        )}
        <footer className="row muted">
          <span>Version {version}</span>
          <a href="third-party-notices.txt" target="_blank" rel="noreferrer">
            Third-party notices
          </a>
          {worksOffline && <span>Ready to work offline</span>}
        </footer>
      </div>
    </main>
  );
}
