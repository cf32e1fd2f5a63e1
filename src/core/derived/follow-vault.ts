import { groupBy, unique } from '../collections';
import { type Edit, editFiles } from '../edits/edit';
import { type JsonPath, valueAt } from '../json/json-value';
import { type Both, both, type RenameStep, renamesBetween } from '../migrate/pairing';
import { satellitesOf } from '../model/vault';
import { pathOf } from '../problem';
import { MANIFEST_PATH } from '../project/paths';
import type { Project } from '../project/project';
import type { ContentChoice, Definition, StepChoice } from './definitions';
import type { DerivedTable } from './derived-table';
import { derivedTables } from './derived-tables';
import { deleteDerived, revisions } from './edits';

const DANGLING = ['unknown-table', 'unknown-column', 'unreachable-table'];

/** A name that is gone has been renamed if its place is still there. */
function byPlace(name: string, { before, after }: Both<readonly string[]>): string {
  const isRenamed = !after.includes(name) && before.length === after.length;
  return (isRenamed && after[before.indexOf(name)]) || name;
}

/** What one edit did to the names of the vault. */
class Changes {
  private readonly steps: ReadonlyMap<string, readonly RenameStep[]>;

  constructor(private readonly projects: Both<Project>) {
    const logs = both(projects, ({ manifest }) => manifest.renames);
    this.steps = groupBy(renamesBetween(logs, ['table', 'column']), ({ of }) => of ?? '');
  }

  readonly table = (id: string): string => this.renamed('', id);

  readonly step = (step: StepChoice): StepChoice => {
    const ids = { before: step.link, after: this.table(step.link) };
    const keysOn = (side: keyof typeof ids): string[] => {
      const link = this.projects[side].vault.tables.get(ids[side])?.table;
      return link?.stereotype === 'lnk'
        ? link.parents.map(({ column }) => column.toLowerCase())
        : [];
    };
    const keys = { before: keysOn('before'), after: keysOn('after') };
    const [from, to] = [byPlace(step.from, keys), byPlace(step.to, keys)];
    return { ...step, link: ids.after, from, to, effectivity: step.effectivity?.map(this.table) };
  };

  /** With the satellites that chosen columns have moved to. */
  content(choices: readonly ContentChoice[]): ContentChoice[] {
    const followed = choices.map(({ table, columns, names, ...rest }): ContentChoice => {
      const follow = (column: string): string => this.renamed(table, column);
      const renamed = Object.entries(names ?? {}).map(([column, own]) => [follow(column), own]);
      const newNames = names && Object.fromEntries(renamed);
      return { table: this.table(table), ...rest, columns: columns?.map(follow), names: newNames };
    });
    for (const { table, columns, names = {}, key } of choices) {
      for (const { to, column } of this.moves(table)) {
        if (columns && !columns.includes(column)) continue;
        const target = followed.find((each) => each.table === to) ?? {
          table: to,
          key,
          columns: [],
        };
        if (!followed.includes(target)) followed.push(target);
        target.columns &&= unique([...target.columns, column]);
        if (Object.hasOwn(names, column))
          target.names = { ...target.names, [column]: names[column] ?? column };
      }
    }
    return followed;
  }

  /** The columns that have left a satellite for another of the same parent. */
  moves(id: string): { to: string; column: string }[] {
    const { before, after } = this.projects;
    const columnsOf = ({ vault }: Project, table: string): string[] =>
      vault.tables.get(table)?.table.dataColumns.map(({ name }) => name.toLowerCase()) ?? [];
    const satellite = before.vault.tables.get(id)?.table;
    if (satellite?.stereotype !== 'sat' || this.steps.size > 0) return [];
    const kept = new Set(columnsOf(after, id));
    return columnsOf(before, id)
      .filter((column) => !kept.has(column))
      .flatMap((column) =>
        satellitesOf(after.vault, satellite.parent.id)
          .filter((each) => columnsOf(after, each.id).includes(column))
          .filter((each) => !columnsOf(before, each.id).includes(column))
          .map((each) => ({ to: each.id, column })),
      );
  }

