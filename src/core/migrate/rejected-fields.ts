import { REJECTS_TABLE } from '../generate/names';
import { type Sql, sql, text } from '../sql/fragment';
import type { ScriptWriter } from './script-writer';
import type { SourcePair } from './source-changes';

/**
 * An erasure finds a rejected row's fields by their present names. A quote and a colon meet only at
 * the end of a name, and a second colon keeps two fields that swap names apart.
 */
export function renameInRejects(
  writer: ScriptWriter,
  { after: pipeline, columns }: SourcePair,
): void {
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
    REJECTS_TABLE,
    [['row_values', json]],
    sql`pipeline = ${text(pipeline.name)}`,
  );
}
