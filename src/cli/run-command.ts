import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { byCodePoint } from '../core/collections';
import { loadablePipelines } from '../core/generate/loadable-pipelines';
import { InputError } from '../core/problem';
import { SKIPPED_NAME } from '../core/project/decode';
import { openProject, type Project } from '../core/project/project';
import { projectProblems } from '../core/project/project-problems';
import { sourceQueryOf } from '../core/staging/source-query';
import {
  type Delivery,
  inLoadOrder,
  inventedDeliveries,
  withQueryRuns,
} from '../sandbox/deliveries';
import type { EngineName } from '../sandbox/engine';
import { openEngine } from '../sandbox/node-engines';
import type { LoadReport } from '../sandbox/reports';
import { matchSamples } from '../sandbox/sample-layouts';
import { Sandbox } from '../sandbox/sandbox';
import { EXIT, UsageError } from './outcome';
import { oneLine, printProblems } from './print-problems';
import { existing, readFiles, readProjectFolder } from './read-folder';
import { type RunSummary, summaryJson, summaryText } from './run-summary';

interface RunOptions {
  readonly samples?: string;
  readonly engine: EngineName;
  readonly generate?: boolean;
  readonly json?: boolean;
}

export async function run(root: string, options: RunOptions): Promise<void> {
  const folder = readProjectFolder(root);
  const project = openProject(folder.files);
  const errors = projectProblems(project, options.engine).filter(
    ({ severity }) => severity === 'error',
  );
  printProblems(folder, errors);
  const deliveries = withQueryRuns(project, options.engine, findDeliveries(project, root, options));

  const engine = await openEngine(options.engine);
  try {
    const sandbox = await Sandbox.open(engine, project);
    const { loads, failures } = await loadEach(sandbox, deliveries);
    const checks = await sandbox.check();
    const summary: RunSummary = { loads, failures, checks, counts: await sandbox.counts('round') };
    if (failures.length > 0 || checks.some(({ findings }) => findings.length > 0)) {
      process.exitCode = EXIT.problems;
    }
    const passed = !process.exitCode;
    console.log(options.json ? summaryJson(summary, options.engine, passed) : summaryText(summary));
  } finally {
    await engine.close();
  }
}

function say(line: string): void {
  process.stderr.write(`${oneLine(line)}\n`);
}

/** A delivery that fails stops the later ones of its source, and no others. */
async function loadEach(
  sandbox: Sandbox,
  deliveries: readonly Delivery[],
): Promise<Pick<RunSummary, 'loads' | 'failures'>> {
  const loads: LoadReport[] = [];
  const failures: RunSummary['failures'][number][] = [];
  for (const delivery of deliveries) {
    const { pipeline, file } = delivery;
    if (failures.some((failure) => failure.pipeline === pipeline)) continue;
    const siblings = deliveries.filter((each) => each.pipeline === pipeline && each !== delivery);
    try {
      const report = await sandbox.load(delivery, siblings);
      loads.push(report);
      for (const { line, column, field, message } of report.misfits) {
        say(`${file}:${line}:${column}: warning: ${field}: ${message} The row is in the rejects.`);
      }
      const unlisted = report.misfitCount - report.misfits.length;
      if (unlisted > 0) say(`${file}: warning: ${unlisted} more values do not fit.`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      failures.push({ pipeline, file, message: error.message });
      say(error.message);
    }
  }
  return { loads, failures };
}

function findDeliveries(project: Project, root: string, options: RunOptions): Delivery[] {
  const pipelines = loadablePipelines(project, options.engine).filter(
    (each) => !sourceQueryOf(each),
  );
  if (pipelines.length === 0) throw new InputError(`${root} has no pipeline that can be loaded.`);
  const home = options.samples ?? join(root, 'samples');
  if (options.samples && !existing(home).isDirectory()) {
    throw new UsageError(`${home} is a file. Name a folder.`);
  }
  const names = [...project.documents.values()].flatMap(({ outline }) => outline?.name ?? []);
  const { matches, strays } = matchSamples(csvPaths(home, 1), names);
  for (const path of strays) say(`${join(home, path)}: warning: No pipeline has this name.`);
  if (options.samples && matches.length === 0) {
    throw new InputError(
      `${home} has no <pipeline>/<delivery>.csv and no <delivery>/<pipeline>.csv of this project.`,
    );
  }

  const loadable = matches.filter((match) => pipelines.some(({ name }) => name === match.pipeline));
  const { files, unreadable } = readFiles(
    home,
    loadable.map(({ path }) => path),
  );
  for (const [path, { message }] of unreadable)
    throw new InputError(`${join(home, path)}: ${message}`);
  const samples = loadable.map(({ path, pipeline, name }) => ({
    pipeline,
    name,
    file: join(home, path),
    text: files.get(path) ?? '',
  }));
  const bare = pipelines.filter(({ name }) => !samples.some(({ pipeline }) => pipeline === name));
  if (options.generate || samples.length === 0) {
    return inLoadOrder([...samples, ...bare.flatMap(inventedDeliveries)]);
  }
  for (const { name } of bare)
    say(`warning: ${name} has no sample. --generate would invent rows for it.`);
  return inLoadOrder(samples);
}

function csvPaths(folder: string, depth: number): string[] {
  const isFolder = (path: string): boolean =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (!isFolder(folder)) return [];
  return readdirSync(folder)
    .filter((name) => !SKIPPED_NAME.test(name))
    .sort(byCodePoint)
    .flatMap((name) => {
      if (!isFolder(join(folder, name))) return /\.csv$/i.test(name) ? name : [];
      return depth > 0
        ? csvPaths(join(folder, name), depth - 1).map((path) => `${name}/${path}`)
        : [];
    });
}
