import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { DialectName } from '../core/dialects/dialect-names';
import { InputError, isError } from '../core/problem';
import { deployed, withPlaceholders } from '../core/project/deployed';
import { openProject } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { decodeText } from '../core/sources/import/file-format';
import { readKeptDeliveries, rebuildScript, unkeptHistory } from '../core/staging/rebuild-script';
import { UsageError } from './outcome';
import { oneLine, printProblems } from './print-problems';
import { existing, readProjectFolder, readWithinLimit } from './read-folder';

interface Options {
  readonly dialect: DialectName;
  readonly partial?: boolean;
  readonly set?: Record<string, string>;
}

export async function rebuild(
  root: string,
  list: string,
  { dialect, set, partial }: Options,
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
  const gaps = unkeptHistory(project, deliveries);
  for (const gap of gaps)
    console.error(`${partial ? 'warning: ' : ''}Not rebuilt: ${oneLine(gap)}`);
  if (gaps.length > 0 && !partial)
    throw new InputError(
      'The new vault would lack that history, so keep the old one. --partial rebuilds the rest.',
    );
  if (deliveries.length === 0)
    console.error('warning: The list is empty: the load log has every kept delivery already.');
  await pipeline(rebuildScript(deliveries, dialect), process.stdout);
}
