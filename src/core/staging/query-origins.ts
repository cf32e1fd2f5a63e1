import { groupBy } from '../collections';
import type { SqlVariant } from '../dvpd/sql-texts';
import { type UserToken, userTokens, withoutComments } from '../sql/user-tokens';
import { type Result, resultsOf, tableFunctions, UNDER_STAR } from './query-results';
import { tablesMeant } from './source-query';
import { folded, lexicalDialect, type NameUse, sqlNames } from './sql-names';

/** As in `object_construct(*)`. A count tells nothing of the values. */
function takesWholeRow(tokens: readonly UserToken[]): boolean {
  return tokens.some(
    ({ key }, at) =>
      key === '*' && tokens[at - 1]?.key === '(' && !/^COUNT/.test(tokens[at - 2]?.key ?? ''),
  );
}

/**
 * For a result column of a query, the stored columns that its value is made of. `columnsOf` gives
 * the one of a name, and all of the table for `*`. An erasure relies on this, so it errs towards
 * too many: names are followed without their scopes, and a whole row counts as each of its columns.
 */
export function queryOrigins<Column>(
  text: string,
  variant: SqlVariant,
  columnsOf: (table: string, column: string) => readonly Column[],
): (result: string) => Column[] {
  const names = sqlNames(text, variant);
  const tokens = withoutComments(userTokens(text, lexicalDialect(variant, text)));
  const results = groupBy(resultsOf(tokens, names.aliasesAt), ({ name }) => name);
  const functions = tableFunctions(tokens, names.functionsAt);
  const uses = new Map(names.columns.map((use) => [use.token.start, use]));
  const tables = new Map(names.tables.map(({ token, id }) => [token.start, id]));
  const stars = names.columns.filter(({ token }) => token.key === '*');
  const stored = (use: NameUse, name: string): Column[] =>
    tablesMeant(use, names).flatMap((table) => columnsOf(table, name));

  return (wanted) => {
    const origins = new Set<Column>();
    const waiting = new Set<Result>();
    const add = (columns: readonly Column[], more: readonly Result[] = []): boolean => {
      for (const column of columns) origins.add(column);
      for (const result of more) waiting.add(result);
      return columns.length + more.length > 0;
    };
    const addRow = (id: string): boolean =>
      add(
        columnsOf(id, '*'),
        results.get(id)?.filter(({ isWhole }) => isWhole),
      );
    const addNamed = (name: string, candidates: readonly Result[]): boolean => {
      if (candidates.some(({ isWhole }) => !isWhole)) return add([], candidates);
      add([], results.get(UNDER_STAR));
      return add(
        stars.flatMap((star) => stored(star, name)),
        candidates,
      );
    };
    const follow = (use: NameUse, result: Result): void => {
      const [name, qualifiers] = [folded(use.token), use.qualifiers.map(folded)];
      if (name === '*') {
        // A star that is an entry of its own is followed by the name that is asked for.
        if (result.name !== '*')
          for (const id of [...tablesMeant(use, names), ...qualifiers]) addRow(id);
        return;
      }
      const isStored = add(stored(use, name));
      if (isStored && qualifiers.length > 0) return;
      const inner = (results.get(name) ?? []).filter(
        (each) => each !== result && each.depth > 0 && !(each.isWhole && isStored),
      );
      if (addNamed(name, inner) || isStored) return;
      // What is left is a table's row, a member of a nested value, or a table function's column.
      for (const id of tables.values()) if (id.split('.').at(-1) === name) addRow(id);
      add(
        qualifiers.flatMap((each) => stored({ ...use, qualifiers: [] }, each)),
        functions,
      );
    };

    const named = results.get(wanted.toLowerCase()) ?? [];
    const outermost = named.filter(({ depth }) => depth === 0);
    if (!addNamed(wanted.toLowerCase(), outermost.length > 0 ? outermost : named))
      add([], functions);
    for (const result of waiting) {
      if (takesWholeRow(result.tokens)) for (const id of tables.values()) addRow(id);
      for (const { start } of result.tokens) {
        const [use, table] = [uses.get(start), tables.get(start)];
        if (use) follow(use, result);
        else if (result.isWhole && result.tokens.length === 1) {
          // In `LATERAL VIEW f(x) a AS b`, what stands before the alias is no table.
          if (table === undefined) add([], functions);
          else addRow(table);
        }
      }
    }
    return [...origins];
  };
}
