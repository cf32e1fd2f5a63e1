import type { Dialect } from '../dialects/dialect';
import { tableName, VALID_FROM, VALID_TO } from '../generate/names';
import { ghostKey, isNoGhost } from '../generate/technical-columns';
import { aliased, anyOf, name, type Sql, sql } from '../sql/fragment';
import { type Join, leftJoin, type Query, select } from '../sql/statement';
import {
  type Carried,
  derivedName,
  type Fact,
  type KeyColumn,
  SNAPSHOT,
  VERSION,
} from './derived-table';
import { versionKey } from './dimension-query';
import { isRowOf, loadDateInUtc, rowsOf, type Span, Spans } from './spans';

/** Over a link: the relations that hold now. Over a bridge: its rows, each as of its snapshot. */
export function factQuery(
  fact: Fact,
  source: NonNullable<Fact['source']>,
  dialect: Dialect,
): Query {
  const spans = new Spans(dialect);
  const link = 'link' in source ? source.link : undefined;
  const snapshot = link ? undefined : name('source', SNAPSHOT);
  const time = link ? loadDateInUtc(link, 'source', dialect) : name('source', SNAPSHOT);
  const keyOf = (key: KeyColumn): Sql => name('source', link ? key.column : key.name);
  const values = new Map<string, Sql>(fact.keys.map((key) => [key.name, keyOf(key)]));
  const carry = (alias: string, columns: readonly Carried[]): void => {
    for (const each of columns) values.set(each.name, name(alias, each.column.name));
  };

  const holding =
    'link' in source ? spans.holding(source.link, source.effectivity, undefined) : undefined;
  const joins: Join[] = holding?.spans.map(({ join }) => join) ?? [];
  const spanOf = (content: Fact['content'][number]): Span => {
    const tracking = 'link' in source ? source.effectivity.satellites : [];
    const known = holding?.spans[tracking.indexOf(content.satellite)];
    const span = known ?? spans.at(content.satellite, keyOf(content.key), snapshot);
    if (!known) joins.push(span.join);
    return span;
  };

  for (const { key, columns } of fact.linkColumns) {
    const alias = link ? 'source' : spans.giveName(key.owner.name);
    const isRow = sql`${name(alias, key.owner.keyColumn)} = ${keyOf(key)}`;
    if (!link) joins.push(leftJoin(sql`${tableName(key.owner)} AS ${name(alias)}`, isRow));
    carry(alias, columns);
  }
  for (const content of fact.content.filter(({ columns }) => columns.length > 0)) {
    const { satellite } = content;
    const { key, from, isLive } = spanOf(content);
    const alias = spans.giveName(satellite.name);
    const isRow = isRowOf(satellite, alias, [key, from], dialect);
    joins.push(leftJoin(rowsOf(satellite, alias), ...isRow, isLive));
    carry(alias, content.columns);
  }
  for (const { dimension, key, name: own } of fact.references) {
    const alias = spans.giveName(dimension.name);
    const { owner } = key;
    const missing = ghostKey(owner, 'missingKey', dialect);
    if (dimension.definition.type === 1) {
      const found = name(alias, owner.keyColumn);
      joins.push(
        leftJoin(sql`${tableName(owner)} AS ${name(alias)}`, sql`${found} = ${keyOf(key)}`),
      );
      values.set(own, sql`coalesce(${found}, ${missing})`);
      continue;
    }
    // A key's first version also stands for the time before it, so an early fact is not lost.
    joins.push(
      leftJoin(
        sql`${derivedName(dimension)} AS ${name(alias)}`,
        sql`${name(alias, dimension.parentColumns[0]?.name ?? owner.keyColumn)} = ${keyOf(key)}`,
        anyOf([sql`${name(alias, VALID_FROM)} <= ${time}`, sql`${name(alias, VERSION)} = 1`]),
        sql`${name(alias, VALID_TO)} > ${time}`,
      ),
    );
    const unknown = versionKey(owner, missing, sql`1`, dialect);
    values.set(own, sql`coalesce(\n  ${name(alias, dimension.key)},\n  ${unknown}\n)`);
  }
  return select({
    with: spans.queries,
    // The one column without a value so far is the row's time.
    columns: fact.columns.map((column) => aliased(values.get(column.name) ?? time, column.name)),
    from: sql`${'link' in source ? tableName(source.link) : derivedName(source.bridge)} AS source`,
    joins,
    where: link
      ? [isNoGhost(name('source', link.keyColumn), link, dialect), ...(holding?.where ?? [])]
      : [],
  });
}
