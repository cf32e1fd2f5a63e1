import { hashedColumns } from '../compiler/columns';
import type { Vault, VaultTable } from '../model/vault';
import type { SourceProfiles } from './source-profile';
import { shareFound, type ValueSet } from './value-set';

interface HubOverlap {
  readonly hub: VaultTable;
  /** The share of the field's values that other fields already bring to the hub. */
  readonly share: number;
}

/** The hubs with a key of one column that hold values of the field, the best match first. */
export function hubOverlaps(
  vault: Vault,
  profiles: SourceProfiles,
  file: string,
  field: string,
): HubOverlap[] {
  const values = profiles.get(file)?.fields.get(field)?.values;
  if (!values) return [];
  const overlaps = [...vault.tables.values()].flatMap((hub) => {
    if (hub.table.stereotype !== 'hub' || hashedColumns(hub.table).length !== 1) return [];
    const keys = hub.declarations.flatMap(({ outline, table }) =>
      (hashedColumns(table)[0]?.mappings ?? [])
        .filter((mapping) => outline.file !== file || mapping.field !== field)
        .flatMap((mapping): ValueSet[] => {
          const other = profiles.get(outline.file)?.fields.get(mapping.field);
          return other ? [other.values] : [];
        }),
    );
    const share = shareFound(values, keys);
    return share ? { hub, share, size: Math.max(...keys.map(({ length }) => length)) } : [];
  });
  // Small numbers are in every large hub, so the hub with the fewest other keys fits best.
  return overlaps.sort((a, b) => b.share - a.share || a.size - b.size);
}
