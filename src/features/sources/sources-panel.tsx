import { DatabaseSearch, Plus, Search, Table2, Upload, WandSparkles } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { menuItem, runCommand } from '../../state/commands';
import { useProject } from '../../state/project-store';
import { Button, IconButton } from '../../ui/button';
import { EmptyState } from '../../ui/empty-state';
import { SourceTree } from './source-tree';
import './sources.css';

export function SourcesPanel(): ReactNode {
  const count = useProject(({ documents }) => documents.size);
  const [filter, setFilter] = useState('');
  return (
    <section className="panel" aria-label="Sources">
      <header className="panel-bar">
        <h2 className="spacer">Sources</h2>
        <IconButton icon={WandSparkles} {...menuItem('propose-model')} />
        <IconButton icon={Upload} {...menuItem('import-files')} />
        <IconButton icon={DatabaseSearch} {...menuItem('new-query')} />
        <IconButton icon={Plus} {...menuItem('new-source')} />
      </header>
      {count === 0 ? (
        <EmptyState
          icon={Table2}
          title="No sources yet"
          text="Drop or paste SQL DDL, CSV, Excel, JSON, Parquet or DVPD anywhere."
        >
          <Button onClick={() => runCommand('import-files')}>Choose files</Button>
          <Button onClick={() => runCommand('import-text')}>From a database</Button>
          <Button onClick={() => runCommand('new-source')}>Type one in</Button>
        </EmptyState>
      ) : (
        <>
          <label className="source-filter">
            <Search />
            <input
              aria-label="Filter sources and columns"
              placeholder="Filter"
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
          </label>
          <SourceTree filter={filter} />
        </>
      )}
    </section>
  );
}
