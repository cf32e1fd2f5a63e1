import { outlinesByName } from '../../core/edits/import-sources';
import { hasChanges } from '../../core/edits/reimport';
import { InputError } from '../../core/problem';
import type { Project } from '../../core/project/project';
import { isUnanswered } from '../../core/sources/import/corrections';
import type { InputFile } from '../../core/sources/import/file-format';
import { knownSources } from '../../core/sources/import/known-sources';
import type { ImportPlan } from '../../core/sources/import/plan';
import type { ReadOptions } from '../../core/sources/import/read-files';
import { counted } from '../../core/wording';
import { runOnceRegistered } from '../../state/commands';
import { notify, notifyError, showDialog } from '../../state/dialogs';
import { currentProject, useProjectStore } from '../../state/project-store';
import { type Destination, finishImport } from './finish-import';
import { useLastImport } from './last-import';
import { PreviewDialog } from './preview-dialog';
import { readInBackground } from './read-in-background';

const OPEN_PROJECT: Destination = { isNew: false, project: currentProject };

/** CSV files that raise no question, and change no source, need no preview. */
function isPlain(files: readonly InputFile[], plan: ImportPlan, project: Project): boolean {
  const outlines = outlinesByName(project);
  return (
    files.every(({ path }) => /\.(csv|tsv|txt)$/i.test(path)) &&
    plan.remarks.length === 0 &&
    plan.sources.every(
      (source) =>
        !source.isDeclared &&
        !source.columns.some(isUnanswered) &&
        !hasChanges(outlines.get(source.name), source),
    )
  );
}

export async function importSourceFiles(
  files: readonly InputFile[],
  destination: Destination,
  wantsPreview: boolean,
): Promise<void> {
  const project = destination.project();
  const read = (options: ReadOptions): Promise<ImportPlan | undefined> =>
    readInBackground(files, { ...options, known: knownSources(project) });
  const plan = await read({});
  if (!plan) return;
  if (plan.sources.length === 0) {
    const causes = plan.remarks.map(({ message }) => message).join('\n');
    throw new InputError(causes || `${files[0]?.path}: There is no table in it.`);
  }
  if (wantsPreview || !isPlain(files, plan, project)) {
    showDialog(({ close }) => <PreviewDialog {...{ plan, read, destination, close }} />);
    return;
  }

  const before = currentProject();
  if (!(await finishImport(destination, plan.sources))) return;
  const review = (): void => void importSourceFiles(files, OPEN_PROJECT, true).catch(notifyError);
  useLastImport.setState({ projectId: useProjectStore.getState().id, review });
  const [first, second] = plan.sources;
  const what = second ? counted(plan.sources.length, 'source') : first?.name;
  const propose = { label: 'Propose a model', run: () => runOnceRegistered('propose-model') };
  const isUnchanged = currentProject() === before;
  notify(isUnchanged ? `The project already has ${what}.` : `Imported ${what}.`, 'info', [
    { label: 'Review', run: review },
    ...(second ? [propose] : []),
  ]);
}
