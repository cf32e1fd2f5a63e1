import {
  type Field,
  keyOwnerOf,
  MAIN_RELATION,
  mappingsOf,
  type Outline,
  type Table,
} from '../compiler/outline';
import type { Hash } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { textFor } from '../dvpd/sql-texts';
import { idOf, sourceTable, stageTable, VALID_FROM, VALID_TO } from '../generate/names';
import { personalFields } from '../model/personal';
import type { Vault } from '../model/vault';
import { filled } from '../project/deployed';
import { documentStem } from '../project/paths';
import type { Document, Project } from '../project/project';
import { hardRules, isDelivered } from '../staging/hard-rules';
import { isPersistent, persistentTable } from '../staging/persistent-stage';
import { queryOrigins } from '../staging/query-origins';
import { sourceQueryOf, viewedTable } from '../staging/source-query';
import { pagePath } from './addresses';
import {
  addColumn,
  addFlow,
  addInput,
  type Catalogue,
  type Entry,
  type Flow,
  newEntry,
  presentFacts,
  type Source,
} from './catalogue';
import { ROLES } from './vault-entries';

export function sourceName({ outline, file }: Document): string {
  return outline?.name ?? documentStem(file);
}

function roleOf(field: Field): string {
  if (field.constant !== undefined) return 'Constant';
  if (field.mappings.length > 0) return 'Field';
  return field.isIgnored ? 'Left out on purpose' : 'Not mapped';
}

function commentOf({ raw }: Outline): string | undefined {
  return typeof raw.pipeline_comment === 'string' ? raw.pipeline_comment : undefined;
}

/** Other rules read a field as it was delivered, so the result of its own is a second column. */
function valueKey(field: Field): string {
  return field.hardRule && isDelivered(field) ? `${field.name} (after rule)` : field.name;
}

function addFields(source: Source, outline: Outline, vault: Vault, dialect: DialectName): void {
  const personal = new Set(personalFields(vault, outline));
  const rules = hardRules(outline);
  for (const field of outline.fields) {
    const { name, type, constant, comment: description } = field;
    const rule = rules.get(field);
    const own = { role: roleOf(field), description, isPersonal: personal.has(field) };
    if (!rule || isDelivered(field))
      addColumn(source, name, { ...own, name, type, rule: constant });
    if (!rule) continue;
    addColumn(source, valueKey(field), {
      ...own,
      name: valueKey(field),
      type: rule.resultType,
      rule: textFor(rule.texts, dialect) ?? rule.text,
    });
  }
  for (const [field, { reads }] of rules)
    for (const { name } of reads)
      addFlow(source.columns.get(name), source.columns.get(valueKey(field)), 'rule');
}

export function sourceEntry(
  document: Document,
  id: string,
  { manifest, vault }: Project,
  dialect: DialectName,
): Source {
  const { outline, file } = document;
  const query = outline && sourceQueryOf(outline);
  const entry = newEntry({
    kind: 'source',
    label: query ? 'Query source' : 'Source',
    id,
    name: sourceName(document),
    schema: undefined,
    description: outline && commentOf(outline),
    page: pagePath('sources', id),
    facts: presentFacts({
      'Source table': outline && !query && filled(idOf(sourceTable(outline)), manifest),
      Stage: outline && filled(idOf(stageTable(outline)), manifest),
      'Persistent stage': outline && isPersistent(outline) && idOf(persistentTable(outline)),
      'Record source': outline?.recordSource,
      Profile: outline?.profile.name,
      File: file,
    }),
  });
  const source = {
    ...entry,
    document,
    query: query && (textFor(query.texts, dialect) ?? query.text),
  };
  if (outline) addFields(source, outline, vault, dialect);
  else source.gaps.push('Its file cannot be read, so its fields and tables are missing.');
  return source;
}

/** The flows from the tables that a query source reads into its fields. */
export function addQueryFlows(
  source: Source,
  tables: Catalogue['tables'],
  dialect: DialectName,
): void {
  const { outline } = source.document;
  const query = outline && sourceQueryOf(outline);
  if (!query || source.query === undefined) return;
  const tableOf = (id: string): Entry | undefined =>
    tables.get(viewedTable(id, (each) => tables.has(each)));
  for (const id of query.tables) addInput(source, tableOf(id));
  const variant = query.texts[dialect] === undefined ? 'default' : dialect;
  const originsOf = queryOrigins(source.query, variant, (id, name) => {
    const columns = tableOf(id)?.columns;
    if (name === '*') return [...(columns?.values() ?? [])];
    // A history view's range comes from the load dates.
    if (id.endsWith('_history') && [VALID_FROM, VALID_TO].includes(name))
      return [...(columns?.values() ?? [])].filter(({ role }) => role === ROLES.meta_load_date);
    return [columns?.get(name.toUpperCase()) ?? []].flat();
  });
  for (const { name } of outline.fields.filter(isDelivered))
    for (const origin of originsOf(name)) addFlow(origin, source.columns.get(name), 'query');
}

/** The flows from a source's fields into the vault. Without a compiled pipeline, hashes are unknown. */
export function addMappings(source: Source, tables: Catalogue['tables']): void {
  const { outline, pipeline } = source.document;
  const keys = new Map(outline?.fields.map((field) => [field.name, valueKey(field)]));
  const flow = (
    field: string,
    table: Table,
    column: string | undefined,
    way: Flow['way'],
    relation: string,
  ): void =>
    addFlow(
      source.columns.get(keys.get(field) ?? field),
      tables.get(table.id)?.columns.get(column?.toUpperCase() ?? ''),
      way,
      relation === MAIN_RELATION ? undefined : relation.toLowerCase(),
    );
  for (const table of outline?.tables ?? []) {
    if (!table.isStructural) addInput(tables.get(table.id), source);
    for (const { field, column, relations } of pipeline ? [] : mappingsOf(table))
      for (const each of relations)
        flow(field, table, column?.name ?? keyColumnOf(table), 'copy', each);
  }
  for (const { table, relation, values, key, parentKeys, diffHash } of pipeline?.operations ?? []) {
    const hashed = (hash: Hash | undefined, column: string | undefined): void => {
      if (hash?.directField) flow(hash.directField.name, table, column, 'copy', relation);
      else
        for (const { field } of hash?.parts ?? [])
          flow(field.name, table, column, hash?.kind ?? 'key', relation);
    };
    for (const { field, column } of values) flow(field.name, table, column.name, 'copy', relation);
    hashed(key, keyColumnOf(table));
    if (table.stereotype === 'lnk')
      for (const [index, { column }] of table.parents.entries()) hashed(parentKeys[index], column);
    if ('diffHashColumn' in table) hashed(diffHash, table.diffHashColumn);
  }
}

function keyColumnOf(table: Table): string | undefined {
  return table.stereotype === 'ref' ? undefined : keyOwnerOf(table).keyColumn;
}
