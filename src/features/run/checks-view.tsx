import { CircleCheck, CircleX, History, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { isPersistent } from '../../core/staging/persistent-stage';
import { counted } from '../../core/wording';
import type { CheckResult } from '../../sandbox/reports';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { Button } from '../../ui/button';
import { EmptyState } from '../../ui/empty-state';
import { ResultGrid } from './data-grid';
import { NothingLoaded } from './loads-view';
import { rebuild, runChecks } from './run-session';

export function ChecksView(): ReactNode {
  const checks = useRun((run) => run.checks);
  const hasLoads = useRun((run) => run.loads.length > 0 && !run.isStale);
  const isBusy = useRun((run) => run.progress !== undefined);
  const keepsDeliveries = useProject(({ vault }) => vault.pipelines.some(isPersistent));
  if (!checks && !hasLoads) return <NothingLoaded />;
  if (!checks) {
    return (
      <EmptyState
        icon={ShieldCheck}
        title="Not checked yet"
        text="The checks run by themselves after the last delivery. You can also run them on what is loaded now."
      >
        <Button disabled={isBusy} onClick={runChecks}>
          Run the checks
        </Button>
      </EmptyState>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must take the keyboard.
    <ul className="run-scroll run-checks" aria-label="Checks" tabIndex={0}>
      {checks.map((check) => (
        <Verdict key={check.id} {...check} />
      ))}
      {keepsDeliveries && (
        <li>
          <div className="row run-rebuild">
            <Button icon={History} aria-disabled={isBusy} onClick={rebuild}>
              Rebuild from the persistent stage
            </Button>
            <span className="muted">Drops the vault, replays it, and compares the history</span>
          </div>
        </li>
      )}
    </ul>
  );
}

function Verdict({ title, scope, findings }: CheckResult): ReactNode {
  const hasPassed = findings.length === 0;
  return (
    <li>
      <div className="verdict">
        <span className={`row ${hasPassed ? 'run-passed' : 'run-failed'}`}>
          {hasPassed ? <CircleCheck /> : <CircleX />}
          {hasPassed ? 'Passed' : 'Failed'}
        </span>
        <strong>{title}</strong>
        <span className="muted">{scope}</span>
      </div>
      {findings.map((finding, index) => (
        <details key={finding.message} open={index === 0}>
          <summary>
            {finding.message}
            {finding.isCut && (
              <span className="muted"> The first {counted(finding.rows.length, 'row')}:</span>
            )}
          </summary>
          {finding.rows.length > 0 && <ResultGrid label={finding.message} result={finding} />}
        </details>
      ))}
    </li>
  );
}
