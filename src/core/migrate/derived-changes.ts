import { checkedTables } from '../derived/derived-checks';
import { derivedDdl, derivedTableDdl } from '../derived/derived-ddl';
import { type DerivedTable, derivedName, isRefreshed } from '../derived/derived-table';
import { snapshotTable } from '../derived/snapshots';
import type { Dialect } from '../dialects/dialect';
import { refreshScript } from '../generate/scripts';
import { withPhysicalOptions } from '../project/physical-options';
import type { Project } from '../project/project';
import { name, type Sql, sql } from '../sql/fragment';
import { printScript } from '../sql/printer';
import { additive, breaksHistory } from './change';
import type { ComparedTable, Comparison, Difference } from './compare-projects';
import { type Both, both } from './pairing';
import type { ScriptWriter } from './script-writer';

/** A derived table has no history of its own, so one that differs is dropped and made again. */
export function derivedChanges(
  projects: Both<Project>,
  tables: readonly ComparedTable[],
  dialect: Dialect,
): Pick<Comparison, 'derived' | 'differences'> {
  const sides = both(projects, (project) => {
    const codeOf = (table: DerivedTable): string =>
      printScript('', derivedTableDdl({ ...table, comment: undefined }, dialect), dialect) +
      (isRefreshed(table) ? refreshScript(project, table, dialect.name) : '');
    const { usable } = checkedTables(project, dialect.name);
    return new Map(usable.map((table) => [table.id, { table, code: codeOf(table) }]));
  });
  const changed = tables.filter(({ changes }) =>
    changes.some(({ isCommentOnly }) => !isCommentOnly),
  );
  const altered = new Set(changed.map(({ after }) => after.id));
  const restarted = new Set(
    changed.filter(({ changes }) => changes.some(breaksHistory)).map(({ after }) => after.id),
  );
  const kept = new Set(sides.after.keys());
  const differences: Difference[] = [];
  const note = (subject: DerivedTable, status: Difference['status'], text: string): unknown =>
    differences.push({ name: subject.id, subject, status, changes: [additive(text)] });
  for (const [id, { table, code }] of sides.after) {
    const earlier = sides.before.get(id);
    // A view is in the way of any change to what it reads. Snapshots only need their keys to stay.
    const disturbing = isRefreshed(table) ? restarted : altered;
    if (earlier?.code === code && !table.reads.some((read) => disturbing.has(read))) continue;
    kept.delete(id);
    altered.add(id);
    if (!earlier) note(table, 'new', 'It is new.');
    else if (isRefreshed(table))
      note(table, 'changed', 'It is emptied. Its next refresh fills it.');
    else if (earlier.code !== code) note(table, 'changed', 'The view is replaced.');
  }
  for (const [id, { table }] of sides.before)
    if (!sides.after.has(id))
      note(table, 'removed', 'It is dropped. It has no history of its own.');
  const derived = both(sides, (side) =>
    [...side.values()].flatMap(({ table }) => (kept.has(table.id) ? [] : table)),
  );
  return { derived, differences };
}

function grantsOf(
  { alterations }: ScriptWriter,
  derived: Comparison['derived'],
): Both<Sql> | undefined {
  const wanted = new Set(derived.after.map(({ id }) => id));
  const staying = derived.before.filter(({ id }) => wanted.has(id)).map(derivedName);
  return staying.length > 0
    ? alterations.carryGrants?.(staying, name('xvw_mart_grants'))
    : undefined;
}

/** Comes before all other steps. */
export function dropDerived(writer: ScriptWriter, { derived }: Comparison): void {
  const grants = grantsOf(writer, derived);
  if (grants) writer.command('prepare', 'note the grants on the derived tables', [grants.before]);
  const views = new Set(derived.after.flatMap((table) => (isRefreshed(table) ? [] : table.id)));
  for (const table of derived.before.toReversed()) {
    // A view that is replaced in place keeps its grants.
    if (!grants && !isRefreshed(table) && views.has(table.id)) continue;
    const code = isRefreshed(table)
      ? [derivedName(table), snapshotTable(table)].map((each) => sql`DROP TABLE IF EXISTS ${each}`)
      : writer.alterations.dropView(derivedName(table));
    writer.command('prepare', `drop ${table.id}, which is derived from the vault`, code);
  }
}

/** Comes after all other steps. */
export function createDerived(writer: ScriptWriter, { derived, projects }: Comparison): void {
  if (derived.after.length === 0) return;
  const { dialect } = writer;
  const statements = derivedDdl(derived.after, dialect);
  writer.add(
    'finish',
    ...withPhysicalOptions(statements, projects.after.manifest.physical, dialect.name),
  );
  const grants = grantsOf(writer, derived);
  if (grants) writer.command('finish', 'grant on the derived tables again', [grants.after]);
}
