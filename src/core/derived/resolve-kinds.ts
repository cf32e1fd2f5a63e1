import { isKeyPart } from '../compiler/columns';
import type { Link, LinkParent } from '../compiler/outline';
import { VALID_FROM, VALID_TO } from '../generate/names';
import type { JsonPath } from '../json/json-value';
import { listed, quoted } from '../wording';
import type { Definition } from './definitions';
import {
  type Bridge,
  type DerivedColumn,
  type DerivedTable,
  type Dimension,
  type Fact,
  IS_CURRENT,
  IS_DELETED,
  type KeyColumn,
  keyColumnsOf,
  type Pit,
  SNAPSHOT,
  type Step,
  VERSION,
} from './derived-table';
import { fanOut, isMeasure } from './repeated-measures';
import { loadDateOf, originOf, type Resolution } from './resolution';

/** What a kind has beyond the members of every derived table. */
type Own<T extends DerivedTable> = Omit<T, keyof DerivedTable> & Pick<T, 'kind' | 'definition'>;

const SNAPSHOT_COLUMN: DerivedColumn = {
  name: SNAPSHOT,
  type: 'TIMESTAMP',
  class: 'key',
  comment: 'The time of the snapshot, in UTC',
  origins: [],
};

export const VERSION_KEY_TYPE = 'CHAR(32)';

export function resolvePit(definition: Definition<'pit'>, found: Resolution): Own<Pit> {
  const parent = found.table(definition.parent, ['parent'], 'hub', 'lnk');
  if (!parent) return { kind: 'pit', definition, parent, pointers: [] };
  found.add(SNAPSHOT_COLUMN);
  found.addKey(parent.keyColumn, parent, originOf(parent, parent.keyColumn), true);
  const pointers = definition.satellites.flatMap((id, index) => {
    const satellite = found.satellite(id, ['satellites', index], [parent]);
    if (!satellite) return [];
    const { name, profile } = satellite;
    const key = found.addKey(`${name}_key`, parent, originOf(satellite, parent.keyColumn));
    const date = found.add({
      name: `${name}_load_date`,
      type: profile.settings.load_date_column_type,
      class: 'content',
      origins: [loadDateOf(satellite)],
    });
    return { satellite, key, date };
  });
  return { kind: 'pit', definition, parent, pointers };
}

/** The link's own key and those of its hubs. `joined` is known from an earlier step. */
function linkKeys(link: Link, found: Resolution, joined?: LinkParent): Step['keys'] {
  const parents = link.parents.filter((parent) => parent !== joined);
  return [{ column: link.keyColumn, hub: link }, ...parents].map(({ column, hub: owner }) => ({
    name: found.addKey(column, owner, originOf(link, column), owner === link),
    owner,
    column,
  }));
}

export function resolveBridge(definition: Definition<'bridge'>, found: Resolution): Own<Bridge> {
  found.add(SNAPSHOT_COLUMN);
  if (definition.path.length === 0) found.refuse(['path'], 'The path is empty. Add a link to it.');
  const steps: Step[] = [];
  for (const [index, choice] of definition.path.entries()) {
    const place = ['path', index];
    const link = found.table(choice.link, [...place, 'link'], 'lnk');
    if (!link) break;
    const [from, to] = (['from', 'to'] as const).map((end) => {
      const columns = link.parents.map(({ column }) => column.toLowerCase());
      const message = `${quoted(link.name)} has no hub key ${quoted(choice[end])}. It has ${listed(columns) || 'none'}.`;
      return (
        link.parents[columns.indexOf(choice[end])] ??
        found.refuse([...place, end], message, 'unknown-column')
      );
    });
    if (!from || !to) break;
    const reached = steps.at(-1)?.to.hub;
    if (reached && reached.id !== from.hub.id) {
      const message = `The path has reached ${quoted(reached.name)}, and this step starts at ${quoted(from.hub.name)}. Go on from the hub that it has reached.`;
      found.refuse([...place, 'from'], message, 'unreachable-table');
      break;
    }
    const effectivity = found.effectivity(link, choice.effectivity, place);
    steps.push({ link, from, to, effectivity, keys: linkKeys(link, found, reached && from) });
  }
  return { kind: 'bridge', definition, steps };
}

export function resolveDimension(
  definition: Definition<'dimension'>,
  found: Resolution,
): Own<Dimension> {
  const parent = found.table(definition.parent, ['parent'], 'hub', 'lnk');
  const base = { kind: 'dimension', definition, parent } as const;
  if (!parent) return { ...base, key: '', parentColumns: [], content: [] };
  const chosen = definition.satellites.flatMap((choice, index) => {
    const place = ['satellites', index];
    const satellite = found.satellite(choice.table, [...place, 'table'], [parent]);
    return satellite ? { satellite, choice, place } : [];
  });
  const dates = chosen.map(({ satellite }) => loadDateOf(satellite));
  const technical = (name: string, type: string, comment: string): DerivedColumn => ({
    name,
    type,
    comment,
    class: 'technical',
    origins: dates,
  });
  const isVersioned = definition.type === 2;
  const addTechnical = found.reserve([
    ...(isVersioned
      ? [
          technical(VERSION, 'BIGINT', 'Counts the versions of a key, from 1'),
          technical(VALID_FROM, 'TIMESTAMP', 'The start of the version, in UTC'),
          technical(VALID_TO, 'TIMESTAMP', 'The start of the next version'),
          technical(IS_CURRENT, 'INTEGER', "1 for a key's last version"),
        ]
      : []),
    technical(IS_DELETED, 'INTEGER', '1 where the sources no longer have the key'),
  ]);
  const ownKey = originOf(parent, parent.keyColumn);
  const key = found.add({
    name: `${definition.name}_key`,
    type: isVersioned ? VERSION_KEY_TYPE : parent.profile.keyHash.columnType,
    class: 'key',
    origins: [ownKey],
  });
  const hubs = parent.stereotype === 'lnk' ? parent.parents : [];
  const parentColumns = [
    ...[{ column: parent.keyColumn, hub: parent }, ...hubs].map(({ column, hub }) => ({
      column,
      name: found.addKey(column, hub, originOf(parent, column)),
    })),
    ...parent.dataColumns
      .filter(isKeyPart)
      .map((column) => ({ column: column.name, name: found.carry(parent, column).name })),
  ];
  // A key has one row at a time, so the values of a multi-active set become a list.
  const content = chosen.map(({ satellite, choice, place }) =>
    found.content(satellite, choice, place, satellite.isMultiActive ? { type: 'TEXT' } : {}),
  );
  addTechnical();
  return { ...base, key, parentColumns, content };
}

