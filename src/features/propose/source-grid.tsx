// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its rows freely
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus for its rows
import { useVirtualizer } from '@tanstack/react-virtual';
import { SearchX } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from 'react';
import type { Source } from '../../core/proposals/source';
import { EmptyState } from '../../ui/empty-state';
import { accept, type Review, reject } from './review';
import { AREA_LIST, SourceRow } from './source-row';

const ROW_HEIGHT = 32;
const HEADINGS = ['Source', 'Becomes', 'Subject area', 'Delivery', 'Ignore'];

interface GridProps {
  readonly review: Review;
  readonly sources: readonly Source[];
  readonly ticks: ReadonlySet<string>;
  readonly current: Source | undefined;
  onTick(files: ReadonlySet<string>): void;
  onPoint(file: string): void;
  onDecided(): void;
}

export function SourceGrid({
  review,
  sources,
  ticks,
  current,
  onTick,
  onPoint,
  onDecided,
}: GridProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const lastTicked = useRef(0);
  const rows = useVirtualizer({
    count: sources.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 6,
  });
  const position = current ? sources.indexOf(current) : -1;
  useEffect(() => {
    if (position >= 0) rows.scrollToIndex(position);
  }, [position, rows]);

  const tick = (index: number, isRange: boolean): void => {
    const from = isRange ? lastTicked.current : index;
    const files = sources
      .slice(Math.min(from, index), Math.max(from, index) + 1)
      .map(({ file }) => file);
    const wasTicked = ticks.has(sources[index]?.file ?? '');
    lastTicked.current = index;
    onTick(
      new Set(
        wasTicked ? [...ticks].filter((file) => !files.includes(file)) : [...ticks, ...files],
      ),
    );
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey)
      return;
    const proposal = current && review.byFile.get(current.file);
    const step = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 10,
      PageUp: -10,
      Home: -Infinity,
      End: Infinity,
    }[event.key];
    const next = step && sources[Math.max(0, Math.min(sources.length - 1, position + step))];
    if (next) onPoint(next.file);
    else if (event.key === ' ') tick(position, event.shiftKey);
    else if (proposal && review.pending === 0 && /^[ar]$/i.test(event.key)) {
      if (/a/i.test(event.key)) void accept(review, [proposal]);
      else reject([proposal]);
      onDecided();
    } else return;
    event.preventDefault();
  };

  if (sources.length === 0)
    return (
      <EmptyState
        icon={SearchX}
        title="No source matches"
        text="Clear the filter, or show all sources."
      />
    );
  const isAllTicked = sources.every(({ file }) => ticks.has(file));
  const items = rows.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="review-grid"
      role="grid"
      aria-label="Sources and their proposals"
      aria-rowcount={sources.length + 1}
      aria-activedescendant={
        items.some(({ index }) => index === position) ? `${id}${position}` : undefined
      }
      tabIndex={0}
      data-autofocus
      onKeyDown={onKeyDown}
    >
      <div role="rowgroup" style={{ height: rows.getTotalSize() }}>
        <div className="review-row head" role="row" aria-rowindex={1}>
          <span role="columnheader">
            <input
              type="checkbox"
              aria-label="Select all"
              checked={isAllTicked}
              onChange={() => onTick(new Set(isAllTicked ? [] : sources.map(({ file }) => file)))}
            />
            <datalist id={AREA_LIST}>
              {[...new Set(review.areas.values())].map(
                (area) => area && <option key={area} value={area} />,
              )}
            </datalist>
          </span>
          {HEADINGS.map((heading) => (
            <span key={heading} role="columnheader">
              {heading}
            </span>
          ))}
        </div>
        {items.map(({ index, start }) => {
          const source = sources[index];
          return (
            source && (
              <SourceRow
                key={source.file}
                id={`${id}${index}`}
                aria-rowindex={index + 2}
                style={{ top: start }}
                review={review}
                source={source}
                isCurrent={source === current}
                isTicked={ticks.has(source.file)}
                onTick={(isRange) => tick(index, isRange)}
                onClick={() => onPoint(source.file)}
              />
            )
          );
        })}
      </div>
    </div>
  );
}
