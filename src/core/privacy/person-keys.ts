import { sameItems } from '../collections';
import { hashedColumns } from '../compiler/columns';
import type { DataColumn, Hub, Link, Table } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import type { ErasureForms } from '../dialects/erasure-forms';
import { conventionsOf, typeOf } from '../generate/conventions';
import { asKey, type Conversion, convert } from '../generate/conversion';
import { asHashColumn, encodeDigest, hashInput, type TypedValue } from '../generate/hash-sql';
import { keyModeOf } from '../generate/key-modes';
import { keyTable, tableName, WORK_PREFIX } from '../generate/names';
import { numberedTables } from '../generate/sequence-keys';
import { workTable } from '../generate/table-load';
import { isNoGhost } from '../generate/technical-columns';
import {
  aliased,
  anyOf,
  type Name,
  name,
  nested,
  number,
  onlyIf,
  type Sql,
  sql,
  text,
  workName,
} from '../sql/fragment';
import { leftJoin, type Query, select, union, unionAll } from '../sql/statement';
import { TEXT } from '../sql/type-fit';
import type { ErasurePlan } from './erasure-plan';
import { type FoundKeys, journalled } from './key-journal';
import { isLoaded, type Reached } from './reach';
import { locate, placeOf, type Version } from './vault-versions';

/** A value as a part of a business key, as a load would store it. */
export function keyPart(
  table: Table,
  column: DataColumn,
  source: TypedValue,
  dialect: Dialect,
): TypedValue & Conversion {
  const type = typeOf(column.type);
  const key = asKey(source, table.profile.settings.xvw_key_case === 'upper', dialect);
  return { ...convert(key, type, dialect), type: type.kind === 'text' ? TEXT : type };
}

/**
 * The keys of the person's rows, in one work table for each hub and link. They are all worked out
 * before anything is erased. `xvw_text` is the business key behind a sequence key.
 */
export class PersonKeys {
  /** The tables that have been asked for. */
  readonly used = new Set<Name>();
  /** Whether any statement reads the work tables. */
  isAsked = false;
  private readonly names: ReadonlyMap<string, Name>;
  private readonly numbered: ReadonlySet<string>;

  constructor(
    readonly plan: ErasurePlan,
    readonly version: Version,
    readonly dialect: Dialect,
    readonly forms: ErasureForms,
    giveName: (wanted: string) => string,
  ) {
    this.names = new Map(
      [...plan.reach].map(([id, { table }]) => [
        id,
        workName(giveName(`${WORK_PREFIX}${table.name}_erased`)),
      ]),
    );
    this.numbered = new Set(numberedTables(plan.vault.pipelines).map(({ id }) => id));
  }

  tableOf({ id }: Table): Name {
    this.isAsked = true;
    return this.names.get(id) ?? workName(id);
  }

  /** Where the table is, as a list of one, if its rows are this version's to erase. */
  placesOf(table: Name): Name[] {
    const place = placeOf(this.version, table);
    if (place) this.used.add(place);
    return place ? [place] : [];
  }

  isNumbered({ id }: Table): boolean {
    return this.numbered.has(id);
  }

  has(owner: Table, key: Sql): Sql {
    return sql`${key} IN (SELECT xvw_key FROM ${this.tableOf(owner)})`;
  }

  /** Whether these parts make a business key of the person's. */
  hasParts(owner: Table, parts: readonly TypedValue[]): Sql {
    const key = this.keyOf(owner, parts);
    return this.isNumbered(owner)
      ? sql`${key} IN (SELECT xvw_text FROM ${this.tableOf(owner)})`
      : this.has(owner, key);
  }

  findKeys(given: readonly string[]): FoundKeys[] {
    return [...this.plan.reach.values()].map((reached) => {
      const { table, depth, losesKey } = reached;
      const found = depth === 0 ? this.givenKey(this.plan.hub, given) : this.relatedKeys(reached);
      const isNumbered = this.isNumbered(table);
      const isReplaced = losesKey && keyModeOf(table) !== 'sequence';
      const query = select({
        columns: [
          sql`found.xvw_key`,
          ...onlyIf(
            isNumbered,
            depth === 0 ? sql`found.xvw_text` : sql`known.business_key AS xvw_text`,
          ),
          ...onlyIf(isReplaced, sql`${this.randomKey(table)} AS xvw_new_key`),
        ],
        from: sql`${nested(found)} AS found`,
        joins:
          isNumbered && depth > 0
            ? [
                leftJoin(
                  sql`${this.keyRows(table)} AS known`,
                  sql`known.key_number = found.xvw_key`,
                ),
              ]
            : [],
        where: onlyIf(!isNumbered || depth > 0, isNoGhost(sql`found.xvw_key`, table, this.dialect)),
      });
      const comment = `${table.name}: the keys of the person’s rows`;
      const work = workTable(comment, this.tableOf(table), query);
      return isReplaced && !this.dialect.session.hasTransactions
        ? journalled(work, table, this.plan.hub)
        : { statements: [work], work };
    });
  }

