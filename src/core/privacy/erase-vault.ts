import { groupBy } from '../collections';
import { hashedColumns } from '../compiler/columns';
import type { DataColumn, Hub, Link, Satellite, Table } from '../compiler/outline';
import { keyOwnerOf } from '../compiler/outline';
import { type Bridge, derivedName, type Pit } from '../derived/derived-table';
import { typeOf } from '../generate/conventions';
import { contentDigest } from '../generate/hash-sql';
import { keyModeOf } from '../generate/key-modes';
import { idOf, keyTable, tableName } from '../generate/names';
import { versionHash } from '../generate/satellite-rows';
import { progressOf } from '../migrate/feed-progress';
import { emptyHash } from '../migrate/rehash';
import { cast, type Name, name, nested, type Sql, sql, text } from '../sql/fragment';
import { setColumns } from '../sql/set-columns';
import { commented, join, leftJoin, type Query, type Statement, select } from '../sql/statement';
import type { ErasurePlan } from './erasure-plan';
import type { Former } from './former-columns';
import type { PersonKeys } from './person-keys';
import { isLoaded, type Reached } from './reach';

/** No business key has this text, because a key's backslashes are doubled. */
const ERASED_KEY = '\\erased';

/** The person's versions, each with its hash as it is and as it will be without the values. */
function versionHashes(
  keys: PersonKeys,
  table: Satellite,
  place: Name,
  erased: readonly DataColumn[],
): Query {
  const { dialect } = keys;
  const stored = (column: string): Sql => name('stored', column);
  const hashOf = (without: readonly DataColumn[]): Sql => {
    const read = (column: DataColumn): Sql =>
      without.includes(column) ? cast(sql`NULL`, typeOf(column.type)) : stored(column.name);
    return versionHash({ table, dialect }, contentDigest(table, read, dialect));
  };
  const [key, date] = [table.parent.keyColumn, table.profile.settings.load_date_column_name];
  const own = table.diffHashColumn ? [stored(table.diffHashColumn)] : [];
  // Where content is compared across keys, what is left of it must not pass for someone else's.
  const isSharedAcross = table.compareCriteria === 'data' || table.compareCriteria === 'current';
  const later = sql`${isSharedAcross && own[0] ? emptyHash(table, dialect) : hashOf(erased)} AS xvw_new_hash`;
  const earlier = sql`${own[0] ?? hashOf([])} AS xvw_old_hash`;
  const versions = (...hashes: Sql[]): Query =>
    select({
      columns: [sql`${stored(key)} AS xvw_key`, sql`${stored(date)} AS xvw_load_date`, ...hashes],
      from: sql`${place} AS stored`,
      where: [keys.has(table.parent, stored(key))],
      groupBy: [stored(key), stored(date), ...own],
    });
  if (own[0]) return versions(earlier, later);
  // SQL Server takes no two aggregates with different orders in one query.
  return select({
    columns: [sql`earlier.*`, sql`later.xvw_new_hash`],
    from: sql`${nested(versions(earlier))} AS earlier`,
    joins: [
      join(
        sql`${nested(versions(later))} AS later`,
        sql`later.xvw_key = earlier.xvw_key`,
        sql`later.xvw_load_date = earlier.xvw_load_date`,
      ),
    ],
  });
}

/** A feed's notes go first: they are matched by the hashes that the satellite still has. */
function replaceHashes(
  keys: PersonKeys,
  table: Satellite,
  place: Name,
  erased: readonly DataColumn[],
  feeds: readonly Name[],
): Statement[] {
  if (!hashedColumns(table).some((column) => erased.includes(column))) return [];
  const versions = versionHashes(keys, table, place, erased);
  const empty = emptyHash(table, keys.dialect);
  const ofFeeds = feeds.map(
    (feed): Statement => ({
      kind: 'update',
      comment: `${table.name}: the hashes that a change feed has seen`,
      table: feed,
      source: select({
        isDistinct: true,
        columns: [
          sql`seen.xvw_key`,
          sql`seen.xvw_hash`,
          sql`coalesce(version.xvw_new_hash, ${empty}) AS xvw_new_hash`,
        ],
        from: sql`${feed} AS seen`,
        joins: [
          leftJoin(
            sql`${nested(versions)} AS version`,
            sql`version.xvw_key = seen.xvw_key`,
            sql`version.xvw_old_hash = seen.xvw_hash`,
          ),
        ],
        where: [keys.has(table.parent, sql`seen.xvw_key`), sql`seen.xvw_hash <> ${empty}`],
      }),
      set: [['xvw_hash', sql`source.xvw_new_hash`]],
      where: [sql`target.xvw_key = source.xvw_key`, sql`target.xvw_hash = source.xvw_hash`],
    }),
  );
  if (!table.diffHashColumn) return ofFeeds;
  return [
    ...ofFeeds,
    {
      kind: 'update',
      comment: `${table.name}: hash each version as it will be, since a hash can be matched with a guess`,
      table: place,
      source: versions,
      set: [[table.diffHashColumn, sql`source.xvw_new_hash`]],
      where: [
        sql`${name('target', table.parent.keyColumn)} = source.xvw_key`,
        sql`${name('target', table.profile.settings.load_date_column_name)} = source.xvw_load_date`,
        sql`source.xvw_old_hash <> ${empty}`,
      ],
    },
  ];
}

