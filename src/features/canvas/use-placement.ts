import { useLayoutEffect, useRef } from 'react';
import { packedLayout } from '../../core/diagram/auto-layout';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { bounds, snap } from '../../core/diagram/geometry';
import { placeNewTables } from '../../core/diagram/placement';
import type { Point } from '../../core/project/diagram';
import { MOST_PLACED_ONE_BY_ONE } from '../../state/apply-edit';
import { FOCUS_LAYOUT, setPlaced } from '../../state/canvas-scene';
import { notifyError } from '../../state/dialogs';
import { useView } from '../../state/view-store';
import { runLayout } from './run-layout';

const GAP_BELOW = 96;

/** Finds places for the tables that have none in the diagram's file, without changing the file. */
export function usePlacement(drawing: Drawing): void {
  const layout = useView((view) => (view.focus ? FOCUS_LAYOUT : view.diagram));
  const previous = useRef({ layout, drawing });
  useLayoutEffect(() => {
    const earlier = previous.current.layout === layout ? previous.current.drawing : drawing;
    previous.current = { layout, drawing };
    const { scene, rects } = drawing;
    const unplaced = [...scene.tables.values()].filter(({ id }) => !rects.has(id));
    if (unplaced.length === 0) return undefined;
    const keep = (positions: Iterable<readonly [string, Point]>): void =>
      setPlaced(layout, new Map([...(useView.getState().placed.get(layout) ?? []), ...positions]));

    // A table that is renamed in the editor looks like one gone and one new, and keeps its place.
    const vacated = [...earlier.rects].filter(([id]) => !scene.tables.has(id) && !earlier.source);
    const [newcomer] = unplaced;
    if (newcomer && vacated[0] && unplaced.length === 1 && vacated.length === 1) {
      keep([[newcomer.id, [vacated[0][1].x, vacated[0][1].y]]]);
      return undefined;
    }
    if (unplaced.length <= (rects.size > 0 ? MOST_PLACED_ONE_BY_ONE : 1)) {
      keep(placeNewTables(scene, new Map([...rects].map(([id, { x, y }]) => [id, [x, y]]))));
      return undefined;
    }

    let isCurrent = true;
    const box = bounds(rects.values());
    const top = rects.size > 0 ? snap(box.y + box.height + GAP_BELOW) : 0;
    const place = async (): Promise<void> => {
      const positions = (await runLayout(unplaced)) ?? packedLayout(unplaced);
      if (!isCurrent) return;

      keep([...positions].map(([id, [x, y]]) => [id, [x + box.x, y + top]]));
      // A table that was searched for had no place to go to until now.
      const { spotlight, selection } = useView.getState();
      const sought = selection.kind === 'none' ? [] : (spotlight?.ids ?? []);
      useView.setState({ spotlight: { ids: sought.filter((id) => positions.has(id)) } });
    };
    place().catch(notifyError);
    return () => {
      isCurrent = false;
    };
  }, [drawing, layout]);
}
