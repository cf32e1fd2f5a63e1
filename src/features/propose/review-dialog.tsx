import { LoaderCircle, Redo2, Undo2 } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { centreName } from '../../core/proposals/proposal';
import type { Source } from '../../core/proposals/source';
import { counted } from '../../core/wording';
import { menuItem, runCommand } from '../../state/commands';
import { Button, IconButton } from '../../ui/button';
import { DialogFrame } from '../../ui/dialog';
import { Segmented, TextInput } from '../../ui/form';
import { BulkBar } from './bulk-bar';
import { ProposalPane } from './proposal-pane';
import { accept, type Review, useReview } from './review';
import { RulesBar } from './rules-bar';
import { showResult } from './show-result';
import { SourceGrid } from './source-grid';
import './propose.css';

const TITLE = 'Propose a model';
const SCOPES = [
  { value: 'all', label: 'All' },
  { value: 'open', label: 'Open' },
  { value: 'decided', label: 'Decided' },
] as const;

type Scope = (typeof SCOPES)[number]['value'];

function visibleSources(review: Review, scope: Scope, filter: string): Source[] {
  const words = filter.toLowerCase().split(/\s+/);
  return review.sources.filter(({ file, outline, status }) => {
    const proposal = review.byFile.get(file);
    const text = [
      outline.name,
      review.areas.get(file),
      proposal && centreName(proposal),
      proposal?.shape,
    ];
    const haystack = text.join(' ').toLowerCase();
    return (
      (scope === 'all' || (scope === 'open') === (status === 'open')) &&
      words.every((word) => haystack.includes(word))
    );
  });
}

/** The app's keys rest while a dialog is open, and every decision here is an undo step. */
function undoByKey(event: KeyboardEvent): void {
  const isTyping =
    event.target instanceof Element &&
    event.target.matches('input:not([type=checkbox], [data-settled])');
  if (isTyping || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
  event.preventDefault();
  runCommand(event.shiftKey ? 'redo' : 'undo');
}

export function ReviewDialog({ close }: { close(): void }): ReactNode {
  const review = useReview();
  const [filter, setFilter] = useState('');
  const [scope, setScope] = useState<Scope>('all');
  const [ticks, setTicks] = useState<ReadonlySet<string>>(new Set());
  const [cursor, setCursor] = useState<string>();
  const sources = visibleSources(review, scope, filter);
  const ticked = sources.filter(({ file }) => ticks.has(file));
  const current =
    sources.find(({ file }) => file === cursor) ??
    sources.find(({ status }) => status === 'open') ??
    sources[0];
  const open = [...review.byFile.values()].filter(({ source }) => source.status === 'open');

  const advance = (): void => {
    const later = current ? sources.slice(sources.indexOf(current) + 1) : [];
    setCursor((later.find(({ status }) => status === 'open') ?? current)?.file);
  };
  const acceptAll = async (): Promise<void> => {
    if (!(await accept(review, open))) return;
    close();
    showResult(review.project);
  };

  return (
    <DialogFrame className="review" label={TITLE} close={close}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of its controls */}
      <div className="review-layout" onKeyDown={undoByKey}>
        <div className="review-bar">
          <h2 className="spacer">{TITLE}</h2>
          <TextInput
            aria-label="Filter the sources"
            placeholder="Filter"
            value={filter}
            onChange={setFilter}
          />
          <Segmented label="Show" value={scope} options={SCOPES} onChange={setScope} />
        </div>
        <div className="review-sources">
          {ticked.length > 0 ? (
            <BulkBar review={review} sources={ticked} untick={() => setTicks(new Set())} />
          ) : (
            <RulesBar project={review.project} />
          )}
          <SourceGrid
            review={review}
            sources={sources}
            ticks={ticks}
            current={current}
            onTick={setTicks}
            onPoint={setCursor}
            onDecided={advance}
          />
        </div>
        <ProposalPane review={review} source={current} onDecided={advance} />
        <div className="dialog-footer">
          <IconButton icon={Undo2} {...menuItem('undo')} />
          <IconButton icon={Redo2} {...menuItem('redo')} />
          <p className="row spacer muted" role="status">
            {review.pending > 0 && <LoaderCircle className="spinning" />}
            {review.pending > 0
              ? `Profiling the samples of ${counted(review.pending, 'source')}…`
              : `${open.length} of ${counted(review.sources.length, 'source')} open. Your decisions are saved with the project.`}
          </p>
          <Button onClick={close}>Close</Button>
          <Button
            tone="primary"
            disabled={open.length === 0 || review.pending > 0}
            onClick={acceptAll}
          >
            Accept all
          </Button>
        </div>
      </div>
    </DialogFrame>
  );
}
