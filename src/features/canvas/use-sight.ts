import { useViewportStore } from '@xyflow/react';
import { useMemo } from 'react';
import { HEADER_HEIGHT } from '../../core/diagram/card';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { overlaps, type Rect } from '../../core/diagram/geometry';
import { ROWS_ZOOM } from './use-camera';

/** The sight grows to whole tiles, so that it stays the same for most steps of a pan. */
const TILE = 256;
const MOST_CARDS = 200;
/** Farther out than this, not even a card's name can be read. */
const NAMES_ZOOM = { withRows: 0.2, headerOnly: 0.38 };

/** The part of the model that is in sight. Undefined where one drawing stands in for the cards. */
export function useSight({ rects }: Drawing): Rect | undefined {
  const [first] = rects.values();
  const namesZoom = first?.height === HEADER_HEIGHT ? NAMES_ZOOM.headerOnly : NAMES_ZOOM.withRows;
  const tiles = useViewportStore(({ transform: [x, y, zoom], width, height }) => {
    if (zoom < namesZoom) return undefined;
    return [-x, -y, width - x, height - y].map((edge) => Math.floor(edge / zoom / TILE)).join();
  });
  const sight = useMemo(() => {
    if (tiles === undefined) return undefined;
    const [x = 0, y = 0, right = 0, bottom = 0] = tiles
      .split(',')
      .map((tile) => Number(tile) * TILE);
    return { x, y, width: right + TILE - x, height: bottom + TILE - y };
  }, [tiles]);
  return useMemo(() => {
    let count = 0;
    for (const rect of sight ? rects.values() : []) if (sight && overlaps(rect, sight)) count++;
    return count > MOST_CARDS ? undefined : sight;
  }, [rects, sight]);
}

/** Undefined while rows can be read; farther out, the font size that keeps a name legible. */
export function useFarFontSize(): number | undefined {
  return useViewportStore(({ transform: [, , zoom] }) =>
    zoom < ROWS_ZOOM ? Math.min(30, 2 * Math.ceil(4.5 / zoom)) : undefined,
  );
}
