import { groupBy } from '../collections';
import type { SqlVariant } from '../dvpd/sql-texts';
import { isIdentifier, type UserToken, userTokens, withoutComments } from '../sql/user-tokens';
import { tablesMeant } from './source-query';
import { folded, lexicalDialect, type NameUse, sqlNames } from './sql-names';

/** One entry of a select list. */
interface Result {
  name: string;
  readonly depth: number;
  readonly tokens: UserToken[];
}

const ENDS_LIST = /^(FROM|WHERE|UNION|INTERSECT|EXCEPT|MINUS)$/;

function selectList(tokens: readonly UserToken[], start: number, depth: number): Result[] {
  const results: Result[] = [{ name: '', depth, tokens: [] }];
  for (let at = start; at < tokens.length; at++) {
    const [before, token, last] = [tokens[at - 1], tokens[at], results.at(-1)];
    if (!token || !last || token.depth < depth) break;
    const isOuter = token.depth === depth;
    // Neither `IS DISTINCT FROM` nor `* EXCEPT (…)` ends the list.
    if (isOuter && ENDS_LIST.test(token.key) && !/^(DISTINCT|\*)$/.test(before?.key ?? '')) break;
    if (isOuter && token.key === 'FROM' && before?.key === '*') break;
    if (isOuter && token.key === ',') results.push({ name: '', depth, tokens: [] });
    else {
      last.tokens.push(token);
      last.name = isIdentifier(token) || token.key === '*' ? folded(token) : '';
    }
  }
  return results;
}

function resultsOf(tokens: readonly UserToken[]): Result[] {
  const latest = new Map<number, Result[]>();
  return tokens.flatMap(({ key, depth }, at) => {
    if (key !== 'SELECT') return [];
    const list = selectList(tokens, at + 1, depth);
    const lead = tokens.slice(Math.max(0, at - 3), at).map((token) => token.key);
    // The first query of a union names the columns of all.
    if (/(UNION|INTERSECT|EXCEPT|MINUS)( ALL| DISTINCT)?( \()?$/.test(lead.join(' ')))
      for (const [index, result] of list.entries())
        result.name = latest.get(depth)?.[index]?.name ?? result.name;
    latest.set(depth, list);
    return list;
  });
}

/**
 * For a result column of a query, the stored columns that its value is made of. Names are followed
 * through named and nested queries without their scopes, so a namesake may add an origin.
 */
export function queryOrigins<Column>(
  text: string,
  variant: SqlVariant,
  columnOf: (table: string, column: string) => Column | undefined,
): (result: string) => Column[] {
  const names = sqlNames(text, variant);
  const tokens = withoutComments(userTokens(text, lexicalDialect(variant, text)));
  const results = groupBy(resultsOf(tokens), ({ name }) => name);
  const uses = new Map(names.columns.map((use) => [use.token.start, use]));
  const stars = names.columns.filter(({ token }) => token.key === '*');
  const stored = (use: NameUse, name: string): Column[] =>
    tablesMeant(use, names).flatMap((table) => columnOf(table, name) ?? []);

  return (wanted) => {
    const origins = new Set<Column>();
    const waiting = new Set<Result>();
    const follow = (name: string, candidates: readonly Result[]): void => {
      for (const result of candidates) waiting.add(result);
      if (candidates.length === 0)
        for (const column of stars.flatMap((star) => stored(star, name))) origins.add(column);
    };
    const named = results.get(wanted.toLowerCase()) ?? [];
    const outermost = named.filter(({ depth }) => depth === 0);
    follow(wanted.toLowerCase(), outermost.length > 0 ? outermost : named);
    for (const result of waiting) {
      for (const use of result.tokens.flatMap(({ start }) => uses.get(start) ?? [])) {
        const name = folded(use.token);
        const found = stored(use, name);
        for (const column of found) origins.add(column);
        const inner = results.get(name)?.filter((each) => each !== result && each.depth > 0) ?? [];
        if (name !== '*' && (found.length === 0 || use.qualifiers.length === 0))
          follow(name, inner);
      }
    }
    return [...origins];
  };
}
