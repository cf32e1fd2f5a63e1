import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { Outline } from '../../core/compiler/outline';
import { hasChanges } from '../../core/edits/reimport';
import { isUnanswered, type SourceImport } from '../../core/sources/import/corrections';
import { TextInput } from '../../ui/form';

const ROW_HEIGHT = 28;

interface PickerProps {
  readonly sources: readonly SourceImport[];
  readonly outlines: ReadonlyMap<string, Outline>;
  readonly leftOut: ReadonlySet<string>;
  readonly shownId: string;
  setLeftOut(ids: ReadonlySet<string>): void;
  show(id: string): void;
}

function Status({
  source,
  outlines,
}: { source: SourceImport } & Pick<PickerProps, 'outlines'>): ReactNode {
  const outline = source.isKnown ? outlines.get(source.name) : undefined;
  if (source.columns.some(isUnanswered)) return <span className="import-tag asks">question</span>;
  if (!outline) {
    const isAmongKnown = outlines.size > 0;
    return isAmongKnown ? (
      <span className="import-tag added">new</span>
    ) : (
      <span className="muted">{source.columns.length}</span>
    );
  }
  return hasChanges(outline, source) ? (
    <span className="import-tag retyped">changed</span>
  ) : (
    <span className="muted">same</span>
  );
}

/** The tables or sheets, to tick and to look into. It is one tab stop: arrows move, Space ticks. */
export function SourcePicker({
  sources,
  outlines,
  leftOut,
  setLeftOut,
  shownId,
  show,
}: PickerProps): ReactNode {
  const [filter, setFilter] = useState('');
  const listed = sources.filter(({ name, schema = '', table }) =>
    `${name} ${schema}.${table}`.toLowerCase().includes(filter.trim().toLowerCase()),
  );
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: listed.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only another source should scroll
  useEffect(() => {
    const at = listed.findIndex(({ id }) => id === shownId);
    if (at >= 0) list.scrollToIndex(at);
  }, [shownId]);
  const items = list.getVirtualItems();
  const mounted = items.flatMap(({ index }) => listed[index] ?? []);
  const stop = mounted.find(({ id }) => id === shownId) ?? mounted[0];
  const include = (some: readonly SourceImport[], isIncluded: boolean): void => {
    const ids = new Set(some.map(({ id }) => id));
    setLeftOut(
      new Set(isIncluded ? [...leftOut].filter((id) => !ids.has(id)) : [...leftOut, ...ids]),
    );
  };
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const row = event.currentTarget.closest('li');
    const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[
      event.key
    ];
    if (!next) return;
    event.preventDefault();
    next.querySelector('input')?.focus();
  };
  return (
    <div className="import-picker">
      <div className="row">
        <input
          type="checkbox"
          aria-label="All listed sources"
          checked={listed.every(({ id }) => !leftOut.has(id))}
          onChange={({ target }) => include(listed, target.checked)}
        />
        <TextInput
          aria-label="Filter tables"
          placeholder="Filter"
          value={filter}
          onChange={setFilter}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
      </div>
      <div ref={scroller} className="import-list">
        <ul
          aria-label="Tables and sheets"
          style={{ height: list.getTotalSize(), paddingTop: items[0]?.start }}
        >
          {mounted.map((source) => (
            <li key={source.id} aria-current={source.id === shownId || undefined}>
              <input
                type="checkbox"
                aria-label={`Import ${source.name}`}
                tabIndex={source === stop ? 0 : -1}
                checked={!leftOut.has(source.id)}
                onChange={({ target }) => include([source], target.checked)}
                onFocus={() => show(source.id)}
                onKeyDown={onKeyDown}
              />
              <button type="button" tabIndex={-1} onClick={() => show(source.id)}>
                <span className="truncated spacer">{source.wantedName ?? source.name}</span>
                <Status source={source} outlines={outlines} />
              </button>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}
