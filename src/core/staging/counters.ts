import type { DataColumn, Table } from '../compiler/outline';
import { flag } from '../dvpd/scalars';

export const IS_COUNTER = 'xvw_is_counter';

export function isCounter(table: Table): boolean {
  return (
    table.stereotype === 'sat' &&
    IS_COUNTER in table.raw &&
    flag.safeParse(table.raw[IS_COUNTER]).data === true
  );
}

/**
 * The only column of a counter satellite: by how much a load changed the number of source rows
 * with the link's key. Sum it over ALL rows of the table. In the ghost rows it is NULL.
 */
export function counterColumn(table: Table): DataColumn | undefined {
  return isCounter(table) ? table.dataColumns[0] : undefined;
}
