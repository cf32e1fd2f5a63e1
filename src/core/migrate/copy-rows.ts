import { allColumns } from '../compiler/columns';
import { keyOwnerOf } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { typeOf } from '../generate/conventions';
import { idOf, sourceTable, tableName } from '../generate/names';
import { columnsFrom } from '../generate/table-load';
import { type Assignment, isNoGhost } from '../generate/technical-columns';
import { aliased, cast, type Name, name, onlyIf, type Sql, sql } from '../sql/fragment';
import { commented, insert, leftJoin, type NamedQuery, select } from '../sql/statement';
import { gainsEndDates, needsRehash, newTechnicalValues, widenProgress } from './carry-table';
import type { ComparedTable } from './compare-projects';
import type { Pairing } from './pairing';
import { emptyHash, referenceHash, versionHashes } from './rehash';
import type { ScriptWriter } from './script-writer';
import { keepsDelivery, type SourcePair } from './source-changes';
import { movesFarFuture } from './table-changes';
import { isRetyped, typesOf, widenedValue } from './widening';

// A table that cannot be altered is made anew and filled from the old one, which stays.

function keptValues(
  { kept }: Pairing<{ name: string; type: string }>,
  dialect: Dialect,
): Assignment[] {
  return kept.map((pair) => {
    const [value, types] = [name(pair.before.name), typesOf(pair)];
    if (!isRetyped(types)) return [pair.after.name, value];
    return [pair.after.name, widenedValue(value, types, dialect) ?? cast(value, types.after)];
  });
}

export function copyDelivery(writer: ScriptWriter, source: SourcePair, from: Name): void {
  if (source.columns.kept.length === 0 || !keepsDelivery(source, writer.dialect)) return;
  const copy = insert(sourceTable(source.after), keptValues(source.columns, writer.dialect), {
    from,
  });
  writer.add('rewrite', commented(`Copy the delivery that waits for ${source.after.name}`, copy));
}

/** End dates and the notes of a change feed are only ever changed in place. */
export function canCopy(table: ComparedTable): boolean {
  const changesNotes = needsRehash(table) && table.feeds.length > 0;
  return !gainsEndDates(table) && !movesFarFuture(table) && !changesNotes;
}

/** The old rows in the new columns. The new table has its own ghost rows. */
function shapedRows(table: ComparedTable, from: Name, dialect: Dialect): NamedQuery {
  const { before, columns } = table;
  const values = new Map([
    ...columns.added.map((each): Assignment => [each.name, cast(sql`NULL`, typeOf(each.type))]),
    ...newTechnicalValues(table, dialect),
    ...keptValues(columns, dialect),
  ]);
  const owner = keyOwnerOf(before);
  const query = select({
    columns: [...values].map(([column, value]) => aliased(value, column)),
    from: sql`${from} AS original`,
    where:
      'keyColumn' in owner ? [isNoGhost(name('original', owner.keyColumn), owner, dialect)] : [],
  });
  return { name: 'shaped', query };
}

export function copyTable(writer: ScriptWriter, table: ComparedTable, from: Name): void {
  const { dialect } = writer;
  const { before, after, columns } = table;
  const values = new Map<string, Sql>(columnsFrom('shaped', allColumns(after)));
  const queries = [shapedRows(table, from, dialect)];
  const hashColumn = needsRehash(table) && 'diffHashColumn' in after && after.diffHashColumn;
  const sameVersion: Sql[] = [];
  if (hashColumn && after.stereotype === 'ref')
    values.set(hashColumn, referenceHash(after, dialect));
  if (hashColumn && before.stereotype === 'sat' && after.stereotype === 'sat') {
    const newNames = new Map(columns.kept.map((pair) => [pair.before, pair.after.name]));
    const { hashes } = versionHashes(
      { before, after },
      table,
      (old) => newNames.get(old) ?? old.name,
      dialect,
    );
    queries.push({ name: 'versions', query: hashes(sql`shaped`) });
    values.set(hashColumn, sql`coalesce(versions.xvw_new_hash, ${emptyHash(after, dialect)})`);
    sameVersion.push(
      sql`versions.xvw_key = ${name('shaped', after.parent.keyColumn)}`,
      sql`versions.xvw_load_date = ${name('shaped', after.profile.settings.load_date_column_name)}`,
    );
  }
  const copy = insert(tableName(after), [...values], {
    with: queries,
    from: sql`shaped`,
    joins: onlyIf(sameVersion.length > 0, leftJoin(sql`versions`, ...sameVersion)),
  });
  writer.add('rewrite', commented(`Fill ${after.id} from ${idOf(from)}, which stays`, copy));
  widenProgress(writer, table);
}
