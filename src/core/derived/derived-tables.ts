import { memoize } from '../collections';
import type { Vault } from '../model/vault';
import { type Problem, Report } from '../problem';
import { MANIFEST_PATH } from '../project/paths';
import type { Project } from '../project/project';
import { quoted } from '../wording';
import { type DefinitionEntry, readDefinitions } from './definitions';
import type { DerivedTable } from './derived-table';
import { Resolution, type Scope } from './resolution';
import { resolveBridge, resolveDimension, resolveFact, resolvePit } from './resolve-kinds';

export interface DerivedTables {
  /** By id. Facts come last, so each follows the tables that it reads. */
  readonly tables: ReadonlyMap<string, DerivedTable>;
  /** Those of the tables, and of the entries that gave none. */
  readonly problems: readonly Problem[];
}

const NONE: DerivedTables = { tables: new Map(), problems: [] };

const lastResults = new WeakMap<
  DefinitionEntry,
  { readonly table: DerivedTable; readonly holds: (scope: Scope) => boolean }
>();

/** A table stays the same object until its definition, or a table that it has looked up, changes. */
function resolve(entry: DefinitionEntry, scope: Scope): DerivedTable {
  const last = lastResults.get(entry);
  if (last?.holds(scope)) return last.table;
  const { id, definition, path } = entry;
  const found = new Resolution(entry, scope);
  const own = (() => {
    switch (definition.kind) {
      case 'pit':
        return resolvePit(definition, found);
      case 'bridge':
        return resolveBridge(definition, found);
      case 'dimension':
        return resolveDimension(definition, found);
      case 'fact':
        return resolveFact(definition, found);
    }
  })();
  const table: DerivedTable = {
    ...own,
    id,
    path,
    schema: definition.schema,
    name: definition.name,
    comment: definition.comment,
    columns: found.columns,
    reads: [...found.reads],
    problems: [...entry.problems, ...found.report.problems].map((each) => ({ ...each, table: id })),
  };
  lastResults.set(entry, { table, holds: found.close() });
  return table;
}

const resolveAll = memoize((list: readonly unknown[]) =>
  memoize((vault: Vault): DerivedTables => {
    const { entries, problems } = readDefinitions(list);
    const isFact = ({ definition }: DefinitionEntry): number => Number(definition.kind === 'fact');
    const tables = new Map<string, DerivedTable>();
    const report = new Report(MANIFEST_PATH);
    for (const entry of entries.toSorted((a, b) => isFact(a) - isFact(b))) {
      if (tables.has(entry.id) || vault.tables.has(entry.id)) {
        const message = `Another table is called ${quoted(entry.id)}. Rename one of them.`;
        report.error('name-collision', [...entry.path, 'name'], message);
      } else tables.set(entry.id, resolve(entry, { vault, derived: tables }));
    }
    const own = [...tables.values()].flatMap((table) => table.problems);
    return { tables, problems: [...problems, ...report.problems, ...own] };
  }),
);

/** The project's point-in-time tables, bridges, dimensions and facts. */
export function derivedTables({
  manifest,
  vault,
}: Pick<Project, 'manifest' | 'vault'>): DerivedTables {
  return manifest.derivedTables.length === 0 ? NONE : resolveAll(manifest.derivedTables)(vault);
}

/** Whether the vault or the derived tables have one with this id. */
export function hasTable(project: Project, id: string): boolean {
  return project.vault.tables.has(id) || derivedTables(project).tables.has(id);
}
