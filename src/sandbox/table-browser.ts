import { unique } from '../core/collections';
import { allColumns, isKeyPart } from '../core/compiler/columns';
import type { Column, Table } from '../core/compiler/outline';
import { typeOf } from '../core/generate/conventions';
import { keyModeOf } from '../core/generate/key-modes';
import { LOADS_TABLE, REJECTS_TABLE } from '../core/generate/names';
import { InputError } from '../core/problem';
import {
  aliased,
  anyOf,
  cast,
  list,
  name,
  nested,
  number,
  onlyIf,
  type Sql,
  sql,
  text,
} from '../core/sql/fragment';
import { type Select, select } from '../core/sql/statement';
import { TEXT } from '../core/sql/type-fit';
import { LOADS, REJECTS } from './browsable-tables';
import type { Database } from './database';
import { derivedListing } from './derived-rows';
import type { Row } from './engine';
import type { GridColumn, OpenTable } from './reports';
import { businessKeys, isGhost, keyOf, loadDateOf, readable, stored } from './stored-columns';

const SNAPSHOT = name('sandbox', 'open_table');

export interface ShownColumn extends GridColumn {
  readonly value: Sql;
  /** Undefined for a business key that is fetched from a parent. */
  readonly stored?: Column;
}

export interface Listing extends Pick<Select, 'from' | 'joins' | 'where'> {
  readonly columns: readonly ShownColumn[];
  readonly hidden?: readonly Sql[];
  readonly order: readonly Sql[];
}

/**
 * A table as it is read: business keys first, also those of its parents, then content, then the
 * technical columns. After them come hash keys that only a timeline needs.
 */
export function shownColumns(
  database: Database,
  table: Table,
): { visible: ShownColumn[]; hidden: Sql[] } {
  const { dialect } = database;
  const { parts } = businessKeys(database, table);
  const isNumeric = (type: string): boolean =>
    ['integer', 'decimal', 'float'].includes(typeOf(type).kind);
  const isHash = (column: Column): boolean =>
    ['key', 'parent_key', 'diff_hash'].includes(column.class);
  const rank = (column: Column): number => {
    if (column.class === 'meta_load_date' || column.class === 'meta_deletion_flag') return 0;
    if ('mappings' in column) return 1;
    return isHash(column) ? 2 : 3;
  };
  const own = allColumns(table)
    .filter((column) => !('mappings' in column && isKeyPart(column)))
    .sort((a, b) => rank(a) - rank(b))
    .map(
      (column): ShownColumn => ({
        name: column.name.toLowerCase(),
        value: readable(name('t', column.name), column.type, dialect),
        stored: column,
        isNumeric: isNumeric(column.type),
        isTechnical: !('mappings' in column),
        isHash: isHash(column),
        isLegible: column.class !== 'diff_hash' && keyModeOf(table) !== 'hash',
      }),
    );
  const keys = parts.map(({ label, value, of }, index): ShownColumn => {
    const hashAt = parts.length + own.length + index;
    return { name: label, value, keyOf: of && { hub: of.hub.id, hashAt } };
  });
  const hidden = parts.map(({ of }) =>
    of ? readable(of.hash, of.hub.profile.keyHash.columnType, dialect) : cast(sql`NULL`, TEXT),
  );
  return { visible: [...keys, ...own], hidden };
}

/** Sorts one table once, so that each page of it is a cheap look-up. */
export class TableBrowser {
  constructor(private readonly database: Database) {}

  async open(id: string, filter: string): Promise<OpenTable> {
    const { database } = this;
    const { columns, order, hidden = [], ...source } = await this.listing(id);
    const wanted = text(filter.trim());
    const matches = columns
      .filter(({ isHash, isLegible }) => !isHash || isLegible || filter.trim().length >= 6)
      .map(({ value }) => sql`strpos(lower(${cast(value, TEXT)}), lower(${wanted})) > 0`);
    const values = [...columns.map(({ value }) => value), ...hidden];
    const query = select({
      ...source,
      columns: [
        aliased(sql`row_number() OVER (ORDER BY ${list(order)})`, 'place'),
        ...values.map((value, index) => aliased(value, `c${index}`)),
      ],
      where: [...(source.where ?? []), ...onlyIf(filter.trim(), anyOf(matches))],
    });
    await database.run(
      sql`DROP TABLE IF EXISTS ${SNAPSHOT}`,
      sql`CREATE TABLE ${SNAPSHOT} AS ${nested(query)}`,
      ...database.dialect.forms.createIndex(name('open_table_place'), SNAPSHOT, name('place')),
    );
    const [total = 0] = await database.numbers(sql`SELECT count(*) FROM ${SNAPSHOT}`);
    return { total, columns: columns.map(({ value: _, stored: __, ...column }) => column) };
  }

  async page(offset: number, count: number): Promise<Row[]> {
    const rows = await this.database.rows(sql`SELECT * FROM ${SNAPSHOT}
      WHERE place > ${number(offset)} AND place <= ${number(offset + count)} ORDER BY place`);
    return rows.map((row) => row.slice(1));
  }

  private async listing(id: string): Promise<Listing> {
    const [table, derived] = [this.database.tables.get(id), this.database.derived.get(id)];
    if (derived) return derivedListing(this.database, derived);
    return table ? this.vaultListing(table) : this.logListing(id);
  }

  private vaultListing(table: Table): Listing {
    const { dialect } = this.database;
    const { joins, parts } = businessKeys(this.database, table);
    const { visible, hidden } = shownColumns(this.database, table);
    const firstContent = table.dataColumns
      .filter(({ type }) => typeOf(type).kind !== 'json')
      .slice(0, 1)
      .map((column) => name('t', column.name));
    const keys =
      table.stereotype === 'ref'
        ? firstContent
        : [...parts.map(({ value }) => value), keyOf(table)];
    return {
      columns: visible,
      hidden,
      from: stored(table),
      joins,
      where: [sql`NOT ${isGhost(table, dialect)}`],
      order: [...keys, loadDateOf(table, dialect), ...firstContent],
    };
  }

  private async logListing(id: string): Promise<Listing> {
    const from = { [REJECTS]: REJECTS_TABLE, [LOADS]: LOADS_TABLE }[id];
    if (!from) throw new InputError(`The database has no table ${id}. Load the samples again.`);
    const { columns } = await this.database.result(sql`SELECT * FROM ${from} LIMIT 0`);
    return {
      from,
      columns: unique([
        ...(id === REJECTS ? ['table_name', 'reason', 'row_values'] : []),
        ...columns,
      ]).map((column) => ({ name: column, value: name(column) })),
      order: columns.map((column) => name(column)),
    };
  }
}
