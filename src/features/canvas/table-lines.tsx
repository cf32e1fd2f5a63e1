import { ViewportPortal } from '@xyflow/react';
import type { ReactNode } from 'react';
import { bounds, overlaps, type Rect, routePath } from '../../core/diagram/geometry';
import type { SceneLine } from '../../core/diagram/scene';
import { type Selection, selectedTables } from '../../state/selection';
import { useView } from '../../state/view-store';

function litBy(selection: Selection): (line: SceneLine) => boolean {
  const tables = new Set(selectedTables(selection));
  return ({ kind, from, to, field = '', column = '' }) => {
    if (selection.kind === 'fields') return kind === 'mapping' && selection.fields.includes(field);
    if (selection.kind === 'columns')
      return kind === 'mapping' && selection.table === to && selection.columns.includes(column);
    return tables.has(from) || tables.has(to);
  };
}

/** More lit lines than this would outshine the cards between them. */
const MOST_BRIGHT = 24;

interface Props {
  readonly lines: readonly SceneLine[];
  readonly sight: Rect;
  rectOf(id: string): Rect | undefined;
}

/** React Flow's own edges would need the cards at both ends, however far out of sight they are. */
export function TableLines({ lines, sight, rectOf }: Props): ReactNode {
  const isLit = litBy(useView((view) => view.selection));
  const paths: ReactNode[] = [];
  let lit = 0;
  for (const line of lines) {
    const [from, to] = [rectOf(line.from), rectOf(line.to)];
    if (!from || !to || !overlaps(bounds([from, to]), sight)) continue;
    if (isLit(line)) lit++;
    paths.push(
      <path
        key={line.id}
        className={`line ${line.kind}`}
        strokeDasharray={line.isRuleInput ? '3 4' : undefined}
        data-lit={isLit(line)}
        d={routePath(from, to, line)}
      />,
    );
  }
  return (
    <ViewportPortal>
      <svg className="table-lines" data-crowded={lit > MOST_BRIGHT} aria-hidden>
        {paths}
      </svg>
    </ViewportPortal>
  );
}
