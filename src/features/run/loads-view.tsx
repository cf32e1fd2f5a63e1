import { FilePlus2, Hourglass, Play } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { baseName } from '../../core/project/paths';
import { counted } from '../../core/wording';
import { REJECTS } from '../../sandbox/browsable-tables';
import type { LoadReport } from '../../sandbox/reports';
import { currentProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { Button } from '../../ui/button';
import { EmptyState } from '../../ui/empty-state';
import { BackBar } from './back-bar';
import { ResultGrid } from './data-grid';
import { useDeliveries } from './planned-deliveries';
import { setGenerated } from './run-session';
import { SourceSamples } from './source-samples';

export function LoadsView(): ReactNode {
  const loads = useRun((run) => run.loads);
  const [inspected, setInspected] = useState<LoadReport>();
  return (
    <div className="run-body">
      <SourceSamples />
      <div className="run-content">
        {inspected && loads.includes(inspected) ? (
          <Misfits report={inspected} back={() => setInspected(undefined)} />
        ) : loads.length > 0 ? (
          <LoadLog loads={loads} inspect={setInspected} />
        ) : (
          <NothingLoaded />
        )}
      </div>
    </div>
  );
}

/** What to do while the database is empty. */
export function NothingLoaded(): ReactNode {
  const { planned } = useDeliveries();
  const progress = useRun((run) => run.progress);
  if (progress) {
    const text = 'The database runs in this browser, and no data leaves it.';
    return <EmptyState icon={Hourglass} title={`${progress.step}…`} text={text} />;
  }
  if (planned.length > 0) {
    return (
      <EmptyState
        icon={Play}
        title={`${counted(planned.length, 'delivery is', 'deliveries are')} ready`}
        text="Choose Load all to run your SQL on them and check the result, or Load next to watch the history grow."
      />
    );
  }
  const everySource = (): string[] => currentProject().vault.pipelines.map(({ name }) => name);
  return (
    <EmptyState
      icon={FilePlus2}
      title="No sample data yet"
      text="Attach CSV files to a source under Deliveries, one per delivery, or let Vaultwright invent rows that fit your types and keys."
    >
      <Button onClick={() => setGenerated(everySource(), true)}>Generate rows for all</Button>
    </EmptyState>
  );
}

interface LogProps {
  readonly loads: readonly LoadReport[];
  inspect(report: LoadReport): void;
}

function LoadLog({ loads, inspect }: LogProps): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  useEffect(() => {
    if (loads.length > 0) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, [loads]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard.
    <section className="run-scroll" aria-label="Loads" tabIndex={0} ref={scroller}>
      <table className="run-log">
        <thead>
          <tr>
            <th>Source</th>
            <th>Delivery</th>

            <th className="number">Read</th>
            <th className="number">Added</th>
            <th className="number">Rejected</th>
          </tr>
        </thead>
        <tbody>
          {loads.map((report) => (
            <tr key={report.file}>
              <td>{report.pipeline}</td>
              <td title={`Load date ${report.loadDate}`}>
                {report.name}
                {report.misfitCount > 0 && (
                  <button
                    type="button"
                    className="run-link warning"
                    onClick={() => inspect(report)}
                  >
                    {counted(report.misfitCount, 'value does', 'values do')} not fit
                  </button>
                )}
              </td>

              <td className="number">{report.rows.toLocaleString('en')}</td>
              <td className={`number ${report.added > 0 ? 'run-passed' : 'muted'}`}>
                {report.added > 0 ? `+${report.added.toLocaleString('en')}` : 0}
              </td>
              <td className="number muted">
                {report.rejected > 0 ? (
                  <button
                    type="button"
                    className="run-link warning"
                    aria-label={`Show ${counted(report.rejected, 'reject')}`}
                    onClick={() => useRun.setState({ view: 'tables', table: REJECTS })}
                  >
                    {report.rejected.toLocaleString('en')}
                  </button>
                ) : (
                  0
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Misfits({ report, back }: { report: LoadReport; back(): void }): ReactNode {
  const { misfits, misfitCount } = report;
  const rows = misfits.map(({ file, line, field, message }) => [
    baseName(file),
    `${line}`,
    field,
    message,
  ]);
  return (
    <>
      <BackBar label="Back to the loads" back={back}>
        <strong>{counted(misfitCount, 'value does', 'values do')} not fit</strong>
        <span className="muted truncated">
          {misfitCount > misfits.length &&
            `These are the first ${counted(misfits.length, 'value')}. `}
          Such rows go to the rejects. Correct the file, or widen the type.
        </span>
      </BackBar>
      <ResultGrid
        label="Values that do not fit"
        result={{ columns: ['File', 'Row', 'Column', 'Cause'], rows }}
      />
    </>
  );
}
