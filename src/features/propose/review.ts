import { useMemo } from 'react';
import type { SourceProfiles } from '../../core/profiling/source-profile';
import type { Project } from '../../core/project/project';
import { acceptProposals } from '../../core/proposals/accept';
import type { Shape } from '../../core/proposals/anchors';
import { decide } from '../../core/proposals/decide';
import type { Proposal } from '../../core/proposals/proposal';
import { type Proposals, propose } from '../../core/proposals/propose';
import type { Decision } from '../../core/proposals/source';
import { areasOfSources } from '../../core/proposals/subject-areas';
import { counted } from '../../core/wording';
import { applyEdit, applyLongEdit } from '../../state/apply-edit';
import { useProfiles } from '../../state/profile-store';
import { useProject } from '../../state/project-store';

/** Everything that the review shows. It is derived anew after each decision. */
export interface Review extends Proposals {
  readonly project: Project;
  readonly profiles: SourceProfiles;
  readonly areas: ReadonlyMap<string, string | undefined>;
  /** While samples are being profiled, the proposals are not final and cannot be accepted. */
  readonly pending: number;
}

const NO_PROFILES: SourceProfiles = new Map();

export function useReview(): Review {
  const project = useProject();
  const pending = useProfiles((state) => state.pending);
  const profiles = useProfiles((state) => (state.pending > 0 ? NO_PROFILES : state.profiles));
  const derived = useMemo(
    () => ({ ...propose(project, profiles), areas: areasOfSources(project) }),
    [project, profiles],
  );
  return { ...derived, project, profiles, pending };
}

export const SHAPE_LABELS: Record<Shape, string> = {
  hub: 'Hub',
  satellite: 'Satellite of another hub',
  'multi-active': 'Multi-active satellite',
  link: 'Link',
  reference: 'Reference table',
};

export const DELIVERY_OPTIONS = [
  { value: 'increment', label: 'Increment' },
  { value: 'full', label: 'Full extract' },
  { value: 'change-feed', label: 'Change feed' },
] as const;

export function filesOf(proposals: readonly Proposal[]): string[] {
  return proposals.map(({ source }) => source.file);
}

export function accept({ profiles }: Review, proposals: readonly Proposal[]): Promise<boolean> {
  return applyLongEdit(
    `Accept ${counted(proposals.length, 'proposal')}`,
    acceptProposals(profiles, filesOf(proposals)),
  );
}

export function reject(proposals: readonly Proposal[], isRejected = true): void {
  const label = `${isRejected ? 'Reject' : 'Reopen'} ${counted(proposals.length, 'proposal')}`;
  applyEdit(label, decide(filesOf(proposals), { rejected: isRejected || undefined }));
}

export function change({ source }: Proposal, decision: Decision): void {
  applyEdit('Change the proposal', decide([source.file], decision));
}
