import { groupBy, unique } from '../collections';
import { allColumns } from '../compiler/columns';
import { keyOwnerOf } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { derivedName, isRefreshed } from '../derived/derived-table';
import { derivedTables } from '../derived/derived-tables';
import type { Dialect } from '../dialects/dialect';
import {
  hasLandingTable,
  idOf,
  LANDING_SCHEMA,
  sourceColumns,
  sourceTable,
  stageTable,
  tableName,
  WORK_PREFIX,
} from '../generate/names';
import { personalFields } from '../model/personal';
import { anyOf, concatenated, list, type Name, onlyIf, type Sql, sql, text } from '../sql/fragment';
import { join, type Query, select, unionAll } from '../sql/statement';
import { persistentStageOf } from '../staging/persistent-stage';
import { isLoaded, personalOf } from './reach';
import type { Stratum } from './strata';
import { placeOf, type Version } from './vault-versions';

interface StoredColumn {
  readonly table: Name;
  readonly column: string;
  readonly isPersonal: boolean;
  readonly isFormer: boolean;
  /** Whether some rows of its table are the person's. Undefined where nothing tells. */
  readonly isReached: boolean | undefined;
}

const schemaOf = ({ parts }: Name): string => (parts[0] ?? '').toLowerCase();
const ownName = ({ parts }: Name): string => (parts.at(-1) ?? '').toLowerCase();
const texts = (values: readonly string[]): Sql => list(unique(values).map(text));

/** Whether the source has personal fields by now, in the newest version that still has it. */
function hasPersonalNow({ project, past }: Version, pipeline: Pipeline): boolean {
  const later = past?.sources.get(pipeline)?.after;
  return past && later
    ? hasPersonalNow(past.next, later)
    : personalFields(project.vault, pipeline).length > 0;
}

/** The columns of the tables that are a version's to erase. */
function storedColumns({ version, former, plan, isLost }: Stratum): StoredColumn[] {
  const { vault } = version.project;
  type Marked = { readonly name: string; readonly isPersonal: boolean };
  const of = (
    stored: Name,
    isReached: boolean | undefined,
    own: Marked[],
    left: readonly Marked[] = [],
  ) => {
    const table = placeOf(version, stored);
    return [...own, ...left].flatMap(({ name, isPersonal }, at): StoredColumn | [] => {
      const isFormer = version.past !== undefined || at >= own.length;
      const column = { column: name.toLowerCase(), isPersonal, isFormer };
      return table ? { ...column, table, isReached: isLost ? undefined : isReached } : [];
    });
  };
  // A reference table may have been loaded with a field that was marked only once it had left it.
  const ofPersonalSources = new Set(
    vault.pipelines
      .filter((pipeline) => hasPersonalNow(version, pipeline))
      .flatMap(({ tables }) => tables.map(({ id }) => id)),
  );
  return [
    ...[...vault.tables.values()].filter(isLoaded).flatMap(({ table }) => {
      const personal = new Set(personalOf(vault, table).map(({ name }) => name));
      const own = allColumns(table).map(({ name }) => ({ name, isPersonal: personal.has(name) }));
      const isReached = plan?.reach.has(keyOwnerOf(table).id) ?? false;
      const isUntold = table.stereotype === 'ref' && ofPersonalSources.has(table.id);
      return of(tableName(table), isUntold ? undefined : isReached, own, former.columns.get(table));
    }),
    ...vault.pipelines.flatMap((pipeline) => {
      const personal = new Set(personalFields(vault, pipeline));
      const own = [...sourceColumns(pipeline)].map(([field, name]) => ({
        name,
        isPersonal: personal.has(field),
      }));
      const isReached = pipeline.tables.some(({ id }) => plan?.reach.has(id));
      const kept = persistentStageOf(pipeline);
      const left = former.fields.get(pipeline)?.flatMap(({ column }) => column ?? []);
      return [
        ...(hasLandingTable(pipeline) ? of(sourceTable(pipeline), isReached, own) : []),
        ...(kept ? of(kept.table, isReached, own, left) : []),
      ];
    }),
  ];
}

