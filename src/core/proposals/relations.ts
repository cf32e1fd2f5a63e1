import { subjectOf } from '../edits/table-names';
import { type Anchor, endsBeyond } from './anchors';
import { isAmong, isSubset } from './field-sets';
import type { End } from './hubs';
import type { PlannedLink, Relation } from './proposal';
import type { Planner } from './propose';
import type { Reference } from './references';
import { planEffectivity } from './satellites';

/** What becomes of a reference from the source that `anchor` and `subject` are of. */
export function relate(
  reference: Reference,
  anchor: Anchor,
  subject: string,
  planner: Planner,
): Relation {
  const { from, fields } = reference;
  const as = (outcome: Relation['outcome'], consequence: string, link?: PlannedLink): Relation => ({
    reference,
    outcome,
    link,
    reason: `${reference.reason} ${consequence}`,
  });
  const obstacle =
    anchor.shape === 'reference'
      ? 'a reference table has no links'
      : planner.anchors.obstacle(reference);
  if (obstacle) return as('content', `It needs no link, because ${obstacle}.`);
  if (isAmong(from.decision.unlinked, fields))
    return as('unlinked', 'You chose to keep it as content.');
  const ends = planner.anchors.endsOf(reference);
  if (ends.length === 0)
    return as('content', 'It stays content, because it does not hold the key of that hub.');
  const others = endsBeyond(anchor, ends);
  const [own] = anchor.ends;
  if (others.length === 0) return as('key', 'It says what a row belongs to.');
  if (anchor.shape === 'link' || !own)
    return as('parent', 'It is a further hub of the link, which may change for a row.');
  const { isGuessed } = planner.survey.keyOf(from);
  const isDriven = anchor.isUnique && !isGuessed && !isAmong(from.decision.undriven, fields);
  const link = planLink(subject, own, others, isDriven, planner);
  const name = subject.replaceAll('_', ' ');
  if (isDriven) {
    const effect = isSubset(fields, own.fields) ? '' : ': a new value ends the old relation';
    return as(
      'link',
      `Each ${name} has one at a time, so ${own.hub.name} drives the link${effect}.`,
      link,
    );
  }
  const cause =
    anchor.isUnique && isGuessed
      ? 'Confirm the key to get a driving key; until then'
      : `Each ${name} may have several at a time, so`;
  return as('link', `${cause} a new relation ends no other.`, link);
}

function planLink(
  subject: string,
  own: End,
  others: readonly End[],
  isDriven: boolean,
  { names, project }: Planner,
): PlannedLink {
  const ends = others.map((end) =>
    end.hub === own.hub ? { ...end, role: end.role ?? 'parent' } : end,
  );
  const targets = ends.map(({ hub, role }) =>
    [role ?? [], hub === own.hub ? [] : hub.subject].flat().join('_'),
  );
  const target = targets.join('_');
  const full = `${subject}_${target}`;
  const name = names.claim('link', target.startsWith(`${subject}_`) ? [target, full] : [full]);
  return {
    ...name,
    ends: [{ ...own, role: undefined }, ...ends],
    dependentKeys: [],
    drivers: isDriven ? [own] : undefined,
    satellites: [planEffectivity(subjectOf(project, { stereotype: 'lnk', ...name }), names)],
  };
}
