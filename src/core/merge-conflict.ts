import { positionAt } from './json/locate';
import { InputError } from './problem';

export const UNMERGED = 'This file has git conflict markers. Finish the merge, then open it again.';

/** Where git's first marker is. A line of arrows alone may be a decoration. */
function conflictOffset(text: string): number | undefined {
  const opening = text.includes('<<<<<<<') ? /(?<=^\uFEFF?)<{7}( |$)/m.exec(text) : null;
  return opening && /^(={7}$|>{7}( |$))/m.test(text.slice(opening.index))
    ? opening.index
    : undefined;
}

/** Read as data, both sides of a conflict would be loaded. */
export function requireMerged(file: string, text: string): void {
  const offset = conflictOffset(text);
  if (offset !== undefined)
    throw new InputError(`${file}:${positionAt(text, offset).line}: ${UNMERGED}`);
}
