import { SquareTerminal } from 'lucide-react';
import { lazy, type ReactNode, useState } from 'react';
import { counted } from '../../core/wording';
import { firstQuery } from '../../sandbox/browsable-tables';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { CrashGuard } from '../../ui/crash-guard';
import { EmptyState } from '../../ui/empty-state';
import { Keys } from '../../ui/keys';
import { ResultGrid } from './data-grid';
import { type ConsoleAnswer, runStatement } from './run-session';

const ConsoleEditor = lazy(() => import('./console-editor'));

export function ConsoleView(): ReactNode {
  const engine = useRun((run) => run.engine);
  const suggested = useProject(({ vault }) => firstQuery(vault, engine));
  const text = useRun((run) => run.consoleText) ?? suggested;
  const isBusy = useRun((run) => run.progress !== undefined);
  const [answer, setAnswer] = useState<ConsoleAnswer>();
  const run = async (): Promise<void> => {
    // The keys may come before the render that follows the last letter.
    const typed = useRun.getState().consoleText ?? suggested;
    if (!isBusy && typed.trim() !== '') setAnswer(await runStatement(typed));
  };
  return (
    <div className="run-body">
      <div className="run-console">
        <div className="run-console-editor">
          <CrashGuard name="editor">
            <ConsoleEditor key={suggested} text={text} run={run} />
          </CrashGuard>
        </div>
        <div className="row">
          <Button aria-disabled={isBusy} onClick={run}>
            Run SQL
          </Button>
          <Keys chord="Mod+Enter" />
          <span className="spacer" />
          <span className="muted" role="status">
            {answer && 'rows' in answer && answer.columns.length > 0 && rowsText(answer)}
          </span>
        </div>
      </div>
      <div className="run-content">
        <Answer answer={answer} />
      </div>
    </div>
  );
}

function rowsText({ rows, isCut }: Extract<ConsoleAnswer, { isCut: boolean }>): string {
  return `${isCut ? 'The first ' : ''}${counted(rows.length, 'row')}`;
}

function Answer({ answer }: { answer: ConsoleAnswer | undefined }): ReactNode {
  if (!answer) {
    return (
      <EmptyState
        icon={SquareTerminal}
        title="Ask the vault"
        text="Write any SQL and run it. Each satellite has a _current and a _history view."
      />
    );
  }
  if ('error' in answer || answer.columns.length === 0) {
    const hasFailed = 'error' in answer;
    return (
      <div className="run-notice">
        <Callout tone={hasFailed ? 'error' : 'info'} role={hasFailed ? 'alert' : 'status'}>
          {hasFailed ? answer.error : 'Done.'}
        </Callout>
      </div>
    );
  }
  return <ResultGrid key={answer.columns.join()} label="Result" result={answer} />;
}
