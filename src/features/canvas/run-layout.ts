import type { ELK, ElkNode } from 'elkjs/lib/elk-api';
import elkWorker from 'elkjs/lib/elk-worker.min.js?url';
import { create } from 'zustand';
import { autoLayout } from '../../core/diagram/auto-layout';
import type { SceneTable } from '../../core/diagram/scene';
import type { Point } from '../../core/project/diagram';
import { startWorker } from '../../sandbox/start-worker';

export const useLayout = create<{ running: number }>(() => ({ running: 0 }));

let elk: Promise<ELK> | undefined;

async function startElk(): Promise<ELK> {
  const { default: Elk } = await import('elkjs/lib/elk-api');
  return new Elk({ workerFactory: () => startWorker(elkWorker, 'classic') });
}

async function runElk(graph: ElkNode): Promise<ElkNode> {
  elk ??= startElk();
  return (await elk).layout(graph);
}

export async function runLayout(tables: readonly SceneTable[]): Promise<Map<string, Point>> {
  const count = (change: number): void =>
    useLayout.setState(({ running }) => ({ running: running + change }));
  count(1);
  return autoLayout(tables, runElk).finally(() => count(-1));
}
