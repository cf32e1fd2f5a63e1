import type { Outline } from '../compiler/outline';
import { variantsOf, writtenSqlTexts } from '../dvpd/sql-texts';
import type { JsonEdit } from '../json/edit-json';
import { QUERY_PATH, sourceQueryOf } from './source-query';
import { type Replacement, replaced, spelled, sqlNames } from './sql-names';

export function queriesOpenSchema(outline: Outline): boolean {
  return sourceQueryOf(outline)?.tables.some((id) => id.includes('${')) ?? false;
}

/** Fills in the quoted schema names of a source query. A value stays a name, whatever it holds. */
export function filledQuery(outline: Outline, fill: (schema: string) => string): JsonEdit[] {
  if (!queriesOpenSchema(outline)) return [];
  const texts = variantsOf(sourceQueryOf(outline)?.texts ?? {}).map(([variant, text]) => {
    const schemas = sqlNames(text, variant).tables.flatMap(({ qualifiers }) => qualifiers);
    const replacements = schemas
      .filter((schema) => schema.text.includes('${'))
      .map(
        ({ start, end, text: schema }): Replacement => [
          start,
          end,
          spelled(fill(schema), variant, text),
        ],
      );
    return [variant, replaced(text, replacements)];
  });
  return [{ path: QUERY_PATH, set: writtenSqlTexts(Object.fromEntries(texts)) }];
}
