import { proxy } from 'comlink';
import { groupBy } from '../../core/collections';
import { DERIVED_KEY } from '../../core/derived/definitions';
import type { ErasureRequest } from '../../core/privacy/erasure-script';
import { fileKind, MANIFEST_PATH, type ProjectFiles } from '../../core/project/paths';
import type { Project } from '../../core/project/project';
import { isPersistent } from '../../core/staging/persistent-stage';
import { counted, listed } from '../../core/wording';
import type { Delivery } from '../../sandbox/deliveries';
import type { EngineName, QueryResult } from '../../sandbox/engine';
import type { LoadReport, Watcher } from '../../sandbox/reports';
import type { Added } from '../../sandbox/sandbox';
import { type SandboxClient, startSandbox } from '../../sandbox/sandbox-client';
import type { Refusal } from '../../sandbox/sandbox-worker';
import { notify } from '../../state/dialogs';
import { currentProject, useProjectStore } from '../../state/project-store';
import { NO_RESULTS, useRun } from '../../state/run-store';
import { notLoaded, plannedDeliveries } from './planned-deliveries';

export const ENGINE_LABELS: Record<EngineName, string> = {
  duckdb: 'DuckDB',
  postgres: 'PostgreSQL',
};

/** Not every statement can be interrupted. After this long, cancelling ends its worker. */
const PATIENCE = 2000;

const ONLY_READS = /^\s*select\b[^;]*;?\s*$/i;

interface Session {
  readonly client: SandboxClient;
  /** The files that the database was made from, and those that were loaded into it. */
  readonly model: ProjectFiles;
  readonly loaded: Delivery[];
  added: Added;
  isCancelled: boolean;
}

let session: Session | undefined;

function modelFiles({ files, manifest }: Project): ProjectFiles {
  const isModel = (path: string): boolean => ['document', 'profile'].includes(fileKind(path) ?? '');
  // The manifest's other settings do not reach the embedded database.
  const derived = JSON.stringify({ [DERIVED_KEY]: manifest.derivedTables });
  return new Map([...files].filter(([path]) => isModel(path))).set(MANIFEST_PATH, derived);
}

export function emptyDatabase(): void {
  session?.client.stop();
  session = undefined;
  useRun.setState(NO_RESULTS);
}

export function chooseEngine(engine: EngineName): void {
  emptyDatabase();
  useRun.setState({ engine });
}

export function cancel(): void {
  const running = session;
  if (!running) return;
  running.isCancelled = true;
  setTimeout(() => {
    if (session !== running || !running.isCancelled) return;
    emptyDatabase();
    const refusal = 'Cancelled in the middle of a statement, so the database was emptied.';
    useRun.setState({ failure: { refusal } });
  }, PATIENCE);
}

/** Asks the open database, without showing progress. */
export const ask: SandboxClient['call'] = (use) =>
  session ? session.client.call(use) : Promise.reject(new Error('The database is not open.'));

