import { expect, it } from 'vitest';
import { loadablePipelines } from '../../core/generate/loadable-pipelines';
import { ddlScript } from '../../core/generate/scripts';
import { openProject } from '../../core/project/project';
import { inLoadOrder } from '../../sandbox/deliveries';
import { openEngine } from '../../sandbox/node-engines';
import { matchSamples } from '../../sandbox/sample-layouts';
import { Sandbox } from '../../sandbox/sandbox';
import { exampleFiles } from '../sandbox-runs';
import { readFolder, sharedFolder } from '../shared-data';
import { expectSameVault, repeatLoad } from './parity';
import { openSpark } from './spark-engine';

const folder = sharedFolder('willibald');

it.skipIf(!folder)(
  "gives PostgreSQL's rows for the insert-only Willibald vault on Spark",
  async () => {
    // One reference table is end-dated, which takes an update. Here it equals its last delivery.
    const files = [...exampleFiles('willibald')].map(([path, text]) => [
      path,
      text.replace('"is_enddated": true', '"is_enddated": false'),
    ]);
    const project = openProject(new Map(files));
    expect(loadablePipelines(project, 'spark')).toHaveLength(project.documents.size);
    const pipelines = new Map(project.vault.pipelines.map((pipeline) => [pipeline.name, pipeline]));
    const texts = new Map(readFolder(folder).filter(([path]) => path.endsWith('.csv')));
    const { matches } = matchSamples([...texts.keys()], [...pipelines.keys()]);
    const deliveries = inLoadOrder(
      matches.map(({ path, ...each }) => ({ ...each, file: path, text: texts.get(path) })),
    );

    const spark = openSpark();
    const postgres = await openEngine('postgres');
    try {
      const sandbox = await Sandbox.open(postgres, project);
      await spark.run(ddlScript(project, 'spark'));
      for (const delivery of deliveries) {
        await sandbox.load(delivery);
        const [[date]] = (await postgres.query('SELECT max(load_date) FROM vault_meta.loads')).rows;
        await repeatLoad(postgres, spark, pipelines.get(delivery.pipeline), date);
      }
      expect(await expectSameVault(postgres, spark, project)).toBeGreaterThan(50_000);
    } finally {
      await Promise.all([postgres.close(), spark.close()]);
    }
  },
);
