import { fileURLToPath } from 'node:url';
import { openProject } from '../core/project/project';
import { inLoadOrder, sampleDeliveries, withQueryRuns } from '../sandbox/deliveries';
import { Sandbox } from '../sandbox/sandbox';
import { readFolder } from './shared-data';

export function exampleFiles(name) {
  return new Map(readFolder(fileURLToPath(new URL(`../../examples/${name}`, import.meta.url))));
}

function samplesOf(project) {
  const { files, vault } = project;
  const samples = vault.pipelines.flatMap(({ name }) => sampleDeliveries(files, name));
  return withQueryRuns(project, 'duckdb', inLoadOrder(samples));
}

/** Takes every schema out of a used engine, which is quicker than starting another. */
export async function emptied(engine) {
  const { rows } = await engine.query(`SELECT DISTINCT schema_name FROM information_schema.schemata
    WHERE schema_name NOT IN ('main', 'public', 'information_schema') AND schema_name NOT LIKE 'pg_%'`);
  for (const [schema] of rows) await engine.run(`DROP SCHEMA "${schema}" CASCADE`);
  return engine;
}

/** A sandbox with the deliveries loaded: by default the samples among the files. */
export async function loadedSandbox(engine, files, deliveriesOf = samplesOf) {
  const project = openProject(files);
  const sandbox = await Sandbox.open(await emptied(engine), project);
  const reports = [];
  for (const delivery of deliveriesOf(project)) reports.push(await sandbox.load(delivery));
  const rows = async (query) => (await engine.query(query)).rows;
  return { project, sandbox, reports, rows };
}

/** The findings of each check that fails, by its id. */
export async function failedChecks(sandbox) {
  const failed = (await sandbox.check()).filter(({ findings }) => findings.length > 0);
  return Object.fromEntries(failed.map(({ id, findings }) => [id, findings]));
}
