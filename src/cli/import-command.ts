import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { groupBy, unique } from '../core/collections';
import type { Outline } from '../core/compiler/outline';
import { importSources, outlinesByName } from '../core/edits/import-sources';
import { columnChanges, usualDeparture } from '../core/edits/reimport';
import { newProject } from '../core/edits/settings';
import { decodingGivenUp } from '../core/limits';
import { InputError } from '../core/problem';
import { SKIPPED_NAME } from '../core/project/decode';
import { byDeliveryName, fileKind } from '../core/project/paths';
import { changesBetween, openProject, type Project } from '../core/project/project';
import type { Flavour } from '../core/sources/ddl/flavour';
import type { Skipped } from '../core/sources/findings';
import { answersLike, corrected, isUnanswered } from '../core/sources/import/corrections';
import { type InputFile, isParquet } from '../core/sources/import/file-format';
import { knownSources } from '../core/sources/import/known-sources';
import type { PlannedSource } from '../core/sources/import/plan';
import { readFiles } from '../core/sources/import/read-files';
import { isSourceFile } from '../core/sources/import/source-extensions';
import type { Spelling } from '../core/sources/spelling';
import { counted, listed, quoted, suggestion } from '../core/wording';
import { EXIT, UsageError } from './outcome';
import { stallingFiles } from './parquet-trial';
import { oneLine } from './print-problems';
import { existing, findFiles, readProjectFolder, readWithinLimit } from './read-folder';
import { writeOutput } from './write-output';

interface ImportOptions {
  readonly out: string;
  readonly propose?: boolean;
  readonly only?: readonly string[];
  readonly database?: Flavour;
  readonly dateOrder?: Spelling['xvw_date_order'];
  readonly decimalMark?: Spelling['xvw_decimal_mark'];
}

function fail(message: string): void {
  process.stderr.write(`${message.split('\n').map(oneLine).join('\n')}\n`);
  process.exitCode = EXIT.problems;
}

export async function importFiles(paths: readonly string[], options: ImportOptions): Promise<void> {
  const files = unique(paths.flatMap((path) => filesAt(path, options.out))).map(readInput);
  const stored = storedProject(options.out);
  const before = stored ?? newProject(basename(resolve(options.out)));
  const stalling = await stallingFiles(files.map(({ path }) => path).filter(isParquet));
  for (const path of stalling) fail(decodingGivenUp(path));
  const readable = files.filter(({ path }) => !stalling.has(path));
  const plan = await readFiles(readable, {
    known: knownSources(before),
    flavour: options.database,
  });

  printSkipped(plan.skipped);
  for (const { severity, message } of plan.remarks) {
    if (severity === 'error') fail(message);
    else process.stderr.write(`${message.replace(': ', ': warning: ')}\n`);
  }
  const sources = chosen(plan.sources, options.only).flatMap((each) => settled(each, options));
  if (sources.length === 0)
    return process.exitCode ? undefined : fail(`${paths[0]}: There is no table to import.`);

  const imported = importSources(sources)(before);
  const after = options.propose
    ? (await import('../core/proposals/accept')).acceptAllProposals(imported)
    : imported;
  await writeOutput(options.out, changesBetween(stored?.files ?? new Map(), after.files));

  const outlines = outlinesByName(before);
  for (const source of sources) console.log(describe(source, outlines.get(source.name)));
  const keys = sources.flatMap(({ foreignKeys = [] }) => foreignKeys).length;
  const withKeys = keys > 0 ? ` with ${counted(keys, 'foreign key')}` : '';
  console.log(`Imported ${counted(sources.length, 'source')}${withKeys} into ${options.out}.`);
  if (options.propose)
    console.log(
      `Proposed ${counted(after.vault.tables.size - before.vault.tables.size, 'table')}.`,
    );
}

function filesAt(path: string, out: string): string[] {
  if (fileKind(basename(path)))
    throw new UsageError(`${path} is a file of a project, and no source. Copy it into ${out}.`);
  if (!existing(path).isDirectory()) return [path];
  const isInOutput = (file: string): boolean =>
    resolve(path) !== resolve(out) && resolve(file).startsWith(join(resolve(out), sep));
  const found = readdirSync(path, { recursive: true, encoding: 'utf8' })
    .filter(
      (file) => isSourceFile(file) && !file.split(sep).some((name) => SKIPPED_NAME.test(name)),
    )
    .map((file) => join(path, file))
    .filter((file) => !isInOutput(file) && !fileKind(basename(file)) && existing(file).isFile());
  if (found.length === 0) throw new InputError(`${path} holds no file that can be imported.`);
  return found.sort(byDeliveryName);
}

