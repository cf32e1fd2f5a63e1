import type { Pipeline } from '../core/compiler/pipeline';
import { DIALECT_LABELS } from '../core/dialects/dialect-names';
import { textFor } from '../core/dvpd/sql-texts';
import { sourceColumns } from '../core/generate/names';
import { readColumn } from '../core/generate/source-fields';
import { InputError } from '../core/problem';
import type { Project } from '../core/project/project';
import type { SourceColumn } from '../core/sources/source-table';
import { formatDataType, parseDataType } from '../core/sql/data-type';
import { list, name, type Sql, sql } from '../core/sql/fragment';
import { userSql } from '../core/sql/user-sql';
import { hardRules } from '../core/staging/hard-rules';
import { readableColumns } from '../core/staging/readable-tables';
import { type SourceQuery, tablesMeant } from '../core/staging/source-query';
import { folded, sqlNames } from '../core/staging/sql-names';
import { quoted } from '../core/wording';
import type { Database } from './database';
import { AS_DELIVERED, HELD_BACK, type Load, SANDBOX_SCHEMA } from './kept-delivery';
import { causeOf } from './run-load';

const DESCRIBED = name(SANDBOX_SCHEMA, 'described');

/** The project may be written for another database than the one that runs here. */
async function attempt(
  database: Database,
  what: string,
  ...commands: readonly Sql[]
): Promise<void> {
  try {
    await database.run(...commands);
  } catch (error) {
    const label = DIALECT_LABELS[database.dialect.name];
    // What follows quotes the statement around the user's text.
    const [cause] = causeOf(error).split(/\s+LINE \d+:/);
    throw new InputError(
      `${label} cannot run ${what}: ${cause?.trim().replace(/[^.!?]$/, '$&.')} If it is written for another database, add a text for ${label}.`,
    );
  }
}

/** Tries each rule alone, so that a failure names its field. */
export async function tryHardRules(
  database: Database,
  { pipeline, table }: Pick<Load, 'pipeline' | 'table'>,
): Promise<void> {
  const { name: dialect } = database.dialect;
  for (const [field, { texts }] of hardRules(pipeline)) {
    if (field.mappings.length === 0) continue;
    const rule = userSql(textFor(texts, dialect) ?? '', dialect, 'expression');
    const results = sql`SELECT ${rule} AS result FROM ${table} WHERE ${HELD_BACK} IS NULL`;
    await attempt(
      database,
      `the hard rule of ${field.name} in ${pipeline.name}`,
      sql`SELECT count(result) FROM (${results}) AS results`,
    );
  }
}

/** The result of a source query is its delivery. */
export async function keepQueryResult(
  database: Database,
  { pipeline, table }: { pipeline: Pipeline; table: Load['table'] },
  { texts }: SourceQuery,
): Promise<Pick<Load, 'rows' | 'misfits' | 'misfitCount'>> {
  const { name: dialect } = database.dialect;
  const columns = [
    ...[...sourceColumns(pipeline).keys()].map((field) =>
      readColumn(pipeline, field, database.dialect),
    ),
    ...[HELD_BACK, AS_DELIVERED].map((column) => sql`CAST(NULL AS TEXT) AS ${column}`),
  ];
  await attempt(
    database,
    `the query of ${pipeline.name}`,
    sql`DROP TABLE IF EXISTS ${table}`,
    sql`CREATE TABLE ${table} AS SELECT ${list(columns)} FROM ${userSql(textFor(texts, dialect) ?? '', dialect, 'query')} AS result`,
  );
  const [rows = 0] = await database.numbers(sql`SELECT count(*) FROM ${table}`);
  return { rows, misfits: [], misfitCount: 0 };
}

/** By the name in the result: the declared type of each stored column that the query passes on. */
function passedTypes(project: Project, text: string, database: Database): Map<string, string> {
  const names = sqlNames(text, database.dialect.name);
  return new Map(
    names.columns.flatMap((use) =>
      (use.result ? tablesMeant(use, names) : [])
        .flatMap((id) => readableColumns(project, id) ?? [])
        .filter((column) => [column.name, '*'].includes(folded(use.token)))
        .map((column) => [use.alias ? folded(use.alias) : column.name, column.type] as const),
    ),
  );
}

/** The columns of a query, which is planned and not run. */
export async function describeQuery(
  database: Database,
  project: Project,
  text: string,
): Promise<SourceColumn[]> {
  const query = userSql(text, database.dialect.name, 'query');
  await attempt(
    database,
    'the query',
    sql`DROP VIEW IF EXISTS ${DESCRIBED}`,
    sql`CREATE VIEW ${DESCRIBED} AS ${query}`,
  );
  const rows =
    await database.rows(sql`SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
    FROM information_schema.columns WHERE table_schema = 'sandbox' AND table_name = 'described' ORDER BY ordinal_position`);
  await database.run(sql`DROP VIEW ${DESCRIBED}`);
  const passed = passedTypes(project, text, database);
  const { columns, given } = sqlNames(text, database.dialect.name);
  const isNamed = (column: string): boolean =>
    given.has(column) ||
    passed.has(column) ||
    columns.some(({ result }) => result && [column, '*'].includes(folded(result)));
  return rows.map(([written, native, length, precision, scale], at) => {
    const column = (written ?? '').toLowerCase();
    if (!isNamed(column))
      throw new InputError(
        `Column ${at + 1} of the query needs a name of its own. Give it one with AS.`,
      );
    const size = length
      ? `(${length})`
      : native === 'numeric' && precision
        ? `(${precision},${scale})`
        : '';
    const found = parseDataType(
      /HUGEINT|UBIGINT/.test(native ?? '') ? 'DECIMAL(38,0)' : `${native}${size}`,
    );
    if (!found)
      throw new InputError(
        `${quoted(column)} is of the type ${native}, which no field can have. Cast it in the query.`,
      );
    const stored = parseDataType(passed.get(column) ?? '');
    return {
      name: column,
      type: formatDataType(found.kind === 'text' && stored?.kind === 'text' ? stored : found),
    };
  });
}
