import type { Link, Satellite, Table } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { typeOf } from '../generate/conventions';
import { nameGiver, tableName } from '../generate/names';
import { TechnicalColumns } from '../generate/technical-columns';
import {
  aliased,
  allOf,
  anyOf,
  cast,
  name,
  nested,
  onlyIf,
  over,
  type Sql,
  sql,
} from '../sql/fragment';
import {
  type Join,
  leftJoin,
  type NamedQuery,
  type Select,
  select,
  unionAll,
} from '../sql/statement';
import { counterColumn, isCounter } from '../staging/counters';
import type { Effectivity } from './derived-table';

/** A timestamp column in UTC, whether or not its type has a zone. */
export function inUtc(value: Sql, declared: string, dialect: Dialect): Sql {
  const type = typeOf(declared);
  return type.kind === 'timestamp' && type.isZoned ? dialect.toUtc(value) : value;
}

export function loadDateInUtc(table: Table, alias: string, dialect: Dialect): Sql {
  const { load_date_column_name: column, load_date_column_type: type } = table.profile.settings;
  return inUtc(name(alias, column), type, dialect);
}

/** Whether it records a deletion only by ending the key's last row. */
export function endsWithoutRow(satellite: Satellite): boolean {
  return satellite.isEnddated && !satellite.hasDeletionFlag && !isCounter(satellite);
}

/** A counter's rows hold changes, so it is read as their running total. */
export function rowsOf(satellite: Satellite, alias: string): Sql {
  const counter = counterColumn(satellite);
  if (!counter) return sql`${tableName(satellite)} AS ${name(alias)}`;
  const key = name(satellite.parent.keyColumn);
  const date = name(satellite.profile.settings.load_date_column_name);
  const total = cast(over(sql`sum(${name(counter.name)})`, [key], [date]), typeOf(counter.type));
  const totals = select({
    columns: [key, date, aliased(total, counter.name)],
    from: tableName(satellite),
  });
  return sql`${nested(totals)} AS ${name(alias)}`;
}

/**
 * The times at which a satellite says something new of a key, with `xvw_is_live` 0 for a deletion.
 * Where one time has several events, a live one counts.
 */
export function eventsOf(satellite: Satellite, dialect: Dialect, ...more: Sql[]): Select[] {
  const technical = new TechnicalColumns(satellite, dialect);
  const event = (time: Sql, isLive: Sql, ...where: Sql[]): Select =>
    select({
      columns: [
        sql`${name('stored', satellite.parent.keyColumn)} AS xvw_key`,
        sql`${time} AS xvw_time`,
        sql`${isLive} AS xvw_is_live`,
        ...more,
      ],
      from: rowsOf(satellite, 'stored'),
      where,
    });
  const counter = counterColumn(satellite);
  const isFlagged = satellite.hasDeletionFlag ? technical.isDeleted('stored') : undefined;
  const isDeleted = counter ? sql`${name('stored', counter.name)} = 0` : isFlagged;
  const endType = satellite.profile.settings.load_enddate_column_type;
  return [
    event(
      loadDateInUtc(satellite, 'stored', dialect),
      isDeleted ? sql`CASE WHEN ${isDeleted} THEN 0 ELSE 1 END` : sql`1`,
    ),
    ...onlyIf(
      endsWithoutRow(satellite),
      event(
        inUtc(name('stored', technical.endDate), endType, dialect),
        sql`0`,
        sql`NOT ${technical.isOpen('stored')}`,
      ),
    ),
  ];
}

/** The conditions that find a satellite's rows under `alias` by their key and their time in UTC. */
export function isRowOf(
  satellite: Satellite,
  alias: string,
  [key, time]: readonly [key: Sql, time: Sql],
  dialect: Dialect,
): Sql[] {
  const technical = new TechnicalColumns(satellite, dialect);
  return [
    sql`${name(alias, satellite.parent.keyColumn)} = ${key}`,
    sql`${name(alias, technical.loadDate)} = ${technical.asLoadDate(time)}`,
  ];
}

/** What a satellite says of a key at one time. Its columns are NULL while there is no row yet. */
export interface Span {
  readonly join: Join;
  readonly key: Sql;
  readonly from: Sql;
  readonly isLive: Sql;
}

/** Gives one statement its named queries, with each satellite's time spans written once. */
export class Spans {
  readonly queries: NamedQuery[] = [];
  readonly giveName = nameGiver(['source', 'snapshots', 'stored']);
  private readonly names = new Map<string, string>();

  constructor(readonly dialect: Dialect) {}

  /** A join that adds no row and drops none. Without a time, it finds the key's last span. */
  at(satellite: Satellite, key: Sql, time: Sql | undefined): Span {
    const spans = this.names.get(satellite.id) ?? this.declare(satellite);
    const alias = this.giveName(`${satellite.name}_span`);
    const [from, to] = [name(alias, 'xvw_from'), name(alias, 'xvw_to')];
    const isOpen = sql`${to} IS NULL`;
    return {
      join: leftJoin(
        sql`${name(spans)} AS ${name(alias)}`,
        sql`${name(alias, 'xvw_key')} = ${key}`,
        ...(time ? [sql`${from} <= ${time}`, anyOf([isOpen, sql`${to} > ${time}`])] : [isOpen]),
      ),
      key: name(alias, 'xvw_key'),
      from,
      isLive: sql`${name(alias, 'xvw_is_live')} = 1`,
    };
  }

  /** What keeps the relations that hold, of the link that is known as `source`. */
  holding(
    link: Link,
    { satellites, needsRow }: Effectivity,
    time: Sql | undefined,
  ): { spans: Span[]; where: Sql[] } {
    const spans = satellites.map((each) => this.at(each, name('source', link.keyColumn), time));
    const isUntracked = [
      ...(time ? [sql`${loadDateInUtc(link, 'source', this.dialect)} <= ${time}`] : []),
      ...spans.map(({ key }) => sql`${key} IS NULL`),
    ];
    const ways = [
      ...spans.map(({ isLive }) => isLive),
      ...onlyIf(!needsRow && isUntracked.length > 0, sql`(${allOf(isUntracked)})`),
    ];
    return { spans, where: ways.length > 0 ? [anyOf(ways)] : [] };
  }

  private declare(satellite: Satellite): string {
    const [events = '', spans = ''] = ['events', 'spans'].map((suffix) =>
      this.giveName(`${satellite.name}_${suffix}`),
    );
    const hasPeers = satellite.isMultiActive || endsWithoutRow(satellite);
    this.names.set(satellite.id, spans);
    this.queries.push(
      { name: events, query: unionAll(eventsOf(satellite, this.dialect)) },
      {
        name: spans,
        comment: `What ${satellite.name} says of a key holds until it says something else`,
        query: select({
          columns: [
            sql`xvw_key`,
            sql`xvw_time AS xvw_from`,
            sql`${over(sql`lead(xvw_time)`, [sql`xvw_key`], [sql`xvw_time`])} AS xvw_to`,
            hasPeers ? sql`max(xvw_is_live) AS xvw_is_live` : sql`xvw_is_live`,
          ],
          from: name(events),
          groupBy: onlyIf(hasPeers, sql`xvw_key`, sql`xvw_time`),
        }),
      },
    );
    return spans;
  }
}
