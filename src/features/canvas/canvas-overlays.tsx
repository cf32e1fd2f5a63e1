import { useViewportStore } from '@xyflow/react';
import { LoaderCircle, Maximize, Minus, Network, Plus, Shapes, StickyNote } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Drawing } from '../../core/diagram/diagram-svg';
import type { Stereotype } from '../../core/dvpd/document-schema';
import type { Detail } from '../../core/project/diagram';
import { counted } from '../../core/wording';
import { diagramOf } from '../../state/canvas-scene';
import { applies, commandById, menuItem, runCommand } from '../../state/commands';
import { usePath } from '../../state/derived-actions';
import { notify } from '../../state/dialogs';
import { beginDrag } from '../../state/gestures';
import { useProject } from '../../state/project-store';
import { MAIN_DIAGRAM, useView } from '../../state/view-store';
import { Button, Hint, IconButton } from '../../ui/button';
import { EmptyState } from '../../ui/empty-state';
import { type Option, Segmented } from '../../ui/form';
import { Glyph } from '../../ui/glyph';
import { Minimap } from './minimap';
import { PathStatus } from './path-picking';
import { cancelLayouts, useLayouts } from './run-layout';

const PALETTE: readonly { stereotype: Stereotype; label: string; command: string; hint: string }[] =
  [
    { stereotype: 'hub', label: 'Hub', command: 'new-hub', hint: 'Drag onto the canvas' },
    {
      stereotype: 'lnk',
      label: 'Link',
      command: 'new-link',
      hint: 'Drag onto the canvas, then connect hubs to it',
    },
    {
      stereotype: 'sat',
      label: 'Satellite',
      command: 'map-satellite',
      hint: 'Drag onto a hub or link',
    },
    {
      stereotype: 'ref',
      label: 'Reference',
      command: 'new-reference',
      hint: 'Drag onto the canvas',
    },
  ];

const DETAILS: readonly Option<Detail>[] = [
  { value: 'name', label: 'Names' },
  { value: 'keys', label: 'Keys' },
  { value: 'all', label: 'All' },
];

const FEWEST_FOR_MINIMAP = 8;

function Palette(): ReactNode {
  return (
    <div className="floating palette" role="toolbar" aria-label="Palette">
      {PALETTE.map(({ stereotype, label, command, hint }) => (
        <Hint key={stereotype} text={hint}>
          <Button
            tone="quiet"
            onPointerDown={(event) => beginDrag(event, () => ({ kind: 'new-table', stereotype }))}
            onClick={() =>
              applies(commandById(command)) ? runCommand(command) : notify(`${hint}.`)
            }
          >
            <Glyph kind={stereotype} /> {label}
          </Button>
        </Hint>
      ))}
      <IconButton icon={StickyNote} {...menuItem('add-note')} />
    </div>
  );
}

function ViewControls({ isModel }: { isModel: boolean }): ReactNode {
  const percent = useViewportStore(({ transform }) => Math.round(transform[2] * 100));
  const diagram = useView((view) => view.diagram);
  const detail = useProject((project) => diagramOf(project, diagram).detail);
  return (
    <div className="floating view-controls">
      <IconButton icon={Minus} {...menuItem('zoom-out')} />
      <span className="zoom-level">{percent}%</span>
      <IconButton icon={Plus} {...menuItem('zoom-in')} />
      <IconButton icon={Maximize} {...menuItem('fit-view')} />
      {isModel && <IconButton icon={Network} {...menuItem('auto-layout')} />}
      {isModel && (
        <Segmented
          label="Detail"
          options={DETAILS}
          value={detail}
          onChange={(level) => runCommand(`detail-${level}`)}
        />
      )}
    </div>
  );
}

function Status(): ReactNode {
  const isLayingOut = useLayouts(({ running }) => running.length > 0);
  const focus = useView((view) => (view.mode === 'model' ? view.focus : undefined));
  const anchor = usePath((path) => path.anchor);
  if (anchor) return <PathStatus anchor={anchor} />;
  if (isLayingOut) {
    return (
      <div className="floating canvas-status delayed" role="status">
        <LoaderCircle className="spinning" /> Laying out the tables
        <Button tone="quiet" onClick={cancelLayouts}>
          Cancel
        </Button>
      </div>
    );
  }
  return (
    focus && (
      <div className="floating canvas-status">
        Neighbours: {counted(focus.length, 'table')}
        <Button tone="quiet" onClick={() => runCommand('new-view')}>
          Save as a view
        </Button>
        <Button tone="quiet" onClick={() => useView.setState({ focus: undefined })}>
          Show all
        </Button>
      </div>
    )
  );
}

function Guidance(): ReactNode {
  const hasSources = useProject(({ documents }) => documents.size > 0);
  const isMain = useView((view) => view.diagram === MAIN_DIAGRAM);
  const text = hasSources
    ? 'Drag the column that identifies a customer, an order or the like from the left onto this canvas. It becomes a hub.'
    : 'Drop a CSV file anywhere to get a source, or drag a hub here from the palette.';
  return (
    <div className="canvas-guidance">
      {isMain ? (
        <EmptyState icon={Shapes} title="Start with a hub" text={text} />
      ) : (
        <EmptyState
          icon={Shapes}
          title="This view is empty"
          text="Select tables in All tables, then right-click and choose Add to a view."
        />
      )}
    </div>
  );
}

/** The surface renders at each step of a drag, and these need not. */
export const CanvasOverlays = memo(function CanvasOverlays({
  drawing,
  isOverview,
}: {
  drawing: Drawing;
  isOverview: boolean;
}): ReactNode {
  const { scene, source, notes } = drawing;
  const hasRoom = useViewportStore(({ width, height }) => width > 560 && height > 420);
  const isFocused = useView((view) => view.focus !== undefined);
  return (
    <>
      {scene.tables.size + notes.length === 0 && !source && <Guidance />}
      {!source && !isFocused && <Palette />}
      <ViewControls isModel={!source} />
      <Status />
      {!source && !isOverview && hasRoom && scene.tables.size >= FEWEST_FOR_MINIMAP && (
        <Minimap drawing={drawing} />
      )}
    </>
  );
});
