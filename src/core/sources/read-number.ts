export type DecimalMark = '.' | ',';

const PLAIN_INTEGER = /^(0|-?[1-9]\d*)$/;
const PLAIN_FRACTION = /^-?(?:0|[1-9]\d*)[.,]\d+$/;
const LARGEST_EXPONENT = 400;

function grammar(mark: string, groupMarks: string): RegExp {
  const grouped = `[1-9]\\d{0,2}(?<group>[${groupMarks}'’ ])\\d{3}(?:\\k<group>\\d{3})*`;
  return new RegExp(
    `^(?<sign>[+-]?)(?<whole>${grouped}|\\d*)(?:[${mark}](?<fraction>\\d+))?(?:e(?<exponent>[+-]?\\d{1,3}))?$`,
    'i',
  );
}

const GRAMMARS = { '.': grammar('.', ','), ',': grammar(',', '.') };

/** The number in plain digits, such as `-1234.5`, exactly. Undefined if the text is none. */
export function readNumber(text: string, mark: DecimalMark): string | undefined {
  if (PLAIN_INTEGER.test(text)) return text;
  if (PLAIN_FRACTION.test(text)) {
    const at = text.indexOf(mark);
    if (at >= 0) return joined(text.slice(0, at), text.slice(at + 1));
    // The other mark can only stand before a group of three digits.
    if (text.at(-4) !== (mark === '.' ? ',' : '.')) return undefined;
  }
  const tidy = text
    .normalize('NFKC')
    .replace('−', '-')
    .replace(/^\(([^)]+)\)$|^([^-]+)-$/, '-$1$2');
  const parts = GRAMMARS[mark].exec(tidy)?.groups;
  // NFKC would also turn the 2 of `10²` into a digit.
  if (!parts || /\p{No}/u.test(text)) return undefined;
  const whole = (parts.whole ?? '').replace(/\D/g, '');
  const digits = whole + (parts.fraction ?? '');
  const exponent = Number(parts.exponent ?? 0);
  if (digits === '' || Math.abs(exponent) > LARGEST_EXPONENT) return undefined;

  const point = whole.length + exponent;
  const padded = '0'.repeat(Math.max(0, -point)) + digits.padEnd(point, '0');
  const before = padded.slice(0, Math.max(0, point)).replace(/^0+/, '') || '0';
  return joined(parts.sign === '-' ? `-${before}` : before, padded.slice(Math.max(0, point)));
}

function joined(whole: string, fraction: string): string {
  const digits = withoutTrailingZeros(fraction);
  if (digits) return `${whole}.${digits}`;
  return whole === '-0' ? '0' : whole;
}

export function withoutTrailingZeros(fraction: string): string {
  let end = fraction.length;
  while (fraction[end - 1] === '0') end--;
  return fraction.slice(0, end);
}

/** How many digits a result of `readNumber` has before and after its point. */
export function digitsOf(number: string): { whole: number; scale: number } {
  const sign = Number(number[0] === '-');
  const start = sign + Number(number[sign] === '0');
  const point = number.indexOf('.');
  if (point < 0) return { whole: number.length - start, scale: 0 };
  return { whole: point - start, scale: number.length - point - 1 };
}
