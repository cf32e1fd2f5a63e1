import { Command } from 'cmdk';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { DialogFrame } from './dialog';
import { Keys } from './keys';

export interface PickerOption {
  readonly id: string;
  readonly group: string;
  readonly label: string;
  readonly detail?: string;
  readonly icon?: ReactNode;
  readonly keys?: string;
  /** Shown under the list while this option is the current one. */
  note?(): ReactNode;
  run(): void;
}

interface PickerProps {
  readonly label: string;
  readonly placeholder: string;
  optionsFor(query: string): readonly PickerOption[];
  close(): void;
}

/** A type-ahead list. The caller filters, so it can search far more than is ever mounted. */
export function Picker({ label, placeholder, optionsFor, close }: PickerProps): ReactNode {
  const [query, setQuery] = useState('');
  const [pointedAt, setPointedAt] = useState<string>();
  const list = useRef<HTMLDivElement>(null);
  const chosen = useRef<PickerOption>(undefined);
  const options = useMemo(() => optionsFor(query.trim()), [optionsFor, query]);
  const groups = [...new Set(options.map(({ group }) => group))];
  const current = pointedAt ?? options[0]?.id ?? '';
  // The list would otherwise scroll after the best match of the text before.
  const search = (text: string): void => {
    setQuery(text);
    setPointedAt(undefined);
    list.current?.scrollTo({ top: 0 });
  };
  return (
    <DialogFrame
      className="picker"
      label={label}
      close={close}
      afterClose={() => chosen.current?.run()}
    >
      <Command
        label={label}
        shouldFilter={false}
        loop
        vimBindings={false}
        value={current}
        onValueChange={setPointedAt}
      >
        <Command.Input value={query} onValueChange={search} placeholder={placeholder} />
        <Command.List ref={list} hidden={options.length === 0}>
          {groups.map((group) => (
            <Command.Group key={group} heading={group}>
              {options
                .filter((option) => option.group === group)
                .map((option) => (
                  <Command.Item
                    key={option.id}
                    value={option.id}
                    onSelect={() => {
                      chosen.current = option;
                      close();
                    }}
                  >
                    {option.icon}
                    <span className="truncated">{option.label}</span>
                    <span className="muted truncated spacer">{option.detail}</span>
                    {option.keys && <Keys chord={option.keys} />}
                  </Command.Item>
                ))}
            </Command.Group>
          ))}
        </Command.List>
        {options.length === 0 && (
          <p className="picker-empty">Nothing matches. Try fewer letters.</p>
        )}
        {options.find(({ id }) => id === current)?.note?.()}
      </Command>
    </DialogFrame>
  );
}

/** The best matches first: every word of the query must occur, and an early match counts most. */
export function bestMatches<T>(
  items: Iterable<T>,
  query: string,
  textOf: (item: T) => string,
  most: number,
): T[] {
  const [first = '', ...others] = query.toLowerCase().split(/\s+/);
  const best: { item: T; rank: number }[] = [];
  for (const item of items) {
    const text = textOf(item).toLowerCase();
    const start = text.indexOf(first);
    const rank = query === '' ? 0 : start * 1000 + text.length;
    if (start < 0 || rank >= (best[most - 1]?.rank ?? Infinity)) continue;
    if (!others.every((word) => text.includes(word))) continue;
    best.splice(best.findLastIndex((each) => each.rank <= rank) + 1, 0, { item, rank });
    best.length = Math.min(best.length, most);
  }
  return best.map(({ item }) => item);
}
