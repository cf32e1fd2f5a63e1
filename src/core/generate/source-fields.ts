import type { Field } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { textFor } from '../dvpd/sql-texts';
import type { DataType } from '../sql/data-type';
import { aliased, anyOf, cast, type Name, name, type Sql, sql } from '../sql/fragment';
import { type NamedQuery, select } from '../sql/statement';
import { TEXT } from '../sql/type-fit';
import { userSql } from '../sql/user-sql';
import { hardRuleOf, hardRules } from '../staging/hard-rules';
import { typeOf } from './conventions';
import { isOutOfRange } from './conversion';
import type { TypedValue } from './hash-sql';
import { hasLandingTable, shortened, sourceColumns, WORK_PREFIX } from './names';

// Only a landing table is known to have the declared types. A source object's may be wider, and so
// may the result of a hard rule.

const originals = new WeakMap<Field, Field>();

/** The field without its hard rule. */
export function asDelivered(field: Field): Field {
  if (!field.hardRule) return field;
  const delivered = { ...field, hardRule: undefined };
  originals.set(delivered, field);
  return delivered;
}

function isAsDeclared(pipeline: Pipeline, field: Field): boolean {
  return hasLandingTable(pipeline) && !field.hardRule;
}

/** The column that holds the field's value in the stage. */
export function sourceColumn(pipeline: Pipeline, field: Field): Name {
  if (field.hardRule)
    return name(shortened(`${WORK_PREFIX}rule_${field.path.at(-1)}_${field.name}`));
  return name(sourceColumns(pipeline).get(originals.get(field) ?? field) ?? field.name);
}

function deliveredType(pipeline: Pipeline, field: Field, dialect: Dialect): DataType {
  const held = dialect.heldType(typeOf(hardRuleOf(pipeline, field)?.resultType ?? field.type));
  if (isAsDeclared(pipeline, field)) return held;
  if (held.kind === 'integer' || held.kind === 'decimal') return { kind: 'decimal' };
  if (held.kind === 'timestamp') return { ...held, precision: undefined };
  return 'length' in held ? { ...held, length: undefined } : held;
}

/** The column as the stage takes it from the source. */
export function readColumn(pipeline: Pipeline, ruled: Field, dialect: Dialect): Sql {
  const field = asDelivered(ruled);
  const column = sourceColumn(pipeline, field);
  const isRecast =
    !hasLandingTable(pipeline) && deliveredType(pipeline, field, dialect).kind === 'text';
  return isRecast ? aliased(cast(column, TEXT), column.parts.join()) : column;
}

/** The step that adds the results of these fields' hard rules, if any, and the table to go on from. */
export function ruleLayers(
  pipeline: Pipeline,
  fields: ReadonlySet<Field>,
  dialect: Dialect,
  from: Sql,
): { layers: NamedQuery[]; last: Sql } {
  const results = [...hardRules(pipeline)].flatMap(([field, { texts }]) => {
    if (!fields.has(field)) return [];
    const result = userSql(textFor(texts, dialect.name) ?? '', dialect.name, 'expression');
    const isText = deliveredType(pipeline, field, dialect).kind === 'text';
    return sql`${isText ? cast(result, TEXT) : result} AS ${sourceColumn(pipeline, field)}`;
  });
  if (results.length === 0) return { layers: [], last: from };
  const query = select({ columns: [sql`*`, ...results], from });
  const layer = { name: `${WORK_PREFIX}ruled`, comment: 'Hard rules', query };
  return { layers: [layer], last: name(layer.name) };
}

export function deliveredValue(pipeline: Pipeline, field: Field, dialect: Dialect): TypedValue {
  const column = sourceColumn(pipeline, field);
  const type = deliveredType(pipeline, field, dialect);
  const mayBeFiner =
    !isAsDeclared(pipeline, field) &&
    (type.kind === 'date' || (type.kind === 'timestamp' && dialect.hasNanoseconds));
  return { value: mayBeFiner ? cast(column, type) : column, type };
}

/** Whether a date or time is out of range, or finer than its declared type. */
export function defectOf(pipeline: Pipeline, field: Field, dialect: Dialect): Sql | undefined {
  const column = sourceColumn(pipeline, field);
  const delivered = deliveredValue(pipeline, field, dialect);
  const { kind } = delivered.type;
  const isOwn = !isAsDeclared(pipeline, field);
  const conditions = [
    isOutOfRange(delivered, dialect),
    isOwn && kind === 'date' ? sql`${column} <> ${delivered.value}` : undefined,
    isOwn && (kind === 'timestamp' || kind === 'time')
      ? dialect.hasNanoseconds?.(column)
      : undefined,
  ].flatMap((condition) => condition ?? []);
  return conditions.length > 0 ? anyOf(conditions) : undefined;
}
