import type { ReactNode } from 'react';
import type { Point } from '../../core/project/diagram';
import {
  isLoad,
  type LoadOrder,
  type OrderedLoad,
  scriptPath,
  type Task,
} from '../../core/schedule/load-order';
import { counted } from '../../core/wording';

const CARD = { width: 164, height: 42 };
const GAP = 12;
/** Between two waves, where the lines run. */
const WAVE_GAP = 36;
const GUTTER = 92;
const PER_ROW = 4;

interface Layout {
  readonly places: ReadonlyMap<Task, Point>;
  readonly bands: readonly {
    readonly top: number;
    readonly height: number;
    readonly loads: number;
  }[];
  readonly height: number;
}

/** A band for each wave, from top to bottom, with its loads side by side. */
function layOut({ waves }: LoadOrder): Layout {
  const places = new Map<Task, Point>();
  let top = 0;
  const bands = waves.map((wave) => {
    for (const [at, { task }] of wave.entries()) {
      places.set(task, [
        GUTTER + (at % PER_ROW) * (CARD.width + GAP),
        top + GAP + Math.floor(at / PER_ROW) * (CARD.height + GAP),
      ]);
    }
    const height = Math.ceil(wave.length / PER_ROW) * (CARD.height + GAP) + GAP;
    const band = { top, height, loads: wave.length };
    top += height + WAVE_GAP - 2 * GAP;
    return band;
  });
  return { places, bands, height: top };
}

/** A line that has to pass other cards runs down the gap beside its target's column. */
function linePath(from: Point, to: Point): string {
  const [x1, y1] = [from[0] + CARD.width / 2, from[1] + CARD.height];
  const [x2, y2] = [to[0] + CARD.width / 2, to[1]];
  const arrow = 'm-3.5 -5l3.5 5l3.5 -5';
  if (y2 - y1 <= WAVE_GAP) return `M${x1} ${y1}C${x1} ${y2} ${x2} ${y1} ${x2} ${y2}${arrow}`;
  const lane = to[0] + CARD.width + GAP / 2;
  return `M${x1} ${y1}V${y1 + GAP / 2}H${lane}V${y2 - GAP * 0.75}H${x2}V${y2}${arrow}`;
}

interface WavePictureProps {
  readonly order: LoadOrder;
  readonly chosen: OrderedLoad | undefined;
  choose(load: OrderedLoad): void;
}

export function WavePicture({ order, chosen, choose }: WavePictureProps): ReactNode {
  const { places, bands, height } = layOut(order);
  const placeOf = (task: Task): Point => places.get(task) ?? [0, 0];
  const width = GUTTER + PER_ROW * (CARD.width + GAP);
  return (
    <div className="waves" style={{ width, height }}>
      {bands.map((band, at) => (
        <div key={band.top} className="wave-band" style={{ top: band.top, height: band.height }}>
          <strong>Wave {at + 1}</strong>
          <span className="muted">{counted(band.loads, 'load')}</span>
        </div>
      ))}
      <svg width={width} height={height} aria-hidden="true">
        {order.waves
          .flat()
          .flatMap((load) =>
            load.dependencies.map(({ task }) => (
              <path
                key={`${scriptPath(task)}\n${scriptPath(load.task)}`}
                d={linePath(placeOf(task), placeOf(load.task))}
                data-lit={load === chosen || task === chosen?.task}
              />
            )),
          )}
      </svg>
      {order.waves.map((wave, at) => (
        <ul key={bands[at]?.top} aria-label={`Wave ${at + 1}`}>
          {wave.map((load) => {
            const [x, y] = placeOf(load.task);
            return (
              <li key={scriptPath(load.task)} style={{ left: x, top: y, ...CARD }}>
                <button type="button" aria-pressed={load === chosen} onClick={() => choose(load)}>
                  <span className="truncated" title={load.task.name}>
                    {load.task.name}
                  </span>
                  <span className="muted">
                    {isLoad(load.task) ? counted(load.writes.length, 'table') : 'Refresh'}
                  </span>
                </button>
              </li>
            );
          })}
        </ul>
      ))}
    </div>
  );
}
