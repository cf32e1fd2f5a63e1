import { allColumns, hashColumns } from '../compiler/columns';
import type { DataColumn, Table } from '../compiler/outline';
import type { Dialect } from '../dialects/dialect';
import type { DataType } from '../sql/data-type';
import { cast, name, onlyIf, type Sql, sql, text, typeName } from '../sql/fragment';
import { literal } from '../sql/literal';
import { insert, notExists, type Statement } from '../sql/statement';
import { spells, TIMESTAMP } from '../sql/type-fit';
import { isCounter } from '../staging/counters';
import { conventionsOf, filledHash, typeOf } from './conventions';
import { hashLiteral } from './hash-sql';
import { shortened, tableName } from './names';
import { type Assignment, ghostKey, TechnicalColumns } from './technical-columns';
import { viewsOf } from './views';

export const GHOST_LOAD_DATE = '1900-01-01 00:00:00';
const GHOST_RECORD_SOURCE = 'SYSTEM';

const KIND_WORDS = { hub: 'Hub', lnk: 'Link', sat: 'Satellite', ref: 'Reference table' };

export function comparableType(type: DataType, dialect: Dialect): Sql {
  const { byteOrder, columnByteOrder = byteOrder } = dialect;
  return type.kind === 'text' ? sql`${typeName(type)}${columnByteOrder}` : typeName(type);
}

/** `drivingKeys` are the columns of a link that its satellites look relations up by. */
export function tableDdl(
  table: Table,
  drivingKeys: readonly string[],
  dialect: Dialect,
): Statement[] {
  const hashNames = hashColumns(table).map((column) => column.name);
  const key = rowKey(table);
  const keyColumn = hashColumns(table).find((column) => column.name === key?.[0]);
  const isMultiActive = table.stereotype === 'sat' && table.isMultiActive;
  const index = (columns: readonly string[], indexName: string): Statement => ({
    kind: 'create-index',
    name: shortened(`${indexName}_ix`),
    table: tableName(table),
    columns,
  });
  return [
    {
      kind: 'create-table',
      comment: `${KIND_WORDS[table.stereotype]} ${table.id}`,
      table: tableName(table),
      description: table.comment,
      columns: allColumns(table).map((column) => {
        const type = typeOf(column.type);
        return 'mappings' in column
          ? { name: column.name, type: typeName(type), comment: column.comment }
          : {
              name: column.name,
              type: hashNames.includes(column.name)
                ? comparableType(type, dialect)
                : typeName(type),
              isRequired: true,
            };
      }),
      primaryKey: isMultiActive ? undefined : key,
      lookUpKey: keyColumn && { name: keyColumn.name, type: typeOf(keyColumn.type) },
    },
    ...(isMultiActive && key ? [index(key, table.name)] : []),
    ...hashNames
      .slice(1)
      .filter((column) => drivingKeys.includes(column))
      .map((column) => index([column], `${table.name}_${column}`)),
    ...ghostRows(table, dialect),
    ...viewsOf(table, dialect),
  ];
}

function rowKey(table: Table): string[] | undefined {
  if (table.stereotype === 'ref') return undefined;
  if (table.stereotype !== 'sat') return [table.keyColumn];
  return [table.parent.keyColumn, table.profile.settings.load_date_column_name];
}

function ghostRows(table: Table, dialect: Dialect): Statement[] {
  if (table.stereotype === 'ref') return [];
  const { diff } = conventionsOf(table.profile);
  const sourceType = typeOf(table.profile.settings.record_source_column_type);
  const origin = {
    loadDate: cast(text(GHOST_LOAD_DATE), TIMESTAMP),
    loadId: sql`0`,
    recordSource: GHOST_RECORD_SOURCE.slice(
      0,
      'length' in sourceType ? sourceType.length : undefined,
    ),
  };
  return (['nullKey', 'missingKey'] as const).map((ghost) => {
    const hashes = hashColumns(table).map((column): Assignment => {
      if (column.class === 'diff_hash')
        return [column.name, hashLiteral(filledHash(diff, '0'), diff, dialect)];
      return [
        column.name,
        ghostKey(column.class === 'parent_key' ? column.parent : table, ghost, dialect),
      ];
    });
    const values = [
      ...hashes,
      ...new TechnicalColumns(table, dialect).values(origin),
      ...onlyIf(
        ghost === 'missingKey' && !isCounter(table),
        ...table.dataColumns.flatMap((column) => missingContent(table, column)),
      ),
    ];
    const isStored = hashes.slice(0, 1).map(([column, key]) => sql`${name(column)} = ${key}`);
    return {
      ...insert(tableName(table), values, { where: [notExists(tableName(table), ...isStored)] }),
      comment: `The ghost row for ${ghost === 'nullKey' ? 'NULL' : 'unknown'} keys`,
    };
  });
}

/** The profile's stand-in for unknown content, in the columns that can hold it. */
export function missingContent({ profile: { settings } }: Table, column: DataColumn): Assignment[] {
  const type = typeOf(column.type);
  const moment = settings.content_for_missing_timestamp;
  const amount = settings.content_for_missing_number?.toString();
  const byKind: Partial<Record<DataType['kind'], string>> = {
    text: settings.content_for_missing_string,
    integer: amount?.replace(/[.]0*$/, ''),
    decimal: amount,
    float: amount,
    timestamp: type.kind === 'timestamp' && type.isZoned && moment ? `${moment}+00` : moment,
    date: moment?.slice(0, 10),
  };
  const value = byKind[type.kind];
  return value !== undefined && spells(value, type) ? [[column.name, literal(value, type)]] : [];
}
