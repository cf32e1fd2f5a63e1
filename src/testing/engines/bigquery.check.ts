import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadScript } from '../../core/generate/scripts';
import { openEngine } from '../../sandbox/node-engines';
import { INSERT_ONLY_CASES, UPDATING_CASES } from '../dialect-cases';
import { mirrorLoadCases } from './mirror';
import { expectSameLoads } from './parity';
import { openZetaSql } from './zetasql-engine';

let postgres: Awaited<ReturnType<typeof openEngine>>;
let zetaSql: Awaited<ReturnType<typeof openZetaSql>>;
beforeAll(async () => {
  [postgres, zetaSql] = await Promise.all([openEngine('postgres'), openZetaSql()]);
});
afterAll(() => Promise.all([postgres.close(), zetaSql.close()]));

it.each(Object.entries({ ...INSERT_ONLY_CASES, ...UPDATING_CASES }))(
  "gives PostgreSQL's rows for %s, and refuses the same load date again",
  async (_, each) => {
    const { vault } = await expectSameLoads(postgres, zetaSql, each);
    await expect(zetaSql.run(loadScript(vault.pipelines[0], 'bigquery'))).rejects.toThrow(
      'not after the last one',
    );
  },
);

// BigQuery has one size of integer and one of float, so these values fit there.
mirrorLoadCases(() => ({ postgres, other: zetaSql }), /TEXT as REAL|BIGINT as INTEGER/);
