import { uniqueBy } from '../collections';
import type { Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { hasLandingTable, keyTable, sourceTable, tableName } from '../generate/names';
import { numberedTables } from '../generate/sequence-keys';
import type { Name } from '../sql/fragment';
import { progressOf } from './feed-progress';
import { persistentTables } from './staging-changes';

export function vaultTables(pipelines: readonly Pipeline[]): Table[] {
  const loaded = pipelines.flatMap(({ tables }) => tables.filter((table) => !table.isStructural));
  return uniqueBy(loaded, ({ id }) => id);
}

/** The tables that the model gives rise to, unlike the load log. */
export function modelTables(pipelines: readonly Pipeline[]): Name[] {
  return [
    ...vaultTables(pipelines).map(tableName),
    ...pipelines.filter(hasLandingTable).map(sourceTable),
    ...pipelines.flatMap(progressOf).map(({ table }) => table),
    ...numberedTables(pipelines).map(keyTable),
    ...persistentTables(pipelines),
  ];
}