/** Copies that each load replaces, the user's own sources, and tables that hold only keys. */
function passedOver({ version: { project } }: Stratum): Name[] {
  const { pipelines } = project.vault;
  return [
    ...pipelines.map(stageTable),
    ...pipelines.filter((pipeline) => !hasLandingTable(pipeline)).map(sourceTable),
    ...[...derivedTables(project).tables.values()].filter(isRefreshed).map(derivedName),
  ];
}

/**
 * The columns that may hold the person and that the script does not erase, from the database's own
 * catalogue: those that no version of the model accounts for, if they are named like a personal
 * column or lie in a table with one, and those whose rows the person's key no longer finds.
 */
export function leftoversQuery(strata: readonly Stratum[], { syntax }: Dialect): Query {
  const stored = strata.flatMap(storedColumns);
  const personal = stored.filter(({ isPersonal, isReached }) => isPersonal && isReached !== false);
  const names = new Set(personal.map(({ column }) => column));
  // A landing table is made anew when a field leaves it.
  const searched = personal
    .filter(({ table, isReached }) => isReached && schemaOf(table) !== LANDING_SCHEMA)
    .map(({ table }) => table);
  const searchedIds = new Set(searched.map(idOf));
  // A column that was marked only after it had been left behind has its name to show for it.
  const isAccountedFor = ({ column, isPersonal, isFormer, isReached }: StoredColumn): boolean =>
    isPersonal ? isReached !== undefined : !isFormer || isReached === false || !names.has(column);
  const known = stored.filter(
    (each) => isAccountedFor(each) && (names.has(each.column) || searchedIds.has(idOf(each.table))),
  );
  const skipped = strata.flatMap(passedOver).filter(({ parts }) => parts.length > 1);
  const knownIn = groupBy(known, ({ table }) => schemaOf(table));
  const [searchedIn, skippedIn] = [groupBy(searched, schemaOf), groupBy(skipped, schemaOf)];
  const schemas = unique([
    ...stored.map(({ table }) => schemaOf(table)),
    ...strata.flatMap(({ version }) =>
      version.project.vault.pipelines.map(stageTable).map(schemaOf),
    ),
  ]);

  const [table, column] = [sql`lower(c.TABLE_NAME)`, sql`lower(c.COLUMN_NAME)`];
  const isNoneOf = (value: Sql, values: readonly string[] = []): readonly Sql[] =>
    onlyIf(values.length > 0, sql`${value} NOT IN (${texts(values)})`);
  const isSuspect = (tables: readonly Name[] = []): Sql =>
    anyOf([
      names.size > 0 ? sql`${column} IN (${texts([...names])})` : sql`1 = 0`,
      ...onlyIf(
        tables.length > 0,
        sql`(${table} IN (${texts(tables.map(ownName))}) AND left(${column}, 4) <> ${text(WORK_PREFIX)})`,
      ),
    ]);
  return unionAll(
    schemas.map((schema) =>
      select({
        columns: [
          sql`c.TABLE_SCHEMA AS kept_schema`,
          sql`c.TABLE_NAME AS kept_table`,
          sql`c.COLUMN_NAME AS not_erased`,
        ],
        from: sql`${syntax.catalogue(schema)}.COLUMNS AS c`,
        joins: [
          join(
            sql`${syntax.catalogue(schema)}.TABLES AS t`,
            sql`t.TABLE_SCHEMA = c.TABLE_SCHEMA`,
            sql`t.TABLE_NAME = c.TABLE_NAME`,
          ),
        ],
        where: [
          sql`lower(c.TABLE_SCHEMA) = ${text(schema)}`,
          sql`t.TABLE_TYPE <> 'VIEW'`,
          isSuspect(searchedIn.get(schema)),
          ...isNoneOf(table, skippedIn.get(schema)?.map(ownName)),
          ...isNoneOf(
            concatenated(table, text('.'), column),
            knownIn.get(schema)?.map((each) => `${ownName(each.table)}.${each.column}`),
          ),
        ],
      }),
    ),
  );
}
