import { byCodePoint, groupBy, unique } from '../collections';
import { parentsOf } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { type Bridge, type Pit, refreshPath } from '../derived/derived-table';
import { derivedTables } from '../derived/derived-tables';
import type { Dialect } from '../dialects/dialect';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { loadRules } from '../generate/load-rules';
import { loadablePipelines } from '../generate/loadable-pipelines';
import { idOf, LOADS_TABLE, sourceTable, stageTable } from '../generate/names';
import { loadPath, refreshedTables } from '../generate/scripts';
import { numberedTables } from '../generate/sequence-keys';
import { deployed } from '../project/deployed';
import type { Project } from '../project/project';
import { tablesFed } from '../staging/query-order';
import { sourceQueryOf } from '../staging/source-query';
import { inWaves, type Need } from './waves';

/** Why a load comes after another. */
export const REASONS = {
  source: 'that load writes its source,',
  query: 'its query reads',
  parent: 'that load writes its parent',
  partition: 'its deletion rule reads',
  history: 'both write versions to',
  shared: 'they cannot write at the same time to',
  refresh: 'that load writes',
} as const;

type Reason = keyof typeof REASONS;

/** The load of a pipeline, or the refresh of a derived table. */
export type Task = Pipeline | Pit | Bridge;

export function isLoad(task: Task): task is Pipeline {
  return 'operations' in task;
}

export function scriptPath(task: Task): string {
  return isLoad(task) ? loadPath(task) : refreshPath(task);
}

export interface Dependency {
  readonly task: Task;
  readonly reason: Reason;
  readonly table: string;
}

export interface OrderedLoad {
  readonly task: Task;
  readonly writes: readonly string[];
  /** All are in earlier waves. Loads that are not joined by a path of these may run side by side. */
  readonly dependencies: readonly Dependency[];
}

export interface LoadOrder {
  readonly dialect: DialectName;
  /** The loads of one wave may run side by side. */
  readonly waves: readonly (readonly OrderedLoad[])[];
}

interface Use {
  readonly table: string;
  readonly reason: Reason;
}

/** A load writes its own hubs, links and satellites at once, so most loads read nothing of others. */
function reads(pipeline: Pipeline, written: ReadonlySet<string>): Use[] {
  const loaded = pipeline.tables.filter((table) => !table.isStructural);
  const joined = loaded.flatMap((table) =>
    loadRules(pipeline)
      .of(table)
      .absence.flatMap(({ partition, presence }) => [partition, presence])
      .flatMap((path) => path?.steps ?? []),
  );
  const uses: Use[] = [
    { table: idOf(sourceTable(pipeline)), reason: 'source' },
    ...loaded.flatMap(parentsOf).map(({ id }): Use => ({ table: id, reason: 'parent' })),
    ...joined.map(({ table }): Use => ({ table: table.id, reason: 'partition' })),
  ];
  const queried = (sourceQueryOf(pipeline)?.tables ?? []).map(
    (table): Use => ({ table, reason: 'query' }),
  );
  return [...queried, ...uses.filter(({ table }) => !written.has(table))];
}

/** What no two loads may write at once. Versions need a fixed order even where locks keep them apart. */
function claims(pipeline: Pipeline, { session }: Dialect): Use[] {
  const hasLocks = session.lock(['table']).length > 0;
  // Without transactions, even appends to the load log can collide.
  const log: Use[] = session.hasTransactions
    ? []
    : [{ table: idOf(LOADS_TABLE), reason: 'shared' }];
  return [
    ...log,
    { table: idOf(stageTable(pipeline)), reason: 'shared' },
    ...pipeline.operations.flatMap(({ table }): Use[] => {
      if ('isEnddated' in table) return [{ table: table.id, reason: 'history' }];
      return hasLocks ? [] : [{ table: table.id, reason: 'shared' }];
    }),
    // A load numbers the keys of a parent that it only names, too.
    ...(hasLocks ? [] : numberedTables([pipeline])).map(
      ({ id }): Use => ({ table: id, reason: 'shared' }),
    ),
  ];
}

export function loadOrder(source: Project, dialect: DialectName): LoadOrder {
  const project = deployed(source);
  const tasks: Task[] = [
    loadablePipelines(project, dialect),
    refreshedTables(project, dialect),
  ].flatMap((each): Task[] => each.toSorted((a, b) => byCodePoint(a.name, b.name)));
  const writes = new Map(
    tasks.map((each) => [
      each,
      isLoad(each)
        ? unique(each.operations.map(({ table }) => table.id)).sort(byCodePoint)
        : [each.id],
    ]),
  );
  const written = groupBy(
    tasks.flatMap((task) => {
      const own = isLoad(task) ? tablesFed(project, task) : [task.id];
      const views = own.flatMap((id) => [`${id}_current`, `${id}_history`]);
      const tables = isLoad(task) ? [...own, ...views, idOf(stageTable(task))] : own;
      return tables.map((table) => ({ table, task }));
    }),
    ({ table }) => table,
  );
  // A dimension or a fact changes with the tables that it reads.
  const writers = (id: string): Task[] =>
    written.get(id)?.map(({ task }) => task) ??
    unique(derivedTables(project).tables.get(id)?.reads.flatMap(writers) ?? []);
  const needs = (task: Task): Need<Task, Use>[] => {
    const uses = isLoad(task)
      ? reads(task, new Set(writes.get(task)))
      : task.reads.map((table): Use => ({ table, reason: 'refresh' }));
    return uses.flatMap((cause) => writers(cause.table).map((item) => ({ item, cause })));
  };
  const waves = inWaves(
    tasks,
    needs,
    (task) =>
      new Map((isLoad(task) ? claims(task, DIALECTS[dialect]) : []).map((use) => [use.table, use])),
  );
  return {
    dialect,
    waves: waves.map((wave) =>
      wave.map(({ item, after }) => ({
        task: item,
        writes: writes.get(item) ?? [],
        dependencies: after.map(({ item: task, cause }) => ({ task, ...cause })),
      })),
    ),
  };
}
