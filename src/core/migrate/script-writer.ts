import { groupBy } from '../collections';
import type { Dialect } from '../dialects/dialect';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import { pipelinesDdl } from '../generate/ddl-statements';
import { fingerprinted, idOf } from '../generate/names';
import type { Assignment } from '../generate/technical-columns';
import { fileKind } from '../project/paths';
import { withPhysicalOptions } from '../project/physical-options';
import { type Name, type Sql, sql } from '../sql/fragment';
import { commandsOf } from '../sql/printer';
import { setColumns } from '../sql/set-columns';
import type { CreateTable, Statement, Update } from '../sql/statement';
import { ALTERATIONS, type Alterations, type StoredColumn } from './alterations';
import type { Comparison } from './compare-projects';
import { type Both, both } from './pairing';

/** In the order of the script. DuckDB alters no table that its transaction has updated. */
const PHASES = ['check', 'prepare', 'move', 'reshape', 'create', 'rewrite', 'finish'] as const;

type Phase = (typeof PHASES)[number];

/** A column that stays in its table, and that nothing loads any more. */
export interface LeftColumn extends Pick<StoredColumn, 'name' | 'type'> {
  /** Its name in the older project. */
  readonly original: string;
}

/** What the database has after a migration, beyond the newer model. Both are by a table's older id. */
export interface LeftBehind {
  /** Each under the name that it has now. */
  readonly tables: ReadonlyMap<string, CreateTable>;
  readonly columns: ReadonlyMap<string, readonly LeftColumn[]>;
}

/** Collects the statements of a migration, and the steps that the database cannot take. */
export class ScriptWriter {
  readonly dialect: Dialect;
  readonly alterations: Alterations;
  /** All that `ddl.sql` holds for each of the two projects. */
  readonly ddl: Both<readonly Statement[]>;
  readonly refusals: string[] = [];
  readonly left = {
    tables: new Map<string, CreateTable>(),
    columns: new Map<string, LeftColumn[]>(),
  };
  private readonly written: { phase: Phase; statement: Statement }[] = [];
  private readonly definitions: Both<ReadonlyMap<string, CreateTable>>;
  private readonly suffix: string;

  constructor({ dialect, projects, pipelines }: Comparison) {
    this.dialect = dialect;
    this.alterations = ALTERATIONS[dialect.name];
    const ddlOf = (side: keyof Both<unknown>): readonly Statement[] => {
      const { vault, manifest } = projects[side];
      const statements = pipelinesDdl(vault, pipelines[side], dialect);
      return withPhysicalOptions(statements, manifest.physical, dialect.name);
    };
    this.ddl = { before: ddlOf('before'), after: ddlOf('after') };
    this.definitions = both(
      this.ddl,
      (statements) =>
        new Map(
          statements.flatMap((each) =>
            each.kind === 'create-table' ? [[idOf(each.table), each] as const] : [],
          ),
        ),
    );
    const models = both(projects, ({ files }) =>
      [...files]
        .filter(([path]) => fileKind(path) === 'document' || fileKind(path) === 'profile')
        .map(([, text]) => text.replace(/\s/g, ''))
        .sort(),
    );
    this.suffix = fingerprinted('', JSON.stringify(models));
  }

  /** The name under which a table or column makes way. It differs from migration to migration. */
  keptName(original: string): string {
    const folded = original.toLowerCase();
    return fingerprinted(`${folded}_old`, folded + this.suffix);
  }

  definition(side: keyof Both<unknown>, table: Name): CreateTable {
    const found = this.definitions[side].get(idOf(table));
    if (!found) throw new Error(`The DDL has no table ${idOf(table)}.`);
    return found;
  }

  /** A column as one project's DDL has it, in the table's newer place. */
  column(side: keyof Both<unknown>, tables: Both<Name>, wanted: string): StoredColumn {
    const { columns, primaryKey = [], lookUpKey, physical } = this.definition(side, tables[side]);
    const column = columns.find((each) => each.name === wanted);
    if (!column) throw new Error(`${idOf(tables[side])} has no column ${wanted}.`);
    const isAmong = (keys: readonly (string | undefined)[] = []): boolean =>
      keys.some((key) => key?.toLowerCase() === wanted.toLowerCase());
    const isClustered = isAmong(physical?.cluster_by);
    return {
      table: tables.after,
      name: column.name,
      type: column.type,
      isRequired: column.isRequired ?? false,
      isKey: isClustered || isAmong([...primaryKey, lookUpKey?.name]),
      isClustered,
    };
  }

  /** Notes that the older project's table stays as it is, at `place`. */
  leave(table: Name, place: Name): void {
    this.left.tables.set(idOf(table), { ...this.definition('before', table), table: place });
  }

  add(phase: Phase, ...statements: readonly Statement[]): void {
    for (const statement of statements) this.written.push({ phase, statement });
  }

  /** `action` says what the code does. Without code, the migration is refused. */
  command(phase: Phase, action: string, code: readonly Sql[] | undefined): void {
    if (code) this.add(phase, { kind: 'command', comment: sentence(action), code });
    else this.refusals.push(`${DIALECT_LABELS[this.dialect.name]} cannot ${action}.`);
  }

  /** Sets columns from the row's own values. */
  set(action: string, table: Name, values: readonly Assignment[], ...where: readonly Sql[]): void {
    const { code } = setColumns(table, values, where.length > 0 ? where : [sql`1 = 1`]);
    this.command('rewrite', action, this.dialect.limits.isInsertOnly ? undefined : code);
  }

  update(action: string, update: Omit<Update, 'kind'>): void {
    if (this.dialect.limits.isInsertOnly) this.command('rewrite', action, undefined);
    else this.add('rewrite', { kind: 'update', comment: sentence(action), ...update });
  }

  /** Whether the database can take every step that `write` asks for. None of them is kept. */
  allows(write: () => void): boolean {
    const [steps, refusals] = [this.written.length, this.refusals.length];
    const { columns } = this.left;
    this.left.columns = new Map();
    write();
    this.left.columns = columns;
    this.written.splice(steps);
    return this.refusals.splice(refusals).length === 0;
  }

  statements(): Statement[] {
    const { compileLate } = this.alterations;
    const byPhase = groupBy(this.written, ({ phase }) => phase);
    return PHASES.flatMap((phase) => byPhase.get(phase) ?? []).map(({ phase, statement }) => {
      const isSafe =
        PHASES.indexOf(phase) < PHASES.indexOf('reshape') || statement.kind === 'create-view';
      if (!compileLate || isSafe) return statement;
      const code = commandsOf(statement, this.dialect).map(compileLate);
      return { kind: 'command', comment: statement.comment, code };
    });
  }
}

function sentence(action: string): string {
  return action.charAt(0).toUpperCase() + action.slice(1);
}
