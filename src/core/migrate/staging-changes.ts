import { isKeyPart } from '../compiler/columns';
import type { Field } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { textFor } from '../dvpd/sql-texts';
import { idOf } from '../generate/names';
import { formatDataType } from '../sql/data-type';
import { type Name, onlyIf } from '../sql/fragment';
import { hardRuleOf, hardRules, ruleSignature } from '../staging/hard-rules';
import {
  DELIVERIES_TABLE,
  isPersistent,
  persistentStageOf,
  persistentTable,
} from '../staging/persistent-stage';
import { sourceQueryOf } from '../staging/source-query';
import type { Change } from './change';
import { type Both, both, differs } from './pairing';
import { reshapeTable } from './reshape-table';
import type { ScriptWriter } from './script-writer';
import type { SourceColumn, SourcePair } from './source-changes';
import type { TablePair } from './table-changes';
import { isRetyped, isWidening, typesOf } from './widening';

function changesRule(
  source: SourcePair,
  fields: Both<Field | undefined>,
  { name }: Dialect,
): boolean {
  const rules = {
    before: fields.before && hardRuleOf(source.before, fields.before),
    after: fields.after && hardRuleOf(source.after, fields.after),
  };
  if (!rules.before && !rules.after) return false;
  const newNames = new Map(
    source.columns.kept.map(({ before, after }) => [before.field, after.field.name]),
  );
  return (
    ruleSignature(rules.before, name, (field) => newNames.get(field) ?? field.name) !==
    ruleSignature(rules.after, name)
  );
}

/** The field behind each part of a table's key, by relation and column. */
function keyFields(
  pipeline: Pipeline,
  id: string,
  identify: (column: string) => string | undefined,
): Map<string, Field> {
  const hashes = pipeline.operations.flatMap(({ relation, key, parentKeys }) =>
    [...(key ? [key] : []), ...parentKeys]
      .filter(({ table }) => table.id === id)
      .map((hash) => ({ hash, relation })),
  );
  return new Map(
    hashes.flatMap(({ hash }) =>
      hash.directField
        ? [[hash.stageColumn, hash.directField] as const]
        : hash.parts
            .filter(({ table, column }) => table.id === id && isKeyPart(column))
            .map(
              ({ mapping, column, field }) =>
                [`${mapping.relations}\n${identify(column.name)}`, field] as const,
            ),
    ),
  );
}

/** Under another rule, the same delivered value is another key. `sources` are those that name the table. */
export function keyRuleChanges(
  pair: TablePair,
  sources: readonly SourcePair[],
  dialect: Dialect,
): Change[] {
  const newNames = new Map(pair.columns.kept.map(({ before, after }) => [before.name, after.name]));
  return sources.flatMap((source) => {
    if (hardRules(source.before).size + hardRules(source.after).size === 0) return [];
    const earlier = keyFields(source.before, pair.before.id, (column) => newNames.get(column));
    return [...keyFields(source.after, pair.after.id, (column) => column)].flatMap(
      ([part, after]) =>
        onlyIf<Change>(
          earlier.has(part) && changesRule(source, { before: earlier.get(part), after }, dialect),
          {
            impact: 'keys',
            text: `Its key comes from another hard rule for ${after.name} of ${source.after.name}, so stored keys would not match.`,
          },
        ),
    );
  });
}

export function stagingChanges(source: SourcePair, dialect: Dialect): string[] {
  const earlier = new Map<Field | undefined, Field>(
    source.columns.kept.map(({ before, after }) => [after.field, before.field]),
  );
  const computed = new Map(
    source.before.fields.filter(({ isComputed }) => isComputed).map((field) => [field.name, field]),
  );
  const ruled = source.after.fields.filter((after) =>
    changesRule(source, { before: earlier.get(after) ?? computed.get(after.name), after }, dialect),
  );
  const kept = both(source, isPersistent);
  return [
    ...ruled.map(({ name }) => `The hard rule of ${name} changes. Stored rows keep their values.`),
    ...onlyIf(
      sourceQueryOf(source.after) &&
        differs(source, (each) => textFor(sourceQueryOf(each)?.texts ?? {}, dialect.name)),
      'Its query changes. Deploy its load.',
    ),
    ...onlyIf(
      !kept.before && kept.after,
      'Its deliveries are kept from now on, in a persistent stage.',
    ),
    ...onlyIf(
      kept.before && !kept.after,
      'Its deliveries are no longer kept. The persistent stage stays as it is.',
    ),
  ];
}

export function persistentTables(pipelines: readonly Pipeline[]): Name[] {
  const tables = pipelines.filter(isPersistent).map(persistentTable);
  return tables.length > 0 ? [DELIVERIES_TABLE, ...tables] : [];
}

export function staysPersistent(source: Both<Pipeline>): boolean {
  return isPersistent(source.before) && isPersistent(source.after);
}

/** It is altered in place, since a rebuild reads old and new deliveries from one table. */
export function reshapePersistentStage(writer: ScriptWriter, source: SourcePair): void {
  const types = new Map(
    [source.before, source.after]
      .flatMap((each) => persistentStageOf(each)?.columns ?? [])
      .map(({ field, type }) => [field, formatDataType(type)]),
  );
  const asKept = (column: SourceColumn): SourceColumn => ({
    ...column,
    type: types.get(column.field) ?? column.type,
  });
  const kept = source.columns.kept.map((pair) => both(pair, asKept));
  const tables = both(source, persistentTable);
  const narrowed = kept.filter(
    (pair) => isRetyped(typesOf(pair)) && !isWidening(typesOf(pair), writer.dialect),
  );
  for (const { before, after } of narrowed) {
    writer.refusals.push(
      `${idOf(tables.after)} has kept ${after.name} as ${before.type}, and ${after.type} cannot hold every such value. Keep the field’s type, and convert it with a hard rule.`,
    );
  }
  if (narrowed.length === 0)
    reshapeTable(writer, tables, {
      kept,
      added: source.columns.added.map(asKept),
      removed: source.columns.removed,
    });
}
