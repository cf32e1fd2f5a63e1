import type { Field, Outline } from '../compiler/outline';
import { holdingBoth } from '../sources/common-type';
import type { SourceColumn } from '../sources/source-table';
import { canonicalType } from '../sql/data-type';
import { mappingsInto, propertyEdits } from './columns';
import { type Edit, editFiles } from './edit';

/** A field as it was before, and the column whose type it has taken. */
interface Retyping {
  readonly outline: Outline;
  readonly field: Field;
  readonly column: SourceColumn;
}

/** The vault keeps older values and must take the new ones, so its columns grow and never shrink. */
export function fitVaultColumns(retypings: readonly Retyping[]): Edit {
  const wanted = new Map<string, { id: string; name: string; type: string }>();
  for (const { outline, field, column: next } of retypings) {
    for (const { table, column } of field.mappings) {
      const id = outline.tables.find(({ name }) => name === table)?.id;
      if (!id || !column) continue;
      const key = JSON.stringify([id, column.name]);
      const type = holdingBoth(wanted.get(key)?.type ?? column.type, next.type);
      wanted.set(key, { id, name: column.name, type });
    }
  }
  return (project) => {
    const edits = [...wanted.values()].flatMap(({ id, name, type }) => {
      const agrees = mappingsInto(project, id, name).every(
        ({ mapping }) => canonicalType(mapping.column?.type ?? type) === canonicalType(type),
      );
      return agrees ? [] : propertyEdits(project, id, name, 'column_type', type);
    });
    return editFiles(project, edits);
  };
}
