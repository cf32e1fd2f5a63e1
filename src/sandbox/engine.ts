import type { PlainRows } from '../core/sources/plain-rows';

export const ENGINE_NAMES = ['duckdb', 'postgres'] as const;
export type EngineName = (typeof ENGINE_NAMES)[number];

/** A value as the database prints it, so that no digit or microsecond is lost on the way. */
export type Cell = string | null;
export type Row = readonly Cell[];

export interface QueryResult {
  readonly columns: readonly string[];
  readonly rows: readonly Row[];
}

/** Asked now and then during long work. It throws to stop the work. */
export type Heartbeat = () => Promise<void>;

/** One session of an embedded, in-memory database. A failure rolls back an open transaction. */
export interface Engine {
  readonly dialect: EngineName;
  /** Runs any number of statements. An engine that cannot be interrupted ignores `heartbeat`. */
  run(script: string, heartbeat?: Heartbeat): Promise<void>;
  /** The result of the last statement. Booleans read `true` and `false` on every engine. */
  query(text: string, mostRows?: number): Promise<QueryResult>;
  /** Appends rows in bulk. `target` is printed SQL: a table, with or without a column list. */
  append(target: string, rows: readonly Row[]): Promise<void>;
  /** The same for rows that are still CSV text, where the engine can read that. */
  appendPlain?(target: string, rows: PlainRows): Promise<void>;
  close(): Promise<void>;
}

/** The CSV that both engines read alike: every value is quoted, so that only NULL is empty. */
export function bulkText(rows: readonly Row[]): string {
  const cell = (value: Cell): string => (value === null ? '' : `"${value.replaceAll('"', '""')}"`);
  return rows.map((row) => `${row.map(cell).join(',')}\n`).join('');
}
