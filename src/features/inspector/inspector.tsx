import { FileWarning, StickyNote } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { derivedTables } from '../../core/derived/derived-tables';
import type { Project } from '../../core/project/project';
import { counted } from '../../core/wording';
import { useProject } from '../../state/project-store';
import type { Selection } from '../../state/selection';
import { useView } from '../../state/view-store';
import { ColumnInspector } from './column-inspector';
import { DerivedInspector } from './derived-inspector';
import { TypeSuggestions } from './dvpd-property';
import { FieldInspector } from './field-inspector';
import { InspectorFrame } from './inspector-frame';
import './inspector.css';
import { Overview, SeveralInspector } from './overview';
import { SourceInspector } from './source-inspector';
import { TableInspector } from './table-inspector';

/** Each is keyed by its subject, so that text being typed never lands on the next one. */
function inspectorFor(selection: Selection, project: Project): ReactNode {
  const { vault, documents } = project;
  switch (selection.kind) {
    case 'none':
      return <Overview />;
    case 'notes':
      return (
        <InspectorFrame
          icon={<StickyNote />}
          title={counted(selection.indexes.length, 'note')}
          lead={<p className="muted">Type in the note itself, and drag it by its edge.</p>}
        />
      );
    case 'tables': {
      const id = selection.ids.length === 1 ? selection.ids.join() : '';
      const [subject, derived] = [vault.tables.get(id), derivedTables(project).tables.get(id)];
      if (derived) return <DerivedInspector key={id} table={derived} />;
      return subject ? (
        <TableInspector key={subject.id} subject={subject} />
      ) : (
        <SeveralInspector title={counted(selection.ids.length, 'table')} />
      );
    }
    case 'columns': {
      const table = vault.tables.get(selection.table)?.table;
      return (
        table && (
          <ColumnInspector
            key={`${table.id} ${selection.columns}`}
            table={table}
            names={selection.columns}
          />
        )
      );
    }
    case 'source':
    case 'fields': {
      const outline = documents.get(selection.file)?.outline;
      if (!outline)
        return (
          <InspectorFrame
            icon={<FileWarning />}
            title="Source"
            lead={
              <p className="muted">
                The JSON of this source is broken. Mend it in the DVPD tab, or undo.
              </p>
            }
          />
        );
      if (selection.kind === 'source')
        return <SourceInspector key={outline.file} outline={outline} />;
      return (
        <FieldInspector
          key={`${outline.file} ${selection.fields}`}
          outline={outline}
          names={selection.fields}
        />
      );
    }
  }
}

/** The canvas selects on a press, before a field would lose the focus and commit what was typed. */
function commitTyping({ target }: PointerEvent): void {
  const field = document.activeElement;
  if (field instanceof HTMLElement && field.matches('.inspector .input') && field !== target)
    field.blur();
}

export function Inspector(): ReactNode {
  const project = useProject();
  const selection = useView((view) => view.selection);
  useEffect(() => {
    window.addEventListener('pointerdown', commitTyping, true);
    return () => window.removeEventListener('pointerdown', commitTyping, true);
  }, []);
  return (
    <aside className="panel inspector" aria-label="Inspector">
      {inspectorFor(selection, project)}
      <TypeSuggestions />
    </aside>
  );
}
