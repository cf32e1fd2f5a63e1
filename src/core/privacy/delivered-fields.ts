import { groupBy, unique, uniqueBy } from '../collections';
import { isKeyPart } from '../compiler/columns';
import type { Field } from '../compiler/outline';
import type { Hash, LoadOperation, Pipeline } from '../compiler/pipeline';
import { sourceColumns } from '../generate/names';
import { personalFields } from '../model/personal';
import type { Vault } from '../model/vault';
import { hardRuleOf } from '../staging/hard-rules';
import type { Reach } from './reach';

/** One way to make the key of a hub or link from a delivered row. */
export type RowKey = Pick<Hash, 'table' | 'parts' | 'directField'>;

/** Fields that are erased in each row in which one of the keys is the person's. */
export interface FieldGroup {
  readonly fields: readonly Field[];
  readonly keys: readonly RowKey[];
}

/** The delivered fields that a field's value comes from. */
function inputsOf(pipeline: Pipeline, field: Field): readonly Field[] {
  return hardRuleOf(pipeline, field)?.reads ?? (field.constant === undefined ? [field] : []);
}

export function keyInputs(pipeline: Pipeline, keys: readonly RowKey[]): Field[] {
  const fields = keys.flatMap((key) => key.directField ?? key.parts.map(({ field }) => field));
  return unique(fields.flatMap((field) => inputsOf(pipeline, field)));
}

export const identity = ({ table, parts, directField }: RowKey): string =>
  JSON.stringify([table.id, directField?.name ?? parts.map(({ field }) => field.name)]);

/** A row that never reached the link still names the link's parents, so those are what is compared. */
function tellingKeys(pipeline: Pipeline, reach: Reach, key: Hash): RowKey[] {
  const reached = reach.get(key.table.id);
  if (!reached) return [];
  if (reached.table.stereotype === 'hub') {
    const links = pipeline.operations.filter(({ table, parentKeys }) =>
      reached.owners.some(({ link, position }) => {
        const parent = table.id === link.id && parentKeys[position];
        return parent && identity(parent) === identity(key);
      }),
    );
    return [
      key,
      ...links.flatMap((link) => (link.key ? tellingKeys(pipeline, reach, link.key) : [])),
    ];
  }
  const parents =
    pipeline.operations.find(
      (each) => each.table.id === key.table.id && each.key && identity(each.key) === identity(key),
    )?.parentKeys ?? [];
  return [
    ...(key.directField || parents.length === 0 ? [key] : []),
    ...reached.via.flatMap((at) => (parents[at] ? tellingKeys(pipeline, reach, parents[at]) : [])),
  ];
}

/** Every key by which a delivered row can name the person. */
export function rowKeys(pipeline: Pipeline, reach: Reach): RowKey[] {
  const keys = pipeline.hashes.filter(({ kind }) => kind === 'key');
  return uniqueBy(
    keys.flatMap((key) => tellingKeys(pipeline, reach, key)),
    identity,
  );
}

/** Whose value each personal field is: that of the keys under which the vault stores it. */
function ownersOfFields(vault: Vault, pipeline: Pipeline, reach: Reach): Map<Field, Hash[]> {
  const personal = new Set(personalFields(vault, pipeline));
  const keysOf = (operations: readonly LoadOperation[]): Hash[] =>
    operations.flatMap(({ key }) => key ?? []);
  const uses = pipeline.operations.flatMap((operation) =>
    operation.values
      .filter(({ field }) => personal.has(field))
      .map((value) => ({ ...value, operation })),
  );
  const usesByField = groupBy(uses, ({ field }) => field);
  const allKeys = pipeline.hashes.filter(({ kind }) => kind === 'key');
  // An unmapped field is about whoever the rest of the row describes.
  const described = [
    keysOf(uses.filter(({ column }) => !isKeyPart(column)).map(({ operation }) => operation)),
    keysOf(
      pipeline.operations.filter(
        ({ table }) => table.stereotype === 'sat' && reach.get(table.parent.id)?.depth === 0,
      ),
    ),
    allKeys,
  ].find((keys) => keys.length > 0);

  const owners = new Map<Field, Hash[]>();
  const add = (field: Field, keys: readonly Hash[]): void => {
    const inputs = inputsOf(pipeline, field).filter((input) => input.mappings.length === 0);
    for (const each of [field, ...inputs]) owners.set(each, [...(owners.get(each) ?? []), ...keys]);
  };
  for (const field of personal) {
    const keys = keysOf(usesByField.get(field)?.map(({ operation }) => operation) ?? []);
    // A hub's key says whose value it is more closely than that of a link between two people.
    const ofHubs = allKeys
      .filter(
        ({ table, parts }) =>
          table.stereotype === 'hub' && parts.some((part) => part.field === field),
      )
      .concat(keys.filter(({ table }) => table.stereotype === 'hub'));
    if (ofHubs.length + keys.length > 0) add(field, ofHubs.length > 0 ? ofHubs : keys);
  }
  for (const field of personal) if (!owners.has(field)) add(field, described ?? []);
  for (const key of allKeys)
    if (key.directField && reach.get(key.table.id)?.losesKey) add(key.directField, [key]);
  return owners;
}

/** In an order in which no group erases a key that a later one is found by. */
export function fieldGroups(vault: Vault, pipeline: Pipeline, reach: Reach): FieldGroup[] {
  const delivered = sourceColumns(pipeline);
  const entries = [...ownersOfFields(vault, pipeline, reach)].flatMap(([field, owners]) => {
    const keys = uniqueBy(
      owners.flatMap((key) => tellingKeys(pipeline, reach, key)),
      identity,
    );
    const depth = Math.max(...owners.map(({ table }) => reach.get(table.id)?.depth ?? 0));
    return delivered.has(field) && keys.length > 0 ? { field, keys, depth } : [];
  });
  const inputs = keyInputs(
    pipeline,
    entries.flatMap(({ keys }) => keys),
  );
  return [...groupBy(entries, ({ keys }) => keys.map(identity).sort().join()).values()]
    .map((group) => {
      const fields = group.map(({ field }) => field);
      const depths = group.filter(({ field }) => inputs.includes(field)).map(({ depth }) => depth);
      return {
        fields,
        keys: group[0].keys,
        turn: depths.length > 0 ? 1 / (1 + Math.min(...depths)) : 0,
      };
    })
    .sort((a, b) => a.turn - b.turn);
}
