import { useViewportStore } from '@xyflow/react';
import { type ReactNode, type RefObject, useEffect, useState } from 'react';
import { columnY } from '../../core/diagram/card';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { horizontalCurve, type Rect } from '../../core/diagram/geometry';
import type { Flow } from '../../core/model/lineage';
import { fieldRowId } from '../../state/field-selection';
import { useFlows, useView } from '../../state/view-store';

/** With more lines than this for a whole table, its lit rows in the source list say it better. */
const MOST_FOR_A_TABLE = 6;

interface Props {
  readonly drawing: Drawing;
  readonly frame: RefObject<HTMLElement | null>;
  rectOf(id: string): Rect | undefined;
}

/** For each flow, how far below the canvas's top its row in the source list is, if it is in sight. */
function useRowHeights(
  flows: readonly Flow[],
  frame: Props['frame'],
): readonly (number | undefined)[] {
  const [heights, setHeights] = useState<readonly (number | undefined)[]>([]);
  useEffect(() => {
    const list = document.querySelector('[data-source-list]');
    const measure = (): void => {
      const [canvas, visible] = [
        frame.current?.getBoundingClientRect(),
        list?.getBoundingClientRect(),
      ];
      setHeights(
        flows.map(({ file, field }) => {
          const row = document.getElementById(fieldRowId(file, field))?.getBoundingClientRect();
          if (!canvas || !visible || !row || visible.width === 0) return undefined;
          const middle = row.y + row.height / 2;
          return middle > visible.top && middle < visible.bottom ? middle - canvas.y : undefined;
        }),
      );
    };
    const [mutations, sizes] = [new MutationObserver(measure), new ResizeObserver(measure)];
    measure();
    if (list) {
      mutations.observe(list, { childList: true, subtree: true });
      sizes.observe(list);
      list.addEventListener('scroll', measure);
    }
    return () => {
      mutations.disconnect();
      sizes.disconnect();
      list?.removeEventListener('scroll', measure);
    };
  }, [flows, frame]);
  return heights;
}

function Lines({ drawing, frame, rectOf, flows }: Props & { flows: readonly Flow[] }): ReactNode {
  const [offsetX, offsetY, zoom] = useViewportStore(({ transform }) => transform);
  const heights = useRowHeights(flows, frame);
  const isWholeTable = useView(({ selection }) => selection.kind === 'tables');
  const inSight = heights.filter((height) => height !== undefined).length;
  if (isWholeTable && inSight > MOST_FOR_A_TABLE) return null;
  return (
    <svg className="source-lines" data-faint={isWholeTable} aria-hidden>
      {flows.map((flow, index) => (
        <FlowLine
          key={`${flow.file} ${flow.field} ${flow.table} ${flow.column} ${flow.mapping?.path ?? flow.via}`}
          flow={flow}
          drawing={drawing}
          corner={rectOf(flow.table)}
          fromY={heights[index]}
          toScreen={(x, y) => [offsetX + x * zoom, offsetY + y * zoom]}
        />
      ))}
    </svg>
  );
}

interface FlowLineProps {
  readonly flow: Flow;
  readonly drawing: Drawing;
  readonly corner: Rect | undefined;
  readonly fromY: number | undefined;
  toScreen(x: number, y: number): [number, number];
}

function FlowLine({ flow, drawing, corner, fromY, toScreen }: FlowLineProps): ReactNode {
  const card = drawing.scene.tables.get(flow.table)?.card;
  if (!corner || !card || fromY === undefined || !(flow.mapping || flow.via)) return null;
  const [x, y] = toScreen(corner.x, corner.y + columnY(card, flow.column));
  if (x < 0) return null;
  return (
    <>
      <path
        className="line mapping"
        strokeDasharray={flow.via && '3 4'}
        data-lit
        d={horizontalCurve([0, fromY], [x, y])}
      />
      <circle cx={x} cy={y} r={4} />
    </>
  );
}

/** In the Model view: lines from the source list to the columns of the selection. */
export function SourceLines(props: Props): ReactNode {
  const flows = useFlows();
  return flows.length > 0 && !props.drawing.source && <Lines {...props} flows={flows} />;
}