function readInput(path: string): InputFile {
  return { path: path.replaceAll(sep, '/'), bytes: readWithinLimit(path) };
}

function storedProject(root: string): Project | undefined {
  if (!existsSync(root) || findFiles(root, ['manifest', 'document']).length === 0) return undefined;
  const { files, unreadable } = readProjectFolder(root, { samples: true });
  const [problem] = unreadable.values();
  if (problem) throw new InputError(`${join(root, problem.file)}: ${problem.message}`);
  const project = openProject(files);
  const refusal = project.manifest.problems.find(({ code }) => code === 'newer-format');
  const broken = [...project.documents.values()].find(({ outline }) => !outline);
  if (refusal) throw new InputError(`${join(root, refusal.file)}: ${refusal.message}`);
  if (broken)
    throw new InputError(`${join(root, broken.file)}: This file is broken. Mend it first.`);
  return project;
}

function printSkipped(skipped: readonly Skipped[]): void {
  for (const [first, ...more] of groupBy(skipped, ({ file, kind }) => `${file} ${kind}`).values()) {
    const lines = more.map(({ line }) => line).join(', ');
    const what = lines
      ? `${first.kind}, here and in ${more.length > 1 ? 'lines' : 'line'} ${lines}`
      : first.excerpt;
    process.stderr.write(`${first.file}:${first.line}: skipped: ${what}\n`);
  }
}

function chosen(
  sources: readonly PlannedSource[],
  only: readonly string[] | undefined,
): readonly PlannedSource[] {
  if (!only) return sources;
  const isCalled = ({ name, table, schema }: PlannedSource, wanted: string): boolean =>
    [name, table, `${schema}.${table}`].some((each) => each.toLowerCase() === wanted.toLowerCase());
  const unknown = only.find((wanted) => !sources.some((source) => isCalled(source, wanted)));
  if (unknown === undefined)
    return sources.filter((source) => only.some((wanted) => isCalled(source, wanted)));
  const names = sources.map(({ name }) => name);
  const advice = suggestion(unknown, names, `They have ${listed(names) || 'none'}.`);
  throw new UsageError(`The files have no table or sheet ${quoted(unknown)}. ${advice}`);
}

/** Nothing when a question stays open: a wrong guess would change what the data says. */
function settled(
  source: PlannedSource,
  { dateOrder, decimalMark }: ImportOptions,
): PlannedSource[] {
  const stated = { xvw_date_order: dateOrder, xvw_decimal_mark: decimalMark };
  const { columns } = corrected(source, { answers: new Map(answersLike(source, stated)) });
  const open = columns.filter(isUnanswered).flatMap(({ question }) => question ?? []);
  for (const { doubt, choices } of open) {
    const options = choices.map(({ spelling: { xvw_date_order, xvw_decimal_mark } }) =>
      xvw_date_order ? `--date-order ${xvw_date_order}` : `--decimal-mark "${xvw_decimal_mark}"`,
    );
    fail(`${doubt} Add ${options.join(' or ')}.`);
  }
  return open.length > 0 ? [] : [{ ...source, columns }];
}

function describe({ name, columns, deliveries }: PlannedSource, outline?: Outline): string {
  const data =
    deliveries.length > 0 ? `, ${counted(deliveries.length, 'delivery', 'deliveries')}` : '';
  if (!outline) return `${name}: ${counted(columns.length, 'column')}${data}`;
  const { added, removed, retyped } = columnChanges(outline, columns);
  const lines = [
    ...added.map((column) => `added ${column.name} ${column.type}`),
    ...retyped.map(
      ({ field, column }) => `retyped ${field.name} from ${field.type} to ${column.type}`,
    ),
    ...removed.map((field) =>
      usualDeparture(outline, field) === 'remove'
        ? `removed ${field.name}`
        : `removed ${field.name} in the source; kept here, because the model uses it`,
    ),
  ];
  const state = lines.length > 0 ? 'changed' : 'same columns';
  return [`${name}: ${state}${data}`, ...lines].join('\n  ');
}
