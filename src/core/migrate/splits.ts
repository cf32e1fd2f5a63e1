import { allColumns } from '../compiler/columns';
import type { Column, Satellite, Table } from '../compiler/outline';
import { tableName } from '../generate/names';
import { columnsFrom } from '../generate/table-load';
import { isNoGhost } from '../generate/technical-columns';
import { personalColumns } from '../model/personal';
import { type Name, name, nested, sql } from '../sql/fragment';
import { commented, insert, leftJoin, select } from '../sql/statement';
import type { ComparedTable, Comparison } from './compare-projects';
import { progressOf } from './feed-progress';
import { emptyHash, versionHashes } from './rehash';
import type { ScriptWriter } from './script-writer';
import { movesFarFuture, type TablePair } from './table-changes';

// A satellite that is split off takes the history of its columns along. Otherwise it would start
// empty, and personal values would stay behind in columns that no erasure knows of.

const shape = (column: Column): string =>
  JSON.stringify([
    column.name,
    column.type,
    column.class,
    'mappings' in column && column.mappings.map(({ field }) => field),
  ]);

/** The new satellites that are made of nothing but the pair's former columns, as those were. */
export function splitOff(
  { before, after, columns }: Omit<TablePair, 'splits'>,
  addedByParent: ReadonlyMap<string, readonly Table[]>,
): Satellite[] {
  if (before.stereotype !== 'sat' || after.stereotype !== 'sat' || columns.removed.length === 0)
    return [];
  const remaining = new Set(allColumns(after).map((column) => column.name));
  const leaving = columns.removed.filter((column) => !remaining.has(column.name));
  const staying = columns.kept.filter((pair) => shape(pair.before) === shape(pair.after));
  const offered = new Set([...leaving, ...staying.map((pair) => pair.before)].map(shape));
  return (addedByParent.get(after.parent.id) ?? []).filter(
    (table): table is Satellite =>
      table.stereotype === 'sat' &&
      (['isMultiActive', 'isEnddated', 'hasDeletionFlag'] as const).every(
        (key) => table[key] === before[key],
      ) &&
      !movesFarFuture({ before, after: table }) &&
      table.dataColumns.some((column) => leaving.some((each) => each.name === column.name)) &&
      allColumns(table).every(
        (column) => column.class === 'diff_hash' || offered.has(shape(column)),
      ),
  );
}

/**
 * Fills the satellites that are split off, before `origin` is hashed again. `from` is where its
 * rows are: in the altered table, or else in the old one.
 */
export function copySplits(writer: ScriptWriter, origin: ComparedTable, from?: Name): void {
  const { dialect } = writer;
  const { before, columns, feeds } = origin;
  if (before.stereotype !== 'sat') return;
  const rows = from ?? tableName(origin.after);
  const placeOf = (column: Column): string =>
    (from ? column : (columns.kept.find((pair) => pair.before === column)?.after ?? column)).name;
  for (const table of origin.splits) {
    const { withOld, hashes } = versionHashes({ before, after: table }, origin, placeOf, dialect);
    const key = name('stored', table.parent.keyColumn);
    const newHash = sql`coalesce(versions.xvw_new_hash, ${emptyHash(table, dialect)})`;
    const values = new Map(columnsFrom('stored', allColumns(table)));
    if (table.diffHashColumn) values.set(table.diffHashColumn, newHash);
    const copy = insert(tableName(table), [...values], {
      from: sql`${rows} AS stored`,
      joins: [
        leftJoin(
          sql`${nested(hashes(rows))} AS versions`,
          sql`versions.xvw_key = ${key}`,
          sql`versions.xvw_load_date = ${name('stored', table.profile.settings.load_date_column_name)}`,
        ),
      ],
      where: [isNoGhost(key, table.parent, dialect)],
    });
    writer.add('rewrite', commented(`Give ${table.id} the history of its columns`, copy));

    const hashPairs = select({
      isDistinct: true,
      columns: [sql`xvw_key`, sql`xvw_old_hash`, sql`xvw_new_hash`],
      from: sql`${nested(withOld(rows))} AS hashed`,
    });
    for (const { after: feed } of feeds) {
      const progress = progressOf(feed.pipeline).find(({ satellite }) => satellite.id === table.id);
      if (progress?.field !== feed.field) continue;
      const notes = new Map(
        columnsFrom('seen', writer.definition('after', progress.table).columns),
      );
      const carried = insert(progress.table, [...notes.set('xvw_hash', newHash)], {
        from: sql`${feed.table} AS seen`,
        joins: [
          leftJoin(
            sql`${nested(hashPairs)} AS versions`,
            sql`versions.xvw_key = seen.xvw_key`,
            sql`versions.xvw_old_hash = seen.xvw_hash`,
          ),
        ],
      });
      writer.add(
        'rewrite',
        commented(`Carry over how far ${feed.pipeline.name} has come`, carried),
      );
    }
  }
}

/** Leaves no second copy of the personal values that have moved. To be called after the rehash. */
export function clearMoved(
  writer: ScriptWriter,
  { projects }: Comparison,
  origin: ComparedTable,
): void {
  const personal = origin.splits.flatMap(({ id }) => {
    const table = projects.after.vault.tables.get(id);
    return table ? [...personalColumns(table)] : [];
  });
  const moved = origin.columns.removed.filter((column) => personal.includes(column.name));
  if (moved.length === 0 || writer.dialect.limits.isInsertOnly) return;
  writer.set(
    `clear the personal values that have left ${origin.after.id}`,
    tableName(origin.after),
    moved.map((column) => [column.name, sql`NULL`]),
  );
}
