import { groupBy, unique } from '../collections';
import type { Field } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { textFor } from '../dvpd/sql-texts';
import { constantValue } from '../generate/constants';
import { conventionsOf } from '../generate/conventions';
import { asKey, convert } from '../generate/conversion';
import type { TypedValue } from '../generate/hash-sql';
import { jsonObject } from '../generate/load-log';
import { hasLandingTable, idOf, rejectsTable, sourceColumns, sourceTable } from '../generate/names';
import { asDelivered, deliveredValue } from '../generate/source-fields';
import type { Assignment } from '../generate/technical-columns';
import {
  aliased,
  allOf,
  anyOf,
  cast,
  type Name,
  name,
  nested,
  onlyIf,
  type Sql,
  sql,
  text,
} from '../sql/fragment';
import { setColumns } from '../sql/set-columns';
import { commented, type Statement, select } from '../sql/statement';
import { TEXT } from '../sql/type-fit';
import { userSql } from '../sql/user-sql';
import { isPersistent, persistentStageOf, persistentTable } from '../staging/persistent-stage';
import { identity, keyInputs, type RowKey } from './delivered-fields';
import { type Former, keysOfFormer } from './former-columns';
import { olderGroups } from './incomplete-keys';
import { keyPart, type PersonKeys } from './person-keys';
import { ownsRejects } from './vault-versions';

/** For a caller that keeps deliveries in further tables: the statements that erase them there. */
export type CopyEraser = (step: {
  readonly pipeline: Pipeline;
  readonly nulls: readonly Assignment[];
  readonly isErased: Sql;
  inJson(json: Sql): Sql;
}) => Statement[];

/** The tables of ours that keep a pipeline's rows as they were delivered. */
function deliveryTables(pipeline: Pipeline): Name[] {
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
  fields: readonly Field[],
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
  fields: readonly Field[],
  inputs: readonly Field[],
  isErased: Sql,
): Statement {
  const { dialect, forms } = keys;
  const columns = unique(inputs).map((field) => {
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
    from: rejectsTable(pipeline),
    where: [isOwn(sql`pipeline`)],
  });
  return {
    kind: 'update',
    comment: `${pipeline.name}: the same in its rejects, whichever table rejected the row`,
    table: rejectsTable(pipeline),
    source: select({
      isDistinct: true,
      columns: [sql`xvw_row_values`],
      from: sql`${nested(rows)} AS xvw_rejected`,
      where: [isErased],
    }),
    set: [['row_values', withoutValues(keys, pipeline, sql`target.row_values`, fields)]],
    where: [
      isOwn(sql`target.pipeline`),
      sql`target.row_values${dialect.byteOrder} = source.xvw_row_values`,
    ],
  };
}

/** The personal fields that have left each source, grouped by the keys that say whose they are. */
export function formerInDeliveries(keys: PersonKeys, former: Former) {
  return [...former.fields].flatMap(([pipeline, fields]) => {
    const owned = fields
      .filter(({ isPersonal }) => isPersonal)
      .map((field) => ({ field, keys: keysOfFormer(pipeline, field, keys.plan.reach) }))
      .filter((each) => each.keys.length > 0);
    const [place] = isPersistent(pipeline) ? keys.placesOf(persistentTable(pipeline)) : [];
    return [...groupBy(owned, (each) => each.keys.map(identity).join()).values()].map((group) => ({
      pipeline,
      place,
      keys: unique(group[0].keys),
      columns: group.flatMap(({ field }) => field.column ?? []),
    }));
  });
}

/** The rows stay: they may hold other people, and a full extract without one would mean a deletion. */
export function eraseDeliveries(
  keys: PersonKeys,
  former: Former,
  earlier: readonly PersonKeys[],
  inCopies?: CopyEraser,
): Statement[] {
  const isAnyPersons = (known: PersonKeys, pipeline: Pipeline, rowKeys: readonly RowKey[]): Sql =>
    anyOf(rowKeys.map((key) => isPersons(known, pipeline, key)));
  const columnOf = (pipeline: Pipeline, field: Field): string =>
    sourceColumns(pipeline).get(field) ?? field.name;
  const nulled = (columns: readonly string[]) => columns.map((each) => [each, sql`NULL`] as const);
  const erase = (
    table: Name | undefined,
    columns: readonly string[],
    isErased: Sql,
  ): Statement[] =>
    table && columns.length > 0
      ? [
          commented(
            `${idOf(table)}: erase the values`,
            setColumns(table, nulled(columns), [isErased]),
          ),
        ]
      : [];
  const eraseFields = (
    pipeline: Pipeline,
    fields: readonly Field[],
    inputs: readonly Field[],
    isErased: Sql,
  ): Statement[] => {
    const columns = fields.map((field) => columnOf(pipeline, field));
    const places = deliveryTables(pipeline).flatMap((table) => keys.placesOf(table));
    const inRejects = eraseRejects(keys, pipeline, fields, inputs, isErased);
    return [
      ...places.flatMap((place) => erase(place, columns, isErased)),
      ...onlyIf(ownsRejects(keys.version, pipeline), inRejects),
    ];
  };

  const left = formerInDeliveries(keys, former);
  const leftIn = groupBy(left, ({ pipeline }) => pipeline);
  // These two come first, while the rows still have their keys.
  const ofFormer = left.flatMap(({ pipeline, place, columns, keys: rowKeys }) => {
    const isErased = isAnyPersons(keys, pipeline, rowKeys);
    return [
      ...erase(
        place,
        columns.map(({ name }) => name),
        isErased,
      ),
      ...eraseFields(pipeline, [], keyInputs(pipeline, rowKeys), isErased),
    ];
  });
  const ofEarlier = earlier.flatMap((older) =>
    olderGroups(older, keys).flatMap(({ pipeline, fields, gained, keys: rowKeys }) => {
      const isErased = allOf([
        anyOf(gained.map((field) => sql`${name(columnOf(pipeline, field))} IS NULL`)),
        isAnyPersons(older, pipeline, rowKeys),
      ]);
      return [
        ...(leftIn.get(pipeline) ?? []).flatMap(({ place, columns }) =>
          erase(
            place,
            columns.map((column) => column.name),
            isErased,
          ),
        ),
        ...eraseFields(pipeline, fields, [...keyInputs(pipeline, rowKeys), ...gained], isErased),
      ];
    }),
  );
  const ofModel = [...keys.plan.sources].flatMap(([pipeline, groups]) =>
    groups.flatMap(({ fields, keys: rowKeys }) => {
      const isErased = isAnyPersons(keys, pipeline, rowKeys);
      const nulls = nulled(fields.map((field) => columnOf(pipeline, field)));
      const inJson = (json: Sql): Sql => withoutValues(keys, pipeline, json, fields);
      return [
        ...eraseFields(pipeline, fields, keyInputs(pipeline, rowKeys), isErased),
        ...(inCopies?.({ pipeline, nulls, isErased, inJson }) ?? []),
      ];
    }),
  );
  return [...ofFormer, ...ofEarlier, ...ofModel];
}
