import type { Table } from '../core/compiler/outline';
import type { Pipeline } from '../core/compiler/pipeline';
import { checkedTables } from '../core/derived/derived-checks';
import type { DerivedTable } from '../core/derived/derived-table';
import type { Dialect } from '../core/dialects/dialect';
import { DIALECTS } from '../core/dialects/dialects';
import { loadablePipelines } from '../core/generate/loadable-pipelines';
import type { Vault } from '../core/model/vault';
import type { Project } from '../core/project/project';
import { nested, number, type Sql, sql } from '../core/sql/fragment';
import { printSql } from '../core/sql/printer';
import type { Engine, QueryResult, Row } from './engine';
import type { Finding } from './reports';

const MOST_DIFFERING_ROWS = 100;

/** The tables that some pipeline loads, and that the database therefore has, by id. */
function loadedTables(pipelines: readonly Pipeline[], { tables }: Vault): Map<string, Table> {
  return new Map(
    pipelines
      .flatMap(({ operations }) => operations)
      .map(({ table }) => [table.id, tables.get(table.id)?.table ?? table]),
  );
}

/** An engine that holds a vault, spoken to in SQL fragments. */
export class Database {
  readonly dialect: Dialect;
  readonly vault: Vault;
  readonly pipelines: readonly Pipeline[];
  readonly tables: ReadonlyMap<string, Table>;
  readonly derived: ReadonlyMap<string, DerivedTable>;

  constructor(
    readonly engine: Engine,
    readonly project: Project,
  ) {
    this.dialect = DIALECTS[engine.dialect];
    this.vault = project.vault;
    this.pipelines = loadablePipelines(project, engine.dialect);
    this.tables = loadedTables(this.pipelines, project.vault);
    const { usable } = checkedTables(project, engine.dialect);
    this.derived = new Map(usable.map((table) => [table.id, table]));
  }

  print(code: Sql): string {
    return printSql(code, this.dialect);
  }

  run(...commands: readonly Sql[]): Promise<void> {
    return this.engine.run(commands.map((command) => this.print(command)).join(';\n'));
  }

  result(query: Sql): Promise<QueryResult> {
    return this.engine.query(this.print(query));
  }

  async rows(query: Sql): Promise<readonly Row[]> {
    return (await this.result(query)).rows;
  }

  /** The numbers in the only row of a query. NULL counts as 0. */
  async numbers(query: Sql): Promise<number[]> {
    const [row = []] = await this.rows(query);
    return row.map(Number);
  }

  /** For a query that should find nothing: a finding with the first of its rows, or none. */
  async findings(message: string, query: Sql): Promise<Finding[]> {
    const limit = number(MOST_DIFFERING_ROWS + 1);
    const first = nested(sql`SELECT * FROM ${nested(query)} AS found LIMIT ${limit}`);
    const { columns, rows } = await this.result(sql`SELECT * FROM ${first} AS f ORDER BY f`);
    const isCut = rows.length > MOST_DIFFERING_ROWS;
    const shown = rows.slice(0, MOST_DIFFERING_ROWS);
    return rows.length === 0 ? [] : [{ message, columns, rows: shown, isCut }];
  }
}
