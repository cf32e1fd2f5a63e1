import { memoize } from '../collections';
import type { Field } from '../compiler/outline';
import type { Hash, HashPart, Pipeline } from '../compiler/pipeline';
import { hashFormat } from '../compiler/pipeline';
import { derivedTables } from '../derived/derived-tables';
import { DIALECT_NAMES } from '../dialects/dialect-names';
import { keyModeOf } from '../generate/key-modes';
import { fileKind } from '../project/paths';
import type { Project } from '../project/project';
import { parseDataType } from '../sql/data-type';
import { hardRuleOf, ruleSignature } from '../staging/hard-rules';
import { counted, listed } from '../wording';

/** Types that write a value alike share a form: widening a key, even to text, keeps its hashes. */
function textForm({ field, column }: HashPart): string {
  const stored = parseDataType(column.type);
  const kind = (stored?.kind === 'text' ? parseDataType(field.type) : stored)?.kind;
  return kind === 'integer' ? 'decimal' : String(kind);
}

function ruleOf(pipeline: Pipeline, field: Field): string[] {
  const rule = hardRuleOf(pipeline, field);
  return rule ? DIALECT_NAMES.map((dialect) => ruleSignature(rule, dialect)) : [];
}

function recipe(hash: Hash, pipeline: Pipeline): string {
  const { separator, settings } = hash.table.profile;
  const format = hashFormat(hash);
  const parts = hash.directField
    ? [hash.directField.name, ruleOf(pipeline, hash.directField)]
    : hash.parts.map((part) => [part.field.name, textForm(part), ruleOf(pipeline, part.field)]);
  if (hash.kind === 'key' && settings.xvw_key_mode !== 'hash')
    return JSON.stringify([parts, settings.xvw_key_mode, settings.xvw_key_case]);
  return JSON.stringify([
    parts,
    hash.table.stereotype === 'sat' && hash.table.isMultiActive,
    format.function.toLowerCase(),
    format.encoding.toLowerCase(),
    separator,
    settings.hash_null_value_string,
    settings.hash_timestamp_format_sqlstyle,
    settings.hash_decimal_separator,
    settings.xvw_key_case,
    settings.xvw_trim_content,
    settings.xvw_escape_separator,
  ]);
}

const recipes = memoize((pipeline: Pipeline) => {
  const byOperation = new Map<string, { hash: Hash; recipe: string }>();
  for (const { table, relation, key, diffHash } of pipeline.operations) {
    const hash = 'keyColumn' in table ? key : diffHash;
    if (hash) byOperation.set(`${table.id}\n${relation}`, { hash, recipe: recipe(hash, pipeline) });
  }
  return byOperation;
});

interface HashChanges {
  /** Names of hubs and links whose rows would get other keys. */
  readonly keys: readonly string[];
  /** Names of tables whose unchanged rows would look changed. */
  readonly diffs: readonly string[];
  /** Before or afterwards, the keys are no hashes. */
  readonly hasOtherKeys?: true;
}

export function hashChanges(before: Project, after: Project): HashChanges {
  const changed = { key: new Set<string>(), diff: new Set<string>() };
  let hasOtherKeys: true | undefined;
  for (const { file, pipeline } of after.documents.values()) {
    const earlier = before.documents.get(file)?.pipeline;
    if (!pipeline || !earlier || pipeline === earlier) continue;
    for (const [operation, next] of recipes(pipeline)) {
      const previous = recipes(earlier).get(operation);
      if (!previous || previous.recipe === next.recipe) continue;
      changed[next.hash.kind].add(next.hash.table.name);
      if ([previous, next].some(({ hash }) => keyModeOf(hash.table) !== 'hash'))
        hasOtherKeys = true;
    }
  }
  return { keys: [...changed.key], diffs: [...changed.diff], hasOtherKeys };
}

export function describeHashChanges({ keys, diffs, hasOtherKeys }: HashChanges): string[] {
  return [
    ...(keys.length > 0
      ? [
          `Changes the ${hasOtherKeys ? 'keys' : 'hash keys'} of ${listed(keys)}. Rows already loaded would no longer match.`,
        ]
      : []),
    ...(diffs.length > 0
      ? [`Changes the diff hash of ${listed(diffs)}. Rows already loaded would get a new version.`]
      : []),
  ];
}

/** What a deletion takes with it, apart from the tables in `meant`. */
export function describeLosses(
  before: Project,
  after: Project,
  meant: readonly string[] = [],
): string[] {
  const tables = [...before.vault.tables.values()].filter(({ id }) => !meant.includes(id));
  const names = (chosen: readonly { table: { name: string } }[]): string =>
    listed(
      chosen.map(({ table }) => table.name),
      12,
    );
  const gone = [
    ...tables.filter(({ id }) => !after.vault.tables.has(id)),
    ...[...derivedTables(before).tables.values()]
      .filter(({ id }) => !meant.includes(id) && !derivedTables(after).tables.has(id))
      .map((table) => ({ table })),
  ];
  const drafted = tables.filter(({ id, draft }) => !draft && after.vault.tables.get(id)?.draft);
  const mappingCount = ({ documents }: Project): number =>
    [...documents.values()]
      .flatMap(({ drawn }) => drawn?.fields ?? [])
      .reduce((sum, field) => sum + field.mappings.length, 0);
  const mappings = mappingCount(before) - mappingCount(after);
  const samples = [...before.files.keys()].filter(
    (path) => fileKind(path) === 'sample' && !after.files.has(path),
  );
  return [
    ...(gone.length > 0 ? [`Also deletes ${names(gone)}.`] : []),
    ...(drafted.length > 0
      ? [
          `No source loads ${names(drafted)} any more; ${drafted.length === 1 ? 'it stays as a draft' : 'they stay as drafts'}.`,
        ]
      : []),
    ...(mappings > 0 ? [`Removes ${counted(mappings, 'column mapping')}.`] : []),
    ...(samples.length > 0
      ? [`Removes ${counted(samples.length, 'sample delivery', 'sample deliveries')}.`]
      : []),
  ];
}
