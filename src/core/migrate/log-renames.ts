import { idOf, LOADS_TABLE, rejectsTable, rejectsTables } from '../generate/names';
import { caseOf, list, type Name, name, type Sql, sql, text } from '../sql/fragment';
import { commented, insert } from '../sql/statement';
import { DELIVERIES_TABLE } from '../staging/persistent-stage';
import type { ComparedTable, Comparison } from './compare-projects';
import { type Both, both, differs } from './pairing';
import type { ScriptWriter } from './script-writer';
import type { SourcePair } from './source-changes';
import { staysPersistent } from './staging-changes';

/** A load checks its date against the last one that the log has under its name. */
function renameInLog(
  writer: ScriptWriter,
  column: string,
  names: readonly Both<string>[],
  logs: readonly Name[],
): void {
  const renamed = names.filter(({ before, after }) => before !== after);
  if (renamed.length === 0) return;
  const newName = caseOf(
    renamed.map(({ before, after }) => [sql`${name(column)} = ${text(before)}`, text(after)]),
  );
  const isRenamed = sql`${name(column)} IN (${list(renamed.map(({ before }) => text(before)))})`;
  for (const log of logs)
    writer.set(
      `carry the new names into ${idOf(log)}.${column}`,
      log,
      [[column, newName]],
      isRenamed,
    );
}

/**
 * An erasure finds a rejected row's fields by their present names. A quote and a colon meet only at
 * the end of a name, and a second colon keeps two fields that swap names apart.
 */
function renameInRejects(writer: ScriptWriter, { after: pipeline, columns }: SourcePair): void {
  const renamed = columns.kept.filter(
    ({ before, after }) => before.field.name !== after.field.name,
  );
  if (renamed.length === 0 || writer.dialect.limits.isInsertOnly) return;
  const member = (field: string, colons: string): Sql => text(JSON.stringify(field) + colons);
  const replacements = [
    ...renamed.map(
      ({ before, after }) =>
        sql`${member(before.field.name, ': ')}, ${member(after.field.name, ':: ')}`,
    ),
    ...renamed.map(
      ({ after: { field } }) => sql`${member(field.name, ':: ')}, ${member(field.name, ': ')}`,
    ),
  ];
  const json = replacements.reduce(
    (rest, pair) => sql`replace(${rest}, ${pair})`,
    sql`row_values${writer.dialect.byteOrder}`,
  );
  writer.set(
    `carry the new field names into the rejects of ${pipeline.name}`,
    rejectsTable(pipeline),
    [['row_values', json]],
    sql`pipeline = ${text(pipeline.name)}`,
  );
}

/** A source that joins or leaves an environment takes its rejects along, under its older name. */
function moveRejects(writer: ScriptWriter, source: SourcePair): void {
  const tables = both(source, rejectsTable);
  if (!differs(tables, idOf) || writer.dialect.limits.isInsertOnly) return;
  const { columns } = writer.definition('before', tables.before);
  const values = columns.map((column) => [column.name, name(column.name)] as const);
  const where = [sql`pipeline = ${text(source.before.name)}`];
  writer.add(
    'rewrite',
    commented(
      `Move the rejects of ${source.before.name} to ${idOf(tables.after)}`,
      insert(tables.after, values, { from: tables.before, where }),
    ),
    { kind: 'delete', table: tables.before, where },
  );
}

/** Carries the new names of sources, fields and tables into the rows that mention them. */
export function renameInLogs(
  writer: ScriptWriter,
  { sources, pipelines }: Comparison,
  tables: readonly ComparedTable[],
): void {
  const namesOf = (source: SourcePair): Both<string> => both(source, (each) => each.name);
  renameInLog(writer, 'pipeline', sources.filter(staysPersistent).map(namesOf), [DELIVERIES_TABLE]);
  const logs = [LOADS_TABLE, ...rejectsTables(pipelines.after)];
  for (const source of sources) moveRejects(writer, source);
  renameInLog(writer, 'pipeline', sources.map(namesOf), logs);
  for (const source of sources) renameInRejects(writer, source);
  // No load reads the log's table names, so where it cannot be updated they stay.
  if (writer.dialect.limits.isInsertOnly) return;
  renameInLog(
    writer,
    'table_name',
    tables.map((table) => both(table, ({ id }) => id)),
    logs,
  );
}
