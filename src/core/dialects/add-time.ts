import { type Sql, sql } from '../sql/fragment';
import type { DialectName } from './dialect-names';

type AddTime = (timestamp: Sql, unit: 'hour' | 'month', count: Sql) => Sql;

const UNITS = { hour: sql`HOUR`, month: sql`MONTH` };

const byInterval: AddTime = (timestamp, unit, count) =>
  sql`(${timestamp} + ${count} * INTERVAL '1 ${UNITS[unit]}')`;
const dateAdd: AddTime = (timestamp, unit, count) =>
  sql`DATEADD(${UNITS[unit]}, ${count}, ${timestamp})`;
const timestampAdd: AddTime = (timestamp, unit, count) =>
  sql`timestampadd(${UNITS[unit]}, ${count}, ${timestamp})`;

/** A month that lacks the day gives its last one. */
export const ADD_TIME: Readonly<Record<DialectName, AddTime>> = {
  postgres: byInterval,
  duckdb: byInterval,
  snowflake: dateAdd,
  sqlserver: dateAdd,
  bigquery: (timestamp, unit, count) =>
    sql`datetime_add(${timestamp}, INTERVAL ${count} ${UNITS[unit]})`,
  databricks: timestampAdd,
  spark: timestampAdd,
};
