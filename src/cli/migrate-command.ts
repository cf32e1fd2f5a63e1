import { join } from 'node:path';
import type { DialectName } from '../core/dialects/dialect-names';
import { readBaseline } from '../core/migrate/baseline';
import { compareProjects } from '../core/migrate/compare-projects';
import { noteOf } from '../core/migrate/migration-notes';
import { migrationScript } from '../core/migrate/migration-script';
import { both } from '../core/migrate/pairing';
import { isError } from '../core/problem';
import { deployed, withPlaceholders } from '../core/project/deployed';
import { openProject, type Project } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { decodeText } from '../core/sources/import/file-format';
import { EXIT } from './outcome';
import { oneLine, printProblems } from './print-problems';
import { existing, type Folder, readProjectFolder, readWithinLimit } from './read-folder';
import { writeOutput } from './write-output';

interface Options {
  readonly dialect: DialectName;
  readonly successors?: boolean;
  readonly set?: Record<string, string>;
}

const SUCCESSOR_ADVICE =
  'Take the change back, or add --successors to keep each of these tables under another name and begin an empty one. A rename by hand counts only if "renames" in vaultwright.json lists it.';

function readVersion(path: string): Folder {
  if (existing(path).isDirectory() || !/baseline.*\.json$/i.test(path))
    return readProjectFolder(path);
  const { files } = readBaseline(path, decodeText(path, readWithinLimit(path)));
  return { root: path, files, unreadable: new Map() };
}

export async function migrate(older: string, newer: string, options: Options): Promise<void> {
  const { dialect } = options;
  const folders = both({ before: older, after: newer }, readVersion);
  const projects = both(folders, (folder): Project => {
    const project = withPlaceholders(openProject(folder.files), options.set);
    printProblems(folder, projectProblems(deployed(project), dialect).filter(isError));
    return project;
  });
  if (process.exitCode) return;

  const comparison = compareProjects(projects, dialect);
  const migration = migrationScript(comparison, options);
  if ('script' in migration) {
    // A baseline is no project that could keep a note.
    const notes = existing(newer).isDirectory()
      ? noteOf(projects.after, comparison, migration.left)
      : [];
    for (const note of notes) {
      await writeOutput(newer, [note]);
      process.stderr.write(
        `Wrote ${join(newer, note[0])}. Keep it with the project: an erasure needs it to reach what this migration leaves behind.\n`,
      );
    }
    process.stdout.write(migration.script);
    return;
  }
  const lines = [
    ...migration.refusals.map((refusal) => `error: ${oneLine(refusal)}`),
    `No script is written. ${migration.needsSuccessors ? SUCCESSOR_ADVICE : 'Take the change back, or put it in a new table.'}`,
  ];
  process.stderr.write(`${lines.join('\n')}\n`);
  process.exitCode = EXIT.problems;
}
