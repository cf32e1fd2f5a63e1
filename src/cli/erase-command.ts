import type { DialectName } from '../core/dialects/dialect-names';
import { erasure } from '../core/privacy/erasure-script';
import { isError } from '../core/problem';
import { deployed, withPlaceholders } from '../core/project/deployed';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { oneLine, printProblems } from './print-problems';
import { readProjectFolder } from './read-folder';

interface Options {
  readonly hub: string;
  readonly key: readonly string[];
  readonly dialect: DialectName;
  readonly set?: Record<string, string>;
}

export function erase(root: string, { hub, key, dialect, set }: Options): void {
  const folder = readProjectFolder(root);
  const project = deployed(withPlaceholders(openProject(folder.files), set));
  printProblems(folder, projectProblems(project, dialect).filter(isError));
  if (process.exitCode) return;

  const { unreached, script } = erasure(project, { hub, key }, dialect);
  for (const line of unreached) process.stderr.write(`warning: Not erased: ${oneLine(line)}\n`);
  process.stdout.write(script);
}
