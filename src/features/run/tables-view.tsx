import { ListX, ScrollText } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { byCodePoint } from '../../core/collections';
import { derivedTables } from '../../core/derived/derived-tables';
import { LOADS, REJECTS } from '../../sandbox/browsable-tables';
import { useProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';
import { selectedTables } from '../../state/selection';
import { selectTable, useView } from '../../state/view-store';
import { Glyph } from '../../ui/glyph';
import { NothingLoaded } from './loads-view';
import { TableRows } from './table-rows';

export function TablesView(): ReactNode {
  const isOpen = useRun((run) => run.isOpen);
  const counts = useRun((run) => run.counts);
  const chosen = useRun((run) => run.table);
  const tables = useProject(({ vault }) => vault.tables);
  const derived = useProject((project) => derivedTables(project).tables);
  useCanvasSelection();
  if (!isOpen) return <NothingLoaded />;

  const entries = [
    ...[...tables.values()]
      .filter(({ declarations }) => declarations.some(({ table }) => !table.isStructural))
      .map(({ id, table }) => ({ id, name: table.name, icon: <Glyph kind={table.stereotype} /> }))
      .sort((a, b) => byCodePoint(a.name, b.name)),
    ...[...derived.values()].map(({ id, name, kind }) => ({
      id,
      name,
      icon: <Glyph kind={kind} />,
    })),
    { id: REJECTS, name: 'Rejects', icon: <ListX /> },
    { id: LOADS, name: 'Load log', icon: <ScrollText /> },
  ];
  const current = entries.find(({ id }) => id === chosen) ?? entries[0];
  return (
    <div className="run-body">
      <ul className="run-tables" aria-label="Tables in the database">
        {entries.map(({ id, name, icon }) => {
          const count = counts.get(id);
          return (
            <li key={id}>
              <button
                type="button"
                aria-current={id === current?.id}
                ref={id === current?.id ? bringIntoSight : undefined}
                onClick={() => {
                  useRun.setState({ table: id });
                  if (tables.has(id) || derived.has(id)) selectTable(id);
                }}
              >
                {icon}
                <span className="truncated spacer">{name}</span>
                {count?.added ? (
                  <span className="run-passed">+{count.added.toLocaleString('en')}</span>
                ) : null}
                <span className="muted number">{count?.rows.toLocaleString('en')}</span>
              </button>
            </li>
          );
        })}
      </ul>
      {current && <TableRows key={current.id} id={current.id} name={current.name} />}
    </div>
  );
}

function bringIntoSight(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** The grid follows the table that is selected on the canvas. */
function useCanvasSelection(): void {
  const selected = useView((view) => selectedTables(view.selection)[0]);
  const [wasSentHere] = useState(() => useRun.getState().table === REJECTS && { selected });
  useEffect(() => {
    const isOlderWish = wasSentHere && wasSentHere.selected === selected;
    if (selected && !isOlderWish) useRun.setState({ table: selected });
  }, [selected, wasSentHere]);
}
