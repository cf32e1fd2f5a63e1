import { CornerUpLeft, Hash, KeyRound, ShieldUser } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import type { CardRow } from '../../core/diagram/card';
import type { SceneTable } from '../../core/diagram/scene';
import type { Held } from '../../core/edits/gestures';
import { beginDrag } from '../../state/gestures';
import { clicked } from '../../state/selection';
import { select, useFlows, useView } from '../../state/view-store';

const ICONS: Partial<Record<CardRow['role'], ReactNode>> = {
  hash: <Hash />,
  parent: <CornerUpLeft />,
  key: <KeyRound />,
};
const NONE: readonly string[] = [];

export function CardRows({ subject: { id, table, card } }: { subject: SceneTable }): ReactNode {
  const selected = useView(({ selection }) =>
    selection.kind === 'columns' && selection.table === id ? selection.columns : NONE,
  );
  const isTraced = useView(({ selection }) => selection.kind === 'fields');
  const lit = useFlows()
    .filter((flow) => isTraced && flow.table === id)
    .map(({ column }) => column);
  const rows = [...card.keyRows, ...card.bodyRows];
  const choose = (event: MouseEvent, name: string): void => {
    if ('reads' in table) return;
    event.stopPropagation();
    const columns = clicked(
      rows.map((row) => row.name),
      selected,
      name,
      event,
    );
    select(
      columns.length > 0 ? { kind: 'columns', table: id, columns } : { kind: 'tables', ids: [id] },
    );
  };
  const grab = (name: string): Held => {
    const columns = selected.includes(name) ? selected : [name];
    select({ kind: 'columns', table: id, columns });
    return { kind: 'columns', table: id, columns };
  };
  // A satellite's columns are dragged by their names; the rest of the row moves the card.
  const isMovable = table.stereotype === 'sat';
  return (
    <div className="card-rows">
      {rows.map(({ name, label, type, role, isPersonal }) => (
        <div
          key={name}
          className={`card-row ${role}`}
          data-column={name}
          data-selected={selected.includes(name)}
          data-lit={lit.includes(name)}
        >
          <span className="card-row-icon">{ICONS[role]}</span>
          <button
            type="button"
            className={isMovable ? 'truncated nodrag nopan movable' : 'truncated'}
            tabIndex={-1}
            onClick={(event) => choose(event, name)}
            onPointerDown={isMovable ? (event) => beginDrag(event, () => grab(name)) : undefined}
          >
            {label}
          </button>
          {isPersonal && (
            <span className="card-row-personal" role="img" aria-label="Personal" title="Personal">
              <ShieldUser />
            </span>
          )}
          <span className="card-row-type">{type}</span>
        </div>
      ))}
      {card.footnote && (
        <div className="card-row footnote">
          <span className="truncated">{card.footnote}</span>
        </div>
      )}
    </div>
  );
}
