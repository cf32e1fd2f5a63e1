import { Ban, CornerDownRight, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { horizontalCurve } from '../../core/diagram/geometry';
import type { Held } from '../../core/edits/gestures';
import { listed } from '../../core/wording';
import { useGesture } from '../../state/gestures';
import { Glyph } from '../../ui/glyph';
import './mapping.css';

const KINDS = { hub: 'Hub', lnk: 'Link', sat: 'Satellite', ref: 'Reference table' };
const CHIP_WIDTH = 340;

function heldLabel(held: Held): ReactNode {
  switch (held.kind) {
    case 'fields':
      return listed(held.fields, 3);
    case 'columns':
      return listed(
        held.columns.map((name) => name.toLowerCase()),
        3,
      );
    case 'connector':
      return 'Connect';
    case 'new-table':
      return (
        <>
          <Glyph kind={held.stereotype} /> {KINDS[held.stereotype]}
        </>
      );
  }
}

/** Follows the pointer with what is held, and what letting go here would do. */
export function DragLayer(): ReactNode {
  const { held, origin, pointer, target, preview } = useGesture();
  const isDragging = held !== undefined;
  useEffect(() => {
    // It restyles the whole page, which should not lengthen the task of a drop.
    const timer = setTimeout(() => document.body.toggleAttribute('data-dragging', isDragging));
    return () => clearTimeout(timer);
  }, [isDragging]);
  if (!held) return null;
  const isRefused = preview?.gesture.kind === 'refused';
  const offersReference =
    held.kind === 'fields' && target?.kind === 'canvas' && !target.asReference;
  const place = {
    left: Math.min(pointer[0] + 14, window.innerWidth - CHIP_WIDTH),
    top: pointer[1] + 16,
    maxWidth: CHIP_WIDTH,
  };
  return (
    <div className="drag-layer">
      {held.kind !== 'new-table' && (
        <svg aria-hidden>
          <path d={horizontalCurve(origin, pointer)} />
        </svg>
      )}
      <div className="drag-chip" style={place} role="status" aria-label="Drop preview">
        <strong className="row">{heldLabel(held)}</strong>
        {preview && (
          <p className={isRefused ? 'muted' : 'drag-effect'}>
            {isRefused ? <Ban /> : <CornerDownRight />} {preview.gesture.summary}
          </p>
        )}
        {offersReference && <p className="help">Hold Alt for a reference table</p>}
        {preview?.warnings.map((warning) => (
          <p key={warning} className="drag-warning">
            <TriangleAlert /> {warning}
          </p>
        ))}
      </div>
    </div>
  );
}
