import type { Table } from '../compiler/outline';
import { derivedTables } from '../derived/derived-tables';
import { InputError } from '../problem';
import {
  applyPattern,
  freeName,
  matchPattern,
  type NamePattern,
  snakeCase,
  TABLE_PATTERNS,
} from '../project/naming';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { requireName } from './edit';

export function takenNames(project: Project): Set<string> {
  const tables = [...project.vault.tables.values()].map(({ table }) => table);
  return new Set([...tables, ...derivedTables(project).tables.values()].map(({ name }) => name));
}

/** What a table is about: `customer` for `customer_hub`. */
export function subjectOf(project: Project, table: Pick<Table, 'stereotype' | 'name'>): string {
  return (
    matchPattern(project.manifest.naming, TABLE_PATTERNS[table.stereotype], table.name) ??
    table.name
  );
}

/** A name by the project's convention that no table has yet. */
export function suggestName(project: Project, kind: NamePattern, subject: string): string {
  const taken = takenNames(project);
  const named = (candidate: string): string =>
    applyPattern(project.manifest.naming, kind, candidate);
  return named(freeName(snakeCase(subject) || 'new', (candidate) => taken.has(named(candidate))));
}

/** `KundeID` and `customer_no` name their subjects; a plain `id` leaves it to the source. */
export function subjectOfKey(field: string, source: string): string {
  return snakeCase(field).replace(/(^|_)(id|no|nr|num|number|key|code)$/, '') || source;
}

export function requireFreeName(project: Project, wanted: string): string {
  const name = requireName(wanted, 'A table').toLowerCase();
  if (takenNames(project).has(name))
    throw new InputError(`There is already a table named ${quoted(name)}.`);
  return name;
}

export function keyColumnName(project: Project, stereotype: 'hub' | 'lnk', name: string): string {
  const kind = stereotype === 'hub' ? 'hub_key' : 'link_key';
  return applyPattern(project.manifest.naming, kind, subjectOf(project, { stereotype, name }));
}

export function keyProperty(
  stereotype: 'hub' | 'lnk',
): 'hub_key_column_name' | 'link_key_column_name' {
  return stereotype === 'hub' ? 'hub_key_column_name' : 'link_key_column_name';
}
