import { hashedColumns } from '../compiler/columns';
import { type Link, parentsOf, type Table } from '../compiler/outline';
import type { JsonEdit } from '../json/edit-json';
import type { JsonObject } from '../json/json-value';
import type { Conflict, Variant } from '../model/conflicts';
import type { Declaration } from '../model/vault';
import { InputError } from '../problem';
import { IS_COUNTER } from '../staging/counters';
import { quoted } from '../wording';
import { priorityKey } from './columns';
import { keepingDrivingKeys } from './driving-keys';
import { chain, declaredIn, type Edit, editFiles, inFile } from './edit';
import { nullFields } from './null-columns';
import { keyProperty } from './table-names';
import { removeColumns } from './unmap';

/** "Use this everywhere": every other declaration is changed to say what the variant says. */
export function applyEverywhere(conflict: Conflict, variant: Variant): Edit {
  const model = variant.declarations[0].table;
  const others = conflict.variants
    .filter((other) => other !== variant)
    .flatMap(({ declarations }) => declarations);
  return (project) => {
    const align: Edit = (current) =>
      editFiles(
        current,
        others.flatMap((other) => inFile(other.outline.file, alignments(conflict, model, other))),
      );
    const links = [model.id, ...(project.vault.children.get(model.id) ?? []).map(({ id }) => id)];
    const surplus = others.flatMap(({ table }) => columnDifference(model, table).surplus);
    const dropSurplus =
      conflict.aspect === 'columns' && surplus.length > 0
        ? removeColumns(model.id, surplus)
        : chain();
    const aligned = chain(keepingDrivingKeys(links, align), dropSurplus)(project);
    if (others.some(({ outline }) => !declaredIn(aligned, outline.file, model.id))) {
      throw new InputError(
        `This variant of ${quoted(model.name)} does not fit every source. Rename one of the tables instead.`,
      );
    }
    return aligned;
  };
}

function alignments({ aspect, column }: Conflict, model: Table, other: Declaration): JsonEdit[] {
  const { table } = other;
  const set = (properties: JsonObject): JsonEdit[] =>
    Object.entries(properties).map(([key, value]) => ({ path: [...table.path, key], set: value }));
  const setOnColumn = (name: string | undefined, key: string, value: unknown): JsonEdit[] =>
    (table.dataColumns.find((each) => each.name === name)?.mappings ?? []).map(({ path }) => ({
      path: [...path, key],
      set: value,
    }));

  switch (aspect) {
    case 'stereotype':
      requireParents(model, other);
      return [{ path: table.path, set: model.raw }];
    case 'key-name':
      return model.stereotype === 'hub' || model.stereotype === 'lnk'
        ? set({ [keyProperty(model.stereotype)]: model.keyColumn.toLowerCase() })
        : [];
    case 'type':
      return setOnColumn(
        column,
        'column_type',
        model.dataColumns.find(({ name }) => name === column)?.type.trim(),
      );
    case 'hash-order':
      return hashedColumns(model).flatMap((each) =>
        setOnColumn(
          each.name,
          priorityKey(model),
          ('keyColumn' in model ? each.keyPriority : each.diffPriority) || undefined,
        ),
      );
    case 'columns':
      return alignColumns(model, other);
    case 'parents':
      requireParents(model, other);
      if (model.stereotype === 'sat') return set({ satellite_parent_table: model.parent.name });
      return model.stereotype === 'lnk' && table.stereotype === 'lnk'
        ? set({ link_parent_tables: alignedParents(model, table) })
        : [];
    case 'driving-keys':
      return set({ driving_keys: model.raw.driving_keys });
    case 'multi-active-key': {
      const keys = new Set(
        model.dataColumns.flatMap((each) => (each.isMultiActiveKey ? each.name : [])),
      );
      return table.dataColumns.flatMap(({ name }) =>
        setOnColumn(name, 'is_multi_active_key', keys.has(name) || undefined),
      );
    }
    case 'profile':
      return set({ model_profile_name: model.profile.name });
    case 'history':
      return set({ ...historyProperties(model), [IS_COUNTER]: model.raw[IS_COUNTER] });
  }
}

function requireParents(model: Table, { outline }: Declaration): void {
  const missing = parentsOf(model).find(
    ({ id }) => !outline.tables.some((table) => table.id === id),
  );
  if (missing)
    throw new InputError(
      `${outline.name} has no key for ${quoted(missing.name)}. Map one first, or choose another variant.`,
    );
}

/** The model's parents in the model's order, each in the role that this document has for it. */
function alignedParents(model: Link, link: Link): unknown[] {
  const unused = [...link.parents];
  return model.parents.map(({ hub, column }) => {
    const sameColumn = unused.findIndex((each) => each.hub.id === hub.id && each.column === column);
    const index = sameColumn >= 0 ? sameColumn : unused.findIndex((each) => each.hub.id === hub.id);
    const [own] = index >= 0 ? unused.splice(index, 1) : [];
    if (own?.column === column || (!own?.raw && column === hub.keyColumn))
      return own?.raw ?? hub.name;
    return { table_name: hub.name, ...own?.raw, hub_key_column_name_in_link: column.toLowerCase() };
  });
}

function historyProperties(model: Table): JsonObject {
  if (!('isEnddated' in model)) return {};
  return {
    is_enddated: model.isEnddated,
    uses_diff_hash: model.diffHashColumn !== undefined,
    diff_hash_column_name: model.diffHashColumn?.toLowerCase(),
    ...(model.stereotype === 'sat' && {
      is_multiactive: model.isMultiActive,
      has_deletion_flag: model.hasDeletionFlag,
      compare_criteria: model.compareCriteria,
    }),
  };
}

/**
 * Key columns that only one side has are the same ones under other names, paired in hashing order.
 * Content is never paired by guess: what is missing is delivered as NULL, and the rest is surplus.
 */
function columnDifference(
  model: Table,
  table: Table,
): { renames: [string, string][]; missing: string[]; surplus: string[] } {
  const only = (a: Table, b: Table): string[] =>
    hashedColumns(a)
      .map(({ name }) => name)
      .filter((name) => !b.dataColumns.some((column) => column.name === name));
  const [theirs, ours] = [only(model, table), only(table, model)];
  const paired = 'keyColumn' in model ? Math.min(theirs.length, ours.length) : 0;
  return {
    renames: ours.slice(0, paired).map((name, index) => [name, theirs[index] ?? name]),
    missing: theirs.slice(paired),
    surplus: ours.slice(paired),
  };
}

function alignColumns(model: Table, { outline, table }: Declaration): JsonEdit[] {
  const { renames, missing } = columnDifference(model, table);
  const newNames = new Map(renames);
  const exclusion =
    'keyColumn' in model ? 'exclude_from_key_hash' : 'exclude_from_change_detection';
  const kept = table.dataColumns.flatMap(({ name, mappings, class: columnClass }) => {
    const twin = model.dataColumns.find((each) => each.name === (newNames.get(name) ?? name));
    if (!twin) return [];
    return mappings.flatMap(({ path }): JsonEdit[] => [
      ...(twin.name === name
        ? []
        : [{ path: [...path, 'column_name'], set: twin.name.toLowerCase() }]),
      ...(twin.class === columnClass
        ? []
        : [{ path: [...path, exclusion], set: twin.class === 'content_untracked' || undefined }]),
    ]);
  });
  const absent = model.dataColumns.filter(({ name }) => missing.includes(name));
  return [...kept, ...nullFields(outline, table, absent)];
}
