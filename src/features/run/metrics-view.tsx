import type { CSSProperties, ReactNode } from 'react';
import { counted } from '../../core/wording';
import type { Metrics, RunMetrics } from '../../sandbox/metrics';
import { useRun } from '../../state/run-store';
import { Callout } from '../../ui/callout';
import { NothingLoaded } from './loads-view';
import './metrics.css';
import { ask } from './run-session';
import { useAnswer } from './use-answer';

const SERIES = ['read', 'inserted', 'rejected'] as const;
const MOST_RUNS = 12;
const REJECT_HEADINGS = ['Source', 'Table', 'Reason', 'Rows', 'First seen', 'Last seen'];

const askMetrics = (): Promise<Metrics> => ask((service) => service.metrics());
const figure = (count: number): string => count.toLocaleString('en');

/** The bars of a run stand in the order of the totals, so colour is not the only signal. */
function PipelineChart({ name, runs }: { name: string; runs: readonly RunMetrics[] }): ReactNode {
  const shown = runs.slice(-MOST_RUNS);
  const highest = Math.max(1, ...shown.flatMap((run) => SERIES.map((series) => run[series])));
  const day = (run: RunMetrics | undefined): string | undefined => run?.loadDate.slice(0, 10);
  return (
    <figure className="metric" aria-label={name}>
      <figcaption>
        <strong className="truncated spacer">{name}</strong>
        <span className="muted">{counted(runs.length, 'run')}</span>
      </figcaption>
      <div className="metric-plot">
        <span className="muted" aria-hidden>
          {figure(highest)}
        </span>
        {shown.map((run) => {
          const counts = SERIES.map((series) => `${figure(run[series])} ${series}`);
          const label = `${run.loadDate}: ${counts.join(', ')}`;
          return (
            <div key={run.loadDate} role="img" aria-label={label} title={label}>
              {SERIES.map((series) => (
                <span
                  key={series}
                  className={series}
                  data-empty={run[series] === 0}
                  style={{ '--share': run[series] / highest } as CSSProperties}
                />
              ))}
            </div>
          );
        })}
      </div>
      <p className="metric-days muted" aria-hidden>
        <span>{day(shown[0])}</span>
        {shown.length > 1 && <span>{day(shown.at(-1))}</span>}
      </p>
      <ul className="metric-totals">
        {SERIES.map((series) => (
          <li key={series} className={series}>
            {figure(runs.reduce((sum, run) => sum + run[series], 0))}{' '}
            <span className="muted">{series}</span>
          </li>
        ))}
      </ul>
    </figure>
  );
}

function LoadedMetrics(): ReactNode {
  const { value, error } = useAnswer(askMetrics);
  if (error) return <Callout tone="error">{error}</Callout>;
  if (!value) return null;
  const { runs, rejects } = value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must take the keyboard.
    <section className="run-scroll" aria-label="Metrics" tabIndex={0}>
      <div className="metrics">
        {[...runs].map(([name, own]) => (
          <PipelineChart key={name} name={name} runs={own} />
        ))}
      </div>
      {rejects.rows.length > 0 && (
        <table className="run-log metric-rejects" aria-label="Rejects by reason">
          <thead>
            <tr>
              {REJECT_HEADINGS.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rejects.rows.map((row) => (
              <tr key={row.join('\n')}>
                {REJECT_HEADINGS.map((heading, at) => (
                  <td key={heading}>{row[at]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

export function MetricsView(): ReactNode {
  return useRun((run) => run.loads.length > 0) ? <LoadedMetrics /> : <NothingLoaded />;
}
