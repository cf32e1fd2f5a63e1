import type { ReactNode } from 'react';
import { groupBy, unique } from '../../core/collections';
import { allCommands } from '../../state/commands';
import { Dialog } from '../../ui/dialog';
import { Keys } from '../../ui/keys';
import './palette.css';

/** The keys that belong to a list or the canvas, and so are no commands. */
const BUILT_IN = [
  { group: 'Sources', label: 'Move through the list', chord: '↑+↓' },
  { group: 'Sources', label: 'Select or unselect a column', chord: 'Space' },
  { group: 'Sources', label: 'Extend the selection', chord: 'Shift+↓' },
  { group: 'Model', label: 'Confirm a dialog', chord: 'Mod+Enter' },
  { group: 'Arrange', label: 'Select with a box', chord: 'Shift+drag' },
  { group: 'Arrange', label: 'Nudge the focused table', chord: '←+→' },
];

/** In this order, the groups fill three columns evenly. Others come last. */
const FIRST_GROUPS = ['Model', 'Run', 'Project', 'Help', 'Sources', 'Edit'];

export function KeysHelp({ close }: { close(): void }): ReactNode {
  const bound = allCommands().flatMap(({ group, label, keys }) =>
    keys?.[0] ? { group, label, chord: keys[0] } : [],
  );
  const byGroup = groupBy([...bound, ...BUILT_IN], ({ group }) => group);
  return (
    <Dialog className="wide keys-dialog" title="Keyboard" close={close}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the list scrolls, so the keyboard must reach it */}
      <div className="keys-help" tabIndex={0}>
        {unique([...FIRST_GROUPS, ...byGroup.keys()]).map((group) => (
          <section key={group}>
            <h3>
              <strong>{group}</strong>
            </h3>
            {byGroup.get(group)?.map(({ label, chord }) => (
              <p key={label} className="row">
                <span className="spacer">{label}</span>
                <Keys chord={chord} />
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
