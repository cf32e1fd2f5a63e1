import { describeHashChanges, hashChanges } from '../../core/edits/consequences';
import { applyTyped, type TypedChange } from '../../core/json/typed-changes';
import { isError } from '../../core/problem';
import { type Project, withChanges } from '../../core/project/project';
import { notify } from '../../state/dialogs';
import { commit, currentProject } from '../../state/project-store';

/** Typing with no longer pause than this is one undo step. */
const PAUSE_MS = 1000;
let burst = 0;
let pause: ReturnType<typeof setTimeout> | undefined;
/** The project before the typing began, and after its latest key. */
let typed: { readonly before: Project; readonly after: Project } | undefined;

/** A broken file has no hashes, so the comparison waits until it is whole again. */
function endBurst(file: string): void {
  burst++;
  if (!typed) return;
  const { before, after } = typed;
  const problems = after.documents.get(file)?.problems ?? after.profileProblems;
  if (problems.some(isError)) return;
  typed = undefined;
  const warning = describeHashChanges(hashChanges(before, after)).join(' ');
  if (warning && after === currentProject()) notify(warning, 'error');
}

export function typeInto(file: string, changes: readonly TypedChange[]): void {
  const project = currentProject();
  const text = applyTyped(project.files.get(file) ?? '', changes);
  commit('Typing', withChanges(project, [[file, text]]), `${file} ${burst}`);
  typed = { before: typed?.after === project ? typed.before : project, after: currentProject() };
  clearTimeout(pause);
  pause = setTimeout(() => endBurst(file), PAUSE_MS);
}
