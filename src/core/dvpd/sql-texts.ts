import { z } from 'zod';
import { DIALECT_LABELS, DIALECT_NAMES, type DialectName } from '../dialects/dialect-names';

export const SQL_VARIANTS = ['default', ...DIALECT_NAMES] as const;
export type SqlVariant = (typeof SQL_VARIANTS)[number];

/** A user's SQL: the plain text, and one for each dialect that needs another. */
export type SqlTexts = Partial<Record<SqlVariant, string>>;

/** A text of several lines may be written as a list of them, which reads better in a diff. */
const lines = z.union([z.string(), z.array(z.string()).transform((each) => each.join('\n'))]);

export const sqlTexts: z.ZodType<SqlTexts> = z.union(
  [lines.transform((text) => ({ default: text })), z.partialRecord(z.enum(SQL_VARIANTS), lines)],
  { error: 'must be SQL text, or an object of such texts under "default" and dialect names' },
);

/** What `sqlTexts` reads, in its shortest form. Undefined where there is no text. */
export function writtenSqlTexts(texts: SqlTexts): unknown {
  const entries = variantsOf(texts).map(
    ([variant, text]) => [variant, text.includes('\n') ? text.split('\n') : text] as const,
  );
  if (entries.length === 0) return undefined;
  return entries.length === 1 && entries[0]?.[0] === 'default'
    ? entries[0][1]
    : Object.fromEntries(entries);
}

export function variantsOf(texts: SqlTexts): [SqlVariant, string][] {
  return SQL_VARIANTS.flatMap((variant): [SqlVariant, string][] => {
    const text = texts[variant];
    return text === undefined ? [] : [[variant, text]];
  });
}

export function textFor(texts: SqlTexts, dialect: DialectName): string | undefined {
  return texts[dialect] ?? texts.default;
}

/** The text to show where no dialect is chosen. */
export function plainText(texts: SqlTexts): string {
  return variantsOf(texts)[0]?.[1] ?? '';
}

/** A blank text removes its variant. The semicolon that people end a query with is left off. */
export function withText(texts: SqlTexts, variant: SqlVariant, typed: string): SqlTexts {
  const text = typed.trimEnd().replace(/;$/, '');
  return { ...texts, [variant]: text.trim() === '' ? undefined : text };
}

/** For choosing which text to edit. Those that a dialect has for itself are marked. */
export function variantOptions(texts: SqlTexts): { value: SqlVariant; label: string }[] {
  return SQL_VARIANTS.map((value) => ({
    value,
    label:
      value === 'default'
        ? 'Any database'
        : `${DIALECT_LABELS[value]}${texts[value] ? ' (own text)' : ''}`,
  }));
}
