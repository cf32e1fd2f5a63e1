import { hubOverlaps } from '../profiling/hub-overlap';
import type { SourceProfiles } from '../profiling/source-profile';
import { shareFound, type ValueSet } from '../profiling/value-set';
import type { Project } from '../project/project';
import type { Proposal } from './proposal';
import type { Proposals } from './propose';

interface MergeChoice {
  readonly id: string;
  readonly name: string;
  /** Empty for a hub that is only drawn. */
  readonly keyColumns: readonly string[];
  readonly isProposed: boolean;
  /** The share of the source's sample keys that the hub has too. */
  readonly share: number | undefined;
}

function keyFields({ centre, key, shape }: Proposal): readonly string[] {
  return shape === 'hub' && centre.kind === 'hub' && key.fields.length === 0
    ? centre.end.fields
    : key.fields;
}

/** The hubs whose key has as many parts as that of every chosen source, the best overlap first. */
export function mergeChoices(
  project: Project,
  profiles: SourceProfiles,
  { hubs, byFile }: Proposals,
  chosen: readonly Proposal[],
): MergeChoice[] {
  const only = chosen.length === 1 ? chosen[0] : undefined;
  const values = only && sampleKeys(only);
  const overlaps =
    only && values
      ? hubOverlaps(project.vault, profiles, only.source.file, keyFields(only)[0] ?? '')
      : [];
  const keyed = hubs
    .filter(
      ({ columns, owner }) =>
        owner?.status !== 'rejected' &&
        chosen.every((each) => keyFields(each).length === columns.length),
    )
    .filter(({ owner }) => owner === undefined || owner !== only?.source)
    .map(({ id, name, columns, existing, owner }) => {
      const other = owner && byFile.get(owner.file);
      const theirs = other && sampleKeys(other);
      return {
        id,
        name,
        keyColumns: columns.map((column) => column.name.toLowerCase()),
        isProposed: !existing,
        share:
          values && theirs
            ? shareFound(values, [theirs])
            : overlaps.find(({ hub }) => hub.id === id)?.share,
      };
    });
  const known = new Set(hubs.map(({ id }) => id));
  const drawn = [...project.vault.tables.values()]
    .filter(({ id, table, draft }) => draft && table.stereotype === 'hub' && !known.has(id))
    .map(({ id, table }) => ({
      id,
      name: table.name,
      keyColumns: [],
      isProposed: false,
      share: undefined,
    }));
  return [...keyed, ...drawn].sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
}

function sampleKeys(proposal: Proposal): ValueSet | undefined {
  const [field, ...others] = keyFields(proposal);
  return field !== undefined && others.length === 0
    ? proposal.source.profile?.fields.get(field)?.values
    : undefined;
}
