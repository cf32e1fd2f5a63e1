import { hashColumns, hashedColumns } from '../compiler/columns';
import type { Column, Satellite } from '../compiler/outline';
import type { LoadOperation } from '../compiler/pipeline';
import type { CompareCriteria } from '../dvpd/document-schema';
import {
  allOf,
  anyOf,
  concatenated,
  name,
  oneIf,
  onlyIf,
  over,
  type Sql,
  sql,
  text,
} from '../sql/fragment';
import { type Query, select } from '../sql/statement';
import { conventionsOf, EXACT_RULES, typeOf } from './conventions';
import { isOperation, stagedSequence } from './feed-fields';
import { contentRules, encodeDigest, groupDigest, hashInput, type TypedValue } from './hash-sql';
import { type LoadContext, stagedRows } from './table-load';
import { type Assignment, ghostKey } from './technical-columns';

export type SatelliteContext = LoadContext<Satellite>;

/** Without tracked content there is nothing to compare but whether the key is active. */
export function criteriaOf(table: Satellite): CompareCriteria {
  const { compareCriteria } = table;
  return hashedColumns(table).length > 0 || compareCriteria === 'none'
    ? compareCriteria
    : 'key+current';
}

export function drivingColumns({ parent, drivingKeys = [] }: Satellite): Column[] {
  return [...hashColumns(parent), ...parent.dataColumns].filter((column) =>
    drivingKeys.includes(column.name),
  );
}

export function isDriven(table: Satellite): boolean {
  return drivingColumns(table).length > 0;
}

/** What tells one delivered version from another. */
export function versionColumns({ rules }: SatelliteContext): string[] {
  return ['xvw_key', ...onlyIf(rules.sequence, 'xvw_sequence')];
}

export function sameColumns(left: string, right: string, columns: readonly string[]): Sql[] {
  return columns.map((column) => sql`${name(left, column)} = ${name(right, column)}`);
}

/** A delivered key may be that of the unknown ghost, which gets no versions, as the null key does not. */
export function stagedKey(
  { stage, dialect }: Pick<SatelliteContext, 'stage' | 'dialect'>,
  { key }: LoadOperation,
): Sql {
  if (!key) return sql`NULL`;
  const staged = stage.key(key);
  if (!key.directField) return staged;
  const [nullKey, missingKey] = [
    ghostKey(key.table, 'nullKey', dialect),
    ghostKey(key.table, 'missingKey', dialect),
  ];
  return sql`CASE WHEN ${staged} = ${missingKey} THEN ${nullKey} ELSE ${staged} END`;
}

/** The link's column as it is staged for the same relation. */
export function stagedLinkColumn(
  context: Pick<SatelliteContext, 'pipeline' | 'stage' | 'table'>,
  { relation }: LoadOperation,
  column: Column,
): Sql {
  const { pipeline, stage, table } = context;
  const link = pipeline.operations.find(
    (each) => each.table === table.parent && each.relation === relation,
  );
  const value = link?.values.find((each) => each.column === column);
  if (value) return stage.value(value).value;
  const index = hashColumns(table.parent).findIndex((each) => each.name === column.name);
  const hash = link && [link.key, ...link.parentKeys][index];
  return hash ? stage.key(hash) : sql`NULL`;
}

/** The driving key as one text. A relation whose driving key is NULL stands for itself. */
export function drivingKey(
  { table, dialect }: SatelliteContext,
  linkKey: Sql,
  read: (column: Column) => Sql,
): Sql {
  const columns = drivingColumns(table);
  const asText = (values: readonly TypedValue[]): Sql => hashInput(values, EXACT_RULES, dialect);
  const isNull = columns.map((column) =>
    column.class === 'parent_key'
      ? sql`${read(column)} = ${ghostKey(column.parent, 'nullKey', dialect)}`
      : sql`${read(column)} IS NULL`,
  );
  const own = dialect.plainText(linkKey, conventionsOf(table.parent.profile).key.type);
  const parts = columns.map((column) => ({ value: read(column), type: typeOf(column.type) }));
  return sql`(CASE WHEN ${allOf(isNull)} THEN ${concatenated(text('\\'), own)} ELSE ${asText(parts)} END)${dialect.byteOrder}`;
}

