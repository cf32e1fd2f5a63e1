import type { Outline, Table } from '../compiler/outline';
import { variantsOf } from '../dvpd/sql-texts';
import type { Project } from '../project/project';
import { sourceQueryOf } from '../staging/source-query';
import { folded, sqlNames } from '../staging/sql-names';

/** The fields of a source query that hold stored keys of the hub or link, under any name. */
export function storedKeyFields({ vault }: Project, outline: Outline, table: Table): string[] {
  const query = sourceQueryOf(outline);
  if (!query || !('keyColumn' in table)) return [];
  const inLinks = (vault.children.get(table.id) ?? []).flatMap(({ table: child }) =>
    child.stereotype === 'lnk'
      ? child.parents.filter(({ hub }) => hub.id === table.id).map(({ column }) => column)
      : [],
  );
  const holders = new Set([table.keyColumn, ...inLinks].map((column) => column.toLowerCase()));
  for (const [variant, text] of variantsOf(query.texts)) {
    for (const { token, result } of sqlNames(text, variant).columns)
      if (result && holders.has(folded(token))) holders.add(folded(result));
  }
  return outline.fields.map(({ name }) => name).filter((name) => holders.has(name.toLowerCase()));
}
