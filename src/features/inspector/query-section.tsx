import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { unique } from '../../core/collections';
import { derivedTables } from '../../core/derived/derived-tables';
import { tableBehind } from '../../core/staging/readable-tables';
import type { SourceQuery } from '../../core/staging/source-query';
import { goTo } from '../../state/canvas-scene';
import { runCommand } from '../../state/commands';
import { useProject } from '../../state/project-store';
import { Button } from '../../ui/button';
import { Glyph } from '../../ui/glyph';
import { Section } from '../../ui/property';
import { ListRow } from './inspector-frame';

export function QuerySection({ query }: { query: SourceQuery }): ReactNode {
  const project = useProject();
  const tables = unique(query.tables.map((id) => tableBehind(project, id))).flatMap(
    (id) => project.vault.tables.get(id) ?? derivedTables(project).tables.get(id) ?? [],
  );
  return (
    <Section title="Query">
      <pre className="sql-excerpt">{query.text}</pre>
      <div>
        <Button icon={Pencil} onClick={() => runCommand('edit-query')}>
          Edit the query
        </Button>
      </div>
      <ul aria-label="Tables that it reads">
        {tables.map((read) => (
          <ListRow
            key={read.id}
            icon={<Glyph kind={'table' in read ? read.table.stereotype : read.kind} />}
            label={'table' in read ? read.table.name : read.name}
            detail="is read"
            onClick={() => goTo(read.id)}
          />
        ))}
      </ul>
    </Section>
  );
}
