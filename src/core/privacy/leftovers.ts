import { groupBy, unique } from '../collections';
import type { ErasureForms } from '../dialects/erasure-forms';
import { sourceColumns, stageTable, tableName } from '../generate/names';
import { concatenated, list, type Name, onlyIf, type Sql, sql, text } from '../sql/fragment';
import { join, type Query, select, unionAll } from '../sql/statement';
import { deliveryTables } from './erase-deliveries';
import type { ErasurePlan } from './erasure-plan';
import { isLoaded } from './reach';

const schemaOf = ({ parts }: Name): string => (parts[0] ?? '').toLowerCase();
const texts = (values: readonly string[]): Sql => list(unique(values).map(text));

/**
 * A migration drops nothing, so the database may keep tables and columns that the model no longer
 * has. Only its catalogue knows them: this lists those that are named like an erased column.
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
      table.dataColumns.map(({ name }) => ({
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
  const place = concatenated(sql`lower(c.TABLE_NAME)`, text('.'), sql`lower(c.COLUMN_NAME)`);
  const isUnknown = (own: typeof known): readonly Sql[] => {
    const places = own
      .filter(({ column }) => erased.has(column))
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
          sql`lower(c.COLUMN_NAME) IN (${texts([...erased])})`,
          ...isUnknown(own),
        ],
      }),
    ),
  );
}
