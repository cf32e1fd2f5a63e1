import { memoize } from '../core/collections';
import { readBaseline } from '../core/migrate/baseline';
import {
  type Comparison,
  compareProjects,
  type Difference,
} from '../core/migrate/compare-projects';
import { InputError } from '../core/problem';
import { filled, withPlaceholders } from '../core/project/deployed';
import { BASELINE_PATH } from '../core/project/paths';
import { openProject, type Project } from '../core/project/project';

type BaselineState =
  | { readonly kind: 'none' }
  | { readonly kind: 'failed'; readonly message: string }
  | {
      readonly kind: 'compared';
      readonly label: string;
      readonly comparison: Comparison;
      /** By the table's name in the database. */
      readonly marks: ReadonlyMap<string, Difference>;
    };

const NONE: BaselineState = { kind: 'none' };

let opened: { text: string; label: string; project: Project } | undefined;

function compare(project: Project, text: string): BaselineState {
  try {
    if (opened?.text !== text) {
      const { label, files } = readBaseline(BASELINE_PATH, text);
      opened = { text, label, project: openProject(files, project) };
    }
    // Both stand for one database, so the placeholders have the same values in both.
    const before = withPlaceholders(opened.project, project.manifest.placeholders);
    const projects = { before, after: project };
    const comparison = compareProjects(projects, project.manifest.dialect);
    const ofTables = comparison.differences.filter(({ subject }) => 'id' in subject);
    // A removed table may have left its name to another.
    const marks = ofTables.filter(({ status }) => status !== 'removed');
    return {
      kind: 'compared',
      label: opened.label,
      comparison,
      marks: new Map(marks.map((each) => [each.name, each])),
    };
  } catch (error) {
    if (error instanceof InputError) return { kind: 'failed', message: error.message };
    throw error;
  }
}

// Moving a card changes the project but not its vault, and must not compare everything again.
const latestFor = memoize(
  (
    _: Project['vault'],
  ): { manifest?: Project['manifest']; text?: string; state: BaselineState } => ({
    state: NONE,
  }),
);

/** How the project differs from its baseline. */
export function baselineState(project: Project): BaselineState {
  const text = project.files.get(BASELINE_PATH);
  if (text === undefined) return NONE;
  const latest = latestFor(project.vault);
  if (latest.text !== text || latest.manifest !== project.manifest)
    Object.assign(latest, { text, manifest: project.manifest, state: compare(project, text) });
  return latest.state;
}

export function changeMark(project: Project, id: string): Difference | undefined {
  const state = baselineState(project);
  return state.kind === 'compared'
    ? state.marks.get(filled(id, project.manifest).toLowerCase())
    : undefined;
}
