import type { ReactNode } from 'react';
import type { Delivery } from '../../sandbox/deliveries';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { load } from './run-session';
import { stateSpelling } from './sample-edits';

/** Why the run stopped, or why its results no longer hold. */
export function RunNotices(): ReactNode {
  const failure = useRun((run) => run.failure);
  const isStale = useRun((run) => run.isStale);
  // A question shows before its job has ended, and no load can start until then.
  const isRunning = useRun((run) => run.progress !== undefined);
  const pipeline = useProject(({ vault }) =>
    vault.pipelines.find(({ name }) => name === failure?.pipeline),
  );
  if (isStale) {
    return (
      <div className="run-notice">
        <Callout tone="warning" role="status">
          The model or its samples have changed, so these results are out of date. The next load
          starts from an empty database.
        </Callout>
      </div>
    );
  }
  if (!failure) return null;
  const { asked } = failure;
  return (
    <div className="run-notice">
      <Callout tone={asked ? 'warning' : 'error'} role="alert">
        {failure.refusal}
      </Callout>
      {pipeline &&
        asked?.question.choices.map(({ label, spelling }) => (
          <Button
            key={label}
            disabled={isRunning}
            onClick={() =>
              stateSpelling(pipeline, asked.field, spelling) &&
              load((waiting) => upToFile(waiting, failure.file))
            }
          >
            {label}
          </Button>
        ))}
    </div>
  );
}

function upToFile(waiting: readonly Delivery[], file: string | undefined): Delivery[] {
  return waiting.slice(0, waiting.findIndex((each) => each.file === file) + 1);
}
