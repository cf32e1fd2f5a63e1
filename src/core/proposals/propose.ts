import { subjectOf } from '../edits/table-names';
import type { SourceProfiles } from '../profiling/source-profile';
import type { Project } from '../project/project';
import { type Anchor, Anchors } from './anchors';
import { distinctEnds, type End, Hubs, type PlannedHub } from './hubs';
import { TableNames } from './names';
import type { Centre, Proposal } from './proposal';
import { relate } from './relations';
import { type Content, planEffectivity, planSatellites } from './satellites';
import type { Source } from './source';
import { Survey } from './survey';

export interface Proposals {
  /** Every source, whatever its status. */
  readonly sources: readonly Source[];
  /** For the open and the rejected sources, by the path of the document. */
  readonly byFile: ReadonlyMap<string, Proposal>;
  /** Those that the project has, and those that are proposed. */
  readonly hubs: readonly PlannedHub[];
}

export interface Planner {
  readonly project: Project;
  readonly survey: Survey;
  readonly anchors: Anchors;
  readonly names: TableNames;
}

/** A model for each source that has none. Equal projects and profiles give equal proposals. */
export function propose(project: Project, profiles: SourceProfiles): Proposals {
  const survey = new Survey(project, profiles);
  const names = new TableNames(project);
  const hubs = new Hubs(project, names);
  const anchors = new Anchors(survey, hubs);
  const waiting = survey.sources.filter(({ status }) => status === 'open' || status === 'rejected');
  anchors.makeHubs(waiting);
  const planner = { project, survey, anchors, names };
  const byFile = new Map(
    waiting
      .sort((a, b) => Number(a.status === 'rejected') - Number(b.status === 'rejected'))
      .flatMap((source) => {
        const anchor = anchors.of(source);
        return anchor ? [[source.file, plan(source, anchor, planner)] as const] : [];
      }),
  );
  return { sources: survey.sources, byFile, hubs: [...hubs.byId.values()] };
}

function plan(source: Source, anchor: Anchor, planner: Planner): Proposal {
  const { survey, anchors } = planner;
  const key = survey.keyOf(source);
  const [own] = anchor.ends;
  const isOwner = own?.hub.owner === source && anchor.shape === 'hub';
  const subject = isOwner ? own.hub.subject : (source.decision.name ?? source.subject);
  const { outgoing } = survey.neighbourhood(source);
  const relations = outgoing.map((reference) => relate(reference, anchor, subject, planner));
  const further = relations.flatMap(({ reference, outcome }) =>
    outcome === 'parent' ? anchors.endsOf(reference) : [],
  );
  const ends = distinctEnds([...anchor.ends, ...further]);
  const dependentKeys = anchor.shape === 'link' && anchor.isUnique ? anchor.rest : [];
  const parentKey = [...ends.flatMap(({ fields }) => fields), ...dependentKeys];
  // In a set of rows, a link cannot say which row named which hub, so the satellite must.
  const linked = anchor.isUnique ? relations.flatMap(({ link }) => link?.ends ?? []) : [];
  const keyed = new Set([...parentKey, ...linked.flatMap(({ fields }) => fields)]);
  const unkeyed = [...source.fields.keys()].filter((field) => !keyed.has(field));
  const ignored = unkeyed.filter(
    (field) => source.effects.get(field) === 'ignore' && !key.fields.includes(field),
  );
  const kept = unkeyed.filter((field) => !ignored.includes(field));
  const fields = kept.length === 0 && keyed.size === 0 ? unkeyed : kept;

  const content = {
    fields,
    parentKey,
    isMultiActive: !anchor.isUnique,
    activeKey: key.isUnique ? anchor.rest : [],
  };
  const centre = planCentre(source, anchor, { subject, ends, dependentKeys, content }, planner);
  return {
    source,
    subject,
    shape: anchor.shape,
    reason: anchor.reason,
    possibleShapes: anchors.shapesFor(source),
    key,
    centre,
    relations,
    ignored: fields === kept ? ignored : [],
  };
}

interface CentreParts {
  readonly subject: string;
  readonly ends: readonly End[];
  readonly dependentKeys: readonly string[];
  readonly content: Omit<Content, 'subjects'>;
}

function planCentre(
  source: Source,
  anchor: Anchor,
  parts: CentreParts,
  { names, project, survey }: Planner,
): Centre {
  const { subject, ends, dependentKeys, content } = parts;
  const wanted = source.decision.name ? [subject] : [subject, source.outline.name];
  const [own] = anchor.ends;
  if (anchor.shape === 'link') {
    const name = names.claim('link', wanted);
    const about = subjectOf(project, { stereotype: 'lnk', ...name });
    const satellites = planSatellites(source, { ...content, subjects: [about, ...wanted] }, names);
    const isDriven =
      anchor.isUnique && !survey.keyOf(source).isGuessed && ends.length > anchor.ends.length;
    return {
      kind: 'link',
      ...name,
      ends,
      dependentKeys,
      drivers: isDriven ? anchor.ends : undefined,
      satellites: satellites.length > 0 ? satellites : [planEffectivity(about, names)],
    };
  }
  if (!own)
    return {
      kind: 'reference',
      name: names.claim('reference', wanted).name,
      fields: content.fields,
    };
  const subjects = wanted.map((about) => joinedSubject(own.hub.subject, about));
  return {
    kind: 'hub',
    end: own,
    satellites: planSatellites(source, { ...content, subjects }, names),
  };
}

function joinedSubject(first: string, second: string): string {
  return `_${second}_`.includes(`_${first}_`) ? second : `${first}_${second}`;
}
