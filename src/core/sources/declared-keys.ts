import { memoize } from '../collections';
import type { Outline } from '../compiler/outline';
import { fieldSchema, rootSchema } from '../dvpd/document-schema';
import type { JsonObject } from '../json/json-value';
import type { ForeignKey, SourceTable } from './source-table';

/** What the source's own database promises. It guides proposals, and no load depends on it. */
export interface DeclaredKeys {
  /** The schema and name that the source was imported from. */
  readonly schema: string | undefined;
  readonly table: string | undefined;
  readonly primaryKey: readonly string[] | undefined;
  readonly uniqueKeys: readonly (readonly string[])[];
  /** The source of a foreign key need not be in the project. */
  readonly foreignKeys: readonly ForeignKey[];
  /** The fields that are never NULL, those of the primary key included. */
  readonly notNull: ReadonlySet<string>;
}

/** A key that names a field which the source does not have is left out. */
export const declaredKeys = memoize(({ raw, fields }: Outline): DeclaredKeys => {
  const { shape } = rootSchema;
  const names = new Set(fields.map(({ name }) => name));
  const isWhole = (key: readonly string[]): boolean => key.every((name) => names.has(name));
  const declared = shape.xvw_primary_key.safeParse(raw.xvw_primary_key).data;
  const primaryKey = declared && isWhole(declared) ? declared : undefined;
  const uniqueKeys = shape.xvw_unique_keys.safeParse(raw.xvw_unique_keys).data ?? [];
  const foreignKeys = shape.xvw_foreign_keys.safeParse(raw.xvw_foreign_keys).data ?? [];
  const notNull = fields.filter(
    (field) => fieldSchema.shape.xvw_not_null.safeParse(field.raw.xvw_not_null).data,
  );
  return {
    schema: shape.xvw_source_schema.safeParse(raw.xvw_source_schema).data,
    table: shape.xvw_source_table.safeParse(raw.xvw_source_table).data,
    primaryKey,
    uniqueKeys: uniqueKeys.filter(isWhole),
    foreignKeys: foreignKeys.filter(
      (key) => isWhole(key.fields) && key.fields.length === key.references.length,
    ),
    notNull: new Set([...(primaryKey ?? []), ...notNull.map(({ name }) => name)]),
  };
});

type Keys = Pick<SourceTable, 'primaryKey' | 'uniqueKeys' | 'foreignKeys'>;

/** The keys as entries of a DVPD document. Where there is none, the entry is undefined. */
export function keyEntries({ primaryKey, uniqueKeys, foreignKeys }: Keys): JsonObject {
  const unlessEmpty = <T>(list: readonly T[] | undefined): readonly T[] | undefined =>
    list?.length ? list : undefined;
  return {
    xvw_primary_key: unlessEmpty(primaryKey),
    xvw_unique_keys: unlessEmpty(uniqueKeys),
    xvw_foreign_keys: unlessEmpty(foreignKeys),
  };
}
