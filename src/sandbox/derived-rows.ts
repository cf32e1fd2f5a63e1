import { hashedColumns } from '../core/compiler/columns';
import {
  type DerivedColumn,
  type DerivedTable,
  derivedName,
  isRefreshed,
  keyColumnsOf,
  SNAPSHOT,
} from '../core/derived/derived-table';
import { typeOf } from '../core/generate/conventions';
import { VALID_FROM } from '../core/generate/names';
import { refreshScript } from '../core/generate/scripts';
import { InputError } from '../core/problem';
import { name, type Sql, sql } from '../core/sql/fragment';
import { leftJoin } from '../core/sql/statement';
import type { Database } from './database';
import type { RowCount } from './reports';
import { causeOf } from './run-load';
import { isGhost, keyOf, loadDateOf, readable, stored, timestamp } from './stored-columns';
import type { Listing } from './table-browser';

export async function refreshDerived({ derived, engine, project }: Database): Promise<void> {
  for (const table of [...derived.values()].filter(isRefreshed)) {
    await engine.run(refreshScript(project, table, engine.dialect)).catch((error) => {
      throw new InputError(`${table.id} could not be refreshed: ${causeOf(error)}`);
    });
  }
}

/** The column that dates a row. A type 1 dimension has none. */
function timeOf(table: DerivedTable): Sql | undefined {
  const isTime = (column: DerivedColumn): boolean =>
    table.kind === 'dimension'
      ? column.name === VALID_FROM
      : column.name === SNAPSHOT || column.class === 'technical';
  const column = table.columns.find(isTime);
  return column && name('t', column.name);
}

/** The unknown members are rows of a derived table like any other. */
export async function countDerived(
  database: Database,
  since: string,
): Promise<[string, RowCount][]> {
  const counts: [string, RowCount][] = [];
  for (const table of database.derived.values()) {
    const parent = table.kind === 'dimension' ? table.parent : undefined;
    const own = timeOf(table);
    const [time, from] =
      !own && parent
        ? [loadDateOf(parent, database.dialect), stored(parent)]
        : [own ?? sql`NULL`, sql`${derivedName(table)} AS t`];
    const [rows = 0, added = 0] = await database.numbers(
      sql`SELECT count(*), count(*) FILTER (WHERE ${time} >= ${timestamp(since)}) FROM ${from}`,
    );
    counts.push([table.id, { rows, added }]);
  }
  return counts;
}

/** The business keys behind its hub keys come first, and the keys themselves last. */
export function derivedListing({ dialect, tables }: Database, table: DerivedTable): Listing {
  const hubs = keyColumnsOf(table).flatMap((key, index) => {
    const hub = tables.get(key.owner.id);
    return hub?.stereotype === 'hub' ? { hub, key, alias: `h${index}` } : [];
  });
  const fetched = hubs.flatMap(({ hub, key, alias }) => {
    const hasRoles = hubs.some((other) => other.hub === hub && other.key !== key);
    return hashedColumns(hub).map((column) => ({
      name: (hasRoles ? `${column.name} (${key.name})` : column.name).toLowerCase(),
      value: readable(name(alias, column.name), column.type, dialect),
    }));
  });
  const isKey = (column: DerivedColumn): boolean =>
    column.class.endsWith('key') && column.class !== 'business_key' && column.name !== SNAPSHOT;
  const shown = (columns: readonly DerivedColumn[]): Listing['columns'] =>
    columns.map((column) => ({
      name: column.name,
      value: readable(name('t', column.name), column.type, dialect),
      isNumeric: ['integer', 'decimal', 'float'].includes(typeOf(column.type).kind),
      isTechnical: isKey(column) || column.class === 'technical',
    }));
  const keys = shown(table.columns.filter(isKey));
  const businessKeys = [
    ...fetched,
    ...shown(table.columns.filter((each) => each.class === 'business_key')),
  ];
  const time = timeOf(table);
  const parent = table.kind === 'pit' ? table.parent : undefined;
  return {
    columns: [...fetched, ...shown(table.columns.filter((each) => !isKey(each))), ...keys],
    from: sql`${derivedName(table)} AS t`,
    joins: hubs.map(({ hub, key, alias }) =>
      leftJoin(stored(hub, alias), sql`${keyOf(hub, alias)} = ${name('t', key.name)}`),
    ),
    order: [
      ...(parent ? [isGhost(parent, dialect)] : []),
      ...businessKeys.map(({ value }) => value),
      ...(time ? [time] : []),
      ...keys.map(({ value }) => value),
    ],
  };
}
