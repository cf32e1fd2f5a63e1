import type { Field } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { type FieldGroup, keyInputs, type RowKey, rowKeys } from './delivered-fields';
import type { PersonKeys } from './person-keys';
import type { Version } from './vault-versions';

// A delivery that was kept before a key gained a field has NULL there, so today's key misses it.

/** An older version's group of fields, as a later version of its source has them. */
interface OlderGroup extends FieldGroup {
  readonly pipeline: Pipeline;
  /** The key fields that the source has gained since. */
  readonly gained: readonly Field[];
}

/** The source in a later version, and what has become of each of its fields there. */
function followed(
  from: Version,
  to: Version,
  pipeline: Pipeline,
  fields: ReadonlyMap<Field, Field | undefined>,
): { pipeline: Pipeline; fields: typeof fields } | undefined {
  if (from === to) return { pipeline, fields };
  const source = from.past?.sources.get(pipeline);
  if (!from.past || !source) return undefined;
  const kept = new Map(source.columns.kept.map(({ before, after }) => [before.field, after.field]));
  // A computed or constant field has no column, and goes by its name.
  const named = new Map(source.after.fields.map((field) => [field.name, field]));
  const next = [...fields].map(
    ([first, field]) => [first, field && (kept.get(field) ?? named.get(field.name))] as const,
  );
  return followed(from.past.next, to, source.after, new Map(next));
}

export function olderGroups(older: PersonKeys, later: PersonKeys): OlderGroup[] {
  return [...older.plan.sources].flatMap(([source, groups]) => {
    const own = new Map(source.fields.map((field) => [field, field]));
    const now = followed(older.version, later.version, source, own);
    if (!now) return [];
    const { pipeline, fields } = now;
    const known = new Set(fields.values());
    const gained = keyInputs(pipeline, rowKeys(pipeline, later.plan.reach)).filter(
      (field) => !known.has(field),
    );
    const keyNow = (key: RowKey): RowKey | [] => {
      const parts = key.parts.flatMap((part) => {
        const field = fields.get(part.field);
        return field ? { ...part, field } : [];
      });
      const directField = key.directField && fields.get(key.directField);
      const isWhole = key.directField ? directField : parts.length === key.parts.length;
      return isWhole ? { ...key, parts, directField } : [];
    };
    return groups
      .map((group) => ({
        pipeline,
        gained,
        keys: group.keys.flatMap(keyNow),
        fields: group.fields.flatMap((field) => fields.get(field) ?? []),
      }))
      .filter(({ keys }) => gained.length > 0 && keys.length > 0);
  });
}
