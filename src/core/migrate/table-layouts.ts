import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { groupBy, memoize, unique } from '../collections';
import { hashedColumns } from '../compiler/columns';
import { keyOwnerOf, parentsOf, type Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { Dialect } from '../dialects/dialect';
import { conventionsOf } from '../generate/conventions';
import { contentRules } from '../generate/hash-sql';
import { keyModeOf } from '../generate/key-modes';
import { idOf, keyTable, tableName } from '../generate/names';
import { numberedTables } from '../generate/sequence-keys';
import type { Name } from '../sql/fragment';
import { printSql } from '../sql/printer';
import type { CreateTable } from '../sql/statement';
import { isCounter } from '../staging/counters';
import { hardRuleOf, ruleSignature } from '../staging/hard-rules';
import { progressOf } from './feed-progress';
import { vaultTables } from './model-tables';

const hashedNames = (table: Table): string[] => hashedColumns(table).map(({ name }) => name);

function keyRecipe(table: Table): unknown {
  const { key, nullKey, missingKey } = conventionsOf(table.profile);
  return [
    [table.id, keyModeOf(table), table.profile.settings.xvw_key_case, key, nullKey, missingKey],
    hashedNames(table),
    parentsOf(table).map(keyRecipe),
  ];
}

function versionRecipe(table: Table): unknown {
  if (!('isEnddated' in table)) return undefined;
  const { xvw_trim_content, far_future_timestamp } = table.profile.settings;
  return [
    [hashedNames(table), contentRules(table), xvw_trim_content, far_future_timestamp],
    table.stereotype === 'sat' && [table.isMultiActive, isCounter(table), table.drivingKeys],
  ];
}

/** By table id: what gives the stored values of a table their meaning, beyond its columns. */
function recipesOf(pipelines: readonly Pipeline[], dialect: Dialect): Map<string, unknown> {
  const keyRules = groupBy(
    pipelines.flatMap((pipeline) =>
      pipeline.operations.flatMap(({ table, key }) =>
        (key?.parts ?? []).flatMap(({ field }) => {
          const rule = hardRuleOf(pipeline, field);
          return rule ? { id: table.id, signature: ruleSignature(rule, dialect.name) } : [];
        }),
      ),
    ),
    ({ id }) => id,
  );
  const recipeOf = memoize((table: Table): unknown => [
    keyRecipe(keyOwnerOf(table)),
    unique(keyRules.get(table.id)?.map(({ signature }) => signature) ?? []).sort(),
    versionRecipe(table),
  ]);
  const recipes: (readonly [Name, unknown])[] = [
    ...vaultTables(pipelines).map((table) => [tableName(table), recipeOf(table)] as const),
    ...numberedTables(pipelines).map((table) => [keyTable(table), keyRecipe(table)] as const),
    ...pipelines
      .flatMap(progressOf)
      .map(({ table, satellite, field }) => [table, [recipeOf(satellite), field]] as const),
  ];
  return new Map(recipes.map(([table, recipe]) => [idOf(table), recipe]));
}

/**
 * Gives the fingerprint of a table's columns, and of the rules for its keys and versions. Loads
 * may go on with rows that were stored under an equal one.
 */
export function layoutsIn(
  pipelines: readonly Pipeline[],
  dialect: Dialect,
): (definition: CreateTable) => string {
  const recipes = recipesOf(pipelines, dialect);
  return memoize(({ table, columns }) => {
    const typed = columns.map(
      ({ name, type }) => `${name.toLowerCase()} ${printSql(type, dialect)}`,
    );
    const layout = JSON.stringify([typed.sort(), recipes.get(idOf(table))]);
    return bytesToHex(sha256(utf8ToBytes(layout))).slice(0, 16);
  });
}
