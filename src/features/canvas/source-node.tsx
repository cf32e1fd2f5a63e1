import { DatabaseSearch, SquareFunction, Table2 } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { hardRuleOf } from '../../core/staging/hard-rules';
import { sourceQueryOf } from '../../core/staging/source-query';
import { clickField, dragFields, fieldStatus, useFieldMarks } from '../../state/field-selection';
import { useProject } from '../../state/project-store';
import { select, useView } from '../../state/view-store';

/** The source's own card in the Mapping view. */
export const SourceNode = memo(function SourceNode(): ReactNode {
  const file = useView((view) => view.source) ?? '';
  const outline = useProject(({ documents }) => documents.get(file)?.drawn);
  const marksOf = useFieldMarks();
  if (!outline) return null;
  return (
    <div className="card source nopan">
      <button
        type="button"
        className="card-header"
        tabIndex={-1}
        onClick={() => select({ kind: 'source', file })}
      >
        {sourceQueryOf(outline) ? <DatabaseSearch /> : <Table2 />}
        <span className="card-name">{outline.name}</span>
      </button>
      <div className="card-rows">
        {outline.fields.map((field) => (
          <button
            type="button"
            key={field.name}
            className="card-row movable"
            tabIndex={-1}
            title={hardRuleOf(outline, field)?.text}
            data-status={fieldStatus(field)}
            {...marksOf(file, field.name)}
            onClick={(event) => clickField(file, field.name, event)}
            onPointerDown={(event) => dragFields(event, file, field.name)}
          >
            <span className="card-row-icon">
              <span className="status-dot" />
            </span>
            <span className="truncated">{field.name}</span>
            {field.hardRule && <SquareFunction className="muted" aria-label="Has a hard rule" />}
            <span className="card-row-type">{field.type.toLowerCase()}</span>
          </button>
        ))}
      </div>
    </div>
  );
});
