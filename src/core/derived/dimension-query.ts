import type { Hub, Link } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import { EXACT_RULES, typeOf } from '../generate/conventions';
import { digestOf, type TypedValue, valueText } from '../generate/hash-sql';
import { nameGiver, tableName, VALID_FROM, VALID_TO } from '../generate/names';
import { TechnicalColumns } from '../generate/technical-columns';
import {
  aliased,
  anyOf,
  cast,
  name,
  number,
  oneIf,
  onlyIf,
  over,
  type Sql,
  sql,
} from '../sql/fragment';
import {
  type Join,
  leftJoin,
  type NamedQuery,
  type Query,
  select,
  unionAll,
} from '../sql/statement';
import { BIGINT, TEXT } from '../sql/type-fit';
import { type Dimension, IS_CURRENT, IS_DELETED, VERSION } from './derived-table';
import { VERSION_KEY_TYPE } from './resolve-kinds';
import { eventsOf, isRowOf, loadDateInUtc, rowsOf } from './spans';

const OWN_NAMES = ['events', 'points', 'states', 'compared', 'versions', 'source', 'stored'];

/** For the satellite at a position: when it last said anything, and when it last had content. */
const seenAt = (index: number): string => `xvw_seen_${index + 1}`;
const liveAt = (index: number): string => `xvw_live_${index + 1}`;

/** The key of a type 2 dimension's row. */
export function versionKey(parent: Hub | Link, key: Sql, version: Sql, dialect: Dialect): Sql {
  const parts = [
    { value: key, type: typeOf(parent.profile.keyHash.columnType) },
    { value: version, type: BIGINT },
  ];
  const digest = digestOf(parts, { ...EXACT_RULES, function: 'md5' }, dialect);
  return sql`${cast(digest, typeOf(VERSION_KEY_TYPE))}${dialect.byteOrder}`;
}

/** Running maxima merge the timelines in one pass, where a join by ranges would compare all pairs. */
function points({ content, definition }: Dimension, dialect: Dialect): NamedQuery[] {
  if (content.length === 0) return [];
  const isVersioned = definition.type === 2;
  const group = [sql`xvw_key`, ...onlyIf(isVersioned, sql`xvw_time`)];
  const latest = (condition: Sql): Sql => {
    const inGroup = sql`max(CASE WHEN ${condition} THEN xvw_time END)`;
    return isVersioned ? over(sql`max(${inGroup})`, [sql`xvw_key`], [sql`xvw_time`]) : inGroup;
  };
  const events = content.flatMap(({ satellite }, index) =>
    eventsOf(satellite, dialect, sql`${number(index + 1)} AS xvw_satellite`),
  );
  const times = content.flatMap((_, index) => {
    const isOwn = sql`xvw_satellite = ${number(index + 1)}`;
    return [
      aliased(latest(isOwn), seenAt(index)),
      aliased(latest(sql`${isOwn} AND xvw_is_live = 1`), liveAt(index)),
    ];
  });
  return [
    { name: 'events', comment: 'The timelines of the satellites', query: unionAll(events) },
    {
      name: 'points',
      comment: `For each key${isVersioned ? ' and time' : ''}: the last event of each satellite, and its last row with content`,
      query: select({ columns: [...group, ...times], from: sql`events`, groupBy: group }),
    },
  ];
}

interface Attributes {
  readonly lists: NamedQuery[];
  readonly joins: Join[];
  readonly values: (TypedValue & { readonly name: string })[];
  readonly isDeleted: Sql;
}

