import { groupBy, unique } from '../collections';
import { allColumns } from '../compiler/columns';
import type { ErasureForms } from '../dialects/erasure-forms';
import { idOf, sourceColumns, stageTable, tableName, WORK_PREFIX } from '../generate/names';
import { anyOf, concatenated, list, type Name, onlyIf, type Sql, sql, text } from '../sql/fragment';
import { join, type Query, select, unionAll } from '../sql/statement';
import { persistentStageOf } from '../staging/persistent-stage';
import { deliveryTables } from './erase-deliveries';
import type { ErasurePlan } from './erasure-plan';
import { isLoaded } from './reach';

const schemaOf = ({ parts }: Name): string => (parts[0] ?? '').toLowerCase();
const texts = (values: readonly string[]): Sql => list(unique(values).map(text));

/**
 * A migration drops nothing, so the database may keep tables and columns that the model no longer
 * has. Only its catalogue knows them: this lists those that are named like an erased column, and
 * every former column of a table that has personal values, since nothing says what it held.
 */
export function leftoversQuery(
  { vault, tables, sources }: ErasurePlan,
  forms: ErasureForms,
): Query {
  const erased = new Set(
    [
      ...[...tables.values()].flat().map(({ name }) => name),
      ...[...sources].flatMap(([pipeline, groups]) =>
        groups.flatMap(({ fields }) =>
          fields.flatMap((field) => sourceColumns(pipeline).get(field) ?? []),
        ),
      ),
    ].map((column) => column.toLowerCase()),
  );
  const known = [
    ...[...vault.tables.values()].filter(isLoaded).flatMap(({ table }) =>
      allColumns(table).map(({ name }) => ({
        table: tableName(table),
        column: name.toLowerCase(),
      })),
    ),
    ...vault.pipelines.flatMap((pipeline) =>
      [...deliveryTables(pipeline), stageTable(pipeline)].flatMap((table) =>
        [...sourceColumns(pipeline).values()].map((column) => ({ table, column })),
      ),
    ),
  ];
  const searched = [
    ...[...tables.keys()].map(tableName),
    ...[...sources.keys()].flatMap((pipeline) => persistentStageOf(pipeline)?.table ?? []),
  ];
  const [searchedIds, searchedBySchema] = [
    new Set(searched.map(idOf)),
    groupBy(searched, schemaOf),
  ];
  const isSuspect = (schema: string): Sql => {
    const names =
      searchedBySchema.get(schema)?.map(({ parts }) => parts.at(-1)?.toLowerCase() ?? '') ?? [];
    const isUsers = sql`left(lower(c.COLUMN_NAME), 4) <> ${text(WORK_PREFIX)}`;
    return anyOf([
      sql`lower(c.COLUMN_NAME) IN (${texts([...erased])})`,
      ...(names.length > 0 ? [sql`(lower(c.TABLE_NAME) IN (${texts(names)}) AND ${isUsers})`] : []),
    ]);
  };
  const place = concatenated(sql`lower(c.TABLE_NAME)`, text('.'), sql`lower(c.COLUMN_NAME)`);
  const isUnknown = (own: typeof known): readonly Sql[] => {
    const places = own
      .filter(({ table, column }) => erased.has(column) || searchedIds.has(idOf(table)))
      .map(({ table, column }) => `${table.parts.at(-1)?.toLowerCase()}.${column}`);
    return onlyIf(places.length > 0, sql`${place} NOT IN (${texts(places)})`);
  };
  return unionAll(
    [...groupBy(known, ({ table }) => schemaOf(table))].map(([schema, own]) =>
      select({
        columns: [
          sql`c.TABLE_SCHEMA AS kept_schema`,
          sql`c.TABLE_NAME AS kept_table`,
          sql`c.COLUMN_NAME AS not_erased`,
        ],
        from: sql`${forms.catalogue(schema)}.COLUMNS AS c`,
        joins: [
          join(
            sql`${forms.catalogue(schema)}.TABLES AS t`,
            sql`t.TABLE_SCHEMA = c.TABLE_SCHEMA`,
            sql`t.TABLE_NAME = c.TABLE_NAME`,
          ),
        ],
        where: [
          sql`lower(c.TABLE_SCHEMA) = ${text(schema)}`,
          sql`t.TABLE_TYPE <> 'VIEW'`,
          isSuspect(schema),
          ...isUnknown(own),
        ],
      }),
    ),
  );
}
