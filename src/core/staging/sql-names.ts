import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import type { SqlVariant } from '../dvpd/sql-texts';
import { words } from '../sources/ddl/token';
import {
  type Identifier,
  isIdentifier,
  type UserToken,
  userTokens,
  withoutComments,
} from '../sql/user-tokens';

/** A name with what qualifies it, such as `c.name`. The last token may be a star. */
export interface NameUse {
  readonly qualifiers: readonly UserToken[];
  readonly token: UserToken;
  readonly alias: UserToken | undefined;
  /** For a whole entry of a select list: what names its column in the result. */
  readonly result: UserToken | undefined;
  /** The same for all names of one SELECT. */
  readonly scope: number;
  /** It stands where a name may also mean a column of the result. */
  readonly seesResults: boolean;
}

export interface TableUse extends NameUse {
  /** `schema.table` in lower case, or the bare name of a named query. */
  readonly id: string;
}

export interface SqlNames {
  readonly tables: readonly TableUse[];
  readonly columns: readonly NameUse[];
  /** What names the columns of the outermost result. */
  readonly results: readonly UserToken[];
  /** The names that the text itself gives, in lower case. */
  readonly given: ReadonlySet<string>;
  /** The offsets of those that it gives to tables and queries, and in their column lists. */
  readonly aliasesAt: ReadonlySet<number>;
  /** The offsets of the names of the functions in a FROM. */
  readonly functionsAt: ReadonlySet<number>;
  /** The scopes that also read a subquery or a function, and so have columns of any name. */
  readonly openScopes: ReadonlySet<number>;
}

const SEES_RESULTS = words('GROUP HAVING QUALIFY ORDER');
const CLAUSES = words(
  'WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT MINUS',
);
const KEYWORDS = words(`${[...CLAUSES].join(' ')} SELECT DISTINCT ALL FROM AS ON USING JOIN INNER
  LEFT RIGHT FULL OUTER CROSS NATURAL LATERAL WITH BY AND OR NOT IS IN NULL TRUE FALSE CASE WHEN
  THEN ELSE END LIKE BETWEEN ASC DESC OVER PARTITION ILIKE COLLATE ESCAPE`);

/** The plain text is read by standard quoting, unless it has backticks or backslash escapes. */
export function lexicalDialect(variant: SqlVariant, text: string): DialectName {
  if (variant !== 'default') return variant;
  return userTokens(text, 'postgres').at(-1)?.kind === 'broken' ? 'databricks' : 'postgres';
}

export const folded = (token: UserToken): string => token.text.toLowerCase();

const isName = (token: UserToken | undefined): token is Identifier =>
  isIdentifier(token) && !KEYWORDS.has(token.key);

/** The tables and columns that a text names, as far as its tokens tell. */
export function sqlNames(text: string, variant: SqlVariant): SqlNames {
  const tokens = withoutComments(userTokens(text, lexicalDialect(variant, text)));
  const tables: TableUse[] = [];
  const columns: NameUse[] = [];
  const results: UserToken[] = [];
  const given = new Set<string>();
  const aliasesAt = new Set<number>();
  const functionsAt = new Set<number>();
  const openScopes = new Set<number>();
  /** By depth of parentheses. */
  const places: { clause?: string; scope: number }[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [before, first] = [tokens[at - 1], tokens[at]];
    if (!first) break;
    const { key, depth } = first;
    const lead = before?.key ?? '';
    const outer = places[depth] ?? { scope: 0 };
    const startsFrom = key === 'FROM' && outer.clause === 'SELECT' && lead !== 'DISTINCT';
    const startsClause = key === 'SELECT' || key === 'WITH' || CLAUSES.has(key) || startsFrom;
    const clause = startsClause ? key : outer.clause;
    const scope = key === 'SELECT' ? at : outer.scope;
    const isTablePlace =
      outer.clause === 'FROM' &&
      /^(FROM|JOIN|,|\(|LATERAL)$/.test(lead) &&
      tokens[at - 2]?.key !== 'DISTINCT';
    places[depth] = { clause, scope };
    // In `WITH t (a, b)` and `AS t (a, b)`, the parentheses give names as a WITH does.
    const followsTable =
      /^(AS|\))$/.test(tokens[at - 2]?.key ?? '') || tokens[at - 2] === tables.at(-1)?.token;
    const givesNames =
      isName(before) &&
      !functionsAt.has(before.start) &&
      (clause === 'WITH' || (clause === 'FROM' && followsTable));
    const inner = givesNames ? 'WITH' : undefined;
    if (key === '(') places[depth + 1] = { clause: isTablePlace ? 'FROM' : inner, scope };
    if (isTablePlace && key === 'SELECT') openScopes.add(outer.scope);
    const startsEntry = clause === 'SELECT' && /^(SELECT|DISTINCT|ALL|,)$/.test(lead);
    if (!isName(first) && !(key === '*' && startsEntry)) continue;

    const qualifiers: UserToken[] = [];
    let token: UserToken = first;
    for (let next = tokens[at + 2]; tokens[at + 1]?.key === '.' && next; next = tokens[at + 2]) {
      qualifiers.push(token);
      [token, at] = [next, at + 2];
    }
    const after = tokens[at + 1];
    const named = tokens[at + (after?.key === 'AS' ? 2 : 1)];
    const alias = isName(named) ? named : undefined;
    const endsEntry = !after || /^(,|FROM|\))$/.test(after.key);
    const result = startsEntry ? (endsEntry ? token : alias) : undefined;
    const use = {
      qualifiers,
      token,
      alias,
      result,
      scope,
      seesResults: SEES_RESULTS.has(clause ?? ''),
    };
    const namesResult =
      depth === 0 && clause === 'SELECT' && endsEntry && (startsEntry || lead === 'AS');
    if (namesResult) results.push(token);
    const followsValue = before?.key === '' || /^(\)|END)$/.test(lead) || isName(before);
    const givesRows =
      isTablePlace ||
      (clause === 'FROM' && (/^(APPLY|VIEW|OUTER)$/.test(lead) || /^(UN)?PIVOT$/.test(key)));
    if (after?.key === '(' && givesRows) {
      openScopes.add(scope);
      functionsAt.add(token.start);
    }
    if (after?.key === '(' || lead === '::' || (after?.kind === 'string' && token.kind === 'word'))
      continue;
    if (isTablePlace) {
      // BigQuery takes a whole path in one pair of quotes.
      const parts = [...qualifiers, token].flatMap((part) => folded(part).split('.'));
      tables.push({ ...use, id: parts.slice(-2).join('.') });
    } else if (lead === 'AS' || clause === 'WITH' || (followsValue && qualifiers.length === 0)) {
      given.add(folded(token));
      if (clause === 'FROM' || clause === 'WITH') aliasesAt.add(token.start);
    } else columns.push(use);
  }
  return { tables, columns, results, given, aliasesAt, functionsAt, openScopes };
}

/** A name as it must be written in this text. */
export function spelled(name: string, variant: SqlVariant, text: string): string {
  const dialect = lexicalDialect(variant, text);
  const quotedName = DIALECTS[dialect].quoteName(name);
  return quotedName.toLowerCase() === name.toLowerCase() ? name : quotedName;
}

export type Replacement = readonly [start: number, end: number, text: string];

export function replaced(text: string, replacements: readonly Replacement[]): string {
  let [result, at] = ['', 0];
  for (const [start, end, inserted] of replacements.toSorted((a, b) => a[0] - b[0])) {
    result += text.slice(at, start) + inserted;
    at = end;
  }
  return result + text.slice(at);
}
