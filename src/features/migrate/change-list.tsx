import { Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { derivedTables } from '../../core/derived/derived-tables';
import { gravestImpact, IMPACT_LABELS, IMPACTS } from '../../core/migrate/change';
import type { Difference } from '../../core/migrate/compare-projects';
import { changeMark } from '../../state/baseline';
import { currentProject } from '../../state/project-store';
import { select, selectTable } from '../../state/view-store';
import { Glyph } from '../../ui/glyph';

function gravity({ changes }: Difference): number {
  return IMPACTS.indexOf(gravestImpact(changes));
}

function show(difference: Difference): void {
  const project = currentProject();
  const id = [...project.vault.tables.keys(), ...derivedTables(project).tables.keys()].find(
    (each) => changeMark(project, each) === difference,
  );
  if ('file' in difference.subject) select({ kind: 'source', file: difference.subject.file });
  else if (id) selectTable(id);
}

function ChangedItem({ difference }: { difference: Difference }): ReactNode {
  const { subject, status, changes } = difference;
  const impact = gravestImpact(changes);
  return (
    <li>
      <button type="button" disabled={status === 'removed'} onClick={() => show(difference)}>
        {'id' in subject ? (
          <Glyph kind={'kind' in subject ? subject.kind : subject.stereotype} />
        ) : (
          <Table2 />
        )}
        <strong className="truncated spacer" title={difference.name}>
          {subject.name}
        </strong>
        <span className="badge" data-impact={impact}>
          {IMPACT_LABELS[impact]}
        </span>
      </button>
      {changes.map(({ text }) => (
        <p key={text}>{text}</p>
      ))}
    </li>
  );
}

/** The gravest changes come first. */
export function ChangeList({ differences }: { differences: readonly Difference[] }): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <ul className="change-list" aria-label="Changes" tabIndex={0}>
      {differences
        .toSorted((a, b) => gravity(b) - gravity(a))
        .map((each) => (
          <ChangedItem
            key={`${each.status} ${'file' in each.subject} ${each.name}`}
            difference={each}
          />
        ))}
    </ul>
  );
}
