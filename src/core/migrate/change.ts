/** From the mildest to the gravest. */
export const IMPACTS = ['additive', 'diff-hash', 'keys', 'incompatible'] as const;

export type Impact = (typeof IMPACTS)[number];

export const IMPACT_LABELS: Record<Impact, string> = {
  additive: 'additive',
  'diff-hash': 'changes a diff hash',
  keys: 'changes keys',
  incompatible: 'does not fit the rows',
};

export interface Change {
  readonly impact: Impact;
  /** A sentence about the table or source. */
  readonly text: string;
  /** It leaves the table's views and indexes alone. */
  readonly isCommentOnly?: boolean;
}

export function additive(text: string): Change {
  return { impact: 'additive', text };
}

export function incompatible(text: string): Change {
  return { impact: 'incompatible', text };
}

/** Whether the stored rows cannot be carried over. */
export function breaksHistory({ impact }: Change): boolean {
  return impact === 'keys' || impact === 'incompatible';
}

export function gravestImpact(changes: readonly Change[]): Impact {
  const isFound = (impact: Impact): boolean => changes.some((change) => change.impact === impact);
  return IMPACTS.findLast(isFound) ?? 'additive';
}
