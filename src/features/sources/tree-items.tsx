// biome-ignore-all lint/a11y/useKeyWithClickEvents: the tree handles the keys for its items
// biome-ignore-all lint/a11y/useFocusableInteractive: the tree holds the focus for its items
import { ChevronDown, ChevronRight, DatabaseSearch, SquareFunction } from 'lucide-react';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import type { Field } from '../../core/compiler/outline';
import { isError } from '../../core/problem';
import { sourceQueryOf } from '../../core/staging/source-query';
import { clickField, dragFields, fieldStatus } from '../../state/field-selection';
import { problemsByFile } from '../../state/problems';
import { useProject } from '../../state/project-store';
import { select, setSourceOpen } from '../../state/view-store';
import { TONE_ICONS } from '../../ui/callout';
import { ProfileBars } from './profile-bars';
import { type SourceRow, sourceName } from './source-rows';

type ItemProps = ComponentProps<'div'>;

function isOn(event: MouseEvent, selector: string): boolean {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}

export function SourceItem({
  row: { document, isOpen },
  isSelected,
  ...props
}: ItemProps & { row: SourceRow; isSelected: boolean }): ReactNode {
  const { file, drawn } = document;
  const hasError = useProject((project) => problemsByFile(project).get(file)?.some(isError));
  const fields = drawn?.fields ?? [];
  const done = fields.filter((field) => fieldStatus(field) !== 'unmapped').length;
  const onClick = (event: MouseEvent): void => {
    const isOnChevron = isOn(event, '.tree-toggle');
    setSourceOpen(file, isOnChevron || isSelected ? !isOpen : true);
    if (!isOnChevron) select({ kind: 'source', file });
  };
  return (
    <div
      className="tree-row source"
      role="treeitem"
      aria-label={sourceName(document)}
      aria-level={1}
      aria-expanded={isOpen}
      aria-selected={isSelected}
      onClick={onClick}
      onPointerDown={(event) => dragFields(event, file)}
      {...props}
    >
      <span className="tree-toggle">{isOpen ? <ChevronDown /> : <ChevronRight />}</span>
      <span className="truncated spacer" title={file}>
        {sourceName(document)}
      </span>
      {drawn && sourceQueryOf(drawn) && (
        <DatabaseSearch className="muted" aria-label="Is a query" />
      )}
      {hasError && <TONE_ICONS.error color="var(--danger)" aria-label="Has errors" />}
      <span
        className="tree-count"
        data-complete={done === fields.length}
        title="Columns that are mapped or ignored"
      >
        {done}/{fields.length}
      </span>
    </div>
  );
}

export function FieldItem({
  file,
  field,
  ...props
}: ItemProps & { file: string; field: Field; 'data-selected': boolean }): ReactNode {
  const status = fieldStatus(field);
  const onClick = (event: MouseEvent): void => {
    const { shiftKey, metaKey } = event;
    clickField(file, field.name, {
      shiftKey,
      metaKey,
      ctrlKey: event.ctrlKey || isOn(event, '.tree-toggle'),
    });
  };
  return (
    <div
      className="tree-row"
      role="treeitem"
      aria-label={field.name}
      aria-description={`${field.type}, ${status}`}
      aria-level={2}
      aria-selected={props['data-selected']}
      data-status={status}
      onClick={onClick}
      onPointerDown={(event) => dragFields(event, file, field.name)}
      {...props}
    >
      <span className="tree-toggle">
        <span className="status-dot" />
      </span>
      <span className="truncated spacer" title={field.comment ?? field.name}>
        {field.name}
      </span>
      {field.hardRule && <SquareFunction className="muted" aria-label="Has a hard rule" />}
      <span className="tree-type truncated">
        {field.constant === undefined ? field.type.toLowerCase() : 'constant'}
      </span>
      <ProfileBars file={file} field={field.name} />
    </div>
  );
}