  private renamed(of: string, name: string): string {
    const steps = this.steps.get(of) ?? [];
    return steps.reduce((now, { from, to }) => (now === from ? to : now), name);
  }
}

function followed(definition: Definition, changes: Changes): Partial<Definition> {
  switch (definition.kind) {
    case 'pit': {
      const { parent, satellites } = definition;
      const split = satellites.flatMap((id) => changes.moves(id).map(({ to }) => to));
      const all = unique([...satellites.map(changes.table), ...split]);
      return { parent: changes.table(parent), satellites: all };
    }
    case 'bridge':
      return { path: definition.path.map(changes.step) };
    case 'dimension':
      return {
        parent: changes.table(definition.parent),
        satellites: changes.content(definition.satellites),
      };
    case 'fact':
      return {
        source: changes.table(definition.source),
        satellites: changes.content(definition.satellites),
        effectivity: definition.effectivity?.map(changes.table),
      };
  }
}

function reviseAll(changesOf: (table: DerivedTable) => Partial<Definition>): Edit {
  return (project) =>
    editFiles(
      project,
      [...derivedTables(project).tables.values()].flatMap((table) =>
        revisions(table, changesOf(table)),
      ),
    );
}

/** A fact names a role by its column, which is called after a key of the vault. */
function followRoles(before: Project): Edit {
  return reviseAll((fact) => {
    const earlier = derivedTables(before).tables.get(fact.id);
    if (fact.kind !== 'fact' || earlier?.kind !== 'fact') return {};
    const keys = both({ before: earlier, after: fact }, (each) =>
      each.keys.map(({ name }) => name),
    );
    const satellites = fact.definition.satellites.map((choice) =>
      choice.key === undefined ? choice : { ...choice, key: byPlace(choice.key, keys) },
    );
    return { satellites };
  });
}

/** Takes out what the place refers to. Undefined where the table cannot do without it. */
function without(table: DerivedTable, place: JsonPath): Edit | undefined {
  const entry = place.slice(0, place.findLastIndex((step) => typeof step === 'number') + 1);
  const list = entry.slice(0, -1);
  const [key, index] = entry.slice(-2);
  const items = valueAt(table.definition, list);
  if (!Array.isArray(items) || (key === 'path' && index === 0)) return undefined;
  const set = items.filter((_, at) => (key === 'path' ? at < Number(index) : at !== index));
  return (project) =>
    editFiles(project, [{ file: MANIFEST_PATH, path: [...table.path, ...list], set }]);
}

/** One reference at a time, since losing one can leave others dangling. */
function pruned(before: Project, edited: Project): Project {
  const known = new Set(derivedTables(before).problems.map(({ message }) => message));
  for (let project = edited; ; ) {
    const { tables, problems } = derivedTables(project);
    const problem = problems.find(
      ({ code, message }) => DANGLING.includes(code) && !known.has(message),
    );
    const table = tables.get(problem?.table ?? '');
    if (!problem || !table) return project;
    const place = pathOf(problem.place).slice(table.path.length);
    project = (without(table, place) ?? deleteDerived([table.id]))(project);
  }
}

/**
 * Lets the derived tables follow whatever the edit renames, moves or deletes. One that loses its
 * hub, link or bridge goes too. References that were dangling before are left for the user.
 */
export function followInDerived(edit: Edit): Edit {
  return (before) => {
    const after = edit(before);
    if (derivedTables(after) === derivedTables(before) || derivedTables(after).tables.size === 0)
      return after;
    if (after.vault === before.vault) return pruned(before, after);
    const changes = new Changes({ before, after });
    const renamed = reviseAll(({ definition }) => followed(definition, changes))(after);
    return pruned(before, followRoles(before)(renamed));
  };
}