function factSource(
  definition: Definition<'fact'>,
  found: Resolution,
): Pick<Fact, 'source' | 'keys'> {
  const bridge = derivedOf(definition.source, found);
  if (bridge?.kind === 'bridge') {
    for (const column of bridge.columns) found.add(column);
    return { source: { bridge }, keys: keyColumnsOf(bridge) };
  }
  const link = bridge
    ? found.refuse(['source'], `${quoted(bridge.id)} is neither a link nor a bridge. Name one.`)
    : found.table(definition.source, ['source'], 'lnk');
  if (!link) return { source: undefined, keys: [] };
  const effectivity = found.effectivity(link, definition.effectivity, []);
  const keys = linkKeys(link, found);
  found.add({
    name: link.profile.settings.load_date_column_name,
    type: 'TIMESTAMP',
    class: 'technical',
    comment: 'When the vault first saw the row, in UTC',
    origins: [loadDateOf(link)],
  });
  return { source: { link, effectivity }, keys };
}

function derivedOf(id: string, found: Resolution): DerivedTable | undefined {
  const [table] = found.lookUp(({ derived }) => [derived.get(id)]);
  if (table) found.reads.add(id);
  return table;
}

function references(
  id: string,
  keys: readonly KeyColumn[],
  place: JsonPath,
  found: Resolution,
): Fact['references'] {
  const dimension = derivedOf(id, found);
  if (dimension?.kind !== 'dimension')
    return found.refuse(place, `There is no dimension ${quoted(id)}.`, 'unknown-table') ?? [];
  const roles = keys.filter(({ owner }) => owner.id === dimension.definition.parent);
  if (roles.length === 0) {
    const message = `${quoted(dimension.name)} describes ${quoted(dimension.definition.parent)}, whose key this fact does not have. Remove it here.`;
    found.refuse(place, message, 'unreachable-table');
  }
  return dimension.columns.slice(0, 1).flatMap((column) =>
    roles.map((key) => {
      const name = roles.length > 1 ? `${column.name}_${key.name}` : column.name;
      return { dimension, key, name: found.add({ ...column, name, class: 'parent_key' }) };
    }),
  );
}

export function resolveFact(definition: Definition<'fact'>, found: Resolution): Own<Fact> {
  const { source, keys } = factSource(definition, found);
  const base = { kind: 'fact', definition, source, keys } as const;
  if (!source) return { ...base, linkColumns: [], content: [], references: [] };
  const referred = definition.dimensions.flatMap((id, index) =>
    references(id, keys, ['dimensions', index], found),
  );
  const linkColumns = keys.flatMap((key) => {
    const { owner } = key;
    if (owner.stereotype !== 'lnk' || owner.dataColumns.length === 0) return [];
    found.reads.add(owner.id);
    return { key, columns: owner.dataColumns.map((column) => found.carry(owner, column)) };
  });
  const owners = keys.map(({ owner }) => owner);
  const content = definition.satellites.flatMap((choice, index) => {
    const place = ['satellites', index];
    const satellite = found.satellite(choice.table, [...place, 'table'], owners);
    if (!satellite) return [];
    const roles = keys.filter(({ owner }) => owner.id === satellite.parent.id);
    const key = roles.find(({ name }) => name === (choice.key ?? name));
    if (!key) {
      const message = `${quoted(satellite.name)} can be reached by ${listed(roles.map(({ name }) => name))}. Name one of them.`;
      return found.refuse([...place, 'key'], message, 'unknown-column') ?? [];
    }
    if (satellite.isMultiActive && definition.satellites.length > 1) {
      const message = `${quoted(satellite.name)} has several rows for a key, and each would repeat the measures of the other satellites. Give it a fact of its own.`;
      found.refuse([...place, 'table'], message);
    }
    const own = found.content(satellite, choice, place);
    const measures = own.columns.filter(({ column }) => isMeasure(column)).map(({ name }) => name);
    const repeatedBy = measures.length > 0 ? fanOut(source, keys, key) : undefined;
    if (repeatedBy && !choice.not_summed) {
      const message = `${quoted(repeatedBy.name)} can give one key of ${quoted(satellite.parent.name)} several rows, so a sum would count ${listed(measures)} several times. Leave them out, give the link a driving key if it is many-to-one, or mark the satellite as "not_summed".`;
      found.refuse([...place, 'table'], message, 'repeated-measure');
    }
    return { ...own, key, repeatedBy };
  });
  return { ...base, linkColumns, content, references: referred };
}
