import { keyOwnerOf } from '../compiler/outline';
import { idOf, tableName } from '../generate/names';
import { columnList, type ErasurePlan, erasableHubs, planErasure } from './erasure-plan';
import { type Former, handOn, NOTHING_FORMER } from './former-columns';
import { personalOf } from './reach';
import { type Person, personIn, placeOf, type Version } from './vault-versions';

/** One version of the model, and what an erasure does in the tables that are its own. */
export interface Stratum {
  readonly version: Version;
  readonly former: Former;
  /** Undefined, as is `key`, where the version does not know the person. */
  readonly plan: ErasurePlan | undefined;
  readonly key: readonly string[] | undefined;
  /** The person may be in a hub that it has left behind, under a key that cannot be told. */
  readonly isLost: boolean;
}

/** Oldest first. `versions` are newest first, and `person` is of the newest. */
export function planStrata(versions: readonly Version[], person: Person): Stratum[] {
  let inherited = NOTHING_FORMER;
  return versions.toReversed().map((version) => {
    const [found, former] = [personIn(version, person), inherited];
    const plan = found && planErasure(version.project, found.hub);
    inherited = handOn(version, former, plan?.reach);
    const isLost =
      !found && erasableHubs(version.project.vault).some((hub) => placeOf(version, tableName(hub)));
    return { version, former, plan, key: found?.key, isLost };
  });
}

/** The personal columns that migrations have left in tables which are not the person's. */
export function unreachedLeftovers({ version, former, plan }: Stratum): string[] {
  const { vault } = version.project;
  return [...vault.tables.values()].flatMap(({ table }) => {
    const place = placeOf(version, tableName(table));
    if (!place || plan?.reach.has(keyOwnerOf(table).id)) return [];
    const columns = [
      ...(version.past ? personalOf(vault, table) : []),
      ...(former.columns.get(table) ?? []).filter(({ isPersonal }) => isPersonal),
    ];
    return columns.length > 0
      ? `${idOf(place)} (${columnList(columns)}): left by a migration, in rows that this key does not lead to.`
      : [];
  });
}
