import type { Outline } from '../compiler/outline';
import type { SqlVariant } from '../dvpd/sql-texts';
import { isJsonObject, type JsonPath, valueAt } from '../json/json-value';
import { positionAt } from '../json/locate';

/** Where an offset in a user's SQL lies: as a place in the document, and in words. */
export function placeInSql(
  { raw }: Outline,
  path: JsonPath,
  variant: SqlVariant,
  text: string,
  offset: number,
): { place: JsonPath; where: string } {
  const { line, column } = positionAt(text, offset);
  const own = isJsonObject(valueAt(raw, path)) ? [...path, variant] : path;
  const isListed =
    valueAt(raw, [...own, line - 1]) !== undefined && Array.isArray(valueAt(raw, own));
  const what =
    path[0] === 'fields'
      ? `hard rule of ${valueAt(raw, [...path.slice(0, 2), 'field_name'])}`
      : 'query';
  return {
    place: isListed ? [...own, line - 1] : own,
    where: `At ${text.includes('\n') ? `line ${line}, ` : ''}column ${column} of the ${what}`,
  };
}
