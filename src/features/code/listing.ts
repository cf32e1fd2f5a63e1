import { printDvpi } from '../../core/compiler/dvpi';
import { checkedTables } from '../../core/derived/derived-checks';
import { type DerivedTable, isRefreshed, refreshPath } from '../../core/derived/derived-table';
import { derivedTables } from '../../core/derived/derived-tables';
import { loadablePipelines } from '../../core/generate/loadable-pipelines';
import { ddlScript, loadScript, refreshScript } from '../../core/generate/scripts';
import { rangeOf, type TextRange } from '../../core/json/locate';
import type { Flow } from '../../core/model/lineage';
import { isError, type Problem, placeRange } from '../../core/problem';
import { deployed, filled } from '../../core/project/deployed';
import { MANIFEST_PATH } from '../../core/project/paths';
import type { Document, Project } from '../../core/project/project';
import { listed } from '../../core/wording';
import { problemsByFile, problemsByTable } from '../../state/problems';
import { selectedFlows, selectedTables } from '../../state/selection';
import type { View } from '../../state/view-store';

/** What the editor shows. */
export interface Listing {
  readonly uri: string;
  readonly label: string;
  readonly language: 'sql' | 'json';
  readonly text: string;
  readonly isEditable: boolean;
  readonly problems: readonly Problem[];
  readonly highlights: readonly TextRange[];
  /** Scrolled to whenever `request` is a new object. */
  readonly focus?: {
    readonly request: object;
    readonly range: TextRange | undefined;
    readonly selects?: boolean;
  };
}

/** Why there is nothing to show, and what to do about it. */
export interface NoListing {
  readonly title: string;
  readonly advice: string;
  readonly hasErrors?: boolean;
}

type Looking = Pick<View, 'tab' | 'source' | 'selection' | 'cursor'>;

/** With more tables than this, the DDL follows the source instead of showing all. */
const MOST_TABLES_AT_ONCE = 150;

const NO_SOURCE: NoListing = {
  title: 'Nothing to show yet',
  advice: 'Import a source and map a column to a hub. The SQL appears here as you work.',
};

