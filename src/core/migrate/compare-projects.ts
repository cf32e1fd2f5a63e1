import { byCodePoint, groupBy, unique } from '../collections';
import { keyOwnerOf, type Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { DerivedTable } from '../derived/derived-table';
import type { Dialect } from '../dialects/dialect';
import type { DialectName } from '../dialects/dialect-names';
import { DIALECTS } from '../dialects/dialects';
import { loadablePipelines } from '../generate/loadable-pipelines';
import { numberedTables } from '../generate/sequence-keys';
import { InputError, isError } from '../problem';
import { deployed } from '../project/deployed';
import { declaredName } from '../project/environment';
import type { Project } from '../project/project';
import { projectProblems } from '../project/project-problems';
import { onlyIf } from '../sql/fragment';
import { isCounter } from '../staging/counters';
import { additive, breaksHistory, type Change, incompatible } from './change';
import { pairColumns } from './column-pairs';
import { derivedChanges } from './derived-changes';
import { type Progress, progressChanges, progressOf } from './feed-progress';
import { type Both, both, differs, type Pairing, pairByName, renamesBetween } from './pairing';
import { pairSource, type SourcePair, sourceChanges } from './source-changes';
import { splitOff } from './splits';
import { keyRuleChanges } from './staging-changes';
import { type ParentFate, type TablePair, tableChanges } from './table-changes';

export interface ComparedTable extends TablePair {
  readonly changes: readonly Change[];
  /** The change feeds that load it in both projects. */
  readonly feeds: readonly Both<Progress>[];
}

/** A table or source that differs. */
export interface Difference {
  /** A table's id or a pipeline's name: the newer one, where there is one. */
  readonly name: string;
  readonly subject: Table | Pipeline | DerivedTable;
  readonly status: 'new' | 'changed' | 'removed';
  readonly changes: readonly Change[];
}

export interface Comparison {
  readonly dialect: Dialect;
  /** As they were given, with their placeholders. */
  readonly versions: Both<Project>;
  readonly projects: Both<Project>;
  readonly pipelines: Both<readonly Pipeline[]>;
  /** Those that both databases have. */
  readonly tables: readonly ComparedTable[];
  /** The same, and those that either project only names as a parent. */
  readonly namesakes: readonly ComparedTable[];
  /** Those whose sequence keys go on, even where they are only named as a parent. */
  readonly numbered: readonly Both<Table>[];
  readonly sources: readonly SourcePair[];
  /** Those of the older project that are dropped, and those of the newer that are created. */
  readonly derived: Both<readonly DerivedTable[]>;
  readonly differences: readonly Difference[];
}

const PARENTS_FIRST = ['hub', 'lnk', 'sat', 'ref'];

function tablesOf({ vault }: Project, pipelines: readonly Pipeline[]): Table[] {
  return unique(pipelines.flatMap(({ tables }) => tables.map(({ id }) => id)))
    .flatMap((id) => vault.tables.get(id)?.table ?? [])
    .sort(
      (a, b) =>
        PARENTS_FIRST.indexOf(a.stereotype) - PARENTS_FIRST.indexOf(b.stereotype) ||
        byCodePoint(a.id, b.id),
    );
}

/** A pipeline with an error has no SQL, and so would look as if it had been removed or added. */
export function requireSound(project: Project, which: string, dialect: DialectName): void {
  const problem = projectProblems(project, dialect).find(isError);
  if (problem)
    throw new InputError(`The ${which} has an error. ${problem.file}: ${problem.message}`);
}

function differencesOf<T extends Table | Pipeline>(
  { added, removed }: Omit<Pairing<T>, 'kept'>,
  kept: readonly { readonly after: T; readonly changes: readonly Change[] }[],
): Difference[] {
  const entry = (
    subject: T,
    status: Difference['status'],
    changes: readonly Change[],
  ): Difference => ({
    name: 'id' in subject ? subject.id : subject.name,
    subject,
    status,
    changes,
  });
  return [
    ...added.map((each) => entry(each, 'new', [additive('It is new.')])),
    ...kept.map(({ after, changes }) => entry(after, 'changed', changes)),
    ...removed.map((each) =>
      entry(each, 'removed', [additive('It is no longer loaded. Its rows are kept.')]),
    ),
  ].filter(({ changes }) => changes.length > 0);
}

/** Throws an `InputError` while either project has an error. */
export function compareProjects(versions: Both<Project>, dialectName: DialectName): Comparison {
  const projects = both(versions, deployed);
  requireSound(projects.before, 'older version', dialectName);
  requireSound(projects.after, 'project', dialectName);
  const dialect = DIALECTS[dialectName];
  const logs = both(projects, ({ manifest }) => manifest.renames);
  const pipelines = both(projects, (project) => loadablePipelines(project, dialectName));

  const named = pairByName(pipelines, declaredName, renamesBetween(logs, ['source', 'field']));
  const sources = named.kept.map((pair) => pairSource(pair, named.stepsInside(pair.before)));
  const feedsByTable = groupBy(
    sources.flatMap((source) => {
      const earlier = new Map(progressOf(source.before).map((each) => [each.satellite.id, each]));
      return progressOf(source.after).map((after) => ({ source, earlier, after }));
    }),
    ({ after }) => after.satellite.id,
  );

  const sourcesByTable = groupBy(
    sources.flatMap((source) => source.after.tables.map(({ id }) => ({ id, source }))),
    ({ id }) => id,
  );

  const paired = pairByName(
    {
      before: tablesOf(projects.before, pipelines.before),
      after: tablesOf(projects.after, pipelines.after),
    },
    ({ id }) => id,
    renamesBetween(logs, ['table', 'column']),
  );
  const addedByParent = groupBy(paired.added, (table) => keyOwnerOf(table).id);
  const fates = new Map<string, ReturnType<ParentFate>>();
  const compared = paired.kept.map((tables): ComparedTable => {
    const columns = pairColumns(tables, paired.stepsInside(tables.before));
    const pair = { ...tables, columns, splits: splitOff({ ...tables, columns }, addedByParent) };
    const feeds = (feedsByTable.get(pair.after.id) ?? []).flatMap(({ source, earlier, after }) => {
      const before = earlier.get(pair.before.id);
      return before ? { source, before, after } : [];
    });
    const changes = [
      ...tableChanges(pair, ({ id }) => fates.get(id), dialect),
      ...keyRuleChanges(
        pair,
        (sourcesByTable.get(pair.after.id) ?? []).map(({ source }) => source),
        dialect,
      ),
      ...onlyIf(
        differs(pair, isCounter),
        incompatible('It changes between versions and counter records.'),
      ),
      ...feeds.flatMap((feed) => progressChanges(feed, feed.source, dialect)),
    ];
    fates.set(pair.after.id, { before: pair.before.id, losesRows: changes.some(breaksHistory) });
    return { ...pair, changes, feeds };
  });

  const withKeyTable = both(pipelines, (side) => new Set(numberedTables(side).map(({ id }) => id)));
  const numbered = compared.filter(
    ({ before, after, changes }) =>
      withKeyTable.before.has(before.id) &&
      withKeyTable.after.has(after.id) &&
      !changes.some(breaksHistory),
  );

  // A table that is only named as a parent is none of this project's.
  const isOwn = (table: Table): boolean => !table.isStructural;
  const tables = compared.filter(({ before, after }) => isOwn(before) && isOwn(after));
  const halves = compared.filter(({ before, after }) => isOwn(before) !== isOwn(after));
  const added = [...paired.added, ...halves.map(({ after }) => after)].filter(isOwn);
  const removed = [...paired.removed, ...halves.map(({ before }) => before)].filter(isOwn);
  const { derived, differences: ofDerived } = derivedChanges(projects, tables, dialect);
  const differences = [
    ...differencesOf({ added, removed }, tables),
    ...ofDerived,
    ...differencesOf(
      named,
      sources.map((pair) => ({ after: pair.after, changes: sourceChanges(pair, dialect) })),
    ),
  ];
  return {
    dialect,
    versions,
    projects,
    pipelines,
    tables,
    namesakes: compared,
    numbered,
    sources,
    derived,
    differences,
  };
}
