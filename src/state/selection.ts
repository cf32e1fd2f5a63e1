import { allColumns } from '../core/compiler/columns';
import { hasTable } from '../core/derived/derived-tables';
import { type Flow, flowsFromFields, flowsToTable } from '../core/model/lineage';
import type { Project } from '../core/project/project';

export type Selection =
  | { readonly kind: 'none' }
  | { readonly kind: 'tables'; readonly ids: readonly string[] }
  | { readonly kind: 'columns'; readonly table: string; readonly columns: readonly string[] }
  | { readonly kind: 'notes'; readonly indexes: readonly number[] }
  | { readonly kind: 'source'; readonly file: string }
  | { readonly kind: 'fields'; readonly file: string; readonly fields: readonly string[] };

export const NOTHING: Selection = { kind: 'none' };

export function selectedTables(selection: Selection): readonly string[] {
  if (selection.kind === 'tables') return selection.ids;
  return selection.kind === 'columns' ? [selection.table] : [];
}

/** The selection without what the project no longer has. The same object when nothing is missing. */
export function survivingSelection(selection: Selection, project: Project): Selection {
  const keeping = <T>(
    items: readonly T[],
    exists: (item: T) => boolean,
    rest: (kept: T[]) => Selection,
  ): Selection => {
    const kept = items.filter(exists);
    return kept.length === items.length ? selection : rest(kept);
  };
  switch (selection.kind) {
    case 'tables':
      return keeping(
        selection.ids,
        (id) => hasTable(project, id),
        (ids) => (ids.length > 0 ? { kind: 'tables', ids } : NOTHING),
      );
    case 'columns': {
      const table = project.vault.tables.get(selection.table)?.table;
      if (!table) return NOTHING;
      const names = new Set(allColumns(table).map(({ name }) => name));
      return keeping(
        selection.columns,
        (name) => names.has(name),
        (columns) =>
          columns.length > 0 ? { ...selection, columns } : { kind: 'tables', ids: [table.id] },
      );
    }
    case 'source':
      return project.documents.has(selection.file) ? selection : NOTHING;
    case 'fields': {
      const outline = project.documents.get(selection.file)?.drawn;
      if (!outline) return NOTHING;
      const names = new Set(outline.fields.map(({ name }) => name));
      return keeping(
        selection.fields,
        (name) => names.has(name),
        (fields) =>
          fields.length > 0 ? { ...selection, fields } : { kind: 'source', file: selection.file },
      );
    }
    default:
      return selection;
  }
}

let latest: { selection: Selection; project: Project; flows: readonly Flow[] } | undefined;

/** The lineage of the selection, which the canvas, the source list and the code all light up. */
export function selectedFlows(selection: Selection, project: Project): readonly Flow[] {
  const trace = (): Flow[] => {
    if (selection.kind === 'fields')
      return flowsFromFields(project, selection.file, selection.fields);
    if (selection.kind === 'columns')
      return flowsToTable(project, selection.table, selection.columns);
    const [id, other] = selectedTables(selection);
    return id && !other ? flowsToTable(project, id) : [];
  };
  if (latest?.selection !== selection || latest.project !== project)
    latest = { selection, project, flows: trace() };
  return latest.flows;
}

/** What a click makes of a list selection: Ctrl toggles, Shift takes the range from the last one. */
export function clicked(
  all: readonly string[],
  selected: readonly string[],
  item: string,
  keys: { shiftKey: boolean; ctrlKey: boolean; metaKey: boolean },
): string[] {
  const anchor = selected.at(-1);
  if (keys.shiftKey && anchor !== undefined) {
    const [from, to] = [all.indexOf(anchor), all.indexOf(item)];
    const range = all.slice(Math.min(from, to), Math.max(from, to) + 1);
    return [
      ...selected.filter((each) => !range.includes(each)),
      ...(from < to ? range : range.reverse()),
    ];
  }
  if (!keys.ctrlKey && !keys.metaKey) return [item];
  return selected.includes(item) ? selected.filter((each) => each !== item) : [...selected, item];
}
