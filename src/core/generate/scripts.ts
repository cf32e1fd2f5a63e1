import type { Pipeline } from '../compiler/pipeline';
import { checkedTables } from '../derived/derived-checks';
import { derivedDdl } from '../derived/derived-ddl';
import { type Bridge, isRefreshed, type Pit, refreshPath } from '../derived/derived-table';
import { derivedTables } from '../derived/derived-tables';
import { refreshStatements } from '../derived/refresh-statements';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECT_LABELS } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { InputError } from '../problem';
import { deployed } from '../project/deployed';
import { declaredName } from '../project/environment';
import { fileName } from '../project/paths';
import { withPhysicalOptions } from '../project/physical-options';
import type { Project } from '../project/project';
import type { Sql } from '../sql/fragment';
import { printScript, printSql, printStatement } from '../sql/printer';
import type { Statement } from '../sql/statement';
import { spells, TIMESTAMP } from '../sql/type-fit';
import { replayScripts } from '../staging/replay-scripts';
import { sourceQueryOf } from '../staging/source-query';
import { quoted } from '../wording';
import { chosenTablesDdl, pipelinesDdl } from './ddl-statements';
import { loadStatements } from './load-statements';
import { loadablePipelines } from './loadable-pipelines';
import { idOf, sourceTable } from './names';
import { sqlProblems } from './sql-problems';
import { tableProblems } from './table-checks';

export const DDL_PATH = 'ddl.sql';

interface DdlScope {
  /** Ids of vault or derived tables: only these, with their ghost rows and views. */
  readonly tables?: readonly string[];
  /** One document: all that its load needs. */
  readonly file?: string;
  /** For a database that has none of the user's tablespaces. */
  readonly skipsPhysicalOptions?: boolean;
}

export function loadPath(pipeline: Pick<Pipeline, 'name' | 'raw'>): string {
  return `load/${fileName(declaredName(pipeline))}.sql`;
}

/** What is left out because of its errors is named in a comment. */
export function ddlScript(
  project: Project,
  dialectName: DialectName,
  scope: DdlScope = {},
): string {
  const { vault } = project;
  const dialect = DIALECTS[dialectName];
  const leftOut = (what: string, cause: string): string =>
    printScript(`No SQL for ${what}: ${cause}`, [], dialect);
  const physical = scope.skipsPhysicalOptions ? {} : project.manifest.physical;
  const print = (heading: string, statements: readonly Statement[]): string =>
    printScript(heading, withPhysicalOptions(statements, physical, dialectName), dialect);
  const wanted = new Set(scope.tables ?? (scope.file ? [] : derivedTables(project).tables.keys()));
  const sound = checkedTables(project, dialectName).usable.filter(({ id }) => wanted.delete(id));
  const derived = derivedDdl(sound, dialect);
  const unsound = [...wanted]
    .filter((id) => derivedTables(project).tables.has(id))
    .map((id) => leftOut(id, 'it has errors, or a table that it reads has no SQL.'));
  if (scope.tables) {
    const judged = scope.tables
      .flatMap((id) => vault.tables.get(id) ?? [])
      .map((each) => {
        const disagreement =
          each.conflicts[0] && `Its declarations disagree on ${each.conflicts[0].subject}.`;
        const absence = each.table.isStructural ? 'No document loads it.' : undefined;
        return {
          each,
          cause: disagreement ?? absence ?? tableProblems(each.table, dialect)[0]?.message,
        };
      });
    const notes = judged.flatMap(({ each, cause }) => (cause ? leftOut(each.id, cause) : []));
    const usable = judged.flatMap(({ each, cause }) => (cause ? [] : each));
    const statements = [...chosenTablesDdl(vault, usable, dialect), ...derived];
    return [...notes, ...unsound, print('', statements)].join('');
  }
  const isInScope = (file: string): boolean => scope.file === undefined || file === scope.file;
  const pipelines = loadablePipelines(project, dialectName).filter(({ file }) => isInScope(file));
  const written = new Set(pipelines.map(({ file }) => file));
  const notes = [...project.documents.keys()]
    .filter((file) => isInScope(file) && !written.has(file))
    .map((file) => leftOut(file, 'see its problems.'));
  if (scope.file !== undefined && pipelines.length === 0) return notes.join('');
  const heading = `The vault for ${DIALECT_LABELS[dialectName]}, written by Vaultwright. It is safe to run again.`;
  const statements = [...pipelinesDdl(vault, pipelines, dialect), ...derived];
  return [...notes, ...unsound, print(heading, statements)].join('');
}

/** Throws an `InputError` for a pipeline that has `sqlProblems`. */
export function loadScript(pipeline: Pipeline, dialectName: DialectName): string {
  const [problem] = sqlProblems(pipeline, dialectName);
  if (problem) throw new InputError(`${problem.file}: ${problem.message}`);
  const dialect = DIALECTS[dialectName];
  const source = sourceQueryOf(pipeline) ? 'its query' : idOf(sourceTable(pipeline));
  const heading = `Loads ${pipeline.name} from ${source}, for ${DIALECT_LABELS[dialectName]}. Written by Vaultwright.`;
  return printScript(heading, loadStatements(pipeline, dialect), dialect);
}

/** The point-in-time tables and bridges that SQL is written for. */
export function refreshedTables(project: Project, dialect: DialectName): (Pit | Bridge)[] {
  return checkedTables(project, dialect).usable.filter(isRefreshed);
}

/** For one of `refreshedTables`. */
export function refreshScript(
  project: Project,
  table: Pit | Bridge,
  dialectName: DialectName,
): string {
  const dialect = DIALECTS[dialectName];
  const loaders = checkedTables(project, dialectName)
    .loadersOf(table)
    .map(({ name }) => name);
  const heading = `Refreshes ${table.id}, for ${DIALECT_LABELS[dialectName]}. Written by Vaultwright.`;
  return printScript(heading, refreshStatements(table, loaders, dialect), dialect);
}

/** Path → script, with the placeholders filled in. Pipelines with errors are left out. */
export function projectScripts(source: Project, dialect: DialectName): Map<string, string> {
  const project = deployed(source);
  return new Map([
    [DDL_PATH, ddlScript(project, dialect)],
    ...loadablePipelines(project, dialect).map(
      (pipeline) => [loadPath(pipeline), loadScript(pipeline, dialect)] as const,
    ),
    ...refreshedTables(project, dialect).map(
      (table) => [refreshPath(table), refreshScript(project, table, dialect)] as const,
    ),
    ...replayScripts(loadablePipelines(project, dialect), dialect),
  ]);
}

/** Sets the load date (UTC) of the session's next loads. Without one they take the current time. */
export function setLoadDate(dialectName: DialectName, date: string | undefined): string {
  if (date !== undefined && !spells(date, TIMESTAMP)) {
    throw new InputError(
      `${quoted(date)} is not a load date. Write it as YYYY-MM-DD HH:MM:SS, in UTC.`,
    );
  }
  const dialect = DIALECTS[dialectName];
  return printStatement({ kind: 'command', code: [dialect.session.setLoadDate(date)] }, dialect);
}

/** A name from `names.ts`, or any other fragment, as the dialect writes it. */
export function printed(fragment: Sql, dialect: DialectName): string {
  return printSql(fragment, DIALECTS[dialect]);
}
