import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { DialectName } from '../core/dialects/dialect-names';
import { isError } from '../core/problem';
import { deployed, withPlaceholders } from '../core/project/deployed';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { decodeText } from '../core/sources/import/file-format';
import { isPersistent } from '../core/staging/persistent-stage';
import { readKeptDeliveries, rebuildScript } from '../core/staging/rebuild-script';
import { listed } from '../core/wording';
import { UsageError } from './outcome';
import { oneLine, printProblems } from './print-problems';
import { existing, readProjectFolder, readWithinLimit } from './read-folder';

interface Options {
  readonly dialect: DialectName;
  readonly set?: Record<string, string>;
}

export async function rebuild(
  root: string,
  list: string,
  { dialect, set }: Options,
): Promise<void> {
  if (list !== '-' && existing(list).isDirectory())
    throw new UsageError(`${list} is a folder. Name a CSV file.`);
  const folder = readProjectFolder(root);
  const project = deployed(withPlaceholders(openProject(folder.files), set));
  const errors = projectProblems(project, dialect).filter(isError);
  printProblems(folder, errors);
  if (errors.length > 0) return;

  const csv = {
    file: list,
    text: list === '-' ? await text(process.stdin) : decodeText(list, readWithinLimit(list)),
  };
  const deliveries = readKeptDeliveries(project, dialect, csv);
  const others = project.vault.pipelines
    .filter((each) => !isPersistent(each))
    .map(({ name }) => name);
  if (others.length > 0)
    console.error(
      oneLine(`warning: Not rebuilt, for lack of a persistent stage: ${listed(others, 20)}.`),
    );
  if (deliveries.length === 0)
    console.error('warning: The list is empty: the load log has every kept delivery already.');
  await pipeline(rebuildScript(deliveries, dialect), process.stdout);
}
