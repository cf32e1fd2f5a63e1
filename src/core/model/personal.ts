import { memoize } from '../collections';
import type { Field, Outline } from '../compiler/outline';
import { flag } from '../dvpd/scalars';
import type { Vault, VaultTable } from './vault';

export const PERSONAL_KEY = 'xvw_personal';

export const NOT_ENCRYPTED =
  'Vaultwright does not encrypt: personal values are stored in the clear.';

/** DVPD's own keyword. It makes the field personal, and nothing more. */
export function needsEncryption({ raw }: Field): boolean {
  return raw.needs_encryption !== undefined && flag.safeParse(raw.needs_encryption).data === true;
}

export function isMarkedPersonal(field: Field): boolean {
  const marker = field.raw[PERSONAL_KEY];
  return (marker !== undefined && flag.safeParse(marker).data === true) || needsEncryption(field);
}

const markedFields = memoize(
  ({ fields }: Outline) => new Set(fields.filter(isMarkedPersonal).map(({ name }) => name)),
);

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
  return outline.fields.filter((field) => isMarkedPersonal(field) || feeding.has(field.name));
}
