import { ddlScript } from '../core/generate/scripts';
import { compareProjects } from '../core/migrate/compare-projects';
import { noteOf, notePaths } from '../core/migrate/migration-notes';
import { migrationScript } from '../core/migrate/migration-script';
import { withChanges } from '../core/project/project';

export const migrationOf = (before, after, dialect = 'postgres', options = {}) =>
  migrationScript(compareProjects({ before, after }, dialect), options);

/** `project` with the note, if any, of its migration to `after`. */
export function withNoteOf(project, after, dialect) {
  const comparison = compareProjects({ before: project, after }, dialect);
  const { left } = migrationScript(comparison, { successors: true });
  return withChanges(project, noteOf(project, comparison, left));
}

/** Runs the migration on a `TestVault`, and then the new DDL unless that is turned off. */
export async function migrateTo(vault, project, { ddl = true, ...options } = {}) {
  const { engine } = vault;
  const { script, refusals } = migrationOf(vault.project, project, engine.dialect, options);
  if (refusals) throw new Error(refusals.join('\n'));
  await engine.run(script);
  if (ddl) await engine.run(ddlScript(project, engine.dialect));
  const { files } = withNoteOf(vault.project, project, engine.dialect);
  vault.project = withChanges(
    project,
    notePaths(files).map((path) => [path, files.get(path)]),
  );
}
