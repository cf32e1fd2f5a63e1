import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Definition, isSnapshotStart, PERIODS } from '../../core/derived/definitions';
import {
  type Bridge,
  type DerivedTable,
  type Dimension,
  type Fact,
  kindLabel,
  type Pit,
} from '../../core/derived/derived-table';
import { reviseDerived } from '../../core/derived/edits';
import { dimensionsOf, loadedSatellites } from '../../core/derived/suggestions';
import { applyEdit } from '../../state/apply-edit';
import { goTo } from '../../state/canvas-scene';
import { menuItem, runCommand } from '../../state/commands';
import { notify } from '../../state/dialogs';
import { problemsByTable } from '../../state/problems';
import { useProject } from '../../state/project-store';
import { Button, IconButton } from '../../ui/button';
import { Checkbox, Segmented } from '../../ui/form';
import { Glyph } from '../../ui/glyph';
import { Property, Section } from '../../ui/property';
import './derived.css';
import { ContentSection, EffectivityChoice, toggled } from './derived-content';
import { InspectorFrame, ListRow } from './inspector-frame';
import { AreasOfTable } from './subject-area-section';
import { NameAndSchema } from './table-inspector';

const PERIOD_OPTIONS = PERIODS.map((value) => ({ value, label: `Every ${value}` }));

const TYPES = [
  { value: '1', label: 'Type 1: latest' },
  { value: '2', label: 'Type 2: history' },
];

function revising({ id, name }: DerivedTable): (changes: Partial<Definition>) => void {
  return (changes) => applyEdit(`Change ${name}`, reviseDerived(id, changes));
}

function SnapshotsSection({ table }: { table: Pit | Bridge }): ReactNode {
  const { snapshots } = table.definition;
  const revise = revising(table);
  const setStart = (typed: string): void => {
    const start = typed
      .trim()
      .replace(/[T ](\d\d:\d\d)(:\d\d)?$/, (_, time, seconds) => ` ${time}${seconds ?? ':00'}`);
    if (isSnapshotStart(start)) revise({ snapshots: { ...snapshots, start } });
    else
      notify('Write the first snapshot as 2025-01-31 or 2025-01-31 06:00, from 1970 on.', 'error');
  };
  return (
    <Section title="Snapshots">
      <Property
        label="Schedule"
        value={snapshots.every}
        options={PERIOD_OPTIONS}
        onChange={(value) =>
          revise({
            snapshots: { ...snapshots, every: PERIODS.find((each) => each === value) ?? 'day' },
          })
        }
      />
      <Property
        label="First snapshot (UTC)"
        help="Add a time, such as 06:00, to take every snapshot then."
        value={snapshots.start}
        onChange={(value) => setStart(String(value))}
      />
    </Section>
  );
}

function PitSections({ table }: { table: Pit }): ReactNode {
  const { parent, satellites } = table.definition;
  const offered = loadedSatellites(useProject().vault, parent);
  return (
    <>
      <Section title="Satellites">
        {offered.length === 0 && (
          <p className="muted">Give {table.parent?.name} a satellite first.</p>
        )}
        <div className="check-list">
          {offered.map(({ id, name }) => (
            <Checkbox
              key={id}
              label={name}
              checked={satellites.includes(id)}
              onChange={() => revising(table)({ satellites: toggled(satellites, id) })}
            />
          ))}
        </div>
      </Section>
      <SnapshotsSection table={table} />
    </>
  );
}