  /** The rows of a table, with these columns under the names that this version has for them. */
  private rowsOf(owner: Table, nameOf: (table: Table) => Name, columns: readonly string[]): Sql {
    const places = locate(this.version, owner, nameOf, columns);
    for (const { table } of places) this.used.add(table);
    const [only, other] = places;
    if (only && !other && sameItems(only.columns, columns)) return only.table;
    const queries = places.map(({ table, columns: stored }) =>
      select({
        columns: columns.map((each, at) => aliased(name(stored[at] ?? each), each)),
        from: table,
      }),
    );
    return nested(unionAll(queries));
  }

  private keyRows(owner: Table): Sql {
    return this.rowsOf(owner, keyTable, ['key_number', 'business_key']);
  }

  /** A natural key is not cast, because that could cut it down to someone else's. */
  private keyOf(owner: Table, parts: readonly TypedValue[]): Sql {
    const { dialect } = this;
    const { key: rules } = conventionsOf(owner.profile);
    const plain = hashInput(parts, rules, dialect);
    return keyModeOf(owner) === 'hash'
      ? encodeDigest(dialect.hashHex(plain, rules.function), rules, dialect)
      : sql`(${plain})${dialect.byteOrder}`;
  }

  private randomKey(owner: Table): Sql {
    const { dialect } = this;
    const { key: rules } = conventionsOf(owner.profile);
    const digest = dialect.hashHex(this.forms.randomText, rules.function);
    if (keyModeOf(owner) === 'hash') return encodeDigest(digest, rules, dialect);
    const room = Math.min(32, ('length' in rules.type && rules.type.length) || 32);
    return asHashColumn(sql`left(${digest}, ${number(room)})`, rules, dialect);
  }

  private givenKey(hub: Hub, given: readonly string[]): Query {
    const { dialect, plan } = this;
    const columns = hashedColumns(hub);
    const key = this.keyOf(
      hub,
      columns.map((column, at) =>
        keyPart(hub, column, { value: text(given[at] ?? ''), type: TEXT }, dialect),
      ),
    );
    if (this.isNumbered(hub)) {
      return select({
        columns: [sql`known.key_number AS xvw_key`, sql`given.xvw_text`],
        from: sql`${nested(select({ columns: [sql`${key} AS xvw_text`] }))} AS given`,
        joins: [
          leftJoin(sql`${this.keyRows(hub)} AS known`, sql`known.business_key = given.xvw_text`),
        ],
      });
    }
    // A key that was delivered ready-made may have been made by other rules.
    const subject = plan.vault.tables.get(hub.id);
    const isDelivered = subject?.declarations.some(({ table }) => table.directKeys.length > 0);
    const stored = columns.map((column) => ({
      value: name('stored', column.name),
      type: typeOf(column.type),
    }));
    return union([
      ...onlyIf(keyModeOf(hub) !== 'sequence', select({ columns: [sql`${key} AS xvw_key`] })),
      ...onlyIf(
        subject && isLoaded(subject) && isDelivered,
        select({
          columns: [sql`${name('stored', hub.keyColumn)} AS xvw_key`],
          from: sql`${this.rowsOf(hub, tableName, [hub.keyColumn, ...columns.map((each) => each.name)])} AS stored`,
          where: [sql`${this.keyOf(hub, stored)} = ${key}`],
        }),
      ),
    ]);
  }

  private relatedKeys({ table, via, owners }: Reached): Query {
    const keysIn = (link: Link, column: string, where: Sql): Query =>
      select({
        isDistinct: true,
        columns: [sql`${name(column)} AS xvw_key`],
        from: sql`${this.rowsOf(link, tableName, [link.keyColumn, ...link.parents.map((each) => each.column)])} AS stored`,
        where: [where],
      });
    if (table.stereotype === 'lnk') {
      const parents = table.parents.filter((_, at) => via.includes(at));
      return keysIn(
        table,
        table.keyColumn,
        anyOf(parents.map(({ hub, column }) => this.has(hub, name(column)))),
      );
    }
    return union(
      owners.map(({ link, position }) =>
        keysIn(link, link.parents[position]?.column ?? '', this.has(link, name(link.keyColumn))),
      ),
    );
  }
}
