import { useMemo } from 'react';
import { memoize } from '../../core/collections';
import type { Pipeline } from '../../core/compiler/pipeline';
import { loadablePipelines } from '../../core/generate/loadable-pipelines';
import type { Project } from '../../core/project/project';
import {
  type Delivery,
  inLoadOrder,
  inventedDeliveries,
  sampleDeliveries,
  withQueryRuns,
} from '../../sandbox/deliveries';
import type { LoadReport } from '../../sandbox/reports';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';

const invented = memoize(inventedDeliveries);

export function runnablePipelines(project: Project): readonly Pipeline[] {
  return loadablePipelines(project, useRun.getState().engine);
}

/** Every delivery that can be loaded, in load order. Samples take the place of generated rows. */
export function plannedDeliveries(project: Project, generated: ReadonlySet<string>): Delivery[] {
  const files = inLoadOrder(
    runnablePipelines(project).flatMap((pipeline) => {
      const samples = sampleDeliveries(project.files, pipeline.name);
      return samples.length === 0 && generated.has(pipeline.name) ? invented(pipeline) : samples;
    }),
  );
  return withQueryRuns(project, useRun.getState().engine, files);
}

export function notLoaded(planned: readonly Delivery[], loads: readonly LoadReport[]): Delivery[] {
  const loaded = new Set(loads.map(({ file }) => file));
  return planned.filter(({ file }) => !loaded.has(file));
}

/** After a change to the model everything is waiting again. */
export function useDeliveries(): { planned: Delivery[]; waiting: Delivery[] } {
  const project = useProject();
  const generated = useRun((run) => run.generated);
  const loads = useRun((run) => run.loads);
  const isStale = useRun((run) => run.isStale);
  return useMemo(() => {
    const planned = plannedDeliveries(project, generated);
    return { planned, waiting: isStale ? planned : notLoaded(planned, loads) };
  }, [project, generated, loads, isStale]);
}
