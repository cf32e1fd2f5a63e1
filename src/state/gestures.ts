import type { PointerEvent as ReactPointerEvent } from 'react';
import { create } from 'zustand';
import { memoize } from '../core/collections';
import {
  type Gesture,
  type Held,
  planGesture,
  type Question,
  type Step,
  type Target,
} from '../core/edits/gestures';
import type { Point } from '../core/project/diagram';
import { commitEdit, hashWarnings } from './apply-edit';
import { currentDrawing, goTo } from './canvas-scene';
import { messageOf, notify, notifyError } from './dialogs';
import { currentProject } from './project-store';
import { useView } from './view-store';

const DRAG_THRESHOLD = 5;
/** Beside more tables than this, a new one would be far from what the user is looking at. */
const MOST_TO_GO_BESIDE = 12;

interface Preview {
  readonly gesture: Gesture;
  readonly warnings: readonly string[];
}

interface GestureState {
  readonly held: Held | undefined;
  readonly origin: Point;
  readonly pointer: Point;
  readonly target: Target | undefined;
  readonly preview: Preview | undefined;
  readonly question: Question | undefined;
  /** Set by the canvas: the model's coordinates at a point of the screen, or in the middle of the canvas. */
  modelPoint(screen?: Point): Point | undefined;
}

const AT_REST = { held: undefined, target: undefined, preview: undefined };

export const useGesture = create<GestureState>(() => ({
  ...AT_REST,
  origin: [0, 0],
  pointer: [0, 0],
  question: undefined,
  modelPoint: () => undefined,
}));

/** Tries the gesture without committing it, so that a refusal shows before the drop. */
export function previewGesture(held: Held, target: Target): Preview {
  try {
    const gesture = planGesture(currentProject(), held, target);
    if (gesture.kind !== 'step') return { gesture, warnings: [] };
    // The drop then finds its result ready.
    const edit = memoize(gesture.edit);
    return { gesture: { ...gesture, edit }, warnings: hashWarnings(edit) };
  } catch (error) {
    return { gesture: { kind: 'refused', summary: messageOf(error) }, warnings: [] };
  }
}

/** Lets the name that is typed for a new table join the step that made it. */
export function creationKey(id: string): string {
  return `create ${id}`;
}

/** Commits a step and shows its table. A refusal is thrown. */
export function takeStep(label: string, { edit, table, isNew }: Step, at?: Point): void {
  const wishes = at && new Map([[table, at]]);
  commitEdit(label, edit, { wishes, joinKey: isNew ? creationKey(table) : undefined });
  goTo(table);
  if (isNew) useView.setState({ renaming: table });
}

/** `screen` is where a drag ended; the keyboard has no such place. */
export function carryOut(gesture: Gesture, target: Target, screen?: Point): void {
  if (gesture.kind === 'refused') notify(gesture.summary);
  else if (gesture.kind === 'question') useGesture.setState({ question: gesture.question });
  else {
    // Without a place of its own, a table goes beside the others, which leaves room for a link.
    const { size } = currentDrawing().rects;
    const goesBeside = !screen && size > 0 && size <= MOST_TO_GO_BESIDE;
    const point =
      target.kind === 'canvas' && !goesBeside
        ? useGesture.getState().modelPoint(screen)
        : undefined;
    try {
      takeStep(gesture.summary, gesture, point && [point[0] - 108, point[1] - 17]);
    } catch (error) {
      notifyError(error);
    }
  }
}

/** Drop zones mark themselves with `data-drop`, inside an element with `data-table`. */
function targetAt([x, y]: Point, asReference: boolean): Target | undefined {
  const zone = document.elementFromPoint(x, y)?.closest<HTMLElement>('[data-drop]');
  const kind = zone?.dataset.drop;
  const table = zone?.closest<HTMLElement>('[data-table]')?.dataset.table;
  if (kind === 'canvas') return { kind, asReference };
  return table !== undefined && (kind === 'key' || kind === 'body') ? { kind, table } : undefined;
}

/** Follows the pointer from a press. `grab` is called once it has moved far enough to be a drag. */
export function beginDrag(press: ReactPointerEvent, grab: () => Held | undefined): void {
  if (press.button !== 0) return;
  const origin: Point = [press.clientX, press.clientY];
  const listening = new AbortController();
  const stop = (): void => {
    listening.abort();
    useGesture.setState(AT_REST);
  };
  const aim = (pointer: Point, altKey: boolean): void => {
    const state = useGesture.getState();
    const hasMoved = Math.hypot(pointer[0] - origin[0], pointer[1] - origin[1]) > DRAG_THRESHOLD;
    const held = state.held ?? (hasMoved ? grab() : undefined);
    if (!held) return;
    const target = targetAt(pointer, altKey);
    const isSame = state.held && JSON.stringify(target) === JSON.stringify(state.target);
    const aimed = isSame ? {} : { target, preview: target && previewGesture(held, target) };
    useGesture.setState({ held, origin, pointer, ...aimed });
  };
  const onKey = (event: KeyboardEvent): void => {
    if (!useGesture.getState().held) return;
    event.stopPropagation();
    event.preventDefault();
    if (event.key === 'Escape') stop();
    else aim(useGesture.getState().pointer, event.altKey);
  };
  const drop = (event: PointerEvent): void => {
    if (useGesture.getState().held) aim([event.clientX, event.clientY], event.altKey);
    const { held, preview, target, pointer } = useGesture.getState();
    stop();
    if (!held) return;
    // The browser follows a drag that ends on its own element with a click.
    const swallow = (click: Event): void => click.stopPropagation();
    window.addEventListener('click', swallow, { capture: true, signal: AbortSignal.timeout(0) });
    if (preview && target) carryOut(preview.gesture, target, pointer);
  };
  const options = { signal: listening.signal, capture: true };
  window.addEventListener(
    'pointermove',
    (event) => aim([event.clientX, event.clientY], event.altKey),
    options,
  );
  window.addEventListener('pointerup', drop, options);
  window.addEventListener('pointercancel', stop, options);
  window.addEventListener('keydown', onKey, options);
  window.addEventListener('keyup', onKey, options);
}
