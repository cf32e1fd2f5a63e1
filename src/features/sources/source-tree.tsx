import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { menuItem } from '../../state/commands';
import {
  clickField,
  fieldRowId,
  selectedFields,
  selectFields,
  useFieldMarks,
} from '../../state/field-selection';
import { useProject } from '../../state/project-store';
import { select, setSourceOpen, useView } from '../../state/view-store';
import { type MenuItem, RightClickMenu } from '../../ui/menu';
import { type SourceRow, sourceRows } from './source-rows';
import { FieldItem, SourceItem } from './tree-items';

const ROW_HEIGHT = 24;
const SOURCE_HEIGHT = 30;
const TOGGLE = { shiftKey: false, ctrlKey: true, metaKey: false };

const MENUS = {
  fields: [
    ['map-hub', 'map-link', 'map-satellite'],
    ['unmap', 'ignore', 'rename'],
    ['delete-fields'],
  ],
  source: [['select-unmapped', 'add-field', 'show-mapping'], ['rename', 'export-dvpd'], ['delete']],
};

function treeMenu(): MenuItem[][] {
  return MENUS[useView.getState().selection.kind === 'fields' ? 'fields' : 'source'].map((ids) =>
    ids.map(menuItem),
  );
}

export function SourceTree({ filter }: { filter: string }): ReactNode {
  const documents = useProject((project) => project.documents);
  const open = useView((view) => view.openSources);
  const selection = useView((view) => view.selection);
  const marksOf = useFieldMarks();
  const rows = useMemo(
    () => sourceRows(documents.values(), open, filter),
    [documents, open, filter],
  );
  const [cursorId, setCursorId] = useState<string>();
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index]?.field ? ROW_HEIGHT : SOURCE_HEIGHT),
    getItemKey: useMemo(() => (index: number) => rows[index]?.id ?? index, [rows]),
    overscan: 12,
    paddingStart: 4,
    paddingEnd: 8,
    scrollPaddingStart: 2 * ROW_HEIGHT,
    scrollPaddingEnd: 2 * ROW_HEIGHT,
  });
  const cursor = Math.max(
    0,
    rows.findIndex(({ id }) => id === cursorId),
  );

  // The cursor follows a selection that was made elsewhere; Space keeps it where it is.
  const toggled = useRef<typeof selection>(undefined);
  useEffect(() => {
    if (!('file' in selection) || selection === toggled.current) return;
    setCursorId(
      fieldRowId(selection.file, selection.kind === 'fields' ? selection.fields.at(-1) : undefined),
    );
  }, [selection]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a move of the cursor should scroll
  useEffect(() => {
    if (cursorId) list.scrollToIndex(cursor);
  }, [cursorId]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const row = rows[cursor];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const { file } = row.document;
    const moveTo = (next: SourceRow | undefined): void => {
      setCursorId(next?.id ?? row.id);
      if (!event.shiftKey || !row.field || !next?.field || next.document !== row.document) return;
      const kept = selectedFields(file).filter(
        (name) => name !== row.field?.name && name !== next.field?.name,
      );
      selectFields(file, [...kept, row.field.name, next.field.name]);
    };
    const actions: Record<string, () => void> = {
      ArrowDown: () => moveTo(rows[cursor + 1]),
      ArrowUp: () => moveTo(rows[cursor - 1]),
      Home: () => moveTo(rows[0]),
      End: () => moveTo(rows.at(-1)),
      ArrowRight: () => (row.isOpen ? moveTo(rows[cursor + 1]) : setSourceOpen(file, true)),
      ArrowLeft: () => (row.field ? setCursorId(fieldRowId(file)) : setSourceOpen(file, false)),
      Enter: () => selectFields(file, row.field ? [row.field.name] : []),
      ' ': () => {
        if (row.field) clickField(file, row.field.name, TOGGLE);
        else setSourceOpen(file, !row.isOpen);
        toggled.current = useView.getState().selection;
      },
    };
    const action = actions[event.key];
    if (action) event.preventDefault();
    // The mapping keys work on the column under the cursor when none has been chosen.
    else if (/^[hlsx]$/.test(event.key) && row.field && selection.kind !== 'fields')
      selectFields(file, [row.field.name]);
    action?.();
  };
  const selectForMenu = ({ document: { file }, field }: SourceRow): void => {
    if (!field) select({ kind: 'source', file });
    else if (!selectedFields(file).includes(field.name)) selectFields(file, [field.name]);
  };

  const items = list.getVirtualItems();
  return (
    <RightClickMenu groups={treeMenu}>
      <div
        ref={scroller}
        className="source-tree"
        role="tree"
        aria-label="Sources"
        aria-multiselectable
        aria-activedescendant={
          items.some(({ index }) => index === cursor) ? rows[cursor]?.id : undefined
        }
        tabIndex={0}
        data-source-list
        onKeyDown={onKeyDown}
      >
        <div style={{ height: list.getTotalSize() }} role="none">
          {items.map(({ index, start, size }) => {
            const row = rows[index];
            if (!row) return null;
            const { file } = row.document;
            const shared = {
              id: row.id,
              style: { top: start, height: size },
              'data-cursor': index === cursor,
              onContextMenu: () => selectForMenu(row),
            };
            return row.field ? (
              <FieldItem
                key={row.id}
                file={file}
                field={row.field}
                {...marksOf(file, row.field.name)}
                {...shared}
              />
            ) : (
              <SourceItem
                key={row.id}
                row={row}
                isSelected={selection.kind === 'source' && selection.file === file}
                {...shared}
              />
            );
          })}
        </div>
      </div>
    </RightClickMenu>
  );
}
