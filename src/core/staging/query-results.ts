import { isIdentifier, type UserToken } from '../sql/user-tokens';
import { folded } from './sql-names';

/** One entry of a select list, or another thing that gives a column its name. */
export interface Result {
  name: string;
  readonly depth: number;
  readonly tokens: UserToken[];
  /** It is a row of what `tokens` give, or a column of it that cannot be told. */
  readonly isWhole?: boolean;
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

/** The name of an entry that stands for one of the columns of a star. */
export const UNDER_STAR = '*?';

const hasStar = (list: readonly Result[]): boolean => list.some(({ name }) => name === '*');

/** The first query of a union names the columns of all. A star in only one hides which is which. */
function namedAfter(first: readonly Result[], own: Result[]): Result[] {
  if (hasStar(first))
    return hasStar(own) ? own : own.map((each) => ({ ...each, name: UNDER_STAR }));
  if (!hasStar(own))
    return own.map((each, at) => ({ ...each, name: first[at]?.name ?? each.name }));
  return first.map((each) => ({ ...each, tokens: own.flatMap(({ tokens }) => tokens) }));
}

/** By the position of their SELECT. */
function selectLists(tokens: readonly UserToken[]): Map<number, Result[]> {
  const latest = new Map<number, Result[]>();
  const lists = new Map<number, Result[]>();
  for (const [at, { key, depth }] of tokens.entries()) {
    if (key !== 'SELECT') continue;
    const own = selectList(tokens, at + 1, depth);
    const lead = tokens.slice(Math.max(0, at - 3), at).map((token) => token.key);
    const isUnited = /(UNION|INTERSECT|EXCEPT|MINUS)( ALL| DISTINCT)?( \()?$/.test(lead.join(' '));
    const list = isUnited ? namedAfter(latest.get(depth) ?? own, own) : own;
    if (!isUnited) latest.set(depth, list);
    lists.set(at, list);
  }
  return lists;
}

/** In `* REPLACE (x AS a)` and `* RENAME x AS a`, each name is an entry of its own. */
function withReplacements(entry: Result): Result[] {
  const at = entry.tokens.findIndex(({ key }) => /^(EXCEPT|EXCLUDE|REPLACE|RENAME)$/.test(key));
  const isStar =
    entry.tokens[at - 1]?.key === '*' && (at === 1 || entry.tokens[at - 2]?.key === '.');
  if (!isStar) return [entry];
  const tokens = entry.tokens.slice(at);
  const names = tokens.filter((_, index) => tokens[index - 1]?.key === 'AS');
  return names.map((name) => ({ name: folded(name), depth: entry.depth, tokens }));
}

/** For the position of each parenthesis, that of its partner. */
function partnersIn(tokens: readonly UserToken[]): Map<number, number> {
  const partners = new Map<number, number>();
  const open: number[] = [];
  for (const [at, { key }] of tokens.entries()) {
    if (key === '(') open.push(at);
    const start = key === ')' ? open.pop() : undefined;
    if (start !== undefined) partners.set(start, at).set(at, start);
  }
  return partners;
}

/** A table, subquery or function in a FROM, or a named query. Its tokens are `from` up to `to`. */
interface Relation {
  readonly alias: UserToken;
  readonly from: number;
  readonly to: number;
  /** The names in `alias (a, b)`. */
  readonly columns: readonly UserToken[];
}

function relationsIn(tokens: readonly UserToken[], aliases: ReadonlySet<number>): Relation[] {
  const partners = partnersIn(tokens);
  const keyAt = (at: number): string | undefined => tokens[at]?.key;
  return tokens.flatMap((alias, at): Relation | [] => {
    if (!isIdentifier(alias)) return [];
    const listEnd = keyAt(at + 1) === '(' ? partners.get(at + 1) : undefined;
    const columns = listEnd === undefined ? [] : tokens.slice(at + 2, listEnd).filter(isIdentifier);
    if (!aliases.has((columns[0] ?? alias).start)) return [];
    const next = (listEnd ?? at) + 1;
    const body = [1, 2, 3].map((step) => next + step).find((each) => keyAt(each) === '(');
    if (
      keyAt(next) === 'AS' &&
      body !== undefined &&
      /^(WITH|RECURSIVE|,)$/.test(keyAt(at - 1) ?? '')
    )
      return { alias, columns, from: body, to: partners.get(body) ?? body };
    let last = at - (keyAt(at - 1) === 'AS' ? 2 : 1);
    if (keyAt(last) === 'ORDINALITY') last -= 2;
    return { alias, columns, from: partners.get(last) ?? last, to: last };
  });
}

/**
 * All that gives a value a name: the entries of select lists, the column lists after an alias, and
 * an alias itself, which stands for a whole row. `aliases` has their offsets.
 */
export function resultsOf(tokens: readonly UserToken[], aliases: ReadonlySet<number>): Result[] {
  const lists = selectLists(tokens);
  const ofRelations = relationsIn(tokens, aliases).flatMap(({ alias, columns, from, to }) => {
    const inside = tokens.slice(from, to + 1);
    const depth = (inside[0]?.depth ?? 0) + 1;
    const own = inside
      .map((token, at) => (token.depth === depth ? lists.get(from + at) : undefined))
      .filter((list) => list !== undefined);
    const isPositional = own.length > 0 && !own.some(hasStar);
    const whole = (name: UserToken): Result => ({
      name: folded(name),
      depth,
      tokens: inside,
      isWhole: true,
    });
    const atPosition = (column: UserToken, position: number): Result[] =>
      own.map((list) => ({ name: folded(column), depth, tokens: list[position]?.tokens ?? [] }));
    return [whole(alias), ...(isPositional ? columns.flatMap(atPosition) : columns.map(whole))];
  });
  return [...[...lists.values()].flat().flatMap(withReplacements), ...ofRelations];
}

/** The arguments of the functions in a FROM, whose columns may have any name. */
export function tableFunctions(
  tokens: readonly UserToken[],
  offsets: ReadonlySet<number>,
): Result[] {
  const partners = partnersIn(tokens);
  return tokens.flatMap(({ start, depth }, at) =>
    offsets.has(start)
      ? { name: '', depth, tokens: tokens.slice(at + 1, partners.get(at + 1)) }
      : [],
  );
}
