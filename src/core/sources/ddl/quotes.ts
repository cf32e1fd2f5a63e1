import type { Flavour } from './flavour';

/** A stretch of quoted text. `end` is undefined when it never closes. */
interface Quoted {
  readonly kind: 'string' | 'name';
  readonly text: string;
  readonly end: number | undefined;
}

const ESCAPES_BY_BACKSLASH: readonly Flavour[] = ['mysql', 'snowflake', 'bigquery', 'databricks'];
const DOUBLE_QUOTES_TEXT: readonly Flavour[] = ['mysql', 'bigquery', 'databricks'];
const QUOTES_BY_BRACKET: readonly Flavour[] = ['sqlserver', 'sqlite', 'standard'];
const QUOTES_BY_DOLLAR: readonly Flavour[] = ['postgres', 'snowflake', 'databricks', 'standard'];

const OPENER = /N?Q'.|(?:[NEXB]|_utf8\w{0,3}|_binary)?'|["`[]|\$(?:[A-Z_]\w{0,62})?\$/iy;
const NAMES: Readonly<Record<string, RegExp>> = {
  '"': /"((?:[^"\n]|""){0,512})"/y,
  '`': /`((?:[^`\n]|``){0,512})`/y,
  '[': /\[((?:[^\]\n]|\]\]){1,512})\]/y,
};
const MIRRORED: Readonly<Record<string, string>> = { '[': ']', '(': ')', '{': '}', '<': '>' };
const ESCAPED: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', 0: '' };

/** The string or quoted name that starts at `at`, if one does. */
export function readQuoted(text: string, at: number, flavour: Flavour): Quoted | undefined {
  OPENER.lastIndex = at;
  const opener = OPENER.exec(text)?.[0];
  if (opener === undefined) return undefined;
  const from = at + opener.length;
  if (/^N?Q/i.test(opener)) {
    const mark = opener.slice(-1);
    return upTo(text, from, `${MIRRORED[mark] ?? mark}'`);
  }
  if (opener.startsWith('$'))
    return QUOTES_BY_DOLLAR.includes(flavour) ? upTo(text, from, opener) : undefined;
  if (opener.endsWith("'") || (opener === '"' && DOUBLE_QUOTES_TEXT.includes(flavour))) {
    const isEscaping = ESCAPES_BY_BACKSLASH.includes(flavour) || /^E/i.test(opener);
    return readString(text, from, opener.slice(-1), isEscaping);
  }
  const pattern = NAMES[opener];
  if (!pattern || (opener === '[' && !QUOTES_BY_BRACKET.includes(flavour))) return undefined;
  pattern.lastIndex = at;
  const name = pattern.exec(text)?.[1];
  const isArraySize = opener === '[' && flavour === 'standard' && /^\d+$/.test(name ?? '');
  if (name === undefined || isArraySize) return undefined;
  const closer = MIRRORED[opener] ?? opener;
  return { kind: 'name', text: name.split(closer + closer).join(closer), end: pattern.lastIndex };
}

function upTo(text: string, from: number, closer: string): Quoted {
  const at = text.indexOf(closer, from);
  if (at < 0) return { kind: 'string', text: '', end: undefined };
  return { kind: 'string', text: text.slice(from, at), end: at + closer.length };
}

function readString(text: string, from: number, quote: string, isEscaping: boolean): Quoted {
  let content = '';
  let start = from;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (character !== quote && !(isEscaping && character === '\\')) continue;
    content += text.slice(start, at);
    const next = text[at + 1] ?? '';
    if (character === quote && next !== quote)
      return { kind: 'string', text: content, end: at + 1 };
    content += ESCAPED[next] ?? next;
    start = ++at + 1;
  }
  return { kind: 'string', text: '', end: undefined };
}

/** Where the block comment that starts at `at` ends. Undefined when it never does. */
export function commentEnd(text: string, at: number, flavour: Flavour): number | undefined {
  const marks = flavour === 'postgres' || flavour === 'sqlserver' ? /\/\*|\*\//g : /\*\//g;
  marks.lastIndex = at + 2;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(text);
    if (!mark) return undefined;
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}
