import { FlaskConical } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { useProject } from '../../state/project-store';
import { type RunView, useRun } from '../../state/run-store';
import { showTab } from '../../state/view-store';
import { Button } from '../../ui/button';
import { EmptyState } from '../../ui/empty-state';
import { ChecksView } from './checks-view';
import { ConsoleView } from './console-view';
import { LoadsView } from './loads-view';
import { MetricsView } from './metrics-view';
import { runnablePipelines } from './planned-deliveries';
import { RunNotices } from './run-notices';
import { RunToolbar } from './run-toolbar';
import { TablesView } from './tables-view';
import './run.css';

const VIEWS: Record<RunView, ComponentType> = {
  loads: LoadsView,
  tables: TablesView,
  checks: ChecksView,
  metrics: MetricsView,
  console: ConsoleView,
};

export default function RunPanel(): ReactNode {
  const canRun = useProject((project) => runnablePipelines(project).length > 0);
  const hasTables = useProject(({ documents }) =>
    [...documents.values()].some(({ drawn }) => drawn?.tables.length),
  );
  const View = VIEWS[useRun((run) => run.view)];
  if (!canRun && hasTables) {
    return (
      <EmptyState
        icon={FlaskConical}
        title="No source can be loaded yet"
        text="A source with errors has no load. Mend them, then run it here on sample data."
      >
        <Button onClick={() => showTab('problems')}>Show the problems</Button>
      </EmptyState>
    );
  }
  if (!canRun) {
    return (
      <EmptyState
        icon={FlaskConical}
        title="Nothing to run yet"
        text="Map a source column to a hub. Its load SQL then runs here, on sample data, without leaving this browser."
      />
    );
  }
  return (
    <section className="run" aria-label="Run">
      <RunToolbar />
      <RunNotices />
      <View />
    </section>
  );
}
