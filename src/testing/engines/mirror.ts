import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, describe, expect, vi } from 'vitest';
import { ddlScript } from '../../core/generate/scripts';
import { isError } from '../../core/problem';
import { projectProblems } from '../../core/project/project-problems';
import * as testVault from '../test-vault';
import { expectSameVault, repeatLoad } from './parity';

/** The files with the load cases, each with the tests that are taken from it. */
const LOAD_CASES = {
  'core/generate/hashing': /./,
  'core/generate/satellites': /./,
  'core/generate/relations': /./,
  'core/generate/scripts': /./,
  'sandbox/key-modes': /> natural keys >/,
};
const MIRRORED = 'with the rows of PostgreSQL';
const REFUSALS = ['needs-update', 'bad-name'];

/**
 * Declares the load cases once more. Each runs on PostgreSQL with its own expectations, while the
 * other engine repeats every load, has to stop where PostgreSQL stops, and ends with the same rows.
 * `differing` matches the tests in which the engine is documented to differ.
 */
export function mirrorLoadCases(engines: () => { postgres; other }, differing?: RegExp) {
  const { TestVault } = testVault;
  const { open } = TestVault;
  const { load } = TestVault.prototype;
  let project: unknown;
  let isLoading = false;

  async function compare() {
    const compared = project;
    project = undefined;
    if (compared) await expectSameVault(engines().postgres, engines().other, compared);
  }

  async function mirrored(step) {
    isLoading = true;
    try {
      return await step();
    } finally {
      isLoading = false;
    }
  }

  function watch({ skip }) {
    const { postgres, other } = engines();
    const leave = (reason) => {
      project = undefined;
      skip(reason);
    };
    vi.spyOn(TestVault, 'open').mockImplementation(async (engine, opened) => {
      await compare();
      const errors = projectProblems(opened, other.dialect).filter(isError);
      if (errors.length > 0) {
        expect(REFUSALS).toEqual(
          expect.arrayContaining([...new Set(errors.map((each) => each.code))]),
        );
        leave(`refused: ${errors[0].code}`);
      }
      await other.empty();
      await other.run(ddlScript(opened, other.dialect));
      project = opened;
      return mirrored(() => open(engine, opened));
    });
    vi.spyOn(TestVault.prototype, 'load').mockImplementation(async function (rows, options = {}) {
      const stop = await mirrored(() => load.call(this, rows, options)).catch((error) => error);
      const pipeline = this.project.vault.pipelines[options.pipeline ?? 0];
      const [date] = await this.column('SHOW vaultwright.load_date');
      const repeated = repeatLoad(postgres, other, pipeline, date);
      if (!stop) return repeated;
      const message = /The load of .*/.exec(stop.message)?.[0];
      const otherStop = await repeated.catch((error) => error);
      // Thrown here, a failure would pass for the stop that the test expects.
      expect.soft(otherStop?.message).toContain(message);
      // A load that is stopped uses up a number of PostgreSQL's sequence, and none of a table's.
      await this.rows(`SELECT setval('vault_meta.load_ids', coalesce(max(load_id), 0) + 1, false)
        FROM vault_meta.loads`);
      throw stop;
    });
    const run = postgres.run.bind(postgres);
    vi.spyOn(postgres, 'run').mockImplementation(async (script) => {
      if (!isLoading && project) {
        if (script !== ddlScript(project, 'postgres')) leave('runs SQL of its own');
        await other.run(ddlScript(project, other.dialect));
      }
      return run(script);
    });
  }

  vi.doMock('../test-vault', () => ({
    ...testVault,
    onEachEngine: (declare) => describe(MIRRORED, () => declare(() => engines().postgres)),
  }));
  describe.each(Object.entries(LOAD_CASES))('%s', async (file, wanted) => {
    beforeEach((context) => {
      const name = context.task.fullTestName;
      context.skip(!name.includes(MIRRORED) || !wanted.test(name), 'no load case');
      context.skip(differing?.test(name) ?? false, 'differs as documented');
      watch(context);
    });
    afterEach(async () => {
      vi.restoreAllMocks();
      await compare();
    });
    await import(fileURLToPath(new URL(`../../${file}.test.ts`, import.meta.url)));
  });
}