function wordRanges(text: string, words: readonly string[]): TextRange[] {
  const patterns = [...new Set(words)]
    .filter(Boolean)
    .map((word) =>
      word.replace(/[^\p{L}\p{N}_]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`),
    );
  if (patterns.length === 0) return [];
  const whole = new RegExp(`(?<![\\p{L}\\p{N}_])(${patterns.join('|')})(?![\\p{L}\\p{N}_])`, 'giu');
  return [...text.matchAll(whole)].map((match) => ({
    offset: match.index,
    length: match[0].length,
  }));
}

function tracedFlows(project: Project, { selection }: Looking): readonly Flow[] {
  return selection.kind === 'fields' || selection.kind === 'columns'
    ? selectedFlows(selection, project)
    : [];
}

function generated(
  project: Project,
  looking: Looking,
  uri: string,
  label: string,
  text: string,
): Listing {
  const { selection } = looking;
  const words = [
    ...tracedFlows(project, looking).flatMap(({ field, column }) => [field, column]),
    ...(selection.kind === 'columns' ? selection.columns : []),
    ...(selection.kind === 'tables' && looking.tab !== 'ddl'
      ? selection.ids.map((id) => project.vault.tables.get(id)?.table.name ?? '')
      : []),
  ];
  const highlights = wordRanges(text, words);
  // A table's own step starts with a comment that names it. Earlier steps may only read it.
  const isInComment = ({ offset }: TextRange): boolean =>
    text.startsWith('--', text.lastIndexOf('\n', offset) + 1);
  const first = (selection.kind === 'tables' && highlights.find(isInComment)) || highlights[0];
  const language = uri.endsWith('.sql') ? 'sql' : 'json';
  return {
    uri: `generated/${uri}`,
    label,
    language,
    text,
    isEditable: false,
    problems: [],
    highlights,
    focus: { request: selection, range: first ?? firstVaultTable(deployed(project), text) },
  };
}

/** A script starts with the same plumbing for everyone; the user's own tables come after it. */
function firstVaultTable({ vault }: Project, text: string): TextRange | undefined {
  for (const { index, 1: id = '' } of text.matchAll(/^ *CREATE TABLE (?:IF NOT EXISTS )?(\S+)/gm)) {
    if (vault.tables.has(id)) return { offset: index, length: 0 };
  }
  return undefined;
}

function fileListing(project: Project, looking: Looking, file: string): Listing {
  const { selection, cursor } = looking;
  const text = project.files.get(file) ?? '';
  const outline = project.documents.get(file)?.outline;
  const paths = [
    ...(selection.kind === 'fields'
      ? (outline?.fields ?? []).filter(({ name }) => selection.fields.includes(name))
      : []),
    ...(selection.kind === 'columns' && outline
      ? tracedFlows(project, looking).flatMap((flow) => (flow.file === file && flow.mapping) || [])
      : []),
    ...(selection.kind === 'tables'
      ? (outline?.tables ?? []).filter(({ id }) => selection.ids.includes(id))
      : []),
  ];
  const highlights = cursor ? [] : paths.map(({ path }) => rangeOf(text, path));
  const focus = cursor
    ? { request: cursor, range: placeRange(cursor.place, text), selects: true }
    : { request: selection, range: highlights[0] };
  return {
    uri: file,
    label: file,
    language: 'json',
    text,
    isEditable: true,
    problems: problemsByFile(project).get(file) ?? [],
    highlights,
    focus,
  };
}

function whyBlocked(project: Project, { file, drawn }: Document): NoListing {
  const error = problemsByFile(project).get(file)?.find(isError);
  if (error)
    return { title: `${drawn?.name ?? file} has errors`, advice: error.message, hasErrors: true };
  return {
    title: `Nothing of ${drawn?.name} is mapped yet`,
    advice: 'Drag one of its columns onto the canvas to make a hub.',
  };
}

function isLoadable(project: Project, { file }: Pick<Document, 'file'>): boolean {
  const pipelines = loadablePipelines(deployed(project), project.manifest.dialect);
  return pipelines.some((pipeline) => pipeline.file === file);
}

function ddlListing(project: Project, looking: Looking, document: Document): Listing | NoListing {
  const { vault, manifest, documents } = project;
  const tables = selectedTables(looking.selection).flatMap((id) => vault.tables.get(id) ?? []);
  const listing = (label: string, scope?: Parameters<typeof ddlScript>[2]): Listing =>
    generated(
      project,
      looking,
      `${label}.sql`,
      label,
      ddlScript(deployed(project), manifest.dialect, scope),
    );
  const isWritten = (file: string): boolean => isLoadable(project, { file });
  if (tables.length > 0) {
    const names = listed(
      tables.map(({ table }) => table.name),
      3,
    );
    if (tables.every(({ draft }) => draft))
      return {
        title: `${names} is a draft`,
        advice: 'A table gets its columns, and its DDL, when a source column is mapped to it.',
      };
    const isLoaded = tables.some(({ declarations }) =>
      declarations.some(({ outline }) => isWritten(outline.file)),
    );
    return isLoaded
      ? listing(names, {
          tables: selectedTables(looking.selection).map((id) => filled(id, manifest).toLowerCase()),
        })
      : whyBlocked(project, document);
  }
  if (
    looking.selection.kind === 'none' &&
    vault.tables.size <= MOST_TABLES_AT_ONCE &&
    [...documents.keys()].some(isWritten)
  )
    return listing('The whole project');
  return isWritten(document.file)
    ? listing(document.drawn?.name ?? '', { file: document.file })
    : whyBlocked(project, document);
}

/** A derived table belongs to no source. Its definition is in the manifest. */
function derivedListing(
  project: Project,
  looking: Looking,
  table: DerivedTable,
): Listing | NoListing {
  const { name, path } = table;
  if (looking.tab === 'dvpd') {
    const listing = fileListing(project, looking, MANIFEST_PATH);
    const range = rangeOf(listing.text, path);
    return { ...listing, highlights: [range], focus: { request: looking.selection, range } };
  }
  const [target, { dialect }] = [deployed(project), project.manifest];
  const id = filled(table.id, project.manifest).toLowerCase();
  const usable = checkedTables(target, dialect).usable.find((each) => each.id === id);
  if (!usable) {
    const error = problemsByTable(project).get(table.id)?.find(isError);
    const advice = error?.message ?? 'A table that it reads has errors.';
    return { title: `${name} has no SQL`, advice, hasErrors: true };
  }
  if (looking.tab === 'ddl' || !isRefreshed(usable))
    return generated(
      project,
      looking,
      `${id}.sql`,
      name,
      ddlScript(target, dialect, { tables: [id] }),
    );
  const script = refreshScript(target, usable, dialect);
  return generated(project, looking, refreshPath(usable), refreshPath(usable), script);
}

/** The selected derived table, unless the tab has nothing to say of one. */
export function listedDerived(
  project: Project,
  { tab, selection }: Pick<Looking, 'tab' | 'selection'>,
): DerivedTable | undefined {
  const [id = '', other] = selectedTables(selection);
  return other || tab === 'dvpi' ? undefined : derivedTables(project).tables.get(id);
}

export function listingFor(project: Project, looking: Looking): Listing | NoListing {
  const { tab, source, cursor } = looking;
  if (tab === 'dvpd' && cursor && project.files.has(cursor.file))
    return fileListing(project, looking, cursor.file);
  const derived = listedDerived(project, looking);
  if (derived) return derivedListing(project, looking, derived);
  const document = source === undefined ? undefined : project.documents.get(source);
  if (!document) return NO_SOURCE;
  const { file, pipeline } = document;
  if (tab === 'dvpd') return fileListing(project, looking, file);
  if (tab === 'ddl') return ddlListing(project, looking, document);
  if (pipeline && tab === 'dvpi')
    return generated(
      project,
      looking,
      `${file}.dvpi`,
      `DVPI of ${pipeline.name}`,
      printDvpi(pipeline),
    );
  if (!pipeline || !isLoadable(project, document)) return whyBlocked(project, document);
  return generated(
    project,
    looking,
    `${file}.sql`,
    `Load of ${pipeline.name}`,
    loadScript(
      deployed(project).documents.get(file)?.pipeline ?? pipeline,
      project.manifest.dialect,
    ),
  );
}
