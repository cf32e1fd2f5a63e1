import type { Dialect } from '../dialects/dialect';
import { typeOf } from '../generate/conventions';
import { createSchemas } from '../generate/ddl-statements';
import { shortened } from '../generate/names';
import { comparableType } from '../generate/table-ddl';
import { onlyIf } from '../sql/fragment';
import type { Statement } from '../sql/statement';
import { TIMESTAMP } from '../sql/type-fit';
import { type DerivedTable, derivedName, isRefreshed, kindLabel, SNAPSHOT } from './derived-table';
import { dimensionQuery } from './dimension-query';
import { factQuery } from './fact-query';
import { snapshotTableDdl } from './snapshots';

export function derivedTableDdl(table: DerivedTable, dialect: Dialect): Statement[] {
  const comment = `${kindLabel(table)} ${table.id}`;
  const own = derivedName(table);
  if (!isRefreshed(table)) {
    const query =
      table.kind === 'fact'
        ? table.source && factQuery(table, table.source, dialect)
        : table.parent && dimensionQuery(table, table.parent, dialect);
    return query ? [{ kind: 'create-view', comment, view: own, query }] : [];
  }
  const key = table.columns.filter((column) => column.class === 'key').map(({ name }) => name);
  return [
    {
      kind: 'create-table',
      comment,
      table: own,
      description: table.comment,
      columns: table.columns.map((column) => ({
        name: column.name,
        type: comparableType(typeOf(column.type), dialect),
        isRequired: true,
        comment: column.comment,
      })),
      // The natural keys of several links would be too long for an index.
      primaryKey: table.kind === 'pit' ? key : undefined,
      lookUpKey: { name: SNAPSHOT, type: TIMESTAMP },
    },
    ...onlyIf<Statement>(table.kind === 'bridge', {
      kind: 'create-index',
      name: shortened(`${table.name}_ix`),
      table: own,
      columns: [SNAPSHOT],
    }),
    snapshotTableDdl(table),
  ];
}

/** For tables without problems, each after those that it reads. */
export function derivedDdl(tables: readonly DerivedTable[], dialect: Dialect): Statement[] {
  const schemas = tables.map(({ schema }) => schema);
  return [
    createSchemas(schemas, dialect),
    ...tables.flatMap((each) => derivedTableDdl(each, dialect)),
  ];
}
