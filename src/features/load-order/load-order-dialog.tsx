import { Download, Workflow } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { DIALECT_LABELS } from '../../core/dialects/dialect-names';
import { projectScripts } from '../../core/generate/scripts';
import {
  isLoad,
  loadOrder,
  type OrderedLoad,
  REASONS,
  scriptPath,
} from '../../core/schedule/load-order';
import {
  ORDER_PATH,
  printLoadOrder,
  RUN_ALL_PATH,
  runAllScript,
} from '../../core/schedule/schedule-files';
import { counted, listed } from '../../core/wording';
import { useProject } from '../../state/project-store';
import { download } from '../../storage/download';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { Dialog } from '../../ui/dialog';
import { EmptyState } from '../../ui/empty-state';
import './load-order.css';
import { WavePicture } from './wave-picture';

function LoadDetails({ load }: { load: OrderedLoad | undefined }): ReactNode {
  if (!load) return <p className="muted">Choose a load to see what it waits for, and why.</p>;
  return (
    <>
      <p>
        <strong>{load.task.name}</strong> writes {listed(load.writes)}.
        {load.dependencies.length === 0 && ' It waits for no other load.'}
      </p>
      {load.dependencies.map(({ task, reason, table }) => (
        <p key={scriptPath(task)} className="muted">
          After {task.name}: {REASONS[reason]} {table}.
        </p>
      ))}
    </>
  );
}

export function LoadOrderDialog({ close }: { close(): void }): ReactNode {
  const project = useProject();
  const { dialect } = project.manifest;
  const order = useMemo(() => loadOrder(project, dialect), [project, dialect]);
  const [chosen, choose] = useState<OrderedLoad>();
  const tasks = order.waves.flat();
  const count = tasks.filter(({ task }) => isLoad(task)).length;
  if (count === 0) {
    return (
      <Dialog title="Load order" close={close}>
        <EmptyState
          icon={Workflow}
          title="No loads yet"
          text="Map a source to a hub. Each source without errors then has its place here."
        />
      </Dialog>
    );
  }
  const leftOut = project.documents.size - count;
  const saveScript = (): void =>
    download(
      RUN_ALL_PATH,
      runAllScript(order, projectScripts(project, dialect)),
      'application/sql',
    );
  const footer = (
    <>
      <Button
        icon={Download}
        onClick={() => download(ORDER_PATH, printLoadOrder(order), 'application/json')}
      >
        {ORDER_PATH}
      </Button>
      <Button icon={Download} onClick={saveScript}>
        {RUN_ALL_PATH}
      </Button>
      <span className="spacer" />
      <Button data-autofocus onClick={close}>
        Close
      </Button>
    </>
  );
  return (
    <Dialog className="load-order" title="Load order" footer={footer} close={close}>
      <p className="muted">
        {counted(count, 'load')}
        {tasks.length > count && ` and ${counted(tasks.length - count, 'refresh', 'refreshes')}`} in{' '}
        {counted(order.waves.length, 'wave')} on {DIALECT_LABELS[dialect]}. The loads of a wave may
        run side by side.
      </p>
      {leftOut > 0 && (
        <Callout tone="warning">
          Left out: {counted(leftOut, 'source')} with errors or without mappings.
        </Callout>
      )}
      <div className="wave-scroller">
        <WavePicture order={order} chosen={chosen} choose={choose} />
      </div>
      <div className="load-details" role="status">
        <LoadDetails load={chosen} />
      </div>
    </Dialog>
  );
}
