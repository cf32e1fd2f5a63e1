import { memoize } from '../collections';
import type { Table } from '../compiler/outline';
import { currentView, hasViews, historyView, idOf, tableName } from '../generate/names';
import { type Name, name } from '../sql/fragment';
import { printStatement } from '../sql/printer';
import type { Statement } from '../sql/statement';
import { type Both, both } from './pairing';
import type { ScriptWriter } from './script-writer';

/** Ids of tables, as the older and the newer DDL name them. */
interface TableFates {
  /** They stay as they are, with their views and indexes, and nothing loads them any more. */
  readonly left: ReadonlySet<string>;
  /** They are renamed, kept aside, or have columns that change. */
  readonly disturbed: Both<ReadonlySet<string>>;
  readonly created: ReadonlySet<string>;
}

export function viewIds(table: Table): string[] {
  return hasViews(table) ? [currentView(table), historyView(table)].map(idOf) : [];
}

function viewsIn(statements: readonly Statement[]): Name[] {
  return statements.flatMap((each) => (each.kind === 'create-view' ? each.view : []));
}

/** Creates what is new, and replaces the views and indexes that are in the way or out of date. */
export function followDdl(
  writer: ScriptWriter,
  tables: Both<readonly Table[]>,
  { left, disturbed, created }: TableFates,
): void {
  const { ddl, dialect, alterations } = writer;
  // Tables and their ghost rows are followed by name, so only the rest needs comparing.
  const code = memoize((statement: Statement): string =>
    statement.kind === 'create-table' || statement.kind === 'insert'
      ? ''
      : printStatement({ ...statement, comment: undefined }, dialect),
  );
  const codes = both(ddl, (statements) => new Set(statements.map(code)));
  const owners = both(
    tables,
    (side) =>
      new Map(side.flatMap((each) => viewIds(each).map((id) => [id, idOf(tableName(each))]))),
  );
  const ownerOf = (statement: Statement, side: keyof Both<unknown>): string | undefined => {
    if (statement.kind === 'create-view') return owners[side].get(idOf(statement.view));
    return 'table' in statement ? idOf(statement.table) : undefined;
  };

  const outdated = ddl.before.filter((statement) => {
    const owner = ownerOf(statement, 'before') ?? '';
    return !left.has(owner) && (disturbed.before.has(owner) || !codes.after.has(code(statement)));
  });
  const wanted = new Set(viewsIn(ddl.after).map(idOf));
  const staying = viewsIn(outdated).filter((view) => wanted.has(idOf(view)));
  const grants =
    staying.length > 0 ? alterations.carryGrants?.(staying, name('xvw_grants')) : undefined;
  if (grants) writer.command('prepare', 'note the grants on the views', [grants.before]);
  for (const statement of outdated) {
    if (statement.kind === 'create-view' && (grants || !wanted.has(idOf(statement.view)))) {
      writer.add('prepare', { kind: 'command', code: alterations.dropView(statement.view) });
    } else if (statement.kind === 'create-index' && alterations.dropIndex) {
      const drop = alterations.dropIndex(statement.name, statement.table);
      writer.add('prepare', { kind: 'command', code: drop });
    }
  }

  const firstTable = ddl.after.findIndex(({ kind }) => kind === 'create-table');
  for (const [at, statement] of ddl.after.entries()) {
    const owner = ownerOf(statement, 'after') ?? '';
    const isNew = !codes.before.has(code(statement));
    if (created.has(owner)) writer.add('create', statement);
    else if (statement.kind === 'command' && isNew)
      writer.add(at < firstTable ? 'prepare' : 'finish', statement);
    else if (statement.kind === 'create-view' || statement.kind === 'create-index') {
      if (isNew || disturbed.after.has(owner)) writer.add('finish', statement);
    }
  }
  if (grants) writer.command('finish', 'grant on the views again', [grants.after]);
}
