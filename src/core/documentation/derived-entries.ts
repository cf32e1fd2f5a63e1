import {
  type DerivedColumn,
  type DerivedTable,
  isRefreshed,
  kindLabel,
} from '../derived/derived-table';
import { filled } from '../project/deployed';
import type { Manifest } from '../project/manifest';
import { pagePath } from './addresses';
import {
  addColumn,
  addFlow,
  addInput,
  type Catalogue,
  type Entry,
  newEntry,
  presentFacts,
} from './catalogue';
import { ROLES as VAULT_ROLES } from './vault-entries';

const ROLES: Record<DerivedColumn['class'], string> = { ...VAULT_ROLES, technical: 'Technical' };

/** The tables that it reads must be in `tables` already. */
export function derivedEntry(
  table: DerivedTable,
  tables: Catalogue['tables'],
  manifest: Manifest,
): Entry {
  const snapshots = isRefreshed(table) && table.definition.snapshots;
  const entry = newEntry({
    kind: 'derived',
    label: kindLabel(table),
    id: filled(table.id, manifest).toLowerCase(),
    name: table.name,
    schema: filled(table.schema, manifest).toLowerCase(),
    description: table.comment,
    page: pagePath('tables', table.id),
    facts: presentFacts({
      'Kept as': snapshots ? 'A table that a refresh fills' : 'A view',
      Snapshots: snapshots && `Every ${snapshots.every} from ${snapshots.start} UTC`,
    }),
  });
  for (const id of table.reads) addInput(entry, tables.get(id));
  for (const column of table.columns) {
    const origins = column.origins.map((origin) =>
      tables.get(origin.table)?.columns.get(origin.column.toUpperCase()),
    );
    const own = addColumn(entry, column.name.toUpperCase(), {
      name: column.name,
      type: column.type,
      role: ROLES[column.class],
      description: column.comment,
      isPersonal: origins.some((origin) => origin?.isPersonal),
    });
    for (const origin of origins)
      addFlow(origin, own, origins.length > 1 || column.class === 'technical' ? 'derived' : 'copy');
  }
  for (const problem of table.problems) entry.problems.push(problem);
  return entry;
}
