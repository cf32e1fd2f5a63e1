import { allColumns } from '../core/compiler/columns';
import type { Table } from '../core/compiler/outline';
import { tableName } from '../core/generate/names';
import { cast, list, name, type Sql, sql } from '../core/sql/fragment';
import { TEXT } from '../core/sql/type-fit';
import { PERSISTENT_SCHEMA } from '../core/staging/persistent-stage';
import type { Database } from './database';
import { SANDBOX_SCHEMA } from './kept-delivery';

const STAYING = [PERSISTENT_SCHEMA, SANDBOX_SCHEMA, 'main', 'public', 'information_schema'];

/** Leaves only the persistent stage, as after the loss of a warehouse. */
export async function dropVault(database: Database): Promise<void> {
  const schemas = await database.rows(
    sql`SELECT DISTINCT schema_name FROM information_schema.schemata WHERE left(schema_name, 3) <> 'pg_'`,
  );
  const tables =
    await database.rows(sql`SELECT table_schema, table_name FROM information_schema.tables
    WHERE table_schema IN ('main', 'public') AND table_type = 'BASE TABLE'`);
  await database.run(
    ...schemas.flatMap(([schema]) =>
      schema && !STAYING.includes(schema) ? sql`DROP SCHEMA ${name(schema)} CASCADE` : [],
    ),
    ...tables.map((parts) => sql`DROP TABLE ${name(...parts.map(String))} CASCADE`),
  );
}

/** A load that fails takes a number too, so the numbers of the loads are no part of the history. */
function historyOf(table: Table): Sql {
  const columns = allColumns(table).filter((column) => column.class !== 'meta_load_process_id');
  const texts = columns.map(
    (column) => sql`${cast(name(column.name), TEXT)} AS ${name(column.name)}`,
  );
  return sql`SELECT ${list(texts)} FROM ${tableName(table)}`;
}

/** Copies every table. The function that it gives names those which differ by then. */
export async function rememberHistory(database: Database): Promise<() => Promise<string[]>> {
  const copies = [...database.tables.values()].map((table, at) => ({
    table,
    copy: name(SANDBOX_SCHEMA, `history_${at}`),
  }));
  for (const { table, copy } of copies)
    await database.run(
      sql`DROP TABLE IF EXISTS ${copy}`,
      sql`CREATE TABLE ${copy} AS ${historyOf(table)}`,
    );
  return async () => {
    const differing: string[] = [];
    for (const { table, copy } of copies) {
      const [then, now] = [sql`SELECT * FROM ${copy}`, historyOf(table)];
      const [count] = await database.numbers(
        sql`SELECT count(*) FROM ((${then} EXCEPT ALL ${now}) UNION ALL (${now} EXCEPT ALL ${then})) AS differences`,
      );
      if (count) differing.push(table.name);
      await database.run(sql`DROP TABLE ${copy}`);
    }
    return differing;
  };
}
