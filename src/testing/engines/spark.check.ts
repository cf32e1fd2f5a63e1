import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadScript, projectScripts, setLoadDate } from '../../core/generate/scripts';
import { openEngine } from '../../sandbox/node-engines';
import { derivedProject } from '../derived-cases';
import { INSERT_ONLY_CASES, UPDATING_CASES } from '../dialect-cases';
import { changeFeed, FEED_FIELDS, projectOf, salePipeline, TestVault } from '../test-vault';
import { mirrorLoadCases } from './mirror';
import { commandsOf, deliver, expectSameLoads } from './parity';
import { openSpark } from './spark-engine';

let postgres: Awaited<ReturnType<typeof openEngine>>;
let spark: ReturnType<typeof openSpark>;
beforeAll(async () => {
  spark = openSpark();
  postgres = await openEngine('postgres');
});
afterAll(() => Promise.all([postgres.close(), spark.close()]));

it.each(Object.entries(INSERT_ONLY_CASES))("gives PostgreSQL's rows for %s", async (_, each) => {
  await expectSameLoads(postgres, spark, each);
});

mirrorLoadCases(() => ({ postgres, other: spark }));

it('completes a load that failed after any of its writes', async () => {
  const document = salePipeline(FEED_FIELDS, {}, changeFeed('active'));
  // The failed run's load date stays in its rows, so only the order of the versions is compared.
  const history = `SELECT concat_ws(' ', hk_bought, CAST(dv_is_deleted AS INT),
      rank() OVER (PARTITION BY hk_bought ORDER BY dv_valid_from))
    FROM vault.active_history JOIN vault.bought USING (hk_bought)
    UNION ALL SELECT reason FROM vault_meta.rejects`;
  const deliveries = [
    [
      ['a', 1, 1, 'I'],
      ['b', 1, 1, 'I'],
    ],
  ];
  const project = projectOf(document);
  const [pipeline] = project.vault.pipelines;
  const commands = commandsOf(loadScript(pipeline, 'spark'));
  const writes = [...commands.keys()].filter((at) =>
    /^INSERT \w+ vault(\.|_meta\.\w+_sequence)/.test(commands[at]),
  );
  expect(writes).toHaveLength(5);
  for (const last of writes) {
    await expectSameLoads(postgres, spark, { document, deliveries });
    const vault = new TestVault(postgres, project);
    await vault.load(
      [
        ['a', 2, 2, 'U'],
        ['a', 1, 3, 'U'],
      ],
      { date: '2024-04-01' },
    );
    await deliver(postgres, spark, pipeline);
    await spark.run(setLoadDate('spark', '2024-04-01'));
    await spark.run(commands.slice(0, last + 1).join(';\n'));
    await spark.run(setLoadDate('spark', '2024-04-02'));
    await spark.run(loadScript(pipeline, 'spark'));
    expect((await spark.query(history)).flat().sort(), commands[last]).toEqual(
      (await vault.column(history)).sort(),
    );
  }
});

it.each(Object.entries({ ...INSERT_ONLY_CASES, ...UPDATING_CASES }))(
  "parses Databricks' scripts for %s",
  async (_, { document, derived, profile }) => {
    const scripts = [
      ...projectScripts(derivedProject(document, derived, profile), 'databricks').values(),
    ];
    expect(scripts.length).toBeGreaterThanOrEqual(derived ? 4 : 2);
    for (const script of scripts) await spark.parse(script);
  },
);
