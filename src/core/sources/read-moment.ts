import { withoutTrailingZeros } from './read-number';

export type DateOrder = 'day-first' | 'month-first';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

const DATE_FORMS = [
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)(?!\d)/,
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})/,
  /^(?<first>\d\d?)([-/])(?<second>\d\d?)\2(?<year>\d{4})/,
  /^(?<day>\d\d?)\.?[ -](?<name>[a-z]{3,9})\.?[ -](?<year>\d{4})/i,
  /^(?<name>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})/i,
];
const TIME = /^(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,9}))?)?(?:\s?([ap])m)?$/i;
const TIME_AND_ZONE = /^(?:T|,?\s)(.+?)(?: ?(Z|UTC|([+-])([01]\d)(?::?([0-5]\d))?))?$/i;
const LONGEST = 64;

const LEAP_YEAR = '\\d\\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00';
const MONTH_AND_DAY =
  '(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31';
/** Patterns for a day that exists, and for a time of day. */
export const ISO_DATE = `(?!0000)(?:\\d{4}-(?:${MONTH_AND_DAY})|(?:${LEAP_YEAR})-02-29)`;
export const ISO_TIME = '(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d';
const ALREADY_READ = new RegExp(`^${ISO_DATE}(?: ${ISO_TIME}(?:\\.\\d{0,8}[1-9])?)?$`);

const twoDigits = (number: number | string): string => String(number).padStart(2, '0');

/**
 * `YYYY-MM-DD`, then ` HH:MM:SS.F` and `+HH:MM` where the text has them. Undefined if it is no
 * date. The order matters only for slashes and dashes: with dots the day always comes first.
 */
export function readMoment(text: string, order: DateOrder): string | undefined {
  if (text.length > LONGEST) return undefined;
  if (ALREADY_READ.test(text)) return text;
  for (const form of DATE_FORMS) {
    const match = form.exec(text);
    if (!match?.groups) continue;
    const date = readDate(match.groups, order);
    const rest = text.slice(match[0].length);
    if (!date || rest === '') return date;
    const [, clock = '', zone, sign = '+', hours = '00', minutes = '00'] =
      TIME_AND_ZONE.exec(rest) ?? [];
    const time = readTime(clock);
    return time && `${date} ${time}${zone ? `${sign}${hours}:${minutes}` : ''}`;
  }
  return undefined;
}

function readDate(parts: Record<string, string | undefined>, order: DateOrder): string | undefined {
  const { first, second, name } = parts;
  const [orderedDay, orderedMonth] = order === 'day-first' ? [first, second] : [second, first];
  const year = Number(parts.year);
  const day = Number(parts.day ?? orderedDay);
  const month = name
    ? MONTHS.findIndex((each) => each.startsWith(name.toLowerCase())) + 1
    : Number(parts.month ?? orderedMonth);
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, isLeapYear ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1] ?? 0;
  if (year < 1 || day < 1 || day > days) return undefined;
  return `${parts.year}-${twoDigits(month)}-${twoDigits(day)}`;
}

/** `HH:MM:SS`, with a fraction where it is not zero. */
export function readTime(text: string): string | undefined {
  const [, hourText, minutes, seconds = '00', digits = '', half] = TIME.exec(text) ?? [];
  const hour = Number(hourText);
  if (!(half ? hour >= 1 && hour <= 12 : hour <= 23)) return undefined;
  const hourOfDay = half ? (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour;
  const fraction = withoutTrailingZeros(digits);
  return `${twoDigits(hourOfDay)}:${minutes}:${seconds}${fraction && `.${fraction}`}`;
}

/** The parts of a result of `readMoment`. */
export function momentParts(moment: string): { date: string; time?: string; zone?: string } {
  if (moment.length <= 10) return { date: moment };
  const date = moment.slice(0, 10);
  const sign = moment[moment.length - 6];
  if (sign !== '+' && sign !== '-') return { date, time: moment.slice(11) };
  return { date, time: moment.slice(11, -6), zone: moment.slice(-6) };
}
