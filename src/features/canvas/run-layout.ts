import type { ELK, ElkNode } from 'elkjs/lib/elk-api';
import elkWorker from 'elkjs/lib/elk-worker.min.js?url';
import { create } from 'zustand';
import { autoLayout } from '../../core/diagram/auto-layout';
import type { SceneTable } from '../../core/diagram/scene';
import type { Point } from '../../core/project/diagram';
import { startWorker } from '../../sandbox/start-worker';
import { nextTask } from '../../state/progress';

/** The way to cancel each layout that is running. */
export const useLayouts = create<{ running: readonly (() => void)[] }>(() => ({ running: [] }));

let elk: Promise<ELK> | undefined;

async function startElk(): Promise<ELK> {
  const { default: Elk } = await import('elkjs/lib/elk-api');
  return new Elk({ workerFactory: () => startWorker(elkWorker, 'classic') });
}

async function runElk(graph: ElkNode): Promise<ElkNode> {
  elk ??= startElk();
  return (await elk).layout(graph);
}

export function cancelLayouts(): void {
  for (const cancel of useLayouts.getState().running) cancel();
  void elk?.then((running) => running.terminateWorker());
  elk = undefined;
}

/** Undefined when the user cancels. */
export function runLayout(tables: readonly SceneTable[]): Promise<Map<string, Point> | undefined> {
  let cancel = (): void => {};
  const cancelled = new Promise<undefined>((resolve) => {
    cancel = () => resolve(undefined);
  });
  useLayouts.setState(({ running }) => ({ running: [...running, cancel] }));
  // Drawing the result is long work too, and so gets a task of its own.
  const placed = autoLayout(tables, runElk).finally(nextTask);
  return Promise.race([placed, cancelled]).finally(() =>
    useLayouts.setState(({ running }) => ({ running: running.filter((each) => each !== cancel) })),
  );
}
