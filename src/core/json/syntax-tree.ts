import { type Node, type ParseError, parseTree } from 'jsonc-parser';
import { groupBy, memoize } from '../collections';
import type { JsonPath } from './json-value';

/** A byte-order mark stays in the text; reading it as a space keeps every offset true. */
export function withoutMark(text: string): string {
  return text.startsWith('\uFEFF') ? ` ${text.slice(1)}` : text;
}

interface SyntaxTree {
  readonly text: string;
  readonly root: Node | undefined;
  readonly errors: readonly ParseError[];
}

// Callers locate many places in one text, one after another.
let latest: SyntaxTree | undefined;

export function syntaxTree(text: string): SyntaxTree {
  if (latest?.text !== text) {
    const errors: ParseError[] = [];
    const root = parseTree(withoutMark(text), errors, { disallowComments: true });
    latest = { text, root, errors };
  }
  return latest;
}

/** A larger object, such as a diagram's positions, gets an index. */
const MOST_SEARCHED = 50;

const propertiesByKey = memoize((object: Node) =>
  groupBy(object.children ?? [], (property): unknown => property.children?.[0]?.value),
);

export function propertiesNamed(object: Node, key: string): readonly Node[] {
  if (object.type !== 'object') return [];
  const { children = [] } = object;
  return children.length > MOST_SEARCHED
    ? (propertiesByKey(object).get(key) ?? [])
    : children.filter((property) => property.children?.[0]?.value === key);
}

/** Of two equal keys the last one counts, as it does for `JSON.parse`. */
export function childAt(node: Node, step: string | number): Node | undefined {
  if (typeof step === 'string') return propertiesNamed(node, step).at(-1)?.children?.[1];
  return node.type === 'array' ? node.children?.[step] : undefined;
}

/** The deepest node on the path, and how many steps led to it. */
export function descend(root: Node, path: JsonPath): { node: Node; depth: number } {
  let node = root;
  for (const [depth, step] of path.entries()) {
    const child = childAt(node, step);
    if (!child) return { node, depth };
    node = child;
  }
  return { node, depth: path.length };
}
