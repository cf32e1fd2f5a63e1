import { MOST_LOADED_VALUES, MOST_LOADS } from '../limits';
import type { Report } from '../problem';
import { counted, quoted } from '../wording';
import { type ChosenFields, fieldChooser } from './choose-fields';
import { hashedColumns, isKeyPart } from './columns';
import {
  type DataColumn,
  type Hub,
  type Link,
  MAIN_RELATION,
  type Outline,
  type Reference,
  type Satellite,
  type Table,
} from './outline';
import type { ColumnValue, Hash, HashPart, LoadOperation } from './pipeline';
import { describeRelation, mappedRelations, parentRelation, type Relations } from './relations';

interface Step extends ChosenFields {
  readonly relation: string;
  /** What tells this operation's hashes from its siblings': the relation, or nothing. */
  readonly suffix: string | undefined;
  /** Each hashed column's place in the hashing order. */
  readonly hashRanks: ReadonlyMap<DataColumn, number>;
  readonly report: Report;
  operationOf(table: Table, relation: string): LoadOperation | undefined;
}

/** One load operation for each table and relation, with the hashes that it needs. */
export function planOperations(
  outline: Outline,
  relations: Relations,
  report: Report,
): LoadOperation[] {
  const fields = new Map(outline.fields.map((field) => [field.name, field]));
  const planned = new Map<Table, Map<string, LoadOperation>>();
  let [loads, values] = [0, 0];
  for (const [table, tableRelations] of relations) {
    const operations = new Map<string, LoadOperation>();
    planned.set(table, operations);
    const choose = fieldChooser(table, tableRelations, fields, report);
    const hashRanks = new Map(hashedColumns(table).map((column, rank) => [column, rank]));
    for (const relation of tableRelations) {
      const operation = planOperation(table, {
        relation,
        ...choose(relation),
        hashRanks,
        suffix: relation === MAIN_RELATION || tableRelations.length === 1 ? undefined : relation,
        report,
        operationOf: (other, each) => planned.get(other)?.get(each),
      });
      operations.set(relation, operation);
      const keyParts = 'keyColumn' in table ? (operation.key?.parts.length ?? 0) : 0;
      values += table.dataColumns.length + operation.parentKeys.length + keyParts;
      if (++loads <= MOST_LOADS && values <= MOST_LOADED_VALUES) continue;
      const excess =
        loads > MOST_LOADS ? counted(MOST_LOADS, 'table') : counted(MOST_LOADED_VALUES, 'column');
      const message = `This document loads more than ${excess}, counted once for each relation, which is the limit. Split it.`;
      report.error('too-large', [...table.path, 'table_name'], message);
      return [];
    }
  }
  return [...planned.values()].flatMap((operations) => [...operations.values()]);
}

function planOperation(table: Table, step: Step): LoadOperation {
  const { relation, values } = step;
  const { key, parentKeys } = keysOf(table, step);
  const diff = 'diffHashColumn' in table ? diffHash(table, step, key) : undefined;
  return { table, relation, values, key, parentKeys, diffHash: diff };
}

function keysOf(table: Table, step: Step): Pick<LoadOperation, 'key' | 'parentKeys'> {
  switch (table.stereotype) {
    case 'hub':
      return { key: keyHash(table, step, []), parentKeys: [] };
    case 'lnk':
      return linkKeys(table, step);
    case 'sat':
      return { key: step.operationOf(table.parent, step.relation)?.key, parentKeys: [] };
    case 'ref':
      return { key: undefined, parentKeys: [] };
  }
}

function inHashOrder({ hashRanks, values }: Step): ColumnValue[] {
  const rank = ({ column }: ColumnValue): number => hashRanks.get(column) ?? -1;
  return values.filter((value) => rank(value) >= 0).sort((a, b) => rank(a) - rank(b));
}

function suffixed(name: string, joint: string, suffix: string | undefined): string {
  return suffix === undefined ? name : `${name}${joint}${suffix}`;
}

function keyHash(table: Hub | Link, step: Step, parentParts: readonly HashPart[]): Hash {
  const { directField, suffix } = step;
  const joint = table.stereotype === 'hub' ? '__FOR__' : '_';
  return {
    kind: 'key',
    name: suffixed(`KEY_OF_${table.name.toUpperCase()}`, joint, suffix),
    table,
    stageColumn: directField?.name.toUpperCase() ?? suffixed(table.keyColumn, '_', suffix),
    parts: [...inHashOrder(step), ...parentParts],
    directField,
  };
}

function linkKeys(link: Link, step: Step): Pick<LoadOperation, 'key' | 'parentKeys'> {
  const { report, directField } = step;
  const parentKeys = link.parents.flatMap((parent) => {
    const relation = parentRelation(link, parent, step.relation);
    const hub = quoted(parent.hub.name);
    const key = step.operationOf(parent.hub, relation)?.key;
    if (!key) {
      const message = `The link ${quoted(link.name)} needs the key of ${hub} for ${describeRelation(relation)}, and no field is mapped for that. Add ${quoted(relation)} to the "relation_names" of the hub's mappings, or give this parent another "relation_name".`;
      report.error('relation-not-in-hub', parent.path, message);
    }
    if (key && !directField && parent.hub.isStructural && !parent.hub.dataColumns.some(isKeyPart)) {
      const message = `The key of ${quoted(link.name)} is made of business keys, and ${hub} has none here. Map them, or deliver the link's key with "use_as_key_hash".`;
      report.error('link-key-without-business-key', parent.path, message);
    }
    return key ?? [];
  });
  const parentParts = directField
    ? []
    : parentKeys.flatMap((key, index) =>
        key.parts.map((part) => ({ parentPosition: index + 1, ...part })),
      );
  return { key: keyHash(link, step, parentParts), parentKeys };
}

function diffHash(
  table: Satellite | Reference,
  step: Step,
  parentKey: Hash | undefined,
): Hash | undefined {
  if (table.diffHashColumn === undefined) return undefined;
  // Relations that all read the same fields share one diff hash.
  const suffix =
    step.suffix !== undefined && mappedRelations(table).length > 0 ? step.suffix : undefined;
  return {
    kind: 'diff',
    name: suffixed(`DIFF_OF_${table.name.toUpperCase()}`, '__FOR__', suffix),
    table,
    stageColumn: suffixed(table.diffHashColumn, '_', suffix),
    parts: inHashOrder(step),
    parentKey,
  };
}
