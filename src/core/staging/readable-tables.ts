import { allColumns } from '../compiler/columns';
import { derivedTables } from '../derived/derived-tables';
import { hasViews, VALID_FROM, VALID_TO } from '../generate/names';
import type { Project } from '../project/project';
import { viewedTable } from './source-query';

interface ReadableColumn {
  /** In lower case. */
  readonly name: string;
  readonly type: string;
}

type Model = Pick<Project, 'manifest' | 'vault'>;

/** The table of the vault, or the derived one, that a query reads under this id. */
export function tableBehind(project: Model, id: string): string {
  return viewedTable(
    id,
    (each) => project.vault.tables.has(each) || derivedTables(project).tables.has(each),
  );
}

/** Undefined where the project has no such table or view. */
export function readableColumns(project: Model, id: string): ReadableColumn[] | undefined {
  const derived = derivedTables(project).tables.get(id);
  if (derived) return [...derived.columns];
  const { table } = project.vault.tables.get(tableBehind(project, id)) ?? {};
  if (!table || (table.id !== id && !hasViews(table))) return undefined;
  const ranges = table.id !== id && id.endsWith('_history') ? [VALID_FROM, VALID_TO] : [];
  return [
    ...allColumns(table).map(({ name, type }) => ({ name: name.toLowerCase(), type })),
    ...ranges.map((name) => ({ name, type: table.profile.settings.load_date_column_type })),
  ];
}

/** Every id that a query can read. */
export function readableIds(project: Model): string[] {
  const stored = [...project.vault.tables.values()].flatMap(({ id, table, draft }) => {
    if (draft) return [];
    return hasViews(table) ? [id, `${id}_current`, `${id}_history`] : id;
  });
  return [...stored, ...derivedTables(project).tables.keys()];
}
