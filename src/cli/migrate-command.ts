import type { DialectName } from '../core/dialects/dialect-names';
import { readBaseline } from '../core/migrate/baseline';
import { compareProjects } from '../core/migrate/compare-projects';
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

export function migrate(older: string, newer: string, options: Options): void {
  const { dialect } = options;
  const folders = both({ before: older, after: newer }, readVersion);
  const projects = both(folders, (folder): Project => {
    const project = deployed(withPlaceholders(openProject(folder.files), options.set));
    printProblems(folder, projectProblems(project, dialect).filter(isError));
    return project;
  });
  if (process.exitCode) return;

  const migration = migrationScript(compareProjects(projects, dialect), options);
  if ('script' in migration) {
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