function BridgeSections({ table }: { table: Bridge }): ReactNode {
  const { path } = table.definition;
  const revise = revising(table);
  const extend = menuItem('extend-path');
  return (
    <>
      <Section title="Path">
        {table.steps.map(({ link, from, to, effectivity }, index) => (
          <div
            key={path
              .slice(0, index + 1)
              .map((step) => step.to)
              .join()}
            className="path-step"
          >
            <ul>
              {index === 0 && (
                <ListRow
                  icon={<Glyph kind="hub" />}
                  label={from.hub.name}
                  onClick={() => goTo(from.hub.id)}
                />
              )}
              <ListRow icon={<Glyph kind="lnk" />} label={link.name} onClick={() => goTo(link.id)}>
                {index > 0 && (
                  <IconButton
                    icon={X}
                    label={`End the path before ${link.name}`}
                    onClick={() => revise({ path: path.slice(0, index) })}
                  />
                )}
              </ListRow>
            </ul>
            <EffectivityChoice
              link={link}
              effectivity={effectivity}
              onChange={(ids) =>
                revise({
                  path: path.map((step, at) =>
                    at === index ? { ...step, effectivity: ids } : step,
                  ),
                })
              }
            />
            <ul>
              <ListRow
                icon={<Glyph kind="hub" />}
                label={to.hub.name}
                detail={to.column === to.hub.keyColumn ? undefined : to.column.toLowerCase()}
                onClick={() => goTo(to.hub.id)}
              />
            </ul>
          </div>
        ))}
        <div className="row">
          <Button icon={Plus} disabled={extend.disabled} onClick={extend.onSelect}>
            Step
          </Button>
          <Button icon={Plus} onClick={() => runCommand('add-fact')}>
            Fact
          </Button>
        </div>
      </Section>
      <SnapshotsSection table={table} />
    </>
  );
}

function FactSections({ table }: { table: Fact }): ReactNode {
  const { source, keys, definition } = table;
  const revise = revising(table);
  const offered = dimensionsOf(
    useProject(),
    keys.map(({ owner }) => owner.id),
  );
  return (
    <>
      <Section title="Dimensions">
        {offered.length === 0 && (
          <p className="muted">
            Select one of its hubs and add a dimension. It is then offered here.
          </p>
        )}
        <div className="check-list">
          {offered.map(({ id, name }) => (
            <Checkbox
              key={id}
              label={name}
              checked={definition.dimensions.includes(id)}
              onChange={() => revise({ dimensions: toggled(definition.dimensions, id) })}
            />
          ))}
        </div>
      </Section>
      <ContentSection
        title="Measures"
        table={table}
        onChange={(satellites) => revise({ satellites })}
      />
      {source && 'link' in source && (
        <Section title="Rows">
          <EffectivityChoice {...source} onChange={(effectivity) => revise({ effectivity })} />
        </Section>
      )}
    </>
  );
}

function DimensionSections({ table }: { table: Dimension }): ReactNode {
  return (
    <ContentSection
      title="Attributes"
      table={table}
      onChange={(satellites) => revising(table)({ satellites })}
    />
  );
}

export function DerivedInspector({ table }: { table: DerivedTable }): ReactNode {
  const problems = useProject((project) => problemsByTable(project).get(table.id));
  const revise = revising(table);
  const lead = (
    <>
      <NameAndSchema table={table} />
      <Property
        label="Description"
        value={table.comment}
        isMultiline
        onChange={(comment) => revise({ comment: String(comment).trim() || undefined })}
      />
      {table.kind === 'dimension' && (
        <div>
          <Segmented
            label="Type"
            options={TYPES}
            value={String(table.definition.type)}
            onChange={(type) => revise({ type: type === '1' ? 1 : 2 })}
          />
        </div>
      )}
    </>
  );
  return (
    <InspectorFrame
      icon={<Glyph kind={table.kind} />}
      title={kindLabel(table)}
      problems={problems}
      lead={lead}
    >
      {table.kind === 'pit' && <PitSections table={table} />}
      {table.kind === 'bridge' && <BridgeSections table={table} />}
      {table.kind === 'dimension' && <DimensionSections table={table} />}
      {table.kind === 'fact' && <FactSections table={table} />}
      <Section title="Columns" isFolded>
        <dl className="profile-facts">
          {table.columns.map(({ name, type, comment }) => (
            <div key={name} title={comment}>
              <dt>{name}</dt>
              <dd>{type.toLowerCase()}</dd>
            </div>
          ))}
        </dl>
      </Section>
      <AreasOfTable id={table.id} />
    </InspectorFrame>
  );
}
