import { batchesOf } from '../collections';
import { createSchemas } from '../generate/ddl-statements';
import { idOf, LAYOUTS_TABLE } from '../generate/names';
import { allOf, anyOf, type Name, name, nested, type Sql, sql, text } from '../sql/fragment';
import { type CreateTable, exists, insert, notExists, select, unionAll } from '../sql/statement';
import { DELIVERIES_TABLE } from '../staging/persistent-stage';
import type { Comparison } from './compare-projects';
import type { Both } from './pairing';
import type { ScriptWriter } from './script-writer';
import { layoutsIn } from './table-layouts';

// The two projects do not tell what still earlier ones have left in the database. So each migration
// notes the layouts that it leaves there, and a later one takes up only a table that fits.

const NOTES_PER_INSERT = 100;

function isNotNoted(table: Name, layout: string): Sql {
  const isOwn = sql`table_name = ${text(idOf(table))}`;
  const latest = select({ columns: [sql`max(migration)`], from: LAYOUTS_TABLE, where: [isOwn] });
  return notExists(
    LAYOUTS_TABLE,
    isOwn,
    sql`layout = ${text(layout)}`,
    sql`migration = ${nested(latest)}`,
  );
}

/** A condition. Without a catalogue, a table that is missing is created, and so is empty and fits. */
function isThere(writer: ScriptWriter, definition: CreateTable): Sql {
  const { limits, syntax } = writer.dialect;
  const { table, columns } = definition;
  const [schema = '', own = ''] = table.parts.map((part) => part.toLowerCase());
  if (!limits.hasNoCatalogue) {
    return exists(
      sql`${syntax.catalogue(schema)}.TABLES`,
      sql`lower(TABLE_SCHEMA) = ${text(schema)}`,
      sql`lower(TABLE_NAME) = ${text(own)}`,
    );
  }
  writer.add('check', definition);
  const retyped = columns.map(
    (column) => sql`typeof(first(${name(column.name)})) <> typeof(CAST(NULL AS ${column.type}))`,
  );
  return nested(select({ columns: [anyOf([sql`count(*) > 0`, ...retyped])], from: table }));
}

function noteLayouts(writer: ScriptWriter, notes: readonly (readonly [Name, string])[]): void {
  const next = select({
    columns: [sql`coalesce(max(migration), 0) + 1 AS migration`],
    from: LAYOUTS_TABLE,
  });
  for (const batch of batchesOf(notes, NOTES_PER_INSERT)) {
    const rows = batch.map(([table, layout]) =>
      select({
        columns: [sql`${text(idOf(table))} AS table_name`, sql`${text(layout)} AS layout`],
      }),
    );
    const values = ['migration', 'table_name', 'layout'].map((each) => [each, name(each)] as const);
    writer.add('check', {
      ...insert(LAYOUTS_TABLE, values, {
        from: sql`${nested(unionAll(rows))} AS noted`,
        joins: [{ kind: 'cross', table: sql`${nested(next)} AS this` }],
      }),
      comment: 'Note the layouts, for a later model that has one of these tables again',
    });
  }
}

/**
 * Stops the script, before it changes anything, at a table that is new to the model but not to the
 * database. `owned` are the tables of the two models, and `left` those that stay under their names.
 */
export function checkReturningTables(
  writer: ScriptWriter,
  { pipelines, tables }: Comparison,
  owned: Both<readonly Name[]>,
  { created, left }: { readonly created: readonly Name[]; readonly left: readonly Name[] },
): void {
  const { dialect } = writer;
  const layouts = {
    before: layoutsIn(pipelines.before, dialect),
    after: layoutsIn(pipelines.after, dialect),
  };
  const layoutOf = (side: keyof Both<unknown>, table: Name): string =>
    layouts[side](writer.definition(side, table));
  const earlier = new Map(owned.before.map((table) => [idOf(table), layoutOf('before', table)]));
  const filled = new Set(tables.flatMap(({ splits }) => splits.map(({ id }) => id)));
  // The list of deliveries is the same for every model, and another environment may have made it.
  const unknown = created.filter(
    (table) => !earlier.has(idOf(table)) && table !== DELIVERIES_TABLE,
  );

  if (unknown.length > 0)
    writer.add(
      'check',
      createSchemas(
        unknown.flatMap(({ parts }) => parts.slice(0, 1)),
        dialect,
      ),
    );
  for (const table of unknown) {
    const [id, found] = [idOf(table), isThere(writer, writer.definition('after', table))];
    const stop = (condition: Sql, cause: string): void =>
      writer.add('check', {
        kind: 'guard',
        condition,
        message: `The migration is stopped: the database has ${id} already, ${cause}`,
      });
    if (filled.has(id))
      stop(found, 'and the split would copy history into it. Rename it and drop its views.');
    else
      stop(
        allOf([found, isNotNoted(table, layoutOf('after', table))]),
        'and its columns or keys may be other than this model’s. Rename it and drop its views, or migrate from a project that has it as it was last loaded.',
      );
  }
  noteLayouts(writer, [
    ...left.map((table) => [table, layoutOf('before', table)] as const),
    ...owned.after
      .map((table) => [table, layoutOf('after', table)] as const)
      .filter(([table, layout]) => earlier.get(idOf(table)) !== layout),
  ]);
}