/** Each table with its columns that hold keys of the hub or link, which itself comes last. */
function keyHolders({ vault, derived }: ErasurePlan, owner: Hub | Link): [Name, string[]][] {
  const inDerived = (table: Pit | Bridge): string[] => {
    if (table.kind === 'bridge')
      return table.steps
        .flatMap(({ keys }) => keys.filter((key) => key.owner.id === owner.id))
        .map((key) => key.name);
    const own = [
      table.columns[1]?.name ?? owner.keyColumn,
      ...table.pointers.map(({ key }) => key),
    ];
    return table.parent?.id === owner.id ? own : [];
  };
  const inVault = (table: Table): string[] =>
    table.stereotype === 'lnk' && table.id !== owner.id
      ? table.parents.filter(({ hub }) => hub.id === owner.id).map(({ column }) => column)
      : [owner.keyColumn];
  const stored = [...(vault.children.get(owner.id) ?? []), vault.tables.get(owner.id) ?? []].flat();
  return [
    ...derived.map((table): [Name, string[]] => [derivedName(table), inDerived(table)]),
    ...stored
      .filter(isLoaded)
      .map(({ table }): [Name, string[]] => [tableName(table), inVault(table)]),
  ];
}

/** A sequence key tells nothing once its key table has forgotten it. Any other key is replaced. */
function replaceKeys(keys: PersonKeys, { table: owner }: Reached): Statement[] {
  if (keyModeOf(owner) === 'sequence') {
    const values = [
      ['business_key', text(ERASED_KEY)],
      ['key_digest', text('0'.repeat(64))],
    ] as const;
    const places = keys.isNumbered(owner) ? keys.placesOf(keyTable(owner)) : [];
    return places.map((place) =>
      commented(
        `${owner.name}: forget the business keys`,
        setColumns(place, values, [keys.has(owner, sql`key_number`)]),
      ),
    );
  }
  const holders = keyHolders(keys.plan, owner).flatMap(([table, columns]) =>
    keys.placesOf(table).map((place) => [place, columns] as const),
  );
  return holders.flatMap(([table, columns]) =>
    columns.map(
      (column): Statement => ({
        kind: 'update',
        comment: `${idOf(table)}: a random key in ${column.toLowerCase()}`,
        table,
        source: select({ columns: [sql`*`], from: keys.tableOf(owner) }),
        set: [[column, sql`source.xvw_new_key`]],
        where: [sql`${name('target', column)} = source.xvw_key`],
      }),
    ),
  );
}

function eraseValues(
  keys: PersonKeys,
  table: Table,
  place: Name,
  columns: readonly { readonly name: string }[],
): Statement {
  const owner = keyOwnerOf(table);
  const isPersons = keys.has(owner, name('keyColumn' in owner ? owner.keyColumn : ''));
  const nulls = columns.map((column) => [column.name, sql`NULL`] as const);
  return commented(
    `${place.parts.at(-1)}: erase the values`,
    setColumns(place, nulls, [isPersons]),
  );
}

/** Each reached table with the personal columns that earlier models have left in it. */
export function formerInVault(keys: PersonKeys, former: Former) {
  return [...former.columns].flatMap(([table, all]) => {
    const columns = all.filter(({ isPersonal }) => isPersonal);
    if (columns.length === 0 || !keys.plan.reach.has(keyOwnerOf(table).id)) return [];
    return keys.placesOf(tableName(table)).map((place) => ({ table, place, columns }));
  });
}

/** The rows stay, so no timeline gets a gap and no other row loses its parent. */
export function eraseVault(keys: PersonKeys, former: Former): Statement[] {
  const { vault, tables, reach } = keys.plan;
  const progress = vault.pipelines
    .flatMap(progressOf)
    .flatMap((feed) => keys.placesOf(feed.table).map((table) => ({ ...feed, table })));
  // No load reads the notes of a feed that a migration has left behind, so those simply go.
  const isLeft = keys.version.past !== undefined;
  const feeds = groupBy(isLeft ? [] : progress, ({ satellite }) => satellite.id);
  const values = [
    ...formerInVault(keys, former).map(({ table, place, columns }) =>
      eraseValues(keys, table, place, columns),
    ),
    ...[...tables].flatMap(([table, columns]) => {
      const notes = feeds.get(table.id)?.map((feed) => feed.table) ?? [];
      return keys
        .placesOf(tableName(table))
        .flatMap((place) => [
          ...(table.stereotype === 'sat' ? replaceHashes(keys, table, place, columns, notes) : []),
          eraseValues(keys, table, place, columns),
        ]);
    }),
  ];
  const forgottenFeeds = progress
    .filter(({ satellite }) => {
      const parent = reach.get(satellite.parent.id);
      return parent && (isLeft || parent.losesKey);
    })
    .map(
      ({ table, satellite }): Statement => ({
        kind: 'delete',
        comment: `${satellite.name}: forget how far a change feed has come for these keys`,
        table,
        where: [keys.has(satellite.parent, sql`target.xvw_key`)],
      }),
    );
  const losing = [...reach.values()].filter(({ losesKey }) => losesKey).reverse();
  return [...values, ...forgottenFeeds, ...losing.flatMap((each) => replaceKeys(keys, each))];
}
