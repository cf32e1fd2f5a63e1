import { unique } from '../collections';
import type { Outline } from '../compiler/outline';
import { type JsonPath, valueAt } from '../json/json-value';

// Landing tables, stages, kept deliveries, rejects and the load log are all found by a pipeline's name.
// So that environments in one database share no delivered value, a deployed pipeline is named after its own.

const DECLARED_NAME = 'declared_pipeline_name';

/** The pipeline's name in the project, and so the same in every environment. */
export function declaredName({ name, raw }: Pick<Outline, 'name' | 'raw'>): string {
  const declared = raw[DECLARED_NAME];
  return typeof declared === 'string' ? declared : name;
}

/** What stands before the declared name, such as `prod_`. Empty without placeholders. */
export function environmentPrefix(outline: Pick<Outline, 'name' | 'raw'>): string {
  return outline.name.slice(0, -declaredName(outline).length);
}

/** The edits that put the values of the placeholders in its vault's schemas before its name. */
export function namedForEnvironment(
  { name, raw, tables, stages }: Outline,
  fill: (text: string) => string,
): { path: JsonPath; set: string }[] {
  const placeholders = tables.flatMap(({ path }) => {
    const schema = valueAt(raw, [...path.slice(0, 2), 'schema_name']);
    return (
      String(schema)
        .toLowerCase()
        .match(/\$\{[^}]*\}/g) ?? []
    );
  });
  const words = unique(placeholders)
    .sort()
    .map((each) => fill(each).toLowerCase().replace(/^_|_$/g, ''))
    .filter((value) => value !== '' && !value.includes('${'));
  if (words.length === 0) return [];
  const prefixed = (own: string): string => [...words, own].join('_');
  const sharedStages = stages.filter(
    ({ raw: own, schema }) => own.stage_table_name && !schema.includes('${'),
  );
  return [
    { path: ['pipeline_name'], set: prefixed(name) },
    { path: [DECLARED_NAME], set: name },
    ...sharedStages.map(({ path, table }) => ({
      path: [...path, 'stage_table_name'],
      set: prefixed(table),
    })),
  ];
}
