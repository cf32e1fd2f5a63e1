import { memoize, unique } from '../collections';
import type { Outline } from '../compiler/outline';
import { plainText, type SqlTexts, sqlTexts, variantsOf } from '../dvpd/sql-texts';
import { valueAt } from '../json/json-value';
import { folded, type NameUse, type SqlNames, sqlNames } from './sql-names';

export const QUERY_PATH = ['data_extraction', 'xvw_query'] as const;

/** A source that is a query over the vault. */
export interface SourceQuery {
  readonly texts: SqlTexts;
  /** The plain text, for showing. */
  readonly text: string;
  /** `schema.name` of each table and view that any of the texts reads. */
  readonly tables: readonly string[];
}

export const sourceQueryOf: (outline: Outline) => SourceQuery | undefined = memoize(({ raw }) => {
  const written = valueAt(raw, QUERY_PATH);
  if (written === undefined || written === null) return undefined;
  const texts = sqlTexts.safeParse(written).data ?? {};
  const ids = variantsOf(texts).flatMap(([variant, text]) =>
    sqlNames(text, variant).tables.map(({ id }) => id),
  );
  return { texts, text: plainText(texts), tables: unique(ids.filter((id) => id.includes('.'))) };
});

/** The id of the table behind a `_current` or `_history` view. Any other id is given back. */
export function viewedTable(id: string, isTable: (id: string) => boolean): string {
  const viewed = id.replace(/_(current|history)$/, '');
  return !isTable(id) && isTable(viewed) ? viewed : id;
}

/** By qualifier, and by scope and qualifier. A column without a qualifier may be of any table. */
const tablesByName = memoize(({ tables }: SqlNames) => {
  const index = new Map<string, Set<string>>();
  for (const { id, alias, scope } of tables) {
    const name = `.${alias ? folded(alias) : id.split('.').at(-1)}`;
    for (const key of ['', name, `${scope}`, `${scope}${name}`])
      index.set(key, (index.get(key) ?? new Set<string>()).add(id));
  }
  return index;
});

/** The ids of the tables that a column may be of: those of its own SELECT, as far as it says. */
export function tablesMeant({ qualifiers, scope }: NameUse, names: SqlNames): string[] {
  const qualifier = qualifiers.at(-1);
  const [index, name] = [tablesByName(names), qualifier ? `.${folded(qualifier)}` : ''];
  return [...(index.get(`${scope}${name}`) ?? index.get(name) ?? [])];
}

/**
 * Table id → the columns that the query reads of it, as `columnsOf` spells them. A view counts as
 * its table. `columnsOf` gives undefined for a table that the project does not have.
 */
export function queryReads(
  query: SourceQuery,
  columnsOf: (id: string) => readonly string[] | undefined,
): Map<string, string[]> {
  const tableOf = (id: string): string => viewedTable(id, (each) => columnsOf(each) !== undefined);
  const named = new Map(query.tables.map((id) => [tableOf(id), new Set<string>()]));
  for (const [variant, text] of variantsOf(query.texts)) {
    const names = sqlNames(text, variant);
    for (const use of names.columns)
      for (const id of tablesMeant(use, names)) named.get(tableOf(id))?.add(folded(use.token));
  }
  return new Map(
    [...named].map(([id, read]) => [
      id,
      (columnsOf(id) ?? []).filter((column) => read.has('*') || read.has(column.toLowerCase())),
    ]),
  );
}
