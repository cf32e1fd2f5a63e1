import { ChevronDown, X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  decideDelivery,
  forgetChanges,
  ignoreSources,
  setSubjectArea,
} from '../../core/proposals/decide';
import type { Source } from '../../core/proposals/source';
import { counted } from '../../core/wording';
import { applyEdit, commitEdit } from '../../state/apply-edit';
import { askName } from '../../state/dialogs';
import { Button, IconButton } from '../../ui/button';
import { Menu } from '../../ui/menu';
import { pickHub } from './merge-picker';
import { accept, DELIVERY_OPTIONS, type Review, reject } from './review';

export function BulkBar({
  review,
  sources,
  untick,
}: {
  review: Review;
  sources: readonly Source[];
  untick(): void;
}): ReactNode {
  const files = sources.map(({ file }) => file);
  const proposals = files.flatMap((file) => review.byFile.get(file) ?? []);
  const isSettled = proposals.length === 0 || review.pending > 0;
  const askArea = (): void =>
    askName({
      title: `Subject area of ${counted(files.length, 'source')}`,
      label: 'Name',
      initial: review.areas.get(files[0] ?? '') ?? '',
      action: 'Set',
      submit: (area) => commitEdit('Set the subject area', setSubjectArea(files, area)),
    });
  const deliveries = DELIVERY_OPTIONS.map(({ value, label }) => ({
    label,
    onSelect: () => applyEdit('Set the kind of delivery', decideDelivery(files, value)),
  }));
  const more = [
    { label: 'Ignore', onSelect: () => applyEdit('Ignore sources', ignoreSources(files, true)) },
    {
      label: 'Stop ignoring',
      onSelect: () => applyEdit('Stop ignoring sources', ignoreSources(files, false)),
    },
    { label: 'Reopen the rejected', onSelect: () => reject(proposals, false) },
    {
      label: 'Forget my changes',
      onSelect: () => applyEdit('Forget changes', forgetChanges(files)),
    },
  ];
  return (
    <fieldset className="review-strip" aria-label="For the selected sources">
      <strong>{files.length} selected</strong>
      <Button disabled={isSettled} onClick={() => accept(review, proposals)}>
        Accept
      </Button>
      <Button disabled={isSettled} onClick={() => reject(proposals)}>
        Reject
      </Button>
      <Button disabled={isSettled} onClick={() => pickHub(review, proposals)}>
        Merge into…
      </Button>
      <Button onClick={askArea}>Subject area…</Button>
      <Menu groups={() => [deliveries]}>
        <Button>
          Delivery <ChevronDown />
        </Button>
      </Menu>
      <Menu groups={() => [more.slice(0, 2), more.slice(2)]}>
        <Button>
          More <ChevronDown />
        </Button>
      </Menu>
      <IconButton icon={X} label="Clear the selection" onSelect={untick} />
    </fieldset>
  );
}
