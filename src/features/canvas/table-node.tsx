import type { NodeProps } from '@xyflow/react';
import { Plus } from 'lucide-react';
import { type CSSProperties, memo, type ReactNode } from 'react';
import { fittedFontSize, HEADER_HEIGHT, ROW_HEIGHT, ROW_PADDING } from '../../core/diagram/card';
import type { SceneTable } from '../../core/diagram/scene';
import { runCommand } from '../../state/commands';
import { beginDrag, useGesture } from '../../state/gestures';
import { useProject } from '../../state/project-store';
import { selectTable, useView } from '../../state/view-store';
import { Glyph, glyphColour } from '../../ui/glyph';
import { CardBadges } from './card-badges';
import { CardRows } from './card-rows';
import { NameInput } from './name-input';
import { PathTarget } from './path-picking';
import type { TableElement } from './use-elements';
import { useFarFontSize } from './use-sight';

/** While source columns are held, a hub or link offers its key and a place for a satellite. */
function DropZones({ subject: { id, table, card } }: { subject: SceneTable }): ReactNode {
  const aimed = useGesture(({ target }) =>
    target && 'table' in target && target.table === id ? target.kind : undefined,
  );
  const hasKey =
    table.stereotype === 'lnk' || (table.stereotype === 'hub' && table.dataColumns.length > 0);
  const keyArea =
    card.keyRows.length === 0
      ? { top: 0, height: HEADER_HEIGHT }
      : {
          top: HEADER_HEIGHT,
          height:
            card.keyRows.length * ROW_HEIGHT + ROW_PADDING * (card.bodyRows.length > 0 ? 1 : 2),
        };
  if (!hasKey) return null;
  return (
    <>
      <div className="drop-zone" data-drop="key" data-aimed={aimed === 'key'} style={keyArea}>
        <span>{table.stereotype === 'hub' ? 'Key' : 'Dependent key'}</span>
      </div>
      <div className="drop-zone below" data-drop="body" data-aimed={aimed === 'body'}>
        <Plus /> New satellite
      </div>
    </>
  );
}

function Connector({ id, name }: { id: string; name: string }): ReactNode {
  return (
    <button
      type="button"
      className="connector nodrag nopan"
      aria-label={`Connect ${name}`}
      title="Drag to another hub or a link"
      tabIndex={-1}
      onPointerDown={(event) => beginDrag(event, () => ({ kind: 'connector', table: id }))}
      onClick={() => {
        selectTable(id);
        runCommand('map-link');
      }}
    >
      <Plus />
    </button>
  );
}

export const TableNode = memo(function TableNode({
  id,
  selected,
  data,
}: NodeProps<TableElement>): ReactNode {
  const { subject } = data;
  const isDraft = useProject(({ vault }) => vault.tables.get(id)?.draft !== undefined);
  const isRenaming = useView((view) => view.renaming === id);
  const holdsFields = useGesture(({ held }) => held?.kind === 'fields');
  const verdict = useGesture(({ target, preview }) =>
    target && 'table' in target && target.table === id ? preview?.gesture.kind : undefined,
  );
  const farFontSize = useFarFontSize();
  const { table, card } = subject;
  const isParent = table.stereotype === 'hub' || table.stereotype === 'lnk';
  const isFar = farFontSize !== undefined && !isRenaming;
  const style = {
    '--tint': `var(--${glyphColour(table.stereotype)})`,
    fontSize: isFar ? fittedFontSize(table.name, card, farFontSize) : undefined,
  } as CSSProperties;
  return (
    <div
      className={isFar ? 'card far' : 'card'}
      style={style}
      data-table={id}
      data-drop={'reads' in table ? 'none' : 'body'}
      data-selected={selected}
      data-draft={isDraft}
      data-verdict={verdict}
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: F2 is the keyboard's way to rename */}
      <div className="card-header" onDoubleClick={() => useView.setState({ renaming: id })}>
        <Glyph kind={table.stereotype} />
        {isRenaming ? (
          <NameInput table={table} />
        ) : (
          <span className="card-name" title={table.comment ?? table.id}>
            {isFar ? table.name.replaceAll('_', '_\u200b') : table.name}
          </span>
        )}
      </div>
      <CardBadges subject={subject} />
      {!isFar && card.height > HEADER_HEIGHT && <CardRows subject={subject} />}
      {isParent && holdsFields && <DropZones subject={subject} />}
      {isParent && <Connector id={id} name={table.name} />}
      {isParent && <PathTarget id={id} name={table.name} />}
    </div>
  );
});
