import { uniqueBy } from '../collections';
import { quoted } from '../wording';
import { type DateOrder, readMoment } from './read-moment';
import { type DecimalMark, readNumber } from './read-number';
import type { Question } from './source-table';

/** How a field's sample values are written, where the values alone cannot tell. */
export interface Spelling {
  readonly xvw_date_order?: DateOrder;
  readonly xvw_decimal_mark?: DecimalMark;
}

export type Side = 0 | 1;

/** Two ways to write a kind of value, under which one text can mean two things. */
export interface Convention {
  readonly key: keyof Spelling;
  readonly sides: readonly [string, string];
  readonly labels: readonly [string, string];
  /** A text that does not match has one reading at most. */
  readonly doubtful: RegExp;
  read(text: string, side: Side): string | undefined;
}

export const NUMBERS: Convention = {
  key: 'xvw_decimal_mark',
  sides: ['.', ','],
  labels: ['Decimal point', 'Decimal comma'],
  doubtful: /\p{Nd}\P{Nd}\p{Nd}{3}(?!\p{Nd})/u,
  read: (text, side) => readNumber(text, side === 0 ? '.' : ','),
};

export const DATES: Convention = {
  key: 'xvw_date_order',
  sides: ['day-first', 'month-first'],
  labels: ['Day first', 'Month first'],
  doubtful: /^\s*\d\d?[-/]\d/,
  read: (text, side) => readMoment(text, side === 0 ? 'day-first' : 'month-first'),
};

/** `keys` is a `Spelling`, or the JSON of a field. */
export function statedSide(
  convention: Convention,
  keys: { readonly [key in keyof Spelling]?: unknown } = {},
): Side | undefined {
  const side = convention.sides.indexOf(String(keys[convention.key]).trim().toLowerCase());
  return side === 0 || side === 1 ? side : undefined;
}

/** What the values of one column in one file reveal about their convention. */
export class Evidence {
  /** The sides under which alone some value can be read. */
  readonly shown = new Set<Side>();
  private doubt: { line: number; text: string } | undefined;

  constructor(
    readonly convention: Convention,
    readonly file: string,
    readonly column: string,
  ) {}

  /** Returns the value under each side. */
  add(text: string, line: number): readonly [string | undefined, string | undefined] {
    const first = this.convention.read(text, 0);
    const second = this.convention.read(text, 1);
    if (first !== second) {
      if (first === undefined) this.shown.add(1);
      else if (second === undefined) this.shown.add(0);
      else this.doubt ??= { line, text };
    }
    return [first, second];
  }

  /**
   * The side for values that have two readings. The file's own values decide; where they show
   * nothing, the first of the `witnesses` that shows something does.
   */
  settle(...witnesses: readonly (readonly Evidence[])[]): Side | Question {
    const sides = [[this], ...witnesses]
      .map((group) => group.filter(({ convention }) => convention === this.convention))
      .map((group) => new Set(group.flatMap(({ shown }) => [...shown])))
      .find((shown) => shown.size > 0);
    if (!this.doubt || sides?.size === 1) return sides?.has(1) ? 1 : 0;

    const { line, text } = this.doubt;
    const { key, labels, read, sides: values } = this.convention;
    const doubt = `${this.file}:${line}: ${quoted(text)} in ${quoted(this.column)} can mean ${read(text, 0)} or ${read(text, 1)}.`;
    return {
      doubt,
      message: `${doubt} Set ${quoted(key)} of the field to ${values.map(quoted).join(' or ')}.`,
      choices: ([0, 1] as const).map((side) => ({
        label: `${labels[side]}: ${read(text, side)}`,
        spelling: { [key]: values[side] },
      })),
    };
  }
}

/** One for each thing that they show. Every column of a wide file asks all the others. */
export function distinctWitnesses(all: readonly Evidence[]): Evidence[] {
  return uniqueBy(all, ({ convention, shown }) => `${convention.key} ${[...shown]}`);
}
