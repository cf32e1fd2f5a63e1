import type { Table } from '../core/compiler/outline';
import { hasLandingTable, sourceTable } from '../core/generate/names';
import { ddlScript } from '../core/generate/scripts';
import type { ErasureRequest } from '../core/privacy/erasure-script';
import { InputError } from '../core/problem';
import type { Project } from '../core/project/project';
import type { CsvFile } from '../core/sources/csv-rows';
import type { SourceColumn } from '../core/sources/source-table';
import { name, sql } from '../core/sql/fragment';
import type { LoadKind } from '../core/staging/delivery';
import { isPersistent } from '../core/staging/persistent-stage';
import { sourceQueryOf } from '../core/staging/source-query';
import { quoted } from '../core/wording';
import { REJECTS } from './browsable-tables';
import { checkDrivingKeys } from './checks/driving-keys';
import { checkOrphans } from './checks/orphans';
import { checkRebuild } from './checks/rebuild';
import { checkReload } from './checks/reload';
import { Database } from './database';
import { type Delivery, nextLoadTime, timestampText } from './deliveries';
import { countDerived, refreshDerived } from './derived-rows';
import type { Engine, Heartbeat, QueryResult, Row } from './engine';
import { eraseSamples } from './erase-samples';
import { explainHash } from './explain-hash';
import { holdBackSets } from './held-back-rows';
import { columnDefinitions, keepDelivery, type Load, SANDBOX_SCHEMA } from './kept-delivery';
import { logHeldBackRows, rejectCounts } from './load-log';
import { type Metrics, readMetrics } from './metrics';
import { dropVault, rememberHistory } from './rebuild-vault';
import type { CheckResult, HashedText, LoadReport, RowCount, Timeline, Watcher } from './reports';
import { beginLoad, causeOf } from './run-load';
import { isGhost, loadDateOf, stored, timestamp } from './stored-columns';
import { TableBrowser } from './table-browser';
import { timelineOf } from './timeline';
import { describeQuery, keepQueryResult, tryHardRules } from './user-sql';

/** What counts as added: by the last delivery, or by all the last ones that share its name. */
export type Added = 'delivery' | 'round';

interface RebuildReport {
  /** Deliveries that came from the persistent stage, and those of sources without one. */
  readonly replayed: number;
  readonly reloaded: number;
  /** The tables whose history is not what it was. */
  readonly differing: readonly string[];
}

const MOST_CONSOLE_ROWS = 10_000;
/** Reading a file takes about this share of its load. */
const READING_SHARE = 0.3;

const unwatched: Watcher = () => true;

function teller(
  watch: Watcher,
  step: string,
  from: number,
  to: number,
): (share: number) => Promise<void> {
  return async (share) => {
    if (!(await watch(step, from + share * (to - from)))) throw new Error('Cancelled.');
  };
}

/** A project's vault in an embedded database, built and loaded by the scripts that it exports. */
export class Sandbox {
  readonly browser: TableBrowser;
  private readonly loads: Load[] = [];
  private isRefreshed = true;

  private constructor(private readonly database: Database) {
    this.browser = new TableBrowser(database);
  }

  /** `engine` must be empty. */
  static async open(engine: Engine, project: Project): Promise<Sandbox> {
    const sandbox = new Sandbox(new Database(engine, project));
    await sandbox.createTables();
    return sandbox;
  }

  private async createTables(): Promise<void> {
    const { database } = this;
    const { engine, project } = database;
    const { createSchema } = database.dialect.forms;
    // A load that reads a table of the user's warehouse finds a stand-in for it here.
    const standIns = database.pipelines
      .filter((pipeline) => !hasLandingTable(pipeline) && !sourceQueryOf(pipeline))
      .flatMap((pipeline) => {
        const table = sourceTable(pipeline);
        return [
          ...(table.parts.length > 1 ? createSchema(name(...table.parts.slice(0, -1))) : []),
          sql`CREATE TABLE IF NOT EXISTS ${table} (xvw_stand_in INTEGER)`,
          ...columnDefinitions(pipeline).map(
            (column) => sql`ALTER TABLE ${table} ADD COLUMN IF NOT EXISTS ${column}`,
          ),
        ];
      });
    try {
      await engine.run(ddlScript(project, engine.dialect, { skipsPhysicalOptions: true }));
      await database.run(...createSchema(name(SANDBOX_SCHEMA)), ...standIns);
    } catch (error) {
      throw new InputError(`The tables could not be created: ${causeOf(error)}`);
    }
  }

