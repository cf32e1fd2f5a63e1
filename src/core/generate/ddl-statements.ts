import { byCodePoint, groupBy, unique, uniqueBy } from '../collections';
import type { Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { type Dialect, META_SCHEMA, type Need } from '../dialects/dialect';
import type { Vault, VaultTable } from '../model/vault';
import { parseDataType } from '../sql/data-type';
import { name, typeName } from '../sql/fragment';
import type { Statement } from '../sql/statement';
import { persistentStageDdl } from '../staging/delivery';
import { hardRules } from '../staging/hard-rules';
import { isPersistent, PERSISTENT_SCHEMA } from '../staging/persistent-stage';
import { sequenceTableDdl } from './change-feed';
import { conventionsOf, typeOf } from './conventions';
import { logTablesDdl } from './load-log';
import { logViewsDdl } from './log-views';
import {
  hasLandingTable,
  LANDING_SCHEMA,
  rejectsTables,
  sourceColumns,
  sourceTable,
  stageTable,
} from './names';
import { withPersonalNotes } from './personal-notes';
import { keyTableDdl, numberedTables } from './sequence-keys';
import { tableProblems } from './table-checks';
import { tableDdl } from './table-ddl';

const ORDER = ['hub', 'lnk', 'sat', 'ref'];

export function createSchemas(schemas: readonly string[], dialect: Dialect): Statement {
  const names = unique(schemas.map((schema) => schema.toLowerCase())).sort(byCodePoint);
  return {
    kind: 'command',
    code: names.flatMap((schema) => dialect.forms.createSchema(name(schema))),
  };
}

function tablesDdl(vault: Vault, tables: readonly Table[], dialect: Dialect): Statement[] {
  return tables
    .toSorted(
      (a, b) =>
        ORDER.indexOf(a.stereotype) - ORDER.indexOf(b.stereotype) || byCodePoint(a.id, b.id),
    )
    .flatMap((table) => {
      const drivingKeys = (vault.children.get(table.id) ?? []).flatMap(({ table: child }) =>
        child.stereotype === 'sat' ? (child.drivingKeys ?? []) : [],
      );
      return tableDdl(table, drivingKeys, dialect).map((statement) =>
        withPersonalNotes(statement, vault.tables.get(table.id)),
      );
    });
}

/** Only these tables, as for a preview. */
export function chosenTablesDdl(
  vault: Vault,
  chosen: readonly VaultTable[],
  dialect: Dialect,
): Statement[] {
  const tables = chosen.map(({ table }) => table);
  return [
    createSchemas(
      tables.map((table) => table.schema),
      dialect,
    ),
    ...tablesDdl(vault, tables, dialect),
  ];
}

/** All that the loads of these pipelines need. */
export function pipelinesDdl(
  vault: Vault,
  pipelines: readonly Pipeline[],
  dialect: Dialect,
): Statement[] {
  const declared = pipelines.flatMap((pipeline) => pipeline.tables);
  const loaded = groupBy(
    declared.filter((table) => !table.isStructural),
    (table) => table.id,
  );
  const tables = [...loaded].map(([id, declarations]) => {
    const merged = vault.tables.get(id)?.table;
    if (merged && tableProblems(merged, dialect).length === 0) return merged;
    // A document with errors must not keep the others from their table.
    const dataColumns = uniqueBy(
      declarations.flatMap((table) => table.dataColumns),
      (column) => column.name,
    );
    return { ...declarations[0], dataColumns };
  });
  const landed = pipelines.filter(hasLandingTable);
  const rejects = rejectsTables(pipelines);
  const schemas = [
    META_SCHEMA,
    ...landed.map(() => LANDING_SCHEMA),
    ...pipelines.filter(isPersistent).map(() => PERSISTENT_SCHEMA),
    ...pipelines.flatMap((pipeline) => stageTable(pipeline).parts.slice(0, 1)),
    ...tables.map((table) => table.schema),
  ];
  return [
    createSchemas(schemas, dialect),
    ...dialect.session.setUp(needsOf(pipelines)),
    ...logTablesDdl(rejects, dialect),
    ...logViewsDdl(rejects),
    ...landed.map(landingTable),
    ...persistentStageDdl(pipelines),
    ...tablesDdl(vault, tables, dialect),
    ...numberedTables(pipelines).flatMap((table) => keyTableDdl(table, dialect)),
    ...pipelines.flatMap((pipeline) =>
      pipeline.tables.flatMap((table) =>
        table.stereotype === 'sat' ? sequenceTableDdl(pipeline, table, dialect) : [],
      ),
    ),
  ];
}

function landingTable(pipeline: Pipeline): Statement {
  return {
    kind: 'create-table',
    comment: `Where a delivery of ${pipeline.name} lands`,
    table: sourceTable(pipeline),
    columns: [...sourceColumns(pipeline)].map(([field, column]) => ({
      name: column,
      type: typeName(typeOf(field.type)),
      comment: field.comment,
    })),
  };
}

function needsOf(pipelines: readonly Pipeline[]): Set<Need> {
  const tables = pipelines.flatMap((pipeline) => pipeline.tables);
  const typed = [
    ...pipelines.flatMap(({ fields }) => fields),
    ...pipelines.flatMap((each) =>
      [...hardRules(each).values()].map((rule) => ({ type: rule.resultType })),
    ),
    ...tables.flatMap(({ dataColumns }) => dataColumns),
  ];
  const needs = new Set<Need>();
  if (unique(typed.map(({ type }) => type)).some((type) => parseDataType(type)?.kind === 'float'))
    needs.add('float');
  for (const profile of unique(tables.map((table) => table.profile))) {
    const { key, diff } = conventionsOf(profile);
    needs.add(key.function).add(diff.function);
    if (key.encoding === 'base64' || diff.encoding === 'base64') needs.add('base64');
    if (profile.settings.xvw_key_case === 'upper') needs.add('upper-case');
  }
  return needs;
}
