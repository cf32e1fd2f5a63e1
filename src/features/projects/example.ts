import { diagramPath, documentPath, type ProjectFiles } from '../../core/project/paths';
import { openProject } from '../../core/project/project';
import { startProject } from '../../state/open-project';
import { useView } from '../../state/view-store';

const FOLDER = '/examples/bookshop/';
const TEXTS = import.meta.glob<string>('/examples/bookshop/**/*.{json,csv}', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const EXAMPLE: ProjectFiles = new Map(
  Object.entries(TEXTS).map(([path, text]) => [path.slice(FOLDER.length), text]),
);

/** The whole vault is too small to read on a laptop, so the example opens on one subject area. */
export async function openExample(): Promise<void> {
  if (!(await startProject(openProject(EXAMPLE)))) return;
  const source = documentPath('crm_customers');
  useView.setState({ diagram: diagramPath('Customers'), source, openSources: new Set([source]) });
}
