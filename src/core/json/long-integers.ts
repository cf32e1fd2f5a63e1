/** A text is matched too, so that digits inside one are passed over. */
const TEXT_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?[\d.][\d.e+-]*/gi;

function replaceNumbers(json: string, replace: (number: string) => string | undefined): string {
  return json.replace(TEXT_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : (replace(token) ?? token),
  );
}

interface StandIns {
  readonly text: string;
  /** Puts the integers back into JSON that was made from `text`. */
  restore(json: string): string;
}

/** Swaps each integer that parsing would round for a number that it keeps. Undefined if there is none. */
export function standInsFor(json: string): StandIns | undefined {
  if (!/\d{16}/.test(json)) return undefined;
  const originals = new Map<string, string>();
  const standIns = new Map<string, string>();
  const text = replaceNumbers(json, (number) => {
    if (!/^-?\d+$/.test(number) || Number.isSafeInteger(Number(number))) return undefined;
    const standIn = standIns.get(number) ?? JSON.stringify(Number(`${standIns.size + 1}.07e-290`));
    standIns.set(number, standIn);
    originals.set(standIn, number);
    return standIn;
  });
  const restore = (made: string): string => replaceNumbers(made, (number) => originals.get(number));
  return originals.size > 0 ? { text, restore } : undefined;
}
