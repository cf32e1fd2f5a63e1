import { byCodePoint, groupBy, unique } from '../collections';
import { parentsOf } from '../compiler/outline';
import { derivedTables } from '../derived/derived-tables';
import type { DialectName } from '../dialects/dialect-names';
import { isError } from '../problem';
import { openProject, type Project } from '../project/project';
import { projectProblems } from '../project/project-problems';
import { subjectAreas } from '../project/subject-areas';
import { pagePath } from './addresses';
import { type Area, addParent, type Catalogue, type Entry, type Source } from './catalogue';
import { derivedEntry } from './derived-entries';
import { addMappings, addQueryFlows, sourceEntry, sourceName } from './source-entries';
import { vaultEntry } from './vault-entries';

/** Two documents of one name are an error, and each is then known by its path. */
function sourcesOf(project: Project, dialect: DialectName): Source[] {
  return [...groupBy(project.documents.values(), sourceName)]
    .sort(([a], [b]) => byCodePoint(a.toLowerCase(), b.toLowerCase()))
    .flatMap(([name, namesakes]) =>
      namesakes.map((each) =>
        sourceEntry(each, namesakes.length > 1 ? each.file : name, project, dialect),
      ),
    );
}

function areasOf(project: Project, tables: Catalogue['tables']): Area[] {
  return subjectAreas(project).map((view) => {
    const members = unique(view.tables ?? tables.keys()).sort(byCodePoint);
    const page = pagePath('areas', view.name);
    const area = { view, page, tables: members.flatMap((id) => tables.get(id) ?? []) };
    for (const table of area.tables) table.areas.push(area);
    return area;
  });
}

export function buildCatalogue(edited: Project, dialect: DialectName): Catalogue {
  // The canvas remembers a document whose JSON has broken, but the documentation is of the files.
  const remembers = [...edited.documents.values()].some(({ drawn, outline }) => drawn !== outline);
  const project = remembers ? openProject(edited.files) : edited;
  const { vault, manifest } = project;
  const entries = [...vault.tables].map(([id, each]): [string, Entry] => [
    id,
    vaultEntry(each, manifest),
  ]);
  const tables = new Map(entries.sort(([a], [b]) => byCodePoint(a, b)));
  for (const [id, entry] of tables) {
    const table = vault.tables.get(id)?.table;
    for (const parent of table ? parentsOf(table) : []) addParent(entry, tables.get(parent.id));
  }
  for (const [id, table] of derivedTables(project).tables)
    tables.set(id, derivedEntry(table, tables, manifest));
  const sources = sourcesOf(project, dialect);
  // A query may name a schema by its placeholder, or by that placeholder's value.
  const named = new Map(
    [...tables].flatMap(([id, entry]) => [[id, entry] as const, [entry.id, entry] as const]),
  );
  for (const source of sources) {
    addMappings(source, tables);
    addQueryFlows(source, named, dialect);
  }

  const problems = projectProblems(project, dialect).filter(
    ({ severity }) => severity !== 'advice',
  );
  const byFile = groupBy(problems, ({ file }) => file);
  for (const source of sources) {
    const own = byFile.get(source.document.file) ?? [];
    for (const problem of own) source.problems.push(problem);
    if (!own.some(isError)) continue;
    for (const table of source.outputs)
      table.gaps.push(
        `The source ${source.name} has errors, so columns and lineage may be missing.`,
      );
  }
  const areas = areasOf(project, tables);
  return { project, dialect, name: manifest.name ?? 'Untitled', sources, tables, areas, problems };
}
