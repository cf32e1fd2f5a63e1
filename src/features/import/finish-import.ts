import { importSources } from '../../core/edits/import-sources';
import type { Project } from '../../core/project/project';
import type { SourceImport } from '../../core/sources/import/corrections';
import { commitEdit } from '../../state/apply-edit';
import { workedOut } from '../../state/long-edit';
import { startProject } from '../../state/open-project';
import { currentProject } from '../../state/project-store';
import { select, setSourceOpen } from '../../state/view-store';

const MOST_OPENED = 3;

/** Where an import goes: into the open project, or into one that it starts. */
export interface Destination {
  readonly isNew: boolean;
  /** With the DVPD files that came along, and without the sources. */
  project(): Project;
}

/** One undo step. False when the user cancels. A refusal is thrown before anything has changed. */
export async function finishImport(
  destination: Destination,
  sources: readonly SourceImport[],
): Promise<boolean> {
  const [open, start] = [currentProject(), destination.project()];
  const imported = (await workedOut('Import', importSources(sources), start))?.(start);
  if (!imported) return false;
  // The project was edited meanwhile.
  if (!destination.isNew && currentProject() !== open) return finishImport(destination, sources);
  if (destination.isNew && !(await startProject(start))) return false;
  const before = currentProject();
  commitEdit('Import', () => imported);
  const added = [...imported.documents.keys()].filter((file) => !before.documents.has(file));
  if (added.length <= MOST_OPENED) for (const file of added) setSourceOpen(file, true);
  if (added[0]) select({ kind: 'source', file: added[0] });
  return true;
}
