import { groupBy } from '../collections';
import { setColumnProperty } from '../edits/columns';
import { type Delivery, deliveryEdits } from '../edits/deletion-rules';
import { chain, type Edit, editFiles, inFile, outlineOf } from '../edits/edit';
import { writeDefaultProfile } from '../edits/settings';
import { removals } from '../json/edit-json';
import { unitOfWork } from '../pausable';
import { profileProject } from '../profiling/profile-source';
import type { SourceProfiles } from '../profiling/source-profile';
import type { Project } from '../project/project';
import { widerType } from '../sql/wider-type';
import { startAsOverview } from './first-view';
import type { PlannedHub } from './hubs';
import { endsOf, type Proposal } from './proposal';
import { propose } from './propose';
import { type Decision, typeOf } from './source';
import { showInAreas } from './subject-areas';
import { type KeyTypes, proposalEdits } from './write-proposal';

/** Accepts every open proposal, after profiling the project's samples. */
export const acceptAllProposals: Edit = (project) =>
  acceptProposals(profileProject(project))(project);

/** Accepts the proposals for these sources, even rejected ones, or else all that are open. */
export function acceptProposals(profiles: SourceProfiles, files?: readonly string[]): Edit {
  return (before) => {
    const chosen = new Set(files);
    const project = editFiles(
      before,
      (files ?? []).map((file) => ({ file, path: ['xvw_proposal', 'rejected'], set: undefined })),
    );
    const { byFile } = unitOfWork(
      () => [profiles, project],
      () => propose(project, profiles),
    );
    const accepted = [...byFile.values()].filter(
      ({ source }) => source.status === 'open' && (!files || chosen.has(source.file)),
    );
    if (accepted.length === 0) return before;
    const keyTypes = widestKeyTypes(accepted);
    const edits = accepted.flatMap((proposal) =>
      unitOfWork(
        () => [proposal],
        () => proposalEdits(project, proposal, keyTypes),
      ),
    );
    return chain(
      writeDefaultProfile,
      (current) => editFiles(current, edits),
      dropFilledDrafts,
      widenKeys(keyTypes),
      applyDeliveries(accepted),
      tieOwners(accepted),
      showInAreas(accepted.map(({ source }) => source.file)),
      startAsOverview(project),
    )(project);
  };
}

/** A key that is too narrow for one of its sources would send that source's rows to the rejects. */
function widestKeyTypes(proposals: readonly Proposal[]): KeyTypes {
  const types = new Map<PlannedHub, readonly string[]>();
  for (const proposal of proposals) {
    for (const { hub, fields } of endsOf(proposal)) {
      const current = types.get(hub) ?? hub.columns.map(({ type }) => type);
      types.set(
        hub,
        current.map((type, index) => widerType(type, typeOf(proposal.source, fields[index] ?? ''))),
      );
    }
  }
  return types;
}

function widenKeys(keyTypes: KeyTypes): Edit {
  return chain(
    ...[...keyTypes].flatMap(([hub, types]) =>
      hub.columns.flatMap(({ name, type }, index) =>
        hub.existing?.declarations.length && types[index] !== type
          ? setColumnProperty(hub.id, name, 'column_type', types[index])
          : [],
      ),
    ),
  );
}

function dropFilledDrafts(project: Project): Project {
  const filled = [...project.diagrams.values()]
    .flatMap(({ drafts }) => drafts)
    .filter(
      ({ value }) =>
        project.vault.tables.get(`${value.schema_name}.${value.table_name}`.toLowerCase())
          ?.declarations.length,
    );
  return editFiles(
    project,
    [...groupBy(filled, ({ file }) => file)].flatMap(([file, drafts]) =>
      inFile(file, removals(drafts.map(({ path }) => path))),
    ),
  );
}

/** Absence means nothing unless the user has said so: no guess marks a row as deleted. */
function deliveryOf({
  delivery = 'increment',
  sequence_field,
  operation_field,
}: Decision): Delivery {
  return delivery === 'change-feed'
    ? { kind: delivery, sequenceField: sequence_field, operationField: operation_field }
    : { kind: delivery };
}

function applyDeliveries(proposals: readonly Proposal[]): Edit {
  return (project) =>
    editFiles(
      project,
      proposals.flatMap(({ source: { file, decision } }) =>
        decision.delivery ? deliveryEdits(outlineOf(project, file), deliveryOf(decision)) : [],
      ),
    );
}

/** A merge may make a hub before the source that it was proposed for, which must then join it. */
function tieOwners(proposals: readonly Proposal[]): Edit {
  const accepted = new Set(proposals.map(({ source }) => source));
  const edits = proposals
    .flatMap(endsOf)
    .flatMap(({ hub: { owner, id } }) =>
      owner && !accepted.has(owner) && proposals.some(({ source }) => source.decision.hub === id)
        ? { file: owner.file, path: ['xvw_proposal', 'hub'], set: id }
        : [],
    );
  return (project) => editFiles(project, edits);
}
