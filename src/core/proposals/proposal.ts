import { unique } from '../collections';
import type { SPLITS, Stereotype } from '../dvpd/document-schema';
import { listed } from '../wording';
import type { Anchor, Shape } from './anchors';
import type { End } from './hubs';
import type { TableName } from './names';
import type { Reference } from './references';
import type { RowKey } from './row-keys';
import type { Source } from './source';

export type Split = (typeof SPLITS)[number];

export interface PlannedSatellite {
  readonly name: string;
  /** Empty for an effectivity satellite. */
  readonly fields: readonly string[];
  readonly isMultiActive: boolean;
  /** The fields that tell the rows of one key apart. */
  readonly activeKey: readonly string[];
  readonly split: Split | undefined;
  readonly reason: string;
}

export interface PlannedLink extends TableName {
  readonly ends: readonly End[];
  readonly dependentKeys: readonly string[];
  /** With the dependent keys, these have one relation at a time. Undefined when nothing does. */
  readonly drivers: readonly End[] | undefined;
  readonly satellites: readonly PlannedSatellite[];
}

/** What becomes of one reference. */
export interface Relation {
  readonly reference: Reference;
  readonly outcome: 'link' | 'key' | 'parent' | 'unlinked' | 'content';
  /** For the outcome `link`. */
  readonly link: PlannedLink | undefined;
  readonly reason: string;
}

/** The table that takes the source's own content, or whose satellites do. */
export type Centre =
  | { readonly kind: 'hub'; readonly end: End; readonly satellites: readonly PlannedSatellite[] }
  | ({ readonly kind: 'link' } & PlannedLink)
  | { readonly kind: 'reference'; readonly name: string; readonly fields: readonly string[] };

/** The model for one source. */
export interface Proposal extends Pick<Anchor, 'shape' | 'reason'> {
  readonly source: Source;
  readonly subject: string;
  readonly possibleShapes: readonly Shape[];
  readonly key: RowKey;
  readonly centre: Centre;
  readonly relations: readonly Relation[];
  /** The fields that a rule leaves out. */
  readonly ignored: readonly string[];
}

export function linksOf({ centre, relations }: Proposal): PlannedLink[] {
  return [
    ...(centre.kind === 'link' ? [centre] : []),
    ...relations.flatMap(({ link }) => link ?? []),
  ];
}

/** Every use of a hub, the source's own first. */
export function endsOf(proposal: Proposal): End[] {
  const { centre } = proposal;
  return [
    ...(centre.kind === 'hub' ? [centre.end] : []),
    ...linksOf(proposal).flatMap(({ ends }) => ends),
  ];
}

export function centreName({ centre }: Proposal): string {
  return centre.kind === 'hub' ? centre.end.hub.name : centre.name;
}

interface ProposedTable {
  readonly name: string;
  readonly stereotype: Stereotype;
  readonly fields: readonly string[];
  readonly reason: string | undefined;
}

/** The centre and its satellites, as a reviewer reads them. */
export function tablesOf({ centre, source }: Proposal): ProposedTable[] {
  if (centre.kind === 'reference') {
    const reason = 'Keeps history: a row that a delivery lacks is ended.';
    return [{ name: centre.name, stereotype: 'ref', fields: centre.fields, reason }];
  }
  const satellites = centre.satellites.map((each) => ({ ...each, stereotype: 'sat' as const }));
  if (centre.kind === 'hub') {
    const { hub, fields } = centre.end;
    const shared = hub.existing
      ? 'The project has this hub already.'
      : 'Other sources feed this hub too.';
    const reason = hub.owner === source ? undefined : shared;
    return [{ name: hub.name, stereotype: 'hub', fields, reason }, ...satellites];
  }
  const { name, ends, dependentKeys, drivers } = centre;
  const keyOf = (some: readonly End[]): string[] =>
    unique([...some.flatMap(({ fields }) => fields), ...dependentKeys]);
  const driven = drivers ? ` ${listed(keyOf(drivers))} is the driving key.` : '';
  const hubs = listed(ends.map(({ hub }) => hub.name));
  const reason = `${ends.length > 1 ? 'Connects' : 'Tells apart the rows of each key of'} ${hubs}.${driven}`;
  const ownHubs = ends
    .filter(({ hub }) => hub.owner === source)
    .slice(0, 1)
    .map(
      ({ hub, fields }): ProposedTable => ({
        name: hub.name,
        stereotype: 'hub',
        fields,
        reason: undefined,
      }),
    );
  return [{ name, stereotype: 'lnk', fields: keyOf(ends), reason }, ...ownHubs, ...satellites];
}
