import { distance } from 'fastest-levenshtein';

export function quoted(name: string): string {
  return `"${name}"`;
}

/** `a`, `a and b`, `a, b and c`; a long list ends in a count. */
export function listed(items: readonly string[], most = 6): string {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  // Locale data is slow to load, and most counts need none.
  const digits = count < 1000 ? count : count.toLocaleString('en');
  return `${digits} ${count === 1 ? singular : plural}`;
}

/** Only all is 100%, and only none is 0%. */
export function percent(share: number): string {
  if (share > 0 && share < 0.01) return 'under 1%';
  return `${share < 1 ? Math.min(99, Math.round(share * 100)) : 100}%`;
}

/** Comparing two names takes the square of their length. */
const LONGEST_GUESSED = 300;

/** The candidate that `name` is most likely a misspelling of. */
export function nearName(
  name: string,
  candidates: Iterable<string>,
  mostEdits = 3,
): string | undefined {
  if (name.length > LONGEST_GUESSED) return undefined;
  let limit = Math.min(mostEdits, Math.ceil(name.length / 4));
  let nearest: string | undefined;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits <= limit) [nearest, limit] = [candidate, edits - 1];
  }
  return nearest;
}

/** "Did you mean …?" when a candidate is near, and otherwise the given advice. */
export function suggestion(name: string, candidates: Iterable<string>, otherwise: string): string {
  const near = nearName(name, candidates);
  return near === undefined ? otherwise : `Did you mean ${quoted(near)}?`;
}
