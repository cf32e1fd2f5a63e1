import { create } from 'zustand';
import type { EngineName } from '../sandbox/engine';
import type { CheckResult, LoadReport, RowCount } from '../sandbox/reports';
import type { Refusal } from '../sandbox/sandbox-worker';

export type RunView = 'loads' | 'tables' | 'checks' | 'metrics' | 'console';

/** What the embedded database holds. It is no part of the project, and a reload empties it. */
interface RunResults {
  /** By table id. */
  readonly counts: ReadonlyMap<string, RowCount>;
  readonly loads: readonly LoadReport[];
  readonly checks: readonly CheckResult[] | undefined;
  readonly failure: (Refusal & { readonly pipeline?: string; readonly file?: string }) | undefined;
  readonly isOpen: boolean;
  /** The model or a loaded sample has changed since. */
  readonly isStale: boolean;
  readonly progress: { readonly step: string; readonly share: number } | undefined;
}

interface RunState extends RunResults {
  readonly engine: EngineName;
  /** The pipelines that get generated rows. */
  readonly generated: ReadonlySet<string>;
  readonly view: RunView;
  /** The table in the grid. */
  readonly table: string | undefined;
  readonly consoleText: string | undefined;
  /** Rises whenever the rows may have changed. */
  readonly revision: number;
}

export const NO_RESULTS: RunResults = {
  counts: new Map(),
  loads: [],
  checks: undefined,
  failure: undefined,
  isOpen: false,
  isStale: false,
  progress: undefined,
};

export const useRun = create<RunState>(() => ({
  ...NO_RESULTS,
  engine: 'duckdb',
  generated: new Set(),
  view: 'loads',
  table: undefined,
  consoleText: undefined,
  revision: 0,
}));
