import { type EdgeProps, type InternalNode, useInternalNode } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { type Rect, routePath } from '../../core/diagram/geometry';
import type { SceneLine } from '../../core/diagram/scene';
import { type Selection, selectedTables } from '../../state/selection';
import { useView } from '../../state/view-store';
import type { LineElement } from './use-elements';

function rectOf({ internals, width = 0, height = 0 }: InternalNode): Rect {
  return { ...internals.positionAbsolute, width, height };
}

function isLit(
  { kind, from, to, field = '', column = '' }: SceneLine,
  selection: Selection,
): boolean {
  if (selection.kind === 'fields') return kind === 'mapping' && selection.fields.includes(field);
  if (selection.kind === 'columns')
    return kind === 'mapping' && selection.table === to && selection.columns.includes(column);
  return selectedTables(selection).some((id) => id === from || id === to);
}

export const LineEdge = memo(function LineEdge({
  source,
  target,
  data,
}: EdgeProps<LineElement>): ReactNode {
  const [from, to] = [useInternalNode(source), useInternalNode(target)];
  const lit = useView(({ selection }) => data !== undefined && isLit(data.line, selection));
  if (!from || !to || !data) return null;
  return (
    <path
      className={`line ${data.line.kind}`}
      strokeDasharray={data.line.isRuleInput ? '3 4' : undefined}
      data-lit={lit}
      d={routePath(rectOf(from), rectOf(to), data.line)}
    />
  );
});
