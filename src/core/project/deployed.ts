import { memoize } from '../collections';
import type { Outline } from '../compiler/outline';
import { derivedTables } from '../derived/derived-tables';
import { editJson } from '../json/edit-json';
import { type JsonPath, valueAt } from '../json/json-value';
import { isError, Report } from '../problem';
import { filledQuery, queriesOpenSchema } from '../staging/query-placeholders';
import { quoted } from '../wording';
import { namedForEnvironment } from './environment';
import type { Manifest } from './manifest';
import { MANIFEST_PATH } from './paths';
import { checkPhysicalOptions } from './physical-options';
import { type Document, openProject, type Project, withChanges } from './project';

const PLACEHOLDER = /\$\{([^}]*)\}/g;

/** A placeholder's letter case does not count, as a schema's does not. One without a value stays. */
export function filled(text: string, { placeholders }: Manifest): string {
  const values = new Map(
    Object.entries(placeholders).map(([name, value]) => [name.toLowerCase(), value]),
  );
  return text.replace(
    PLACEHOLDER,
    (whole, name: string) => values.get(name.toLowerCase()) ?? whole,
  );
}

/** The project as if its vaultwright.json gave these values. */
export function withPlaceholders(
  project: Project,
  values: Readonly<Record<string, string>> = {},
): Project {
  const { manifest, files } = project;
  if (Object.keys(values).length === 0 || manifest.problems.some(isError)) return project;
  const text = editJson(files.get(MANIFEST_PATH) ?? '{}', [
    { path: ['placeholders'], set: { ...manifest.placeholders, ...values } },
  ]);
  return withChanges(project, [[MANIFEST_PATH, text]]);
}

/** The schema names that hold a placeholder. */
const openSchemas = memoize(({ raw, tables, stages }: Outline): [JsonPath, string][] => {
  const paths = new Map(
    [
      ['data_extraction', 'source_object_schema'],
      ...stages.map(({ path }) => [...path, 'stage_schema']),
      ...tables.map(({ path }) => [...path.slice(0, 2), 'schema_name']),
    ].map((path) => [path.join(), path]),
  );
  return [...paths.values()].flatMap((path): [JsonPath, string][] => {
    const schema = valueAt(raw, path);
    return typeof schema === 'string' && schema.includes('${') ? [[path, schema]] : [];
  });
});

function filledText({ text, outline }: Document, manifest: Manifest): string {
  const schemas = outline ? openSchemas(outline) : [];
  const edits = [
    ...schemas.map(([path, schema]) => ({ path, set: filled(schema, manifest) })),
    ...(outline ? namedForEnvironment(outline, (each) => filled(each, manifest)) : []),
    ...(outline ? filledQuery(outline, (schema) => filled(schema, manifest)) : []),
  ];
  return edits.length > 0 ? editJson(text, edits) : text;
}

function unfilled(schema: string): string {
  return `${quoted(schema)} has a placeholder without a value. Add it to "placeholders" in ${MANIFEST_PATH}, or pass --set NAME=VALUE.`;
}

function refusedIfOpen(document: Document): Document {
  const report = new Report(document.file);
  for (const [path, schema] of document.outline ? openSchemas(document.outline) : []) {
    report.error('unknown-placeholder', path, unfilled(schema));
  }
  if (report.problems.length === 0) return document;
  return { ...document, pipeline: undefined, problems: [...document.problems, ...report.problems] };
}

/** The derived tables with their own schemas, and those of the tables that they name, filled in. */
const filledDerived = memoize((manifest: Manifest) => {
  const written = JSON.stringify(manifest.derivedTables);
  const report = new Report(MANIFEST_PATH);
  if (!written.includes('${')) return { list: manifest.derivedTables, problems: report.problems };
  const list: unknown[] = JSON.parse(written, (key, value) =>
    typeof value === 'string' && key !== 'comment' ? filled(value, manifest) : value,
  );
  for (const [index, entry] of list.entries()) {
    const schema = valueAt(entry, ['schema']);
    if (typeof schema === 'string' && schema.includes('${'))
      report.error('unknown-placeholder', ['derived_tables', index, 'schema'], unfilled(schema));
  }
  return { list, problems: report.problems };
});

const results = new WeakSet<Project>();
/** Lends its compiled documents to the next project, which mostly differs in one. */
const lastFilled = new WeakMap<Manifest, Project>();

/**
 * The project with the names that it has in a database: what scripts are written from. The model,
 * its edits and the sandbox keep the placeholders.
 */
export const deployed: (project: Project) => Project = memoize((source) => {
  const { manifest } = source;
  const isOpen =
    filledDerived(manifest).list !== manifest.derivedTables ||
    [...source.documents.values()].some(
      ({ outline }) => outline && (openSchemas(outline).length > 0 || queriesOpenSchema(outline)),
    );
  if (results.has(source) || (!isOpen && Object.keys(manifest.physical).length === 0))
    return source;
  const texts = [...source.documents].map(
    ([file, each]) => [file, filledText(each, manifest)] as const,
  );
  const project = openProject(
    new Map([...source.files, ...texts]),
    lastFilled.get(manifest) ?? source,
  );
  lastFilled.set(manifest, project);

  const documents = new Map(
    [...project.documents].map(([file, each]) => [file, refusedIfOpen(each)]),
  );
  const pipelines = project.vault.pipelines.filter(({ file }) => documents.get(file)?.pipeline);
  const result = {
    ...project,
    documents,
    vault: { ...project.vault, pipelines },
    manifest: filledManifest(manifest, project),
  };
  results.add(result);
  return result;
});

function filledManifest(manifest: Manifest, { vault }: Project): Manifest {
  const fill = (id: string): string => filled(id, manifest).toLowerCase();
  const report = new Report(MANIFEST_PATH);
  const { list, problems } = filledDerived(manifest);
  const { tables } = derivedTables({ manifest: { ...manifest, derivedTables: list }, vault });
  checkPhysicalOptions(manifest.physical, vault, tables, fill, report);
  const physical = Object.entries(manifest.physical).map(([dialect, byPattern]) => [
    dialect,
    Object.fromEntries(Object.entries(byPattern).map(([pattern, each]) => [fill(pattern), each])),
  ]);
  const renames = manifest.renames.map((rename) => {
    if (rename.kind === 'table') return { ...rename, from: fill(rename.from), to: fill(rename.to) };
    return rename.kind === 'column' ? { ...rename, of: rename.of && fill(rename.of) } : rename;
  });
  return {
    ...manifest,
    renames,
    physical: Object.fromEntries(physical),
    derivedTables: list,
    problems: [...manifest.problems, ...report.problems, ...problems],
  };
}
