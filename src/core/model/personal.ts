import { memoize } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import { flag } from '../dvpd/scalars';
import { hardRuleOf } from '../staging/hard-rules';
import type { Vault, VaultTable } from './vault';

export const PERSONAL_KEY = 'xvw_personal';

export const NOT_ENCRYPTED =
  'Vaultwright does not encrypt: personal values are stored in the clear.';

const isSet = (value: unknown): boolean =>
  value !== undefined && flag.safeParse(value).data === true;

/** DVPD's own keyword. It makes the field personal, as does any value that is not plainly a no. */
export function needsEncryption({ raw }: Field): boolean {
  return !/^(false|0|no?|off|)$/i.test(
    JSON.stringify(raw.needs_encryption ?? '').replaceAll('"', ''),
  );
}

export function isMarkedPersonal(field: Field): boolean {
  return isSet(field.raw[PERSONAL_KEY]) || needsEncryption(field);
}

/** The result of a hard rule is as personal as what it reads, unless the field says otherwise. */
export function inheritsPersonal(outline: Outline, field: Field): boolean {
  const reads = hardRuleOf(outline, field)?.reads ?? [];
  return (
    field.raw[PERSONAL_KEY] === undefined &&
    reads.some((each) => each !== field && isMarkedPersonal(each))
  );
}

/** The names of the fields that are personal by what their own document says. */
export const markedFields = memoize((outline: Outline): ReadonlySet<string> => {
  const marked = outline.fields.filter(
    (field) => isMarkedPersonal(field) || inheritsPersonal(outline, field),
  );
  return new Set(marked.map(({ name }) => name));
});

/** The names of the columns that a marked field feeds, in any document. */
export const personalColumns = memoize(({ declarations }: VaultTable): ReadonlySet<string> => {
  const columns = declarations.flatMap(({ outline, table }) =>
    table.dataColumns.filter(({ mappings }) =>
      mappings.some(({ field }) => markedFields(outline).has(field)),
    ),
  );
  return new Set(columns.map(({ name }) => name));
});

/** The marked fields of a source, and those that feed a column which another field made personal. */
export function personalFields(vault: Vault, outline: Outline): Field[] {
  const feeding = new Set(
    outline.tables.flatMap(({ id, dataColumns }) => {
      const merged = vault.tables.get(id);
      return dataColumns
        .filter(({ name }) => merged && personalColumns(merged).has(name))
        .flatMap(({ mappings }) => mappings.map(({ field }) => field));
    }),
  );
  return outline.fields.filter(({ name }) => markedFields(outline).has(name) || feeding.has(name));
}

/** Whether the rows of a link's parent belong to whoever its other parents are, in any document. */
export function isDependent({ table, declarations }: VaultTable, position: number): boolean {
  return [table, ...declarations.map((each) => each.table)].some(
    (link) => link.stereotype === 'lnk' && isSet(link.parents[position]?.raw?.xvw_is_dependent),
  );
}
