import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button';

const FIRST = 10;
const STEP = 100;

/** A list that may have hundreds of rows. It shows the first few, so the sections below stay in reach. */
export function LongList<T>({
  items,
  children,
}: {
  items: readonly T[];
  children(item: T): ReactNode;
}): ReactNode {
  const [most, setMost] = useState(FIRST);
  // The button would take the place of a last row.
  const shown = items.length > most + 1 ? items.slice(0, most) : items;
  const left = items.length - shown.length;
  return (
    <>
      <ul>{shown.map(children)}</ul>
      {left > 0 && (
        <div>
          <Button tone="quiet" onClick={() => setMost(most + STEP)}>
            {left > STEP + 1 ? `Show ${STEP} more of ${left}` : `Show ${left} more`}
          </Button>
        </div>
      )}
    </>
  );
}
