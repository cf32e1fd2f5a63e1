import { visit } from 'jsonc-parser';
import { withoutMark } from './syntax-tree';

function replaceNumbers(
  json: string,
  replace: (number: string, key: string) => string | undefined,
): string {
  let [result, done] = ['', 0];
  visit(withoutMark(json), {
    onLiteralValue(value, offset, length, _line, _column, path) {
      if (typeof value !== 'number') return;
      const other = replace(json.slice(offset, offset + length), String(path().at(-1)));
      if (!other) return;
      result += json.slice(done, offset) + other;
      done = offset + length;
    },
  });
  return result + json.slice(done);
}

interface StandIns {
  readonly text: string;
  /** Puts the integers back into JSON that was made from `text`. */
  restore(json: string): string;
}

/**
 * Swaps each integer that parsing would round for a number that it keeps, except under the keys
 * whose values are computed with. Undefined if there is none.
 */
export function standInsFor(json: string, computedKeys: RegExp): StandIns | undefined {
  if (!/\d{16}/.test(json)) return undefined;
  const originals = new Map<string, string>();
  const standIns = new Map<string, string>();
  const text = replaceNumbers(json, (number, key) => {
    if (computedKeys.test(key)) return undefined;
    if (!/^-?\d+$/.test(number) || Number.isSafeInteger(Number(number))) return undefined;
    const standIn = standIns.get(number) ?? JSON.stringify(Number(`${standIns.size + 1}.07e-290`));
    standIns.set(number, standIn);
    originals.set(standIn, number);
    return standIn;
  });
  const restore = (made: string): string => replaceNumbers(made, (number) => originals.get(number));
  return originals.size > 0 ? { text, restore } : undefined;
}
