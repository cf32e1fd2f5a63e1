import { unique } from '../collections';
import type { Outline } from '../compiler/outline';
import { valueAt } from '../json/json-value';

// Landing tables, stages, kept deliveries and the load log are all found by a pipeline's name. So
// that environments in one database share none of them, a deployed pipeline is named after its own.

const DECLARED_NAME = 'declared_pipeline_name';

/** The pipeline's name in the project, and so the same in every environment. */
export function declaredName({ name, raw }: Pick<Outline, 'name' | 'raw'>): string {
  const declared = raw[DECLARED_NAME];
  return typeof declared === 'string' ? declared : name;
}

/** The edits that put the values of the placeholders in its vault's schemas before its name. */
export function namedForEnvironment(
  { name, raw, tables }: Outline,
  fill: (text: string) => string,
): { path: string[]; set: string }[] {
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
  return [
    { path: ['pipeline_name'], set: [...words, name].join('_') },
    { path: [DECLARED_NAME], set: name },
  ];
}
