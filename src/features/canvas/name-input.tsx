import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { subjectOfDerived } from '../../core/derived/suggestions';
import type { SceneTable } from '../../core/diagram/scene';
import { subjectOf } from '../../core/edits/table-names';
import { currentProject } from '../../state/project-store';
import { renameTableTo } from '../../state/renames';
import { useView } from '../../state/view-store';

/** Renames a table in place. The subject starts out selected, so typing keeps the naming pattern. */
export function NameInput({ table }: Pick<SceneTable, 'table'>): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const opener = useRef<Element | null>(null);

  useEffect(() => {
    const subject =
      'reads' in table
        ? subjectOfDerived({ name: table.name, kind: table.stereotype })
        : subjectOf(currentProject(), table);
    const start = table.name.indexOf(subject);
    if (document.activeElement === input.current) return;
    opener.current = document.activeElement;
    input.current?.focus({ preventScroll: true });
    input.current?.setSelectionRange(start, start + subject.length);
  }, [table]);

  const finish = (name: string): void => {
    if (useView.getState().renaming !== table.id) return;
    useView.setState({ renaming: undefined });
    if (name !== table.name) renameTableTo(table.id, name);
  };
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if ((event.key !== 'Enter' && event.key !== 'Escape') || event.nativeEvent.isComposing) return;
    // Otherwise the same Enter would press the button that gets the focus back.
    event.preventDefault();
    event.stopPropagation();
    finish(event.key === 'Enter' ? event.currentTarget.value : table.name);
    if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
  };
  return (
    <input
      ref={input}
      className="card-name-input nodrag nopan"
      aria-label="Table name"
      defaultValue={table.name}
      spellCheck={false}
      data-settled
      onInput={(event) => event.currentTarget.removeAttribute('data-settled')}
      onBlur={(event) => finish(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}
