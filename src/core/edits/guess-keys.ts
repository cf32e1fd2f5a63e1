import { hashedColumns } from '../compiler/columns';
import type { Hub } from '../compiler/outline';
import { snakeCase } from '../project/naming';
import type { Project } from '../project/project';
import { outlineOf, vaultTable } from './edit';
import { hubFeeds } from './feed-hub';
import { subjectOf, subjectOfKey } from './table-names';

const bare = (name: string): string => snakeCase(name).replaceAll('_', '');

/**
 * A first pairing of a source's fields with a hub's key columns, for the user to correct. Offered
 * fields come first, by name and then in order; the rest is filled from the source's main use of
 * the hub, or by name. An empty string stands where there is no good guess.
 */
export function guessKeyFields(
  project: Project,
  file: string,
  hubId: string,
  offered: readonly string[] = [],
): string[] {
  const columns = hashedColumns(vaultTable(project, hubId).table).map(({ name }) => bare(name));
  if (columns.length === 0) return offered.length > 0 ? [...offered] : [''];
  const [main] = hubFeeds(project, file, hubId);
  const unused = [...offered];
  const take = (fits: (field: string) => boolean): string | undefined => {
    const index = unused.findIndex(fits);
    return index < 0 ? undefined : unused.splice(index, 1)[0];
  };
  const named = columns.map(
    (column) =>
      take((field) => bare(field) === column) ?? take((field) => bare(field).includes(column)),
  );
  const all = outlineOf(project, file).fields.map(({ name }) => name);
  const known = columns.map(
    (column, index) => main?.fields[index] ?? all.find((field) => bare(field) === column),
  );
  const gaps = named.filter((field) => field === undefined).length;
  // With too few offered fields to go round, they belong to the parts that nothing else explains.
  const isSparse = unused.length < gaps && !main;
  const lastGap = named.lastIndexOf(undefined);
  return columns.map((_, index) => {
    const yields =
      unused.length < gaps && (isSparse ? known[index] !== undefined : index !== lastGap);
    return named[index] ?? (yields ? undefined : unused.shift()) ?? known[index] ?? '';
  });
}

/** `bill_to_customer_no` plays the role `bill_to` for the customer hub. */
export function guessRole(project: Project, hub: Hub, field: string): string {
  const subject = subjectOf(project, hub);
  const stem = subjectOfKey(field, '');
  return (
    stem
      .split('_')
      .filter((word) => word !== subject)
      .join('_') || 'other'
  );
}

interface LinkSource {
  readonly file: string;
  readonly name: string;
  /** It feeds each hub already, or has columns named like the hub's key. */
  readonly isComplete: boolean;
  /** Which of the hubs it has one row for, going by the satellites that it feeds. */
  readonly described: number | undefined;
}

/** The sources that could load a new link between the hubs, the likeliest first. */
export function linkSources(
  project: Project,
  hubIds: readonly string[],
  preferred: string | undefined,
): LinkSource[] {
  const outlines = new Set(
    hubIds.flatMap((id) => vaultTable(project, id).declarations.map(({ outline }) => outline)),
  );
  const sources = [...outlines].map(({ file, name, tables }) => {
    const described = hubIds.findIndex((id) =>
      tables.some(
        (table) => table.stereotype === 'sat' && !table.isMultiActive && table.parent.id === id,
      ),
    );
    const isComplete = hubIds.every((id) => !guessKeyFields(project, file, id).includes(''));
    return { file, name, isComplete, described: described < 0 ? undefined : described };
  });
  const rank = ({ isComplete, file }: LinkSource): number =>
    2 * Number(isComplete) + Number(file === preferred);
  return sources.sort((a, b) => rank(b) - rank(a));
}
