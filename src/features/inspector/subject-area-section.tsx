import { LayoutGrid } from 'lucide-react';
import type { ReactNode } from 'react';
import { setValue } from '../../core/edits/edit';
import type { Diagram } from '../../core/project/diagram';
import { subjectAreas } from '../../core/project/subject-areas';
import { applyEdit } from '../../state/apply-edit';
import { useProject } from '../../state/project-store';
import { NOTHING } from '../../state/selection';
import { select, useView } from '../../state/view-store';
import { Property, Section } from '../../ui/property';
import { CommandList, ListRow } from './inspector-frame';

function AreaList({ areas }: { areas: readonly Diagram[] }): ReactNode {
  const open = (diagram: string): void => {
    select(NOTHING);
    useView.setState({ diagram, focus: undefined, mode: 'model' });
  };
  return (
    <ul>
      {areas.map(({ file, name, owner }) => (
        <ListRow
          key={file}
          icon={<LayoutGrid />}
          label={name}
          detail={owner}
          onClick={() => open(file)}
        />
      ))}
    </ul>
  );
}

/** The open view's owner and description, or in the main view a list of all areas. */
export function SubjectAreaSection(): ReactNode {
  const areas = subjectAreas(useProject());
  const diagram = useView((view) => view.diagram);
  const area = areas.find(({ file }) => file === diagram);
  if (!area) {
    return (
      <Section title="Subject areas">
        {areas.length > 0 ? (
          <AreaList areas={areas} />
        ) : (
          <p className="help">
            Each view is a subject area, with an owner and a description. Select some tables, and
            make a view of them.
          </p>
        )}
      </Section>
    );
  }
  const describe = (key: 'owner' | 'description') => (typed: unknown) =>
    applyEdit(`Change the ${key}`, setValue(area.file, [key], String(typed).trim() || undefined));
  return (
    <Section title={`Subject area ${area.name}`}>
      <Property
        label="Owner"
        placeholder="A person or a team"
        value={area.owner}
        onChange={describe('owner')}
      />
      <Property
        label="Description"
        isMultiline
        value={area.description}
        onChange={describe('description')}
      />
      <CommandList ids={['show-all-tables', 'rename-view', 'delete-view']} />
    </Section>
  );
}

export function AreasOfTable({ id }: { id: string }): ReactNode {
  const areas = subjectAreas(useProject()).filter(({ tables }) => tables?.includes(id));
  if (areas.length === 0) return null;
  return (
    <Section title="Subject areas">
      <AreaList areas={areas} />
    </Section>
  );
}
