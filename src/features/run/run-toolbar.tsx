import { CircleCheck, CircleX, Play, RotateCcw, Square, StepForward } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/wording';
import { ENGINE_NAMES } from '../../sandbox/engine';
import { type RunView, useRun } from '../../state/run-store';
import { Button, Hint, IconButton } from '../../ui/button';
import { type Option, Segmented, Select } from '../../ui/form';
import { useDeliveries } from './planned-deliveries';
import { cancel, chooseEngine, ENGINE_LABELS, emptyDatabase, load, loadAll } from './run-session';

const VIEWS: Option<RunView>[] = [
  { value: 'loads', label: 'Deliveries' },
  { value: 'tables', label: 'Tables' },
  { value: 'checks', label: 'Checks' },
  { value: 'metrics', label: 'Metrics' },
  { value: 'console', label: 'Console' },
];
const ENGINES = ENGINE_NAMES.map((value) => ({ value, label: ENGINE_LABELS[value] }));

export function RunToolbar(): ReactNode {
  const view = useRun((run) => run.view);
  const engine = useRun((run) => run.engine);
  const isOpen = useRun((run) => run.isOpen);
  const isBusy = useRun((run) => run.progress !== undefined);
  const { planned, waiting } = useDeliveries();
  const [next] = waiting;
  return (
    <div className="run-toolbar">
      <Segmented
        label="Run view"
        value={view}
        options={VIEWS}
        onChange={(chosen) => useRun.setState({ view: chosen })}
      />
      <div className="run-status spacer">
        <Status done={planned.length - waiting.length} total={planned.length} />
      </div>
      <Select aria-label="Database" value={engine} options={ENGINES} onChange={chooseEngine} />
      <IconButton
        icon={RotateCcw}
        label="Empty the database"
        disabled={!isOpen}
        onSelect={emptyDatabase}
      />
      <Hint text={next ? `${next.pipeline}: ${next.name}` : 'Everything is loaded'}>
        <Button
          className="run-next"
          aria-label="Load next"
          icon={StepForward}
          disabled={!next}
          aria-disabled={isBusy}
          onClick={() => load((all) => all.slice(0, 1))}
        >
          <span>Load next</span>
        </Button>
      </Hint>
      <Button
        className="run-main"
        tone={isBusy ? undefined : 'primary'}
        icon={isBusy ? Square : Play}
        disabled={!isBusy && !next}
        onClick={isBusy ? cancel : loadAll}
      >
        {isBusy ? 'Cancel' : 'Load all'}
      </Button>
    </div>
  );
}

function Status({ done, total }: { done: number; total: number }): ReactNode {
  const progress = useRun((run) => run.progress);
  const checks = useRun((run) => (run.isStale ? undefined : run.checks));
  const failed = checks?.filter(({ findings }) => findings.length > 0).length ?? 0;
  if (progress) {
    return (
      <>
        <progress aria-label="Progress" value={progress.share} />
        <span className="muted truncated" title={progress.step}>
          {progress.step}…
        </span>
      </>
    );
  }
  return (
    <span className="row" role="status">
      {!checks && total > 0 && (
        <span className="muted truncated">{`${done} of ${total} loaded`}</span>
      )}
      {checks && (
        <Button
          tone="quiet"
          className={failed > 0 ? 'run-failed' : 'run-passed'}
          icon={failed > 0 ? CircleX : CircleCheck}
          onClick={() => useRun.setState({ view: 'checks' })}
        >
          <span className="truncated">
            {failed > 0 ? `${counted(failed, 'check')} failed` : 'All checks passed'}
          </span>
        </Button>
      )}
    </span>
  );
}
