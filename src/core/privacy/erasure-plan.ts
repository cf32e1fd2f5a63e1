import { unique } from '../collections';
import { isKeyPart } from '../compiler/columns';
import type { DataColumn, Hub, Table } from '../compiler/outline';
import { keyOwnerOf } from '../compiler/outline';
import type { Pipeline } from '../compiler/pipeline';
import { type Bridge, isRefreshed, type Pit } from '../derived/derived-table';
import { derivedTables } from '../derived/derived-tables';
import { hasLandingTable, idOf, sourceColumns, sourceTable } from '../generate/names';
import { personalColumns, personalFields } from '../model/personal';
import type { Vault } from '../model/vault';
import { InputError } from '../problem';
import type { Project } from '../project/project';
import { queryReads, sourceQueryOf } from '../staging/source-query';
import { listed, quoted, suggestion } from '../wording';
import { type FieldGroup, fieldGroups } from './delivered-fields';
import { isLoaded, personalOf, type Reach, reachOf } from './reach';

/** What erasing a key of one hub does, whichever key it is. */
export interface ErasurePlan {
  readonly vault: Vault;
  /** The point-in-time tables and bridges, which hold keys but no values. */
  readonly derived: readonly (Pit | Bridge)[];
  readonly hub: Hub;
  readonly reach: Reach;
  /** The vault's columns that are set to NULL. */
  readonly tables: ReadonlyMap<Table, readonly DataColumn[]>;
  /** The same for the delivered rows, wherever they are kept. */
  readonly sources: ReadonlyMap<Pipeline, readonly FieldGroup[]>;
  /** Personal data that the script does not reach, each in a sentence. */
  readonly unreached: readonly string[];
}

export function erasableHubs({ tables }: Vault): Hub[] {
  return [...tables.values()].flatMap(({ table, draft }) =>
    table.stereotype === 'hub' && !draft && table.dataColumns.some(isKeyPart) ? table : [],
  );
}

/** By `schema.name`, or by its name alone where that is enough. */
export function findHub(vault: Vault, wanted: string): Hub {
  const hubs = erasableHubs(vault);
  const [hub, rival] = hubs.filter(({ id, name }) => [id, name].includes(wanted.toLowerCase()));
  if (hub && !rival) return hub;
  if (hub && rival)
    throw new InputError(`${quoted(wanted)} may be ${hub.id} or ${rival.id}. Give the schema too.`);
  const names = hubs.map(({ name }) => name);
  const advice = suggestion(wanted, names, `The project has ${listed(names, 12) || 'none'}.`);
  throw new InputError(`There is no hub ${quoted(wanted)} with a business key. ${advice}`);
}

export const columnList = (columns: readonly { readonly name: string }[]): string =>
  columns.map(({ name }) => name.toLowerCase()).join(', ');

function unreachedTable(vault: Vault, table: Table, hub: Hub): string {
  const cause = `its rows are those of ${keyOwnerOf(table).name}. If they belong to ${hub.name}, mark them as dependent in the link between the two.`;
  return `${table.id} (${columnList(personalOf(vault, table))}): ${cause}`;
}

function unreachedInSource(
  vault: Vault,
  pipeline: Pipeline,
  groups: readonly FieldGroup[],
): string[] {
  const query = sourceQueryOf(pipeline);
  const personal = personalFields(vault, pipeline);
  if (query && personal.length === 0) {
    const columnsOf = (id: string): string[] | undefined => {
      const subject = vault.tables.get(id);
      return subject && [...personalColumns(subject)];
    };
    const read = unique([...queryReads(query, columnsOf).values()].flat());
    const names = listed(read.map((name) => name.toLowerCase()));
    return read.length > 0
      ? [`What ${pipeline.name} computes from ${names}: none of its fields is marked as personal.`]
      : [];
  }
  const erased = groups.flatMap(({ fields }) => fields);
  const unmapped = personal.filter(
    (field) =>
      field.mappings.length === 0 && sourceColumns(pipeline).has(field) && !erased.includes(field),
  );
  const isOwn = erased.length > 0 && !query && !hasLandingTable(pipeline);
  return [
    ...(unmapped.length > 0
      ? [
          `The deliveries of ${pipeline.name} (${columnList(unmapped)}): its rows are about something else.`,
        ]
      : []),
    ...(isOwn
      ? [`${idOf(sourceTable(pipeline))} (${columnList(erased)}): that table is yours.`]
      : []),
  ];
}

export function planErasure(project: Project, hub: Hub): ErasurePlan {
  const { vault } = project;
  const reach = reachOf(vault, hub);
  const personal = [...vault.tables.values()]
    .filter((subject) => isLoaded(subject) && personalColumns(subject).size > 0)
    .map(({ table }) => table)
    // Personal data in one of these is an error of the project.
    .filter(({ stereotype }) => stereotype !== 'ref');
  const isReached = (table: Table): boolean => reach.has(keyOwnerOf(table).id);
  const groups = vault.pipelines.map((each) => [each, fieldGroups(vault, each, reach)] as const);
  return {
    vault,
    derived: [...derivedTables(project).tables.values()].filter(isRefreshed),
    hub,
    reach,
    tables: new Map(personal.filter(isReached).map((table) => [table, personalOf(vault, table)])),
    sources: new Map(groups.filter(([, own]) => own.length > 0)),
    unreached: [
      ...personal
        .filter((table) => !isReached(table))
        .map((table) => unreachedTable(vault, table, hub)),
      ...groups.flatMap(([pipeline, own]) => unreachedInSource(vault, pipeline, own)),
    ],
  };
}

/** What becomes of the key itself, in a sentence. */
export function keyFate({ hub, reach }: ErasurePlan): string {
  return reach.get(hub.id)?.losesKey
    ? 'The business key is personal, so it goes too. The rows stay, under a key that leads back to nobody.'
    : 'The business key stays, as do the rows, their dates and their other columns.';
}
