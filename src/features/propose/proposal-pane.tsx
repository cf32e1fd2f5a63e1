import { CircleCheck, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { forgetChanges, isChanged } from '../../core/proposals/decide';
import type { Proposal } from '../../core/proposals/proposal';
import type { Source } from '../../core/proposals/source';
import { counted, listed } from '../../core/wording';
import { applyEdit } from '../../state/apply-edit';
import { Button } from '../../ui/button';
import { Callout } from '../../ui/callout';
import { EmptyState } from '../../ui/empty-state';
import { Keys } from '../../ui/keys';
import { pickHub } from './merge-picker';
import { ProposalForm } from './proposal-form';
import { DeliverySection, RelationsSection, TablesSection } from './proposal-sections';
import { accept, type Review, reject } from './review';

interface PaneProps {
  readonly review: Review;
  readonly source: Source | undefined;
  onDecided(): void;
}

function Verdicts({
  review,
  proposal,
  onDecided,
}: Omit<PaneProps, 'source'> & { proposal: Proposal }): ReactNode {
  const { file, status, decision } = proposal.source;
  const isRejected = status === 'rejected';
  return (
    <div className="actions">
      <Button
        disabled={review.pending > 0}
        onClick={async () => (await accept(review, [proposal])) && onDecided()}
      >
        Accept{' '}
        <span aria-hidden>
          <Keys chord="A" />
        </span>
      </Button>
      <Button
        onClick={() => {
          reject([proposal], !isRejected);
          if (!isRejected) onDecided();
        }}
      >
        {isRejected ? 'Reopen' : 'Reject'}{' '}
        {!isRejected && (
          <span aria-hidden>
            <Keys chord="R" />
          </span>
        )}
      </Button>
      <Button onClick={() => pickHub(review, [proposal])}>Merge into…</Button>
      {isChanged(decision) && (
        <Button tone="quiet" onClick={() => applyEdit('Forget changes', forgetChanges([file]))}>
          Reset
        </Button>
      )}
    </div>
  );
}

function Settled({ source: { outline, status } }: { source: Source }): ReactNode {
  if (status === 'ignored')
    return (
      <EmptyState
        icon={EyeOff}
        title={`${outline.name} is ignored`}
        text="Untick Ignore in its row to get a proposal for it."
      />
    );
  const names = outline.tables.map(({ name }) => name);
  return (
    <EmptyState
      icon={CircleCheck}
      title={`${outline.name} is modelled`}
      text={`It loads ${counted(names.length, 'table')}: ${listed(names)}. Change them on the canvas, or undo.`}
    />
  );
}

export function ProposalPane({ review, source, onDecided }: PaneProps): ReactNode {
  const proposal = source && review.byFile.get(source.file);
  const failure = source && review.profiles.get(source.file)?.failure;
  return (
    <section className="review-pane" aria-label="Proposal">
      {source && !proposal && <Settled source={source} />}
      {proposal && (
        <>
          <div className="review-pane-head">
            <h3 className="truncated">{source.outline.name}</h3>
            <Verdicts review={review} proposal={proposal} onDecided={onDecided} />
          </div>
          <div key={source.file} className="review-pane-body">
            <div className="section-body">
              {failure && (
                <Callout tone="warning">
                  The samples are left out of this proposal. {failure}
                </Callout>
              )}
              <ProposalForm proposal={proposal} />
            </div>
            <TablesSection proposal={proposal} />
            <RelationsSection proposal={proposal} />
            <DeliverySection proposal={proposal} />
          </div>
        </>
      )}
    </section>
  );
}
