import {
  ChevronDown,
  CircleAlert,
  CircleCheck,
  Copy,
  Download,
  GitCompareArrows,
} from 'lucide-react';
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { breaksHistory } from '../../core/migrate/change';
import type { Comparison } from '../../core/migrate/compare-projects';
import { noteOf } from '../../core/migrate/migration-notes';
import { type Migration, migrationScript } from '../../core/migrate/migration-script';
import { withChanges } from '../../core/project/project';
import { applyEdit } from '../../state/apply-edit';
import { baselineState } from '../../state/baseline';
import { menuItem, runCommand } from '../../state/commands';
import { notify, notifyError } from '../../state/dialogs';
import { useProject } from '../../state/project-store';
import { download } from '../../storage/download';
import { Button, IconButton } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/empty-state';
import { Checkbox } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { ChangeList } from './change-list';
import './migrate.css';

const BASELINE_MENU = ['save-baseline', 'import-baseline', 'remove-baseline'];

function BaselineMenu(): ReactNode {
  return (
    <Menu align="end" groups={() => [BASELINE_MENU.map(menuItem)]}>
      <Button>
        Baseline <ChevronDown />
      </Button>
    </Menu>
  );
}

function ScriptView({ migration }: { migration: Migration }): ReactNode {
  if ('script' in migration) {
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      <section className="migration-script" aria-label="Migration script" tabIndex={0}>
        <pre>{migration.script}</pre>
      </section>
    );
  }
  return (
    <div className="migration-refusal">
      <Callout tone="error" role="status">
        <strong>There is no script.</strong>
        {migration.needsSuccessors ? (
          <p>
            The tables marked in red cannot keep their rows. Take the change back, or choose Begin
            successors: each is then kept under another name, and an empty one takes its place.
          </p>
        ) : (
          migration.refusals.map((refusal) => <p key={refusal}>{refusal}</p>)
        )}
      </Callout>
    </div>
  );
}

function Changes({ label, comparison }: { label: string; comparison: Comparison }): ReactNode {
  const [successors, setSuccessors] = useState(false);
  const migration = useMemo(
    () => migrationScript(comparison, { successors }),
    [comparison, successors],
  );
  const script = 'script' in migration ? migration.script : undefined;
  // Whoever takes the script may run it, and an erasure must then know what it has left behind.
  const take = (): string => {
    if ('left' in migration)
      applyEdit('Note what the migration leaves behind', (project) =>
        withChanges(project, noteOf(project, comparison, migration.left)),
      );
    return script ?? '';
  };
  const copy = (): unknown =>
    navigator.clipboard.writeText(take()).then(() => notify('Copied.'), notifyError);
  return (
    <div className="changes">
      <div className="changes-bar">
        <span className="muted truncated spacer">Since {label}</span>
        {comparison.differences.some(({ changes }) => changes.some(breaksHistory)) && (
          <Checkbox label="Begin successors" checked={successors} onChange={setSuccessors} />
        )}
        <IconButton icon={Copy} label="Copy" disabled={!script} onClick={copy} />
        <Button
          icon={Download}
          disabled={!script}
          onClick={() => download('migration.sql', take(), 'application/sql')}
        >
          migration.sql
        </Button>
        <BaselineMenu />
      </div>
      <ChangeList differences={comparison.differences} />
      <ScriptView migration={migration} />
    </div>
  );
}

export default function ChangesPanel(): ReactNode {
  const state = useDeferredValue(useProject(baselineState));
  if (state.kind === 'none') {
    return (
      <EmptyState
        icon={GitCompareArrows}
        title="No baseline yet"
        text="Save one when you deploy. Later changes are then marked on the canvas, and their migration script appears here."
      >
        <Button onClick={() => runCommand('save-baseline')}>Save as baseline</Button>
        <Button onClick={() => runCommand('import-baseline')}>Compare with an older version</Button>
      </EmptyState>
    );
  }
  if (state.kind === 'compared' && state.comparison.differences.length > 0)
    return <Changes {...state} />;
  const view =
    state.kind === 'failed'
      ? { icon: CircleAlert, title: 'Nothing can be compared', text: state.message }
      : {
          icon: CircleCheck,
          title: 'No changes',
          text: `The model equals ${state.label}. What you change from here on is listed with its script.`,
        };
  return (
    <EmptyState {...view}>
      <BaselineMenu />
    </EmptyState>
  );
}
