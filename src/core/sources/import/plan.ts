import { groupBy } from '../../collections';
import { sourceIdentity } from '../../edits/sources';
import { freeName, snakeCase } from '../../project/naming';
import { listed, quoted } from '../../wording';
import { columnKey } from '../csv-layout';
import type { Flavour } from '../ddl/flavour';
import type { FoundSource, Remark, Skipped } from '../findings';
import type { SourceTable } from '../source-table';
import { withAllColumns } from './data-set';
import { examplesOf } from './examples';
import { fitColumns } from './fit-columns';
import { isAlike } from './group-pieces';
import { SourceIndex } from './known-sources';

/** A source as it will be imported. Its name and those in its foreign keys are pipelines'. */
export interface PlannedSource extends FoundSource {
  /** The same in every reading of the same files. */
  readonly id: string;
  /** The project has a source of this name, which the import brings up to date. */
  readonly isKnown: boolean;
  /** A few of each column's values, by its name. */
  readonly examples: ReadonlyMap<string, readonly string[]>;
}

export interface ImportPlan {
  readonly sources: readonly PlannedSource[];
  readonly skipped: readonly Skipped[];
  readonly remarks: readonly Remark[];
  /** The databases that the scripts were read for. */
  readonly flavours: readonly Flavour[];
}

/** By id: the source of the project that the user wants updated, or null for a new one. */
export type Targets = ReadonlyMap<string, string | null>;

const idOf = ({ file, name }: FoundSource): string => `${file} ${name}`;

export function planSources(
  found: readonly FoundSource[],
  known: readonly SourceTable[],
  remarks: Remark[],
  targets: Targets,
): PlannedSource[] {
  const sources = withDataAttached(found, remarks);
  const index = new SourceIndex(known);
  const stated = new Set(targets.values());
  const matches = matchSources(
    sources.filter((source) => !targets.has(idOf(source))),
    new SourceIndex(known.filter(({ name }) => !stated.has(name))),
  );
  for (const source of sources.filter((each) => targets.has(idOf(each)))) {
    const match = known.find(({ name }) => name === targets.get(idOf(source)));
    if (match) matches.set(source, match);
  }
  const taken = new Set(known.map(({ name }) => sourceIdentity(name)));
  const namesakes = groupBy(sources, ({ table }) => snakeCase(table));
  const pipelineName = ({ schema, table }: FoundSource): string => {
    const plain = snakeCase(table) || 'source';
    const isShared =
      (namesakes.get(snakeCase(table))?.length ?? 0) > 1 || taken.has(sourceIdentity(plain));
    const wanted = isShared && schema ? snakeCase(`${schema}_${plain}`) : plain;
    const name = freeName(wanted, (candidate) => taken.has(sourceIdentity(candidate)));
    taken.add(sourceIdentity(name));
    return name;
  };
  const planned = sources.map((source) => {
    const match = matches.get(source);
    return { source, match, name: match?.name ?? pipelineName(source) };
  });

  const byFoundName = new Map(planned.map((each) => [each.source.name, each]));
  const target = (source: string): { name: string; match: SourceTable | undefined } => {
    const [table = source, schema] = source.split('.').reverse();
    const match = index.find(schema, table);
    return (
      byFoundName.get(source) ?? { name: match?.name ?? (snakeCase(table) || 'source'), match }
    );
  };
  return planned.map(({ source, match, name }) => {
    const spell = spellingIn(match);
    const columns =
      match && !source.isDeclared
        ? fitColumns(source.columns, match.columns, source.deliveries)
        : source.columns.map((column) => ({ ...column, name: spell(column.name) }));
    return {
      ...source,
      name,
      columns,
      primaryKey: source.primaryKey?.map(spell),
      uniqueKeys: source.uniqueKeys?.map((key) => key.map(spell)),
      foreignKeys: source.foreignKeys?.map((key) => {
        const other = target(key.source);
        const references = key.references.map(spellingIn(other.match));
        return { fields: key.fields.map(spell), source: other.name, references };
      }),
      id: idOf(source),
      isKnown: match !== undefined,
      examples: examplesOf({ ...source, columns }),
    };
  });
}

/** A column that has changed only its letter case is the field that the project has. */
function spellingIn(known: SourceTable | undefined): (name: string) => string {
  const names = known?.columns.map(({ name }) => name) ?? [];
  const [exact, loose] = [new Set(names), new Map(names.map((name) => [columnKey(name), name]))];
  return (name) => (exact.has(name) ? name : (loose.get(columnKey(name)) ?? name));
}

/** A file that only shares its name with a source is no delivery of it, and must not replace its columns. */
function isSameSource(found: FoundSource, other: SourceTable): boolean {
  const names = ({ columns }: SourceTable): string[] => columns.map(({ name }) => name);
  const isSameTable =
    found.isDeclared && other.table === found.table && other.schema === found.schema;
  return isSameTable || isAlike(names(found), names(other));
}

/** Each known source is claimed once, and first by the table that it was imported from. */
function matchSources(
  sources: readonly FoundSource[],
  index: SourceIndex<SourceTable>,
): Map<FoundSource, SourceTable> {
  const claims = groupBy(sources, (source) => index.find(source.schema, source.table));
  return new Map(
    [...claims].flatMap(([match, claimants]) => {
      if (!match) return [];
      const fitting = claimants.filter((source) => isSameSource(source, match));
      const best = fitting.find(
        ({ table, schema }) => table === match.table && schema === match.schema,
      );
      const source = best ?? fitting[0];
      return source ? [[source, match] as const] : [];
    }),
  );
}

/** Data files that come with a schema become the samples of its tables. */
function withDataAttached(found: readonly FoundSource[], remarks: Remark[]): FoundSource[] {
  const declared = found.filter(({ isDeclared }) => isDeclared);
  const data = found.filter(({ isDeclared }) => !isDeclared);
  const tables = matchSources(data, new SourceIndex(declared));
  const dataOf = new Map([...tables].map(([source, table]) => [table, source]));
  const attached = declared.map((table) => {
    const source = dataOf.get(table);
    if (!source) return table;
    const fitted = fitColumns(source.columns, table.columns, source.deliveries);
    const byName = new Map(fitted.map((column) => [column.name, column]));
    const columns = [
      ...new Map([...table.columns.map((c) => [c.name, c] as const), ...byName]).values(),
    ];
    const widened = table.columns.filter(
      ({ name, type }) => (byName.get(name)?.type ?? type) !== type,
    );
    if (widened.length > 0) {
      const message = `${source.file}: Values of ${listed(widened.map(({ name }) => quoted(name)))} do not fit the declared type, so it is widened.`;
      remarks.push({ severity: 'warning', message });
    }
    return { ...table, columns, deliveries: withAllColumns(source.deliveries, columns, remarks) };
  });
  return [...attached, ...data.filter((source) => !tables.has(source))];
}
