import { Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { SPLITS } from '../../core/dvpd/document-schema';
import { isSameSet } from '../../core/proposals/field-sets';
import { type Proposal, type Relation, tablesOf } from '../../core/proposals/proposal';
import { listed, percent } from '../../core/wording';
import { asOptions, Checkbox } from '../../ui/form';
import { Glyph } from '../../ui/glyph';
import { Property, Section } from '../../ui/property';
import { change } from './review';

const SPLIT_LABELS = { personal: 'Keep personal data apart', volatile: 'Split by rate of change' };
const MOST_FIELDS = 14;
const LIKELY_FULL = 0.9;

interface Props {
  readonly proposal: Proposal;
}

export function TablesSection({ proposal }: Props): ReactNode {
  const { centre, ignored, source } = proposal;
  const unsplit = source.decision.unsplit ?? [];
  const splits = SPLITS.filter(
    (split) =>
      unsplit.includes(split) ||
      (centre.kind !== 'reference' && centre.satellites.some((each) => each.split === split)),
  );
  return (
    <Section title="Tables">
      {tablesOf(proposal).map(({ name, stereotype, fields, reason }) => (
        <div key={name} className="review-item">
          <Glyph kind={stereotype} />
          <strong>{name}</strong>
          {fields.length > 0 && <p className="review-fields">{listed(fields, MOST_FIELDS)}</p>}
          {reason && <p className="help">{reason}</p>}
        </div>
      ))}
      {ignored.length > 0 && <p className="help">A rule ignores {listed(ignored)}.</p>}
      {splits.map((split) => (
        <Checkbox
          key={split}
          label={SPLIT_LABELS[split]}
          checked={!unsplit.includes(split)}
          onChange={(isWanted) =>
            change(proposal, {
              unsplit: isWanted ? unsplit.filter((each) => each !== split) : [...unsplit, split],
            })
          }
        />
      ))}
    </Section>
  );
}

function RelationItem({ proposal, relation }: Props & { relation: Relation }): ReactNode {
  const { reference, outcome, link, reason } = relation;
  const { decision } = proposal.source;
  const toggle = (key: 'unlinked' | 'undriven', isWanted: boolean): void => {
    const others = (decision[key] ?? []).filter((each) => !isSameSet(each, reference.fields));
    change(proposal, { [key]: isWanted ? others : [...others, reference.fields] });
  };
  const label = link?.name ?? reference.fields.join(' + ');
  if (outcome === 'content')
    return (
      <div className="review-item">
        <Minus className="muted" />
        <span>{label}</span>
        <p className="help">{reason}</p>
      </div>
    );
  const isUndriven = decision.undriven?.some((each) => isSameSet(each, reference.fields));
  return (
    <div className="review-relation">
      <Checkbox
        label={label}
        help={reason}
        checked={outcome !== 'unlinked'}
        onChange={(isWanted) => toggle('unlinked', isWanted)}
      />
      {link && (link.drivers || isUndriven) && (
        <Checkbox
          label="With driving key"
          checked={!isUndriven}
          onChange={(isWanted) => toggle('undriven', isWanted)}
        />
      )}
    </div>
  );
}

export function RelationsSection({ proposal }: Props): ReactNode {
  if (proposal.relations.length === 0) return null;
  return (
    <Section title="References">
      {proposal.relations.map((relation) => (
        <RelationItem key={relation.reason} proposal={proposal} relation={relation} />
      ))}
    </Section>
  );
}

export function DeliverySection({ proposal }: Props): ReactNode {
  const { decision, profile, fields } = proposal.source;
  if (proposal.shape === 'reference') return null;
  const options = [{ value: '', label: 'None' }, ...asOptions([...fields.keys()])];
  const share = profile?.returningShare;
  const evidence =
    share === undefined
      ? ''
      : ` In the samples, ${percent(share)} of the keys come again in the next delivery${share >= LIKELY_FULL ? ', as in a full extract' : ''}.`;
  return (
    <Section title="Delivery">
      {decision.delivery === 'change-feed' ? (
        <div className="columns-2">
          <Property
            label="Sequence column"
            help="Orders the versions of a key."
            options={options}
            value={decision.sequence_field}
            onChange={(name) => change(proposal, { sequence_field: String(name) || undefined })}
          />
          <Property
            label="Operation column"
            help="A row with D in it is a deletion."
            options={options}
            value={decision.operation_field}
            onChange={(name) => change(proposal, { operation_field: String(name) || undefined })}
          />
        </div>
      ) : (
        <p className="help">
          {decision.delivery === 'full'
            ? 'A key that a delivery lacks is marked as deleted.'
            : 'A key that a delivery lacks is left alone, until you call the source a full extract.'}
          {evidence}
        </p>
      )}
    </Section>
  );
}
