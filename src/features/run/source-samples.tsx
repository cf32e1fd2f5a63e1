import { Check, Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupBy } from '../../core/collections';
import type { Pipeline } from '../../core/compiler/pipeline';
import { sourceQueryOf } from '../../core/staging/source-query';
import type { Delivery } from '../../sandbox/deliveries';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { showTab } from '../../state/view-store';
import { Button, IconButton } from '../../ui/button';
import { Menu, type MenuItem } from '../../ui/menu';
import { runnablePipelines, useDeliveries } from './planned-deliveries';
import { load, setGenerated } from './run-session';
import { attachSamples, removeSample } from './sample-edits';

/** Each source with its deliveries, which can be attached, loaded and removed here. */
export function SourceSamples(): ReactNode {
  const project = useProject();
  const pipelines = runnablePipelines(project);
  const { planned, waiting } = useDeliveries();
  const bySource = groupBy(planned, ({ pipeline }) => pipeline);
  const waitingFiles = new Set(waiting.map(({ file }) => file));
  const loadable = new Set(pipelines.map(({ file }) => file));
  const blocked = [...project.documents.values()].filter(({ file }) => !loadable.has(file));
  return (
    <ul className="run-sources" aria-label="Samples by source">
      {pipelines.map((pipeline) => (
        <li key={pipeline.file}>
          <span className="truncated spacer" title={pipeline.name}>
            {pipeline.name}
          </span>
          <span className="run-steps">
            {bySource
              .get(pipeline.name)
              ?.map((delivery, index, all) => (
                <Step
                  key={delivery.file}
                  delivery={delivery}
                  isQuery={sourceQueryOf(pipeline) !== undefined}
                  upToHere={all.slice(0, index + 1)}
                  isWaiting={waitingFiles.has(delivery.file)}
                />
              )) ??
              (!sourceQueryOf(pipeline) && <Generate pipeline={pipeline} />)}
          </span>
          <IconButton
            icon={Plus}
            label={`Attach samples to ${pipeline.name}`}
            disabled={sourceQueryOf(pipeline) !== undefined}
            onSelect={() => attachSamples(pipeline)}
          />
        </li>
      ))}
      {blocked.map(({ file, drawn }) => (
        <li key={file} className="muted">
          <span className="truncated spacer">{drawn?.name ?? file}</span>
          <Button tone="quiet" onClick={() => showTab('problems')}>
            Has no load yet
          </Button>
        </li>
      ))}
    </ul>
  );
}

function Generate({ pipeline: { name } }: { pipeline: Pipeline }): ReactNode {
  return (
    <Button
      tone="quiet"
      className="run-generate"
      aria-label={`Generate rows for ${name}`}
      onClick={() => setGenerated([name], true)}
    >
      Generate rows
    </Button>
  );
}

interface StepProps {
  readonly delivery: Delivery;
  /** A source's deliveries load in order, so these go first. */
  readonly upToHere: readonly Delivery[];
  readonly isWaiting: boolean;
  /** It reads what the files before it have loaded, so they go first too. */
  readonly isQuery: boolean;
}

function Step({
  delivery: { pipeline, name, file },
  upToHere,
  isWaiting,
  isQuery,
}: StepProps): ReactNode {
  const hasFailed = useRun((run) => run.failure?.file === file && !run.isStale);
  const isSample = useProject(({ files }) => files.has(file));
  const state = hasFailed ? 'failed' : isWaiting ? 'waiting' : 'loaded';
  const items = (): MenuItem[] => [
    {
      label: upToHere.length > 1 ? `Load up to ${name}` : `Load ${name}`,
      disabled: !isWaiting || useRun.getState().progress !== undefined,
      onSelect: () =>
        load((waiting) =>
          isQuery
            ? waiting.slice(0, waiting.findIndex((each) => each.file === file) + 1)
            : waiting.filter((each) => upToHere.some((d) => d.file === each.file)),
        ),
    },
    isSample
      ? { label: `Remove ${name}`, onSelect: () => removeSample(file) }
      : { label: 'Remove the generated rows', onSelect: () => setGenerated([pipeline], false) },
  ];
  return (
    <Menu groups={() => [items().slice(0, isQuery ? 1 : 2)]}>
      <button
        type="button"
        className={`run-step ${state}`}
        title={name}
        aria-label={`${pipeline} ${name}, ${state}`}
      >
        {{ failed: <X />, loaded: <Check />, waiting: upToHere.length }[state]}
      </button>
    </Menu>
  );
}
