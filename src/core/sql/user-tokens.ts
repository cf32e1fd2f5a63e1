import type { DialectName } from '../dialects/dialect-names';
import type { Flavour } from '../sources/ddl/flavour';
import { commentEnd, readQuoted } from '../sources/ddl/quotes';

export interface UserToken {
  /** A `name` is a quoted identifier. A `broken` token is the last, and its text says why. */
  readonly kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'comment' | 'broken';
  /** Without quotes and escapes. */
  readonly text: string;
  /** A word in upper case, or a symbol. Otherwise empty. */
  readonly key: string;
  readonly start: number;
  readonly end: number;
  /** How many parentheses are open. A parenthesis itself stands outside its pair. */
  readonly depth: number;
}

interface Lexicon {
  readonly flavour: Flavour;
  readonly lineComment: RegExp;
  readonly quotes: string;
}

const standard = { lineComment: /--[^\n\r]*/y, quotes: `'"` };
const spark: Lexicon = { ...standard, flavour: 'databricks', quotes: '\'"`' };

const LEXICONS: Record<DialectName, Lexicon> = {
  postgres: { ...standard, flavour: 'postgres' },
  duckdb: { ...standard, flavour: 'postgres' },
  snowflake: { ...standard, flavour: 'snowflake', lineComment: /(--|\/\/)[^\n\r]*/y },
  sqlserver: { ...standard, flavour: 'sqlserver', quotes: `'"[` },
  bigquery: { ...spark, flavour: 'bigquery', lineComment: /(--|#)[^\n\r]*/y },
  databricks: spark,
  spark,
};

const SPACE = /[ \t\n\r]+/y;
const NUMBER = /\d+(\.\d*)?(e[+-]?\d+)?\w*/iy;
const WORD = /[\p{L}_][\p{L}\p{N}\p{M}_]*/uy;
const SYMBOL = /::|[-+*/%^<>=!~|&#@?.,:;()[\]{}]/y;
const ESCAPE_STRING = /e'/iy;

/** Unlike the reader of schema scripts, this guesses nothing: what is in doubt is `broken`. */
export function userTokens(text: string, dialect: DialectName): UserToken[] {
  const { flavour, lineComment, quotes } = LEXICONS[dialect];
  const tokens: UserToken[] = [];
  let [at, depth] = [0, 0];
  const match = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(text)?.[0];
  };
  const take = (kind: UserToken['kind'], content: string, end = at + content.length): void => {
    const key = kind === 'word' || kind === 'symbol' ? content.toUpperCase() : '';
    if (key === ')') depth--;
    tokens.push({ kind, text: content, key, start: at, end, depth });
    if (key === '(') depth++;
    at = kind === 'broken' ? text.length : end;
  };
  const takeMatch = (kind: UserToken['kind'], pattern: RegExp): boolean => {
    const found = match(pattern);
    if (found) take(kind, found);
    return found !== undefined;
  };

  const skipSpace = (): void => {
    at += match(SPACE)?.length ?? 0;
  };
  for (skipSpace(); at < text.length; skipSpace()) {
    const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
    if (text.startsWith('/*', at)) {
      const end = commentEnd(text, at, flavour);
      if (end === undefined) take('broken', 'A comment opens here and never closes.');
      else take('comment', '', end);
    } else if (quotes.includes(character) || (flavour === 'postgres' && match(ESCAPE_STRING))) {
      const quoted = readQuoted(text, at, flavour);
      if (quoted?.end === undefined) take('broken', 'A quote opens here and does not close.');
      else take(quoted.kind, quoted.text, quoted.end);
    } else if (
      !takeMatch('comment', lineComment) &&
      !takeMatch('number', NUMBER) &&
      !takeMatch('word', WORD) &&
      !takeMatch('symbol', SYMBOL)
    ) {
      const shown = /[!-~]/.test(character)
        ? character
        : `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
      take('broken', `${shown} cannot stand outside quotes.`);
    }
  }
  return tokens;
}

export function withoutComments(tokens: readonly UserToken[]): UserToken[] {
  return tokens.filter(({ kind }) => kind !== 'comment');
}

export type Identifier = UserToken & { readonly kind: 'word' | 'name' };

export function isIdentifier(token: UserToken | undefined): token is Identifier {
  return token?.kind === 'word' || token?.kind === 'name';
}
