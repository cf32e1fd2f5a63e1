import { hashedColumns } from '../compiler/columns';
import type { DataColumn, Reference, Satellite } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import type { DataType } from '../sql/data-type';
import { cast, number, type Sql, sql, text } from '../sql/fragment';
import { conventionsOf, EXACT_RULES, type HashRules, typeOf } from './conventions';

export interface TypedValue {
  readonly value: Sql;
  readonly type: DataType;
}

/** A value's text by the rules, or NULL. */
export function valueText({ value, type }: TypedValue, rules: HashRules, dialect: Dialect): Sql {
  if (type.kind === 'text' && type.isPadded) return dialect.trimEnd(value);
  if (type.kind === 'timestamp') {
    return dialect.timestampText(
      type.isZoned ? dialect.toUtc(value) : value,
      rules.timestampFormat,
    );
  }
  const plain = dialect.plainText(value, type);
  const hasMark = (type.kind === 'decimal' || type.kind === 'float') && rules.decimalMark !== '.';
  return hasMark ? replaced(plain, '.', rules.decimalMark) : plain;
}

function replaced(value: Sql, from: string, to: string): Sql {
  return sql`replace(${value}, ${text(from)}, ${text(to)})`;
}

/** The text that is hashed. It is never NULL. */
export function hashInput(values: readonly TypedValue[], rules: HashRules, dialect: Dialect): Sql {
  const [first] = rules.separator;
  const texts = values.map((each) => {
    const isFreeText = each.type.kind === 'text' || each.type.kind === 'json';
    const mayHold = (letter: string): boolean =>
      rules.escapes &&
      (isFreeText || /[-\w:.,/ ]/.test(letter) || rules.decimalMark.includes(letter));
    let part = valueText(each, rules, dialect);
    if (mayHold('\\')) part = replaced(part, '\\', '\\\\');
    if (first !== undefined && mayHold(first)) part = replaced(part, first, `\\${first}`);
    return sql`coalesce(${part}, ${text(rules.nullText)})`;
  });
  return dialect.joinTexts(texts, rules.separator);
}

export function digestOf(values: readonly TypedValue[], rules: HashRules, dialect: Dialect): Sql {
  return dialect.hashHex(hashInput(values, rules, dialect), rules.function);
}

/** An aggregate: the digest of a multi-active set, from the digests of its rows. */
export function groupDigest(rowDigest: Sql, rules: HashRules, dialect: Dialect): Sql {
  return dialect.hashHex(dialect.joinSorted(rowDigest, rules.separator), rules.function);
}

export function asHashColumn(value: Sql, rules: HashRules, dialect: Dialect, convert = cast): Sql {
  if (rules.type.kind === 'integer') return cast(value, rules.type);
  return rules.encoding === 'binary'
    ? value
    : sql`${convert(value, rules.type)}${dialect.byteOrder}`;
}

/** From a digest in hex to the value of the hash column. `around` may put another value in its place. */
export function encodeDigest(
  digest: Sql,
  rules: HashRules,
  dialect: Dialect,
  around = (encoded: Sql): Sql => encoded,
): Sql {
  const binary = dialect.hexToBinary(digest);
  const encoded = { hex: digest, binary, base64: dialect.base64(binary) }[rules.encoding];
  return asHashColumn(around(encoded), rules, dialect, dialect.castFitting);
}

export function hashLiteral(value: string, rules: HashRules, dialect: Dialect): Sql {
  if (rules.type.kind === 'integer') return number(BigInt(value));
  return rules.encoding === 'binary' ? dialect.hexToBinary(text(value)) : text(value);
}

/** How a table's versions are told apart: by its diff hash, or else exactly. */
export function contentRules(table: Satellite | Reference): HashRules {
  return table.diffHashColumn ? conventionsOf(table.profile).diff : EXACT_RULES;
}

/** The digest of one row's content, whether that is staged or stored. */
export function contentDigest(
  table: Satellite | Reference,
  read: (column: DataColumn) => Sql,
  dialect: Dialect,
  { columns = hashedColumns(table), rules = contentRules(table) } = {},
): Sql {
  const values = columns.map((column): TypedValue => {
    const type = typeOf(column.type);
    const isTrimmed = table.profile.settings.xvw_trim_content && type.kind === 'text';
    return { type, value: isTrimmed ? dialect.trim(read(column)) : read(column) };
  });
  return sql`${digestOf(values, rules, dialect)}${dialect.byteOrder}`;
}