/** A satellite that has deleted a key gives NULL. Once all have, the key keeps its last values. */
function attributes({ content }: Dimension, dialect: Dialect): Attributes {
  const giveName = nameGiver(OWN_NAMES);
  const isActive = (index: number): Sql =>
    sql`${name('points', liveAt(index))} = ${name('points', seenAt(index))}`;
  const isPresent = anyOf([sql`points.xvw_key IS NULL`, ...content.map((_, at) => isActive(at))]);
  const isDeleted = content.length > 0 ? sql`CASE WHEN ${isPresent} THEN 0 ELSE 1 END` : sql`0`;
  const result: Attributes = { lists: [], joins: [], values: [], isDeleted };
  for (const [index, { satellite, columns }] of content.entries()) {
    const join = (table: Sql, alias: string): void => {
      const row = [sql`points.xvw_key`, name('points', liveAt(index))] as const;
      const isShown = anyOf([isActive(index), sql`${isDeleted} = 1`]);
      result.joins.push(
        leftJoin(
          table,
          ...isRowOf(satellite, alias, row, dialect),
          ...onlyIf(content.length > 1, isShown),
        ),
      );
    };
    const alias = giveName(satellite.name);
    if (!satellite.isMultiActive && columns.length > 0) join(rowsOf(satellite, alias), alias);
    for (const { column, name: own } of columns) {
      const type = typeOf(column.type);
      if (!satellite.isMultiActive) {
        result.values.push({ name: own, type, value: name(alias, column.name) });
        continue;
      }
      // SQL Server sorts the lists of one query in only one way.
      const list = giveName(`${own}_list`);
      const set = [
        satellite.parent.keyColumn,
        satellite.profile.settings.load_date_column_name,
      ].map((each) => name('stored', each));
      const item = valueText({ value: name('stored', column.name), type }, EXACT_RULES, dialect);
      const items = dialect.joinSorted(sql`${cast(item, TEXT)}${dialect.byteOrder}`, ', ');
      result.lists.push({
        name: list,
        query: select({
          columns: [...set, sql`${items} AS xvw_list`],
          from: sql`${tableName(satellite)} AS stored`,
          where: [sql`${name('stored', column.name)} IS NOT NULL`],
          groupBy: set,
        }),
      });
      join(name(list), list);
      result.values.push({ name: own, type: TEXT, value: name(list, 'xvw_list') });
    }
  }
  return result;
}

/** Every key of the parent has a row, so its ghosts are the unknown members. */
export function dimensionQuery(table: Dimension, parent: Hub | Link, dialect: Dialect): Query {
  const { lists, joins, values, isDeleted } = attributes(table, dialect);
  const hasPoints = table.content.length > 0;
  const key = name('source', parent.keyColumn);
  const shown = [
    ...table.parentColumns.map(({ column, name: own }) => ({
      name: own,
      value: name('source', column),
    })),
    ...values,
  ];
  const columns = shown.map((each) => aliased(each.value, each.name));
  const tables = {
    from: sql`${tableName(parent)} AS source`,
    joins: [...onlyIf(hasPoints, leftJoin(sql`points`, sql`points.xvw_key = ${key}`)), ...joins],
  };
  const named = [...points(table, dialect), ...lists];
  if (table.definition.type === 1) {
    return select({
      with: named,
      columns: [aliased(key, table.key), ...columns, aliased(isDeleted, IS_DELETED)],
      ...tables,
    });
  }

  const firstSeen = loadDateInUtc(parent, 'source', dialect);
  const digest = digestOf([{ value: isDeleted, type: BIGINT }, ...values], EXACT_RULES, dialect);
  const along = (call: Sql): Sql => over(call, [sql`xvw_key`], [sql`xvw_time`]);
  const states = select({
    columns: [
      sql`${key} AS xvw_key`,
      sql`${hasPoints ? sql`coalesce(points.xvw_time, ${firstSeen})` : firstSeen} AS xvw_time`,
      ...columns,
      aliased(isDeleted, IS_DELETED),
      sql`${digest} AS xvw_digest`,
    ],
    ...tables,
  });
  const compared = select({
    columns: [sql`*`, sql`${along(sql`lag(xvw_digest)`)} AS xvw_before`],
    from: sql`states`,
  });
  const versions = select({
    columns: [
      sql`*`,
      sql`${along(sql`row_number()`)} AS xvw_version`,
      sql`${along(sql`lead(xvw_time)`)} AS xvw_next`,
    ],
    from: sql`compared`,
    where: [anyOf([sql`xvw_before IS NULL`, sql`xvw_before <> xvw_digest`])],
  });
  const { farFuture } = new TechnicalColumns(parent, dialect);
  return select({
    with: [
      ...named,
      { name: 'states', comment: 'The chosen columns at each of those times', query: states },
      { name: 'compared', query: compared },
      { name: 'versions', comment: 'A version starts where they change', query: versions },
    ],
    columns: [
      aliased(versionKey(parent, sql`xvw_key`, sql`xvw_version`, dialect), table.key),
      ...shown.map((each) => name(each.name)),
      aliased(cast(sql`xvw_version`, BIGINT), VERSION),
      aliased(sql`xvw_time`, VALID_FROM),
      aliased(sql`coalesce(xvw_next, ${farFuture})`, VALID_TO),
      aliased(oneIf(sql`xvw_next IS NULL`), IS_CURRENT),
      name(IS_DELETED),
    ],
    from: sql`versions`,
  });
}
