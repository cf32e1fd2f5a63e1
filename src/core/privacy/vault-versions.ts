import { memoize } from '../collections';
import { hashedColumns } from '../compiler/columns';
import type { Hub, Table } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import type { DialectName } from '../dialects/dialect-names';
import { typeOf } from '../generate/conventions';
import { idOf } from '../generate/names';
import { breaksHistory } from '../migrate/change';
import { type ComparedTable, type Comparison, compareProjects } from '../migrate/compare-projects';
import { notePaths, readNote } from '../migrate/migration-notes';
import { migrationScript } from '../migrate/migration-script';
import { modelTables } from '../migrate/model-tables';
import { both } from '../migrate/pairing';
import type { LeftBehind } from '../migrate/script-writer';
import type { SourcePair } from '../migrate/source-changes';
import { keyRuleChanges } from '../migrate/staging-changes';
import { InputError } from '../problem';
import { deployed, withPlaceholders } from '../project/deployed';
import { openProject, type Project } from '../project/project';
import { type Name, onlyIf } from '../sql/fragment';
import { withQueryMarks } from './query-marks';

/** The model as it is, or as it was before a migration that left something behind. */
export interface Version {
  readonly project: Project;
  /** Undefined for the model as it is. */
  readonly past?: {
    readonly left: LeftBehind;
    /** From this version to `next`. */
    readonly step: Comparison;
    /** The tables whose rows go on in `next`, by their id in this version. */
    readonly pairs: ReadonlyMap<string, ComparedTable>;
    /** The same for the sources. */
    readonly sources: ReadonlyMap<Pipeline, SourcePair>;
    /** The ids of the tables that were left as the originals of copies. */
    readonly originals: ReadonlySet<string>;
    readonly next: Version;
  };
}

function carriedIn({ namesakes }: Comparison): Map<string, ComparedTable> {
  const carried = namesakes.filter(({ changes }) => !changes.some(breaksHistory));
  return new Map(carried.map((pair) => [pair.before.id, pair]));
}

function earlierVersion(
  file: string,
  current: Project,
  next: Version,
  dialect: DialectName,
): Version | undefined {
  const models = both(readNote(file, current.files.get(file) ?? ''), (files) =>
    withPlaceholders(openProject(files, next.project), current.manifest.placeholders),
  );
  const comparison = compareProjects(models, dialect);
  const migration = migrationScript(comparison, { successors: true });
  // It cannot have run on a database that refuses it.
  if (!('script' in migration)) return undefined;
  const step = compareProjects(
    { before: withQueryMarks(comparison.projects.before), after: next.project },
    dialect,
  );
  // A table that has come back is the later model's again.
  const taken = new Set(
    [current, next.project].flatMap(({ vault }) => modelTables(vault.pipelines)).map(idOf),
  );
  const tables = [...migration.left.tables].filter(([, { table }]) => !taken.has(idOf(table)));
  const left = { ...migration.left, tables: new Map(tables) };
  const originals = new Set([...carriedIn(comparison).keys()].filter((id) => left.tables.has(id)));
  const sources = new Map(step.sources.map((source) => [source.before, source]));
  const past = { left, step, pairs: carriedIn(step), sources, originals, next };
  return { project: step.projects.before, past };
}

/** The project itself, and then ever older versions. */
export function versionsOf(given: Project, dialect: DialectName): [Version, ...Version[]] {
  const [marked, notes] = [withQueryMarks(given), notePaths(given.files)];
  // A comparison knows the tables of a deployed project.
  const project = notes.length > 0 ? deployed(marked) : marked;
  const versions: [Version, ...Version[]] = [{ project }];
  for (const file of notes.reverse()) {
    try {
      const earlier = earlierVersion(file, project, versions.at(-1) ?? versions[0], dialect);
      if (earlier) versions.push(earlier);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(
        `${file} says what a migration has left behind, and cannot be used. Restore it. ${error.message}`,
      );
    }
  }
  return versions;
}

/** Where the table is, if its rows are this version's to erase. */
export function placeOf({ past }: Version, table: Name): Name | undefined {
  return past ? past.left.tables.get(idOf(table))?.table : table;
}

const pipelineNames = memoize(
  ({ vault }: Project) => new Set(vault.pipelines.map(({ name }) => name)),
);

/** The rejects of a source belong to the last version that has it, or has one of its name. */
export function ownsRejects({ past }: Version, pipeline: Pipeline): boolean {
  if (past?.sources.has(pipeline)) return false;
  for (let later = past?.next; later; later = later.past?.next)
    if (pipelineNames(later.project).has(pipeline.name)) return false;
  return true;
}

interface Location {
  readonly table: Name;
  readonly columns: readonly string[];
}

/**
 * Each place where the rows of a version's table may be today, with what `columns` are called there.
 * There are several after a copy, or where the project notes a migration that ran on no database or
 * on another one.
 */
export function locate(
  version: Version,
  table: Table,
  nameOf: (table: Table) => Name,
  columns: readonly string[],
): Location[] {
  const { past } = version;
  const [place, pair] = [placeOf(version, nameOf(table)), past?.pairs.get(table.id)];
  const own = { table: place ?? nameOf(table), columns };
  if (!past || !pair) return [own];
  const renamed = columns.map(
    (name) => pair.columns.kept.find(({ before }) => before.name === name)?.after.name ?? name,
  );
  return [...onlyIf(place, own), ...locate(past.next, pair.after, nameOf, renamed)];
}

export interface Person {
  readonly hub: Hub;
  /** One text for each column of the business key, in hashing order. */
  readonly key: readonly string[];
}

/** Who the person of the current model was in a version. Undefined where the key does not tell. */
export function personIn({ past }: Version, current: Person): Person | undefined {
  if (!past) return current;
  const later = personIn(past.next, current);
  const pair = past.step.namesakes.find(({ after }) => after.id === later?.hub.id);
  if (!later || pair?.before.stereotype !== 'hub') return undefined;
  const folds = both(pair, ({ profile }) => profile.settings.xvw_key_case === 'upper');
  const isRuledAnew = keyRuleChanges(pair, past.step.sources, past.step.dialect).length > 0;
  if (isRuledAnew || (folds.after && !folds.before)) return undefined;

  const laterColumns = hashedColumns(later.hub).map(({ name }) => name);
  const columns = hashedColumns(pair.before);
  const key = columns.flatMap((column) => {
    const kept = pair.columns.kept.find(({ before }) => before.name === column.name);
    const isText = kept && both(kept, ({ type }) => typeOf(type).kind === 'text');
    // The number 7 does not say whether the text was 007.
    if (!kept || (isText?.before && !isText.after)) return [];
    return later.key[laterColumns.indexOf(kept.after.name)] ?? [];
  });
  return key.length === columns.length ? { hub: pair.before, key } : undefined;
}
