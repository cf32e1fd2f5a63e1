import { refreshedTables, refreshScript } from '../core/generate/scripts';
import { withChanges } from '../core/project/project';
import { fullExtract, hubOf, pipelineOf, projectOf, satelliteOf } from './test-vault';

export const DAILY = { every: 'day', start: '2024-01-01' };

export function withDerived(project, derived_tables) {
  const manifest = JSON.parse(project.files.get('vaultwright.json') ?? '{}');
  const text = JSON.stringify({ ...manifest, derived_tables });
  return withChanges(project, [['vaultwright.json', text]]);
}

export const derivedProject = (documents, derived, profile) =>
  withDerived(projectOf(documents, profile), derived ?? []);

export async function refreshAll({ engine, project }) {
  for (const table of refreshedTables(project, engine.dialect))
    await engine.run(refreshScript(project, table, engine.dialect));
}

/** Full extracts of the hub `customer` into one satellite, which the pipeline is named after. */
export function customerSource(name, columns, settings = {}) {
  const content = columns.map((column) => [column, ['VARCHAR(10)', name]]);
  return pipelineOf(
    { customer: ['VARCHAR(10)', 'customer'], ...Object.fromEntries(content) },
    [hubOf('customer'), satelliteOf(name, 'customer', settings)],
    { pipeline_name: name, ...fullExtract(name) },
  );
}

const inVault = (choice) =>
  typeof choice === 'string'
    ? { table: `vault.${choice}` }
    : { ...choice, table: `vault.${choice.table}` };

export const pitOf = (parent, satellites, snapshots = DAILY) => ({
  kind: 'pit',
  name: 'pit',
  parent: `vault.${parent}`,
  satellites: satellites.map((each) => `vault.${each}`),
  snapshots,
});

export const dimensionOf = (type, parent, satellites) => ({
  kind: 'dimension',
  type,
  name: `dim${type}`,
  parent: `vault.${parent}`,
  satellites: satellites.map(inVault),
});

/** Each step is `[link, from, to]`. */
export const bridgeOf = (...steps) => ({
  kind: 'bridge',
  name: 'bridge',
  path: steps.map(([link, from, to]) => ({ link: `vault.${link}`, from, to })),
  snapshots: DAILY,
});

export const factOf = (source, satellites, dimensions = []) => ({
  kind: 'fact',
  name: 'fact',
  source,
  satellites: satellites.map(inVault),
  dimensions: dimensions.map((each) => `mart.${each}`),
});