/** How a change feed's marked rows bear on this satellite. */
export function feedMarks(context: SatelliteContext): {
  isSkipped?: Sql;
  isDeleted?: Sql;
  isBefore?: Sql;
} {
  const { table, rules } = context;
  const deletion = isOperation(context, 'deletions');
  const before = isOperation(context, 'beforeImages');
  const either = (...conditions: (Sql | undefined)[]): Sql | undefined => {
    const given = conditions.flatMap((condition) => condition ?? []);
    return given.length > 0 ? anyOf(given) : undefined;
  };
  if (!rules.recordsDeletionEvents) {
    const storesOperation = rules.operations?.field.mappings.some(
      (mapping) => mapping.table === table.name,
    );
    return { isSkipped: either(before, storesOperation ? undefined : deletion) };
  }
  return table.parent.stereotype === 'hub'
    ? { isSkipped: before, isDeleted: deletion }
    : { isDeleted: either(deletion, before), isBefore: before };
}

type Fact = 'content' | 'misfit' | 'deletion' | 'driving-key';

/** The staged rows that have a key, with the facts that are asked for. */
export function deliveredRows(
  context: SatelliteContext,
  facts: readonly Fact[],
  more: (operation: LoadOperation) => readonly Assignment[] = () => [],
): Query {
  const { table, stage, dialect } = context;
  const { isSkipped, isDeleted, isBefore } = feedMarks(context);
  const sequence = stagedSequence(context);
  const rows = stagedRows(context, (operation) => {
    const key = stagedKey(context, operation);
    const factColumns: Record<Fact, () => Assignment> = {
      content: () => ['xvw_hash', stage.content(table, operation)],
      misfit: () => {
        const misfit = stage.misfit(operation);
        return ['xvw_is_misfit', misfit ? oneIf(sql`${misfit} IS NOT NULL`) : sql`0`];
      },
      deletion: () => ['xvw_is_deleted', isDeleted ? oneIf(isDeleted) : sql`0`],
      'driving-key': () => [
        'xvw_driving_key',
        drivingKey(context, key, (column) => stagedLinkColumn(context, operation, column)),
      ],
    };
    return {
      columns: [
        ['xvw_key', key],
        ...(sequence ? [['xvw_sequence', sequence] as const] : []),
        ...(isBefore ? [['xvw_is_before', oneIf(isBefore)] as const] : []),
        ...facts.map((fact) => factColumns[fact]()),
        ...more(operation),
      ],
      where: [
        sql`${key} <> ${ghostKey(table.parent, 'nullKey', dialect)}`,
        ...(isSkipped ? [sql`NOT ${isSkipped}`] : []),
      ],
    };
  });
  if (!isBefore) return rows;
  const version = versionColumns(context).map((column) => name(column));
  const marked = select({
    columns: [sql`*`, sql`${over(sql`min(xvw_is_before)`, version)} AS xvw_is_only_before`],
    from: sql`(\n  ${rows}\n) AS staged`,
  });
  // A before-image counts only where its change did not keep the relation.
  return select({
    columns: [sql`*`],
    from: sql`(\n  ${marked}\n) AS marked`,
    where: [sql`xvw_is_before = xvw_is_only_before`],
  });
}

export function asDelivered(rows: Query): Sql {
  return sql`(\n  ${rows}\n) AS delivered`;
}

/** An aggregate: a version's hash as it is stored, from the digests of its rows. */
export function versionHash(
  { table, dialect }: Pick<SatelliteContext, 'table' | 'dialect'>,
  rowDigest: Sql,
): Sql {
  const rules = contentRules(table);
  const digest = table.isMultiActive
    ? groupDigest(rowDigest, rules, dialect)
    : sql`min(${rowDigest})`;
  return encodeDigest(digest, rules, dialect);
}
