import type { ReactNode } from 'react';
import { namesAfter } from '../../core/staging/query-completion';
import { SqlEditor } from '../../editor/sql-editor';
import { currentProject } from '../../state/project-store';
import { useRun } from '../../state/run-store';

export default function ConsoleEditor({ text, run }: { text: string; run(): void }): ReactNode {
  return (
    <SqlEditor
      label="SQL"
      initial={text}
      fault={undefined}
      namesAfter={(lead, whole) => namesAfter(currentProject(), lead, whole)}
      onChange={(consoleText) => useRun.setState({ consoleText })}
      onSubmit={run}
    />
  );
}