  /**
   * A broken file or a refused load throws an `InputError`, and leaves the vault as it was.
   * `siblings` are the source's other files, which may settle how this one spells its values.
   */
  async load(
    delivery: Delivery,
    siblings: readonly CsvFile[] = [],
    watch = unwatched,
  ): Promise<LoadReport> {
    const { database, loads } = this;
    const { file } = delivery;
    const pipeline = database.pipelines.find((each) => each.name === delivery.pipeline);
    if (!pipeline)
      throw new InputError(`${file}: ${quoted(delivery.pipeline)} has errors, and so no load.`);
    const label = `${delivery.name} of ${pipeline.name}`;
    const tellReading = teller(watch, `Reading ${label}`, 0, READING_SHARE);
    await tellReading(0);

    const time = nextLoadTime(delivery.name, loads.at(-1));
    const place = { pipeline, table: name(SANDBOX_SCHEMA, `delivery_${loads.length + 1}`) };
    const query = sourceQueryOf(pipeline);
    if (!hasLandingTable(pipeline) || query) await this.refresh();
    const read = await (query
      ? keepQueryResult(database, place, query)
      : keepDelivery(database, place, { delivery, siblings }, tellReading));
    await tryHardRules(database, place);
    const kept = {
      ...place,
      ...read,
      file,
      name: delivery.name,
      time,
      loadDate: timestampText(time),
    };
    if (kept.misfitCount > 0) await holdBackSets(database, kept);

    const tellLoading = teller(watch, `Loading ${label}`, READING_SHARE, 1);
    await tellLoading(0);
    await this.commit(kept, 'load', () => tellLoading(0));
    loads.push(kept);

    const tables = new Set(pipeline.operations.map(({ table }) => table));
    const counts = await this.countRows([...tables], kept.loadDate);
    const added = [...counts.values()].reduce((sum, count) => sum + count.added, 0);
    const { added: rejected } = await rejectCounts(database, kept.loadDate);
    return {
      ...read,
      pipeline: pipeline.name,
      name: kept.name,
      file,
      loadDate: kept.loadDate,
      added,
      rejected,
    };
  }

  private async commit(load: Load, kind: LoadKind, heartbeat?: Heartbeat): Promise<void> {
    await beginLoad(this.database, load, kind, heartbeat);
    if (load.misfitCount > 0) await logHeldBackRows(this.database, load);
    await this.database.run(sql`COMMIT`);
    this.isRefreshed = false;
  }

  /** Brings the point-in-time tables and bridges up to the loads. */
  async refresh(): Promise<void> {
    if (!this.isRefreshed) await refreshDerived(this.database);
    this.isRefreshed = true;
  }

  /** Drops the vault and replays the persistent stage. A source without one is loaded again. */
  async rebuild(watch = unwatched): Promise<RebuildReport> {
    const { database, loads } = this;
    const compare = await rememberHistory(database);
    await dropVault(database);
    await this.createTables();
    for (const [at, load] of loads.entries()) {
      await watch(`Replaying ${load.name} of ${load.pipeline.name}`, at / loads.length);
      if (sourceQueryOf(load.pipeline)) await this.refresh();
      await this.commit(load, isPersistent(load.pipeline) ? 'replay' : 'load');
    }
    await this.refresh();
    const replayed = loads.filter(({ pipeline }) => isPersistent(pipeline)).length;
    return { replayed, reloaded: loads.length - replayed, differing: await compare() };
  }

  describe(query: string): Promise<SourceColumn[]> {
    return describeQuery(this.database, this.database.project, query);
  }

  /** By table id, and for the rejects. It refreshes first, and so ends a run of loads. */
  async counts(added: Added): Promise<Map<string, RowCount>> {
    const { loads, database } = this;
    const last = loads.at(-1);
    const before = loads.findLastIndex(
      (load) => load !== last && (added === 'delivery' || load.name !== last?.name),
    );
    const since = loads[before + 1]?.loadDate ?? timestampText(0);
    const counts = await this.countRows([...database.tables.values()], since);
    await this.refresh();
    for (const [id, count] of await countDerived(database, since)) counts.set(id, count);
    return counts.set(REJECTS, await rejectCounts(database, since));
  }

  /** Leaves the vault as it is. */
  async check(watch = unwatched): Promise<CheckResult[]> {
    const { database, loads } = this;
    const reload = await checkReload(database, loads, teller(watch, 'Loading again', 0, 0.35));
    await teller(watch, 'Checking keys', 0.35, 0.45)(0);
    return [
      reload,
      await checkOrphans(database),
      await checkDrivingKeys(database),
      await checkRebuild(database, loads, teller(watch, 'Rebuilding the deliveries', 0.45, 1)),
    ];
  }

  /** Whatever the user types. It may change the vault. */
  async query(text: string): Promise<QueryResult & { isCut: boolean }> {
    const { engine } = this.database;
    const { columns, rows } = await engine.query(text, MOST_CONSOLE_ROWS + 1);
    // A transaction that was left open would swallow the next load.
    await engine.run('COMMIT').catch(() => undefined);
    return {
      columns,
      rows: rows.slice(0, MOST_CONSOLE_ROWS),
      isCut: rows.length > MOST_CONSOLE_ROWS,
    };
  }

  erase(request: ErasureRequest): Promise<void> {
    return eraseSamples(this.database, this.loads, request);
  }

  metrics(): Promise<Metrics> {
    return readMetrics(this.database);
  }

  timeline(hub: string, hash: string): Promise<Timeline> {
    return timelineOf(this.database, hub, hash);
  }

  /** For a cell of a row that `browser` has given. */
  hashedText(table: string, column: number, row: Row): Promise<HashedText> {
    return explainHash(this.database, table, column, row);
  }

  private async countRows(tables: readonly Table[], since: string): Promise<Map<string, RowCount>> {
    const { database } = this;
    const counts = new Map<string, RowCount>();
    for (const table of tables) {
      const isNew = sql`${loadDateOf(table, database.dialect)} >= ${timestamp(since)}`;
      const [rows = 0, added = 0] =
        await database.numbers(sql`SELECT count(*), count(*) FILTER (WHERE ${isNew})
        FROM ${stored(table)} WHERE NOT ${isGhost(table, database.dialect)}`);
      counts.set(table.id, { rows, added });
    }
    return counts;
  }
}
