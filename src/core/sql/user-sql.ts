import type { DialectName } from '../dialects/dialect-names';
import { InputError } from '../problem';
import type { UserSql } from './fragment';
import { isIdentifier, type UserToken, userTokens, withoutComments } from './user-tokens';

// A hard rule and a source query are the only texts of a user that are meant as SQL. They are
// printed in parentheses and without their comments, and these checks keep them in there.

export type SqlForm = 'expression' | 'query';

export interface SqlFault {
  readonly offset: number;
  readonly cause: string;
}

/** What a client or an enclosing block acts on before the engine reads it, even inside quotes. */
const CLIENT_MARKS: Partial<Record<DialectName, RegExp>> = {
  snowflake: /\$\$|&[\w{]|<%/,
  sqlserver: /\$\(|^[ \t]*(:|!!|(go|exit|quit|reset|ed)\b\s*($|\d+\s*$|\())/im,
  databricks: /\$\{/,
  spark: /\$\{/,
  duckdb: /^[ \t]*(go|\/)\s*$/im,
};

const WRITING = new Set(['INSERT', 'UPDATE', 'DELETE', 'MERGE', 'INTO']);

function quoteFault(token: UserToken, before: UserToken | undefined, text: string): string | false {
  const written = text.slice(token.start, token.end);
  if (/[\n\r]/.test(written))
    return 'A quoted text cannot span lines. Close the quote, or write the line break as a function.';
  const prefix = before?.end === token.start ? before : undefined;
  const isRaw = /^(B?R|RB)$/.test(prefix?.key ?? '') || written.startsWith('`');
  const isDoubtful =
    prefix?.kind === 'number' ||
    (before?.kind === 'string' && token.kind === 'string') ||
    (isRaw && /\\['"`]/.test(written));
  return isDoubtful && 'Databases disagree on where this quote ends. Write it as one plain text.';
}

function tokenFault(
  tokens: readonly UserToken[],
  at: number,
  text: string,
  dialect: DialectName,
  form: SqlForm,
): string | false {
  const [before, token, next] = [tokens[at - 1], tokens[at], tokens[at + 1]];
  if (!token) return false;
  if (token.kind === 'broken') return token.text;
  if (token.kind === 'string' || token.kind === 'name') {
    const isTriple =
      dialect === 'bigquery' && /^('''|""")/.test(text.slice(token.start, token.end));
    return isTriple ? 'Triple quotes are not read here.' : quoteFault(token, before, text);
  }
  if (token.depth < 0) return 'This parenthesis closes none.';
  if (token.key === ';') return `There can be no semicolon: this is one ${form}.`;
  const leadsName =
    next?.start === token.end && (isIdentifier(next) || /^['{]/.test(text[token.end] ?? ''));
  // In `value:path`, a colon reads semi-structured data. psql would fill in a variable even there.
  const isPath =
    dialect !== 'postgres' &&
    before?.end === token.start &&
    (/^[)\]]$/.test(before.key) || isIdentifier(before));
  if (leadsName && (token.key === '@' || (token.key === ':' && !isPath)))
    return 'This would be read as a variable, and a load has none.';
  const isKeyword = before?.key !== '.' && next?.key !== '(';
  if (form === 'query')
    return (
      isKeyword &&
      WRITING.has(token.key) &&
      `A source query only reads. If ${token.text} is a name, put it in quotes.`
    );
  if (token.key === 'SELECT')
    return 'A hard rule reads only its own row. To read tables, use a query as the source.';
  return false;
}

function shapeFault(tokens: readonly UserToken[], form: SqlForm): SqlFault | undefined {
  const [first] = tokens;
  if (!first) return { offset: 0, cause: `The ${form} is empty.` };
  const last = tokens.at(-1) ?? first;
  if (last.depth > 0 || last.key === '(') {
    const opening = tokens.findLast(({ key, depth }) => key === '(' && depth === 0) ?? last;
    return { offset: opening.start, cause: 'This parenthesis is never closed.' };
  }
  if (form === 'query') {
    const lead = tokens.find(({ key }) => key !== '(')?.key ?? '';
    const cause = 'A source query starts with SELECT or WITH.';
    return /^(SELECT|WITH)$/.test(lead) ? undefined : { offset: first.start, cause };
  }
  let brackets = 0;
  const comma = tokens.find(({ key, depth }) => {
    brackets += Number(key === '[' || key === '{') - Number(key === ']' || key === '}');
    return key === ',' && depth === 0 && brackets === 0;
  });
  return comma && { offset: comma.start, cause: 'A comma would start a second expression.' };
}

/** The text with a space for each character of a comment, so that offsets stay. */
function blanked(text: string, tokens: readonly UserToken[]): string {
  let [result, at] = ['', 0];
  for (const { kind, start, end } of tokens) {
    if (kind !== 'comment') continue;
    result += text.slice(at, start) + text.slice(start, end).replace(/[^\n\r]/g, ' ');
    at = end;
  }
  return result + text.slice(at);
}

/** Why the text is not one expression or one query that stays in its place. */
export function sqlFault(text: string, dialect: DialectName, form: SqlForm): SqlFault | undefined {
  const all = userTokens(text, dialect);
  const tokens = withoutComments(all);
  for (const [at, { start }] of tokens.entries()) {
    const cause = tokenFault(tokens, at, text, dialect, form);
    if (cause) return { offset: start, cause };
  }
  const mark = CLIENT_MARKS[dialect]?.exec(blanked(text, all));
  if (!mark) return shapeFault(tokens, form);
  const cause = `The database’s client would act on ${mark[0].trim()} before the load runs. Write it another way.`;
  return { offset: mark.index, cause };
}

/** The only way to make SQL of a user's text. Throws for one that has a `sqlFault`. */
export function userSql(text: string, dialect: DialectName, form: SqlForm): UserSql {
  const fault = sqlFault(text, dialect, form);
  if (fault) throw new InputError(fault.cause);
  const all = userTokens(text, dialect);
  const code = blanked(text, all);
  const stretch = (start: number, end?: number): UserSql => ({
    kind: 'user',
    lines: code
      .slice(start, end)
      .trim()
      .split(/[\n\r]/)
      .map((line) => line.trimEnd())
      .filter((line) => line !== ''),
  });
  const parts = leadingQueries(withoutComments(all));
  return {
    ...stretch(0),
    parts: parts && {
      named: parts.named.map(({ name, start, end }) => [name, stretch(start, end)]),
      body: stretch(parts.bodyStart),
    },
  };
}

/** Undefined unless the tokens start with WITH and plain `name AS (…)` entries. */
function leadingQueries(
  tokens: readonly UserToken[],
): { named: { name: string; start: number; end: number }[]; bodyStart: number } | undefined {
  const outer = tokens.filter(({ depth }) => depth === 0);
  if (outer[0]?.key !== 'WITH') return undefined;
  const named = [];
  for (let at = 1; ; at += 5) {
    const [name, as, open, close, next] = outer.slice(at, at + 5);
    if (!isIdentifier(name) || as?.key !== 'AS' || open?.key !== '(' || !close || !next)
      return undefined;
    named.push({ name: name.text, start: open.end, end: close.start });
    if (next.key !== ',') return { named, bodyStart: next.start };
  }
}