/** One job at a time. A failure lands in the store. */
async function runJob(job: (current: Session) => Promise<void>): Promise<void> {
  const { engine, progress } = useRun.getState();
  if (progress) return;
  const isNew = !session;
  session ??= {
    client: startSandbox(),
    model: modelFiles(currentProject()),
    loaded: [],
    added: 'round',
    isCancelled: false,
  };
  const current = session;
  const step = isNew ? `Starting ${ENGINE_LABELS[engine]}` : 'Running';
  useRun.setState({ failure: undefined, progress: { step, share: 0 } });
  try {
    if (isNew) await current.client.call((service) => service.open(engine, current.model));
    useRun.setState({ isOpen: true });
    await job(current);
  } catch (error) {
    if (session !== current) return;
    if (!useRun.getState().isOpen) emptyDatabase();
    if (!current.isCancelled) useRun.setState({ failure: { refusal: messageOf(error) } });
  }
  current.isCancelled = false;
  if (session !== current) return;
  useRun.setState(({ revision }) => ({ progress: undefined, revision: revision + 1 }));
  noticeChanges();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function watcher(current: Session, done = 0, total = 1): Watcher {
  return proxy((step: string, share: number) => {
    if (session === current) useRun.setState({ progress: { step, share: (done + share) / total } });
    return !current.isCancelled;
  });
}

async function recount({ client, added }: Session): Promise<void> {
  const counts = await client.call((service) => service.counts(added));
  useRun.setState((run) => (run.isStale ? {} : { counts }));
}

async function check(current: Session): Promise<void> {
  const checks = await current.client.call((service) => service.check(watcher(current)));
  useRun.setState({ checks });
}

/** Loads those of the waiting deliveries that `choose` picks. The checks follow the last of all. */
export async function load(choose: (waiting: Delivery[]) => Delivery[]): Promise<void> {
  const { isStale, progress } = useRun.getState();
  const plan = (): Delivery[] => plannedDeliveries(currentProject(), useRun.getState().generated);
  // Checks of an empty vault would pass, and prove nothing.
  if (plan().length === 0) return;
  if (isStale && !progress) emptyDatabase();
  return runJob(async (current) => {
    const planned = plan();
    const waiting = notLoaded(planned, useRun.getState().loads);
    const chosen = choose(waiting);
    current.added = chosen.length === 1 ? 'delivery' : 'round';
    useRun.setState({ checks: undefined });
    const isComplete = await loadEach(current, chosen, planned).finally(() => recount(current));
    if (isComplete && chosen.length === waiting.length) await check(current);
  });
}

async function loadEach(
  current: Session,
  chosen: readonly Delivery[],
  planned: readonly Delivery[],
): Promise<boolean> {
  for (const [index, delivery] of chosen.entries()) {
    const { pipeline, file } = delivery;
    const siblings = planned.filter((each) => each.pipeline === pipeline && each !== delivery);
    const watch = watcher(current, index, chosen.length);
    const attempt = (others: readonly Delivery[]): Promise<LoadReport | Refusal> =>
      current.client.call<LoadReport | Refusal>((service) => service.load(delivery, others, watch));
    // The other files are copied to the worker only when this one leaves a spelling open.
    let result = await attempt([]);
    if ('refusal' in result && result.asked && siblings.length > 0)
      result = await attempt(siblings);
    if ('refusal' in result) {
      useRun.setState({ failure: { ...result, pipeline, file } });
      return false;
    }
    current.loaded.push(delivery);
    useRun.setState(({ loads }) => ({ loads: [...loads, result] }));
  }
  return true;
}

export function loadAll(): Promise<void> {
  return load((waiting) => waiting);
}

export function runChecks(): Promise<void> {
  return runJob(check);
}

/** Drops the vault, replays what is loaded, and says whether the history is the same. */
export async function rebuild(): Promise<void> {
  const { loads, isStale } = useRun.getState();
  const kept = new Set(
    currentProject()
      .vault.pipelines.filter(isPersistent)
      .map(({ name }) => name),
  );
  if (isStale || !loads.some(({ pipeline }) => kept.has(pipeline)))
    return notify(
      'Nothing is kept yet. Turn on “Persistent stage” for a source, and load its samples.',
    );
  await runJob(async (current) => {
    const { replayed, reloaded, differing } = await current.client.call((service) =>
      service.rebuild(watcher(current)),
    );
    await recount(current);
    const others = reloaded > 0 ? `, and loaded ${reloaded} of the other sources again` : '';
    const verdict =
      differing.length > 0
        ? `The history of ${listed(differing)} differs.`
        : 'The history is the same.';
    notify(
      `Replayed ${counted(replayed, 'delivery', 'deliveries')} from the persistent stage${others}. ${verdict}`,
      differing.length > 0 ? 'error' : 'info',
    );
  });
}

/** Whether it was done. */
export async function eraseSamples(request: ErasureRequest): Promise<boolean> {
  let isDone = false;
  await runJob(async (current) => {
    await current.client.call((service) => service.erase(request));
    useRun.setState({ checks: undefined });
    isDone = true;
  });
  return isDone;
}

export type ConsoleAnswer = (QueryResult & { isCut: boolean }) | { error: string };

export async function runStatement(text: string): Promise<ConsoleAnswer | undefined> {
  let answer: ConsoleAnswer | undefined;
  await runJob(async (current) => {
    answer = await current.client
      .call((service) => service.query(text))
      .catch((error) => ({ error: messageOf(error) }));
    // The statement may have changed rows, so an earlier verdict no longer holds.
    if (!ONLY_READS.test(text)) useRun.setState({ checks: undefined });
    await recount(current);
  });
  return answer;
}

/** Results of another model must not pass for this one's. An undo makes them valid again. */
function noticeChanges(): void {
  if (!session) return;
  const { model, loaded, added } = session;
  const project = currentProject();
  const now = modelFiles(project);
  const planned = plannedDeliveries(project, useRun.getState().generated);
  const bySource = groupBy(planned, ({ pipeline }) => pipeline);
  // A sample that now sorts before a loaded one would have changed the history too.
  const isStillFirst = ({ pipeline, file, text }: Delivery, index: number): boolean => {
    const now = bySource.get(pipeline)?.[index];
    return now?.file === file && now.text === text;
  };
  const isStale =
    now.size !== model.size ||
    [...now].some(([path, text]) => model.get(path) !== text) ||
    ![...groupBy(loaded, ({ pipeline }) => pipeline).values()].every((each) =>
      each.every(isStillFirst),
    );
  if (isStale) useRun.setState({ isStale, counts: NO_RESULTS.counts });
  else if (useRun.getState().isStale) {
    useRun.setState({ isStale });
    ask((service) => service.counts(added)).then(
      (counts) => useRun.setState((run) => (run.isStale ? {} : { counts })),
      () => undefined,
    );
  }
}

export function setGenerated(pipelines: readonly string[], isGenerated: boolean): void {
  const others = [...useRun.getState().generated].filter((name) => !pipelines.includes(name));
  useRun.setState({ generated: new Set(isGenerated ? [...others, ...pipelines] : others) });
  noticeChanges();
}

useProjectStore.subscribe((now, before) => {
  if (now.id === before.id) return noticeChanges();
  emptyDatabase();
  useRun.setState({
    generated: new Set(),
    table: undefined,
    consoleText: undefined,
    view: 'loads',
  });
});
