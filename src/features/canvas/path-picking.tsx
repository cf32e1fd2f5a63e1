import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { derivedTables } from '../../core/derived/derived-tables';
import type { Crossing } from '../../core/derived/suggestions';
import { cross, endPath, nextCrossings, usePath } from '../../state/derived-actions';
import { showDialog } from '../../state/dialogs';
import { useProject } from '../../state/project-store';
import { Button } from '../../ui/button';
import { Glyph } from '../../ui/glyph';
import { bestMatches, Picker } from '../../ui/picker';

const MOST_OPTIONS = 50;

function route({ link, from, to }: Crossing): string {
  const [start, end] = [from, to].map(({ hub, column }) =>
    link.parents.filter((each) => each.hub.id === hub.id).length > 1
      ? column.toLowerCase()
      : hub.name,
  );
  return `${start} → ${end}`;
}

export function chooseCrossing(ways: readonly Crossing[]): void {
  showDialog(({ close }) => (
    <Picker
      label="Next step of the path"
      placeholder="Find a link or a hub"
      optionsFor={(query) =>
        bestMatches(ways, query, (way) => `${route(way)} ${way.link.name}`, MOST_OPTIONS).map(
          (way) => ({
            id: `${way.link.id} ${way.from.column} ${way.to.column}`,
            group: 'Next step',
            label: route(way),
            detail: way.link.name,
            icon: <Glyph kind="lnk" />,
            run: () => cross(way),
          }),
        )
      }
      close={close}
    />
  ));
}

/** Lies over a card that the path can go on through or to. */
export function PathTarget({ id, name }: { id: string; name: string }): ReactNode {
  const anchor = usePath((path) => path.anchor);
  const project = useProject();
  const ways = (anchor ? nextCrossings(project, anchor) : []).filter(
    ({ link, to }) => link.id === id || to.hub.id === id,
  );
  const [first, second] = ways;
  if (!first) return null;
  return (
    <button
      type="button"
      className="path-target nodrag nopan"
      aria-label={`Go on with ${name}`}
      onClick={(event) => {
        event.stopPropagation();
        if (second) chooseCrossing(ways);
        else cross(first);
      }}
    >
      <Plus />
    </button>
  );
}

export function PathStatus({ anchor }: { anchor: string }): ReactNode {
  const project = useProject();
  const bridge = derivedTables(project).tables.get(anchor);
  const reached = bridge?.kind === 'bridge' ? bridge.steps.at(-1)?.to.hub : undefined;
  const place = (reached ?? project.vault.tables.get(anchor)?.table)?.name;
  const ways = nextCrossings(project, anchor);
  return (
    <div className="floating canvas-status path-status" role="status">
      <Glyph kind="bridge" />
      {ways.length > 0
        ? `Click the next hub or link from ${place}`
        : `No link leads on from ${place}`}
      {ways.length > 0 && (
        <Button tone="quiet" onClick={() => chooseCrossing(ways)}>
          Choose from a list
        </Button>
      )}
      <Button tone="quiet" onClick={endPath}>
        {reached ? 'Done' : 'Cancel'}
      </Button>
    </div>
  );
}
