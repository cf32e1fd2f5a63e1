import type { Column, DataColumn, Reference, Satellite } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { filledHash } from '../generate/conventions';
import { contentDigest, contentRules, encodeDigest, hashLiteral } from '../generate/hash-sql';
import { tableName } from '../generate/names';
import { sameColumns, versionHash } from '../generate/satellite-rows';
import { firstOfEach } from '../generate/table-load';
import { isNoGhost, TechnicalColumns } from '../generate/technical-columns';
import { cast, name, nested, type Sql, sql } from '../sql/fragment';
import { join, type Query, select } from '../sql/statement';
import type { ComparedTable } from './compare-projects';
import type { Both } from './pairing';
import type { ScriptWriter } from './script-writer';
import { isRetyped, typesOf } from './widening';

// A stored version gets the hash that a load of the new model would give the same content. That is
// why an unchanged source row, with NULL in a new column, makes no new version.

type PlaceOf = (before: Column) => string;

/** The hash of ghost rows, and of deletion rows without content. */
export function emptyHash(table: Satellite | Reference, dialect: Dialect): Sql {
  const rules = contentRules(table);
  return hashLiteral(filledHash(rules, '0'), rules, dialect);
}

/** Each stored version with content: its key, its load date, and its hash in both models. */
export function versionHashes(
  { before, after }: Both<Satellite>,
  { columns }: ComparedTable,
  placeOf: PlaceOf,
  dialect: Dialect,
): { withOld(rows?: Sql): Query; hashes(rows?: Sql): Query } {
  const technical = new TechnicalColumns(after, dialect);
  const version = [
    name('stored', after.parent.keyColumn),
    name('stored', technical.loadDate),
  ] as const;
  const widened = new Map(
    columns.kept
      .map((pair) => [pair.before, typesOf(pair)] as const)
      .filter(([, types]) => isRetyped(types)),
  );
  const asItWas = (column: Column): Sql => {
    const [value, types] = [name('stored', placeOf(column)), widened.get(column)];
    return types && 'mappings' in column ? cast(value, types.before) : value;
  };
  const hashOf = (table: Satellite, read: (column: DataColumn) => Sql): Sql =>
    versionHash({ table, dialect }, contentDigest(table, read, dialect));
  const oldColumn = [...columns.kept.map((pair) => pair.before), ...columns.removed].find(
    (column) => column.class === 'diff_hash',
  );
  const stored = oldColumn && asItWas(oldColumn);
  const isDeleted = after.hasDeletionFlag && technical.isDeleted('stored');
  const withoutHash = isDeleted ? [sql`NOT (${isDeleted})`] : [];
  const versions = (hash: Sql, rows: Sql = tableName(after)): Query =>
    select({
      columns: [sql`${version[0]} AS xvw_key`, sql`${version[1]} AS xvw_load_date`, hash],
      from: sql`${rows} AS stored`,
      where: [
        isNoGhost(version[0], after.parent, dialect),
        ...(stored ? [sql`${stored} <> ${emptyHash(before, dialect)}`] : withoutHash),
      ],
      groupBy: [...version, ...(stored ? [stored] : [])],
    });
  const hashes = (rows?: Sql): Query =>
    versions(sql`${hashOf(after, (column) => name('stored', column.name))} AS xvw_new_hash`, rows);
  // SQL Server takes no two aggregates with different orders in one query.
  const old = sql`${stored ?? hashOf(before, asItWas)} AS xvw_old_hash`;
  const withOld = (rows?: Sql): Query =>
    select({
      columns: [sql`later.*`, sql`earlier.xvw_old_hash`],
      from: sql`${nested(hashes(rows))} AS later`,
      joins: [
        join(
          sql`${nested(versions(old, rows))} AS earlier`,
          ...sameColumns('earlier', 'later', ['xvw_key', 'xvw_load_date']),
        ),
      ],
    });
  return { withOld, hashes };
}

function rehashSatellite(
  writer: ScriptWriter,
  satellites: Both<Satellite>,
  compared: ComparedTable,
  placeOf: PlaceOf,
): void {
  const { dialect } = writer;
  const { before, after } = satellites;
  const { withOld, hashes } = versionHashes(satellites, compared, placeOf, dialect);
  // The feeds come first: their notes are found by the hashes that the satellite still has.
  for (const { after: progress } of compared.feeds) {
    writer.update(`update the hashes that ${progress.pipeline.name} has seen of ${after.id}`, {
      table: progress.table,
      source: firstOfEach(
        dialect,
        withOld(),
        [sql`xvw_key`, sql`xvw_old_hash`],
        [sql`xvw_load_date DESC`],
      ),
      set: [['xvw_hash', sql`source.xvw_new_hash`]],
      where: [sql`target.xvw_key = source.xvw_key`, sql`target.xvw_hash = source.xvw_old_hash`],
    });
  }
  const column = after.diffHashColumn;
  if (!column) return;
  writer.update(`hash the stored versions of ${after.id} again`, {
    table: tableName(after),
    source: hashes(),
    set: [[column, sql`source.xvw_new_hash`]],
    where: [
      sql`${name('target', after.parent.keyColumn)} = source.xvw_key`,
      sql`${name('target', after.profile.settings.load_date_column_name)} = source.xvw_load_date`,
    ],
  });
  const [was, is] = [before, after].map((table) => filledHash(contentRules(table), '0'));
  if (!before.diffHashColumn || was === is) return;
  writer.set(
    `give the rows of ${after.id} without content their new hash`,
    tableName(after),
    [[column, emptyHash(after, dialect)]],
    sql`${name(column)} = ${emptyHash(before, dialect)}`,
  );
}

export function referenceHash(table: Reference, dialect: Dialect): Sql {
  const digest = contentDigest(table, (column) => name(column.name), dialect);
  return encodeDigest(digest, contentRules(table), dialect);
}

export function rehash(writer: ScriptWriter, compared: ComparedTable, placeOf: PlaceOf): void {
  const { before, after } = compared;
  if (before.stereotype === 'sat' && after.stereotype === 'sat') {
    rehashSatellite(writer, { before, after }, compared, placeOf);
  } else if (after.stereotype === 'ref' && after.diffHashColumn) {
    const hash = referenceHash(after, writer.dialect);
    writer.set(`hash the rows of ${after.id} again`, tableName(after), [
      [after.diffHashColumn, hash],
    ]);
  }
}
