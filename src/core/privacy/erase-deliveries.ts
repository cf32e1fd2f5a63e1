import type { Field } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { textFor } from '../dvpd/sql-texts';
import { constantValue } from '../generate/constants';
import { conventionsOf } from '../generate/conventions';
import { asKey, convert } from '../generate/conversion';
import type { TypedValue } from '../generate/hash-sql';
import { jsonObject } from '../generate/load-log';
import {
  hasLandingTable,
  idOf,
  REJECTS_TABLE,
  sourceColumns,
  sourceTable,
} from '../generate/names';
import { asDelivered, deliveredValue } from '../generate/source-fields';
import type { Assignment } from '../generate/technical-columns';
import {
  aliased,
  allOf,
  anyOf,
  cast,
  type Name,
  nested,
  type Sql,
  sql,
  text,
} from '../sql/fragment';
import { setColumns } from '../sql/set-columns';
import { commented, type Statement, select } from '../sql/statement';
import { TEXT } from '../sql/type-fit';
import { userSql } from '../sql/user-sql';
import { persistentStageOf } from '../staging/persistent-stage';
import { type FieldGroup, keyInputs, type RowKey } from './delivered-fields';
import { keyPart, type PersonKeys } from './person-keys';

/** For a caller that keeps deliveries in further tables: the statements that erase them there. */
export type CopyEraser = (step: {
  readonly pipeline: Pipeline;
  readonly nulls: readonly Assignment[];
  readonly isErased: Sql;
  inJson(json: Sql): Sql;
}) => Statement[];

/** The tables of ours that keep a pipeline's rows as they were delivered. */
export function deliveryTables(pipeline: Pipeline): Name[] {
  const kept = persistentStageOf(pipeline);
  return [
    ...(hasLandingTable(pipeline) ? [sourceTable(pipeline)] : []),
    ...(kept ? [kept.table] : []),
  ];
}

/** A field's value in a row that has the delivered columns. */
function fieldValue(
  pipeline: Pipeline,
  field: Field,
  relation: string,
  dialect: Dialect,
): TypedValue {
  if (field.constant !== undefined) return constantValue(field.constant, relation, dialect);
  const { value, type } = deliveredValue(pipeline, field, dialect);
  if (!field.hardRule) return { value, type };
  const result = userSql(textFor(field.hardRule, dialect.name) ?? '', dialect.name, 'expression');
  return { value: type.kind === 'text' ? cast(result, TEXT) : result, type };
}

/** The row's key is made as a load makes it, and compared whole. */
function isPersons(
  keys: PersonKeys,
  pipeline: Pipeline,
  { table, parts, directField }: RowKey,
): Sql {
  const { dialect } = keys;
  if (directField) {
    const delivered = asKey(fieldValue(pipeline, directField, '', dialect), false, dialect);
    const { type } = conventionsOf(table.profile).key;
    const { value } = convert(delivered, type, dialect);
    return keys.has(table, type.kind === 'text' ? sql`${value}${dialect.byteOrder}` : value);
  }
  const values = parts.map(({ field, mapping, column, table: home }) => {
    const source = fieldValue(pipeline, field, mapping.relations[0] ?? '', dialect);
    return { ...keyPart(home, column, source, dialect), source };
  });
  // A part that does not fit reads as NULL, which a composite key may really have.
  const fitting = values
    .filter(({ mayFail }) => mayFail && values.length > 1)
    .map(({ value, source }) =>
      anyOf([sql`${value} IS NOT NULL`, sql`${asKey(source, false, dialect).value} IS NULL`]),
    );
  return allOf([keys.hasParts(table, values), ...fitting]);
}

/** Built anew from the fields that may stay, so that the value of one which has left the model goes too. */
function withoutValues(
  { dialect, forms }: PersonKeys,
  pipeline: Pipeline,
  json: Sql,
  { fields }: FieldGroup,
): Sql {
  const erased = new Set(fields);
  return jsonObject(
    dialect,
    [...sourceColumns(pipeline).keys()].map((field) => [
      field.name,
      erased.has(field) ? cast(sql`NULL`, TEXT) : forms.member(json, field.name),
    ]),
  );
}

function eraseRejects(
  keys: PersonKeys,
  pipeline: Pipeline,
  group: FieldGroup,
  isErased: Sql,
): Statement {
  const { dialect, forms } = keys;
  const columns = keyInputs(pipeline, group.keys).map((field) => {
    const { type } = deliveredValue(pipeline, asDelivered(field), dialect);
    const { value } = convert(
      { value: forms.member(sql`row_values`, field.name), type: TEXT },
      type,
      dialect,
    );
    return aliased(value, sourceColumns(pipeline).get(field) ?? field.name);
  });
  const isOwn = (column: Sql): Sql => sql`${column} = ${text(pipeline.name)}`;
  const rows = select({
    columns: [sql`row_values${dialect.byteOrder} AS xvw_row_values`, ...columns],
    from: REJECTS_TABLE,
    where: [isOwn(sql`pipeline`)],
  });
  return {
    kind: 'update',
    comment: `${pipeline.name}: the same in its rejects, whichever table rejected the row`,
    table: REJECTS_TABLE,
    source: select({
      isDistinct: true,
      columns: [sql`xvw_row_values`],
      from: sql`${nested(rows)} AS xvw_rejected`,
      where: [isErased],
    }),
    set: [['row_values', withoutValues(keys, pipeline, sql`target.row_values`, group)]],
    where: [
      isOwn(sql`target.pipeline`),
      sql`target.row_values${dialect.byteOrder} = source.xvw_row_values`,
    ],
  };
}

/** The rows stay: they may hold other people, and a full extract without one would mean a deletion. */
export function eraseDeliveries(keys: PersonKeys, inCopies?: CopyEraser): Statement[] {
  return [...keys.plan.sources].flatMap(([pipeline, groups]) =>
    groups.flatMap((group) => {
      const isErased = anyOf(group.keys.map((key) => isPersons(keys, pipeline, key)));
      const nulls = group.fields.map(
        (field) => [sourceColumns(pipeline).get(field) ?? field.name, sql`NULL`] as const,
      );
      const inJson = (json: Sql): Sql => withoutValues(keys, pipeline, json, group);
      return [
        ...deliveryTables(pipeline).map((table) =>
          commented(`${idOf(table)}: erase the values`, setColumns(table, nulls, [isErased])),
        ),
        eraseRejects(keys, pipeline, group, isErased),
        ...(inCopies?.({ pipeline, nulls, isErased, inJson }) ?? []),
      ];
    }),
  );
}
