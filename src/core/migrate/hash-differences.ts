import { hashedColumns } from '../compiler/columns';
import { type Column, type DataColumn, parentsOf, type Table } from '../compiler/outline';
import { conventionsOf, type HashRules, typeOf } from '../generate/conventions';
import { contentRules } from '../generate/hash-sql';
import { listed } from '../wording';
import { type Both, both, differs, type Pairing } from './pairing';
import { keepsHashedText } from './widening';

// Each function answers with the cause, or with undefined where equal values still hash alike.

function namesOf(columns: readonly { readonly name: string }[]): string {
  return listed(columns.map(({ name }) => name.toLowerCase())) || 'nothing';
}

function ruleDifference(rules: Both<HashRules>, parts: readonly DataColumn[]): string | undefined {
  const kinds = new Set(parts.map(({ type }) => typeOf(type).kind));
  const aspects: Record<string, (side: HashRules) => unknown> = {
    'hash function': (side) => side.function,
    encoding: (side) => side.encoding,
    separator: (side) => [side.separator, side.escapes],
    'text for NULL': (side) => side.nullText,
    'decimal mark': (side) => (kinds.has('decimal') || kinds.has('float')) && side.decimalMark,
    'timestamp format': (side) => kinds.has('timestamp') && side.timestampFormat,
  };
  const changed = Object.entries(aspects).find(([, read]) => differs(rules, read));
  return changed && `another ${changed[0]}`;
}

function partDifference(
  tables: Both<Table>,
  columns: Pairing<Column>,
  rules: HashRules,
): string | undefined {
  const parts = both(tables, hashedColumns);
  const earlier = new Map(columns.kept.map(({ before, after }) => [after, before]));
  const [had, has] = [new Set<Column | undefined>(parts.before), parts.after];
  const gained = has.filter((part) => !had.delete(earlier.get(part)));
  const lost = parts.before.filter((part) => had.has(part));
  if (gained.length > 0 && lost.length > 0)
    return `${namesOf(gained)} in place of ${namesOf(lost)}`;
  if (gained.length > 0) return `${namesOf(gained)} added`;
  if (lost.length > 0) return `${namesOf(lost)} left out`;
  if (has.some((part, index) => earlier.get(part) !== parts.before[index]))
    return 'its columns in another order';
  const respelt = has.filter((part) => {
    const before = typeOf((earlier.get(part) ?? part).type);
    return !keepsHashedText({ before, after: typeOf(part.type) }, rules);
  });
  return respelt.length > 0 ? `another type for ${namesOf(respelt)}` : undefined;
}

/** For a hub or link, apart from what its parents bring. */
export function keyDifference(tables: Both<Table>, columns: Pairing<Column>): string | undefined {
  const conventions = both(tables, ({ profile }) => conventionsOf(profile));
  const rules = both(conventions, ({ key }) => key);
  const isDeclared = !tables.before.isStructural && !tables.after.isStructural;
  const settings = both(tables, ({ profile }) => new Map(Object.entries(profile.settings)));
  const setting = [...settings.after.keys()].find(
    (key) => key.startsWith('xvw_key_') && differs(settings, (side) => side.get(key)),
  );
  return (
    (setting && `another ${setting}`) ??
    (isDeclared ? partDifference(tables, columns, rules.after) : undefined) ??
    ruleDifference(rules, [tables.after, ...parentsOf(tables.after)].flatMap(hashedColumns)) ??
    (differs(conventions, (side) => [side.nullKey, side.missingKey])
      ? 'other ghost keys'
      : undefined)
  );
}

/** For the hash by which a satellite or reference table tells versions apart, stored or not. */
export function contentDifference(
  tables: Both<Table>,
  columns: Pairing<Column>,
): string | undefined {
  const { before, after } = tables;
  if (!('isEnddated' in before && 'isEnddated' in after)) return undefined;
  if (!before.diffHashColumn !== !after.diffHashColumn)
    return after.diffHashColumn ? 'a column to store it' : 'no column to store it';
  const rules = both({ before, after }, contentRules);
  const isRetrimmed = differs(tables, ({ profile }) => profile.settings.xvw_trim_content);
  return (
    partDifference(tables, columns, rules.after) ??
    ruleDifference(rules, hashedColumns(after)) ??
    (isRetrimmed ? 'another xvw_trim_content' : undefined)
  );
}
