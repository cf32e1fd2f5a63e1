import { groupBy, memoize } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import type { DialectName } from '../dialects/dialect-names';
import { plainText, type SqlTexts, textFor, variantsOf } from '../dvpd/sql-texts';
import { parseDataType } from '../sql/data-type';
import { isIdentifier, userTokens, withoutComments } from '../sql/user-tokens';
import { folded, sqlNames } from './sql-names';

export const HARD_RULE = 'xvw_hard_rule';
export const RESULT_TYPE = 'xvw_result_type';
export const IS_COMPUTED = 'xvw_is_computed';

/** An expression over the delivered row, whose result takes the place of the field's value. */
export interface HardRule {
  readonly texts: SqlTexts;
  /** The plain text, for showing. */
  readonly text: string;
  /** The delivered fields that any of the texts reads, in the order of the source. */
  readonly reads: readonly Field[];
  readonly resultType: string;
}

export function isDelivered(field: Field): boolean {
  return field.constant === undefined && !field.isComputed;
}

/** The type that a new column for the field gets. */
export function valueType({ raw, type, hardRule }: Field): string {
  const declared = raw[RESULT_TYPE];
  return hardRule && typeof declared === 'string' ? declared : type;
}

/** A whole number that goes into a text is mostly given a prefix, and its own text is exact. */
function resultTypeOf({ raw, type, mappings }: Field): string {
  const declared = raw[RESULT_TYPE];
  if (typeof declared === 'string') return declared;
  const becomesText =
    parseDataType(type)?.kind === 'integer' &&
    mappings.some(({ column }) => column && parseDataType(column.type)?.kind === 'text');
  return becomesText ? 'TEXT' : type;
}

export const hardRules: (outline: Outline) => ReadonlyMap<Field, HardRule> = memoize((outline) => {
  const rules = new Map<Field, HardRule>();
  let byName: Map<string, Field[]> | undefined;
  for (const field of outline.fields) {
    const texts = field.hardRule;
    if (!texts) continue;
    const named = new Set(
      variantsOf(texts).flatMap(([variant, text]) =>
        sqlNames(text, variant).columns.flatMap(({ qualifiers, token }) =>
          folded(qualifiers[0] ?? token),
        ),
      ),
    );
    byName ??= groupBy(outline.fields.filter(isDelivered), ({ name }) => name.toLowerCase());
    const reads = [...named]
      .flatMap((name) => byName?.get(name) ?? [])
      .sort((a, b) => Number(a.path.at(-1)) - Number(b.path.at(-1)));
    rules.set(field, { texts, text: plainText(texts), reads, resultType: resultTypeOf(field) });
  }
  return rules;
});

export function hardRuleOf(outline: Outline, field: Field): HardRule | undefined {
  return hardRules(outline).get(field);
}

/**
 * Equal for two rules that differ only in layout, comments, and the names of the fields that they
 * read. `identify` says which field a name is.
 */
export function ruleSignature(
  rule: HardRule | undefined,
  dialect: DialectName,
  identify: (field: Field) => string = ({ name }) => name,
): string {
  if (!rule) return '';
  const fields = new Map(rule.reads.map((field) => [field.name.toLowerCase(), identify(field)]));
  const tokens = withoutComments(userTokens(textFor(rule.texts, dialect) ?? '', dialect));
  return JSON.stringify(
    tokens.map((token, at) => {
      const isField =
        isIdentifier(token) && tokens[at + 1]?.key !== '(' && fields.has(folded(token));
      return isField ? fields.get(folded(token)) : [token.kind, token.key || token.text];
    }),
  );
}
