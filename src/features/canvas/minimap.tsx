import { useReactFlow, useViewportStore } from '@xyflow/react';
import { type PointerEvent, type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { Drawing } from '../../core/diagram/diagram-svg';
import { bounds } from '../../core/diagram/geometry';
import { paintBlocks, useColours } from './paint-blocks';

const SIZE = { width: 128, height: 80 };
const PADDING = 6;

/** The whole model, with a frame around what is in sight. A press or a drag moves the view. */
export function Minimap({ drawing }: { drawing: Drawing }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const colour = useColours();
  const flow = useReactFlow();
  const { transform, width, height } = useViewportStore();
  const [x, y, zoom] = transform;
  const { left, top, scale } = useMemo(() => {
    const box = bounds(drawing.rects.values());
    const fitting = Math.min(
      (SIZE.width - 2 * PADDING) / Math.max(1, box.width),
      (SIZE.height - 2 * PADDING) / Math.max(1, box.height),
    );
    return {
      left: SIZE.width / 2 - (box.x + box.width / 2) * fitting,
      top: SIZE.height / 2 - (box.y + box.height / 2) * fitting,
      scale: fitting,
    };
  }, [drawing]);

  useEffect(() => {
    const pen = canvas.current?.getContext('2d');
    if (!pen) return;
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.transform(scale, 0, 0, scale, left, top);
    paintBlocks(pen, drawing, colour);
  }, [drawing, colour, left, top, scale]);

  const follow = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const box = event.currentTarget.getBoundingClientRect();
    const [atX, atY] = [event.clientX - box.x - left, event.clientY - box.y - top];
    void flow.setCenter(atX / scale, atY / scale, { zoom });
  };
  const shrunk = scale / zoom;
  const frame = {
    translate: `${left - x * shrunk}px ${top - y * shrunk}px`,
    width: width * shrunk,
    height: height * shrunk,
  };
  return (
    <div
      className="floating minimap"
      role="img"
      aria-label="Minimap"
      onPointerDown={follow}
      onPointerMove={follow}
    >
      <canvas
        ref={canvas}
        style={SIZE}
        width={SIZE.width * devicePixelRatio}
        height={SIZE.height * devicePixelRatio}
      />
      <div className="minimap-frame" style={frame} />
    </div>
  );
}
