import './without-eval';
import { expose } from 'comlink';
import type { ErasureRequest } from '../core/privacy/erasure-script';
import { InputError } from '../core/problem';
import type { ProjectFiles } from '../core/project/paths';
import { openProject } from '../core/project/project';
import type { CsvFile } from '../core/sources/csv-rows';
import { OpenQuestion } from '../core/sources/read-delivery';
import type { Question } from '../core/sources/source-table';
import { openBrowserEngine } from './browser-engines';
import type { Delivery } from './deliveries';
import type { EngineName, Row } from './engine';
import type { LoadReport, Watcher } from './reports';
import { type Added, Sandbox } from './sandbox';

/** An error loses its class on the way out of a worker, so a refusal travels as a value. */
export interface Refusal {
  readonly refusal: string;
  readonly asked?: { readonly field: string; readonly question: Question };
}

let sandbox: Sandbox | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The database has one session, so calls must not interleave. */
function inTurn<T>(work: (open: Sandbox) => Promise<T>): Promise<T> {
  const result = queue.then(() => {
    if (!sandbox) throw new Error('The database is not open.');
    return work(sandbox);
  });
  queue = result.catch(() => undefined);
  return result;
}

function toRefusal(error: unknown): Refusal {
  if (!(error instanceof InputError)) throw error;
  const asked =
    error instanceof OpenQuestion ? { field: error.field, question: error.question } : undefined;
  return { refusal: error.message, asked };
}

const siblingsSeen = new Map<string, CsvFile>();

/** A file arrives as a new copy each time, and what was learnt from it is kept by its identity. */
function asSeenBefore(csv: CsvFile): CsvFile {
  const seen = siblingsSeen.get(csv.file);
  if (seen?.text === csv.text) return seen;
  siblingsSeen.set(csv.file, csv);
  return csv;
}

const service = {
  async open(name: EngineName, model: ProjectFiles): Promise<void> {
    sandbox = await Sandbox.open(await openBrowserEngine(name), openProject(model));
  },
  load: (
    delivery: Delivery,
    siblings: readonly CsvFile[],
    watch: Watcher,
  ): Promise<LoadReport | Refusal> =>
    inTurn((open) => open.load(delivery, siblings.map(asSeenBefore), watch).catch(toRefusal)),
  counts: (added: Added) => inTurn((open) => open.counts(added)),
  check: (watch: Watcher) => inTurn((open) => open.check(watch)),
  rebuild: (watch: Watcher) => inTurn((open) => open.rebuild(watch)),
  describe: (query: string) => inTurn((open) => open.describe(query)),
  erase: (request: ErasureRequest) => inTurn((open) => open.erase(request)),
  metrics: () => inTurn((open) => open.metrics()),
  query: (text: string) => inTurn((open) => open.query(text)),
  openTable: (id: string, filter: string) => inTurn((open) => open.browser.open(id, filter)),
  page: (offset: number, count: number) => inTurn((open) => open.browser.page(offset, count)),
  timeline: (hub: string, key: string) => inTurn((open) => open.timeline(hub, key)),
  hashedText: (id: string, column: number, row: Row) =>
    inTurn((open) => open.hashedText(id, column, row)),
};

export type SandboxService = typeof service;

expose(service);
