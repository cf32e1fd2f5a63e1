import type { DialectName } from '../dialects/dialect-names';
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
  /** It is a whole entry of a select list, so it also names a column of that result. */
  readonly namesResult: boolean;
}

export interface TableUse extends NameUse {
  /** `schema.table` in lower case, or the bare name of a named query. */
  readonly id: string;
  readonly alias: string | undefined;
}

export interface SqlNames {
  readonly tables: readonly TableUse[];
  readonly columns: readonly NameUse[];
  /** The names that the text itself gives, with AS, in lower case. */
  readonly given: ReadonlySet<string>;
  /** Whether a query stands within another, or beside it. */
  readonly isNested: boolean;
  /** Whether it joins by USING or NATURAL, where one name stands for columns of two tables. */
  readonly joinsByName: boolean;
}

const CLAUSES = words(
  'WHERE GROUP HAVING QUALIFY WINDOW ORDER LIMIT OFFSET FETCH UNION INTERSECT EXCEPT MINUS',
);
const KEYWORDS = words(`${[...CLAUSES].join(' ')} SELECT DISTINCT ALL FROM AS ON USING JOIN INNER
  LEFT RIGHT FULL OUTER CROSS NATURAL LATERAL WITH BY AND OR NOT IS IN NULL TRUE FALSE CASE WHEN
  THEN ELSE END LIKE BETWEEN ASC DESC OVER PARTITION`);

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
  const given = new Set<string>();
  const clauses: (string | undefined)[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const [before, first] = [tokens[at - 1], tokens[at]];
    if (!first) break;
    const { key, depth } = first;
    const lead = before?.key ?? '';
    if (key === '(') clauses[depth + 1] = isTablePlace(lead, clauses[depth]) ? 'FROM' : undefined;
    const startsFrom = key === 'FROM' && clauses[depth] === 'SELECT' && lead !== 'DISTINCT';
    if (key === 'SELECT' || key === 'WITH' || CLAUSES.has(key) || startsFrom) clauses[depth] = key;
    const clause = clauses[depth];
    const startsEntry = clause === 'SELECT' && /^(SELECT|DISTINCT|ALL|,)$/.test(lead);
    if (!isName(first) && !(key === '*' && startsEntry)) continue;

    const qualifiers: UserToken[] = [];
    let token: UserToken = first;
    for (let next = tokens[at + 2]; tokens[at + 1]?.key === '.' && next; next = tokens[at + 2]) {
      qualifiers.push(token);
      [token, at] = [next, at + 2];
    }
    const after = tokens[at + 1];
    const endsEntry = !after || /^(,|FROM|\))$/.test(after.key);
    const use = { qualifiers, token, namesResult: startsEntry && endsEntry };
    const followsValue = before?.key === '' || /^(\)|END)$/.test(lead) || isName(before);
    if (after?.key === '(' || lead === '::' || (after?.kind === 'string' && token.kind === 'word'))
      continue;
    if (isTablePlace(lead, clause) && tokens[at - 2 * qualifiers.length - 2]?.key !== 'DISTINCT') {
      const named = tokens[at + (after?.key === 'AS' ? 2 : 1)];
      // BigQuery takes a whole path in one pair of quotes.
      const parts = [...qualifiers, token].flatMap((part) => folded(part).split('.'));
      const alias = isName(named) ? folded(named) : undefined;
      tables.push({ ...use, id: parts.slice(-2).join('.'), alias });
    } else if (lead === 'AS' || clause === 'WITH' || (followsValue && qualifiers.length === 0)) {
      if (clause !== 'FROM') given.add(folded(token));
    } else columns.push(use);
  }
  return {
    tables,
    columns,
    given,
    isNested: tokens.filter(({ key }) => key === 'SELECT').length > 1,
    joinsByName: tokens.some(({ key }) => key === 'USING' || key === 'NATURAL'),
  };
}

function isTablePlace(lead: string, clause: string | undefined): boolean {
  return clause === 'FROM' && /^(FROM|JOIN|,|\()$/.test(lead);
}
