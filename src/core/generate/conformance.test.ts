import { describe, expect, it } from 'vitest';
import { conformanceSet } from '../../testing/shared-data';
import { onEachEngine, TestVault } from '../../testing/test-vault';
import { openProject } from '../project/project';
import { parseDataType } from '../sql/data-type';
import { sourceColumns } from './names';
import { mostScriptBytes } from './script-limits';
import { loadScript } from './scripts';
import { sqlProblems } from './sql-problems';

const { folder, accepted, profiles } = conformanceSet();
const documents = accepted.map(([file, text]) => {
  const project = openProject(new Map([...profiles, [file, text]]));
  return { file, project, pipeline: project.documents.get(file).pipeline };
});
const isRefused = ({ pipeline }) => sqlProblems(pipeline, 'postgres').length > 0;

function sampleValue(field, row) {
  const samples = {
    date: `2024-01-0${row}`,
    time: `10:00:0${row}`,
    timestamp: `2024-01-0${row} 00:00:00`,
    boolean: String(row === 1),
    binary: null,
  };
  const { kind } = parseDataType(field.type);
  return kind in samples ? samples[kind] : String(row);
}

describe.skipIf(!folder)('the conformance documents', () => {
  it('are refused only for malformed types and for profiles that cannot be produced', () => {
    const codes = documents.filter(isRefused).map(({ file, pipeline }) => {
      const found = new Set(sqlProblems(pipeline, 'postgres').map(({ code }) => code));
      return `${file.slice(0, 5)} ${[...found]}`;
    });
    expect(codes).toMatchInlineSnapshot(`
      [
        "t0091 unusable-profile",
        "t0620 bad-type",
        "t0627 bad-type",
        "t0682 bad-type",
        "t0683 bad-type",
        "t0686 bad-type",
        "t0720 bad-type",
        "t0727 bad-type",
        "t0782 bad-type",
        "t0783 bad-type",
        "t0786 bad-type",
        "t1051 bad-type",
        "t1091 unusable-profile",
        "t1092 bad-type",
      ]
    `);
  });

  it('give scripts well below the size that decides whether one is measured', () => {
    for (const { file, pipeline } of documents) {
      if (sqlProblems(pipeline, 'bigquery').length > 0) continue;
      expect(2 * loadScript(pipeline, 'bigquery').length, file).toBeLessThan(
        mostScriptBytes(pipeline),
      );
    }
  });

  onEachEngine((engine) => {
    it.each(documents.filter((each) => !isRefused(each)))(
      '$file loads rows, and nothing the second time',
      async ({ project, pipeline }) => {
        const vault = await TestVault.open(engine(), project);
        const fields = [...sourceColumns(pipeline).keys()];
        const rows = [1, 2].map((row) => fields.map((field) => sampleValue(field, row)));
        await vault.load(rows);
        await vault.load(rows);
        const log = await vault.rows(
          'SELECT table_name, rows_inserted, rows_rejected FROM vault_meta.loads ORDER BY load_id',
        );
        const tables = pipeline.tables.filter((table) => !table.isStructural);
        expect(log).toHaveLength(2 * tables.length);
        const counts = await vault.rows(
          tables.map(({ id }) => `SELECT '${id}', count(*) FROM ${id}`).join(' UNION ALL '),
        );
        for (const { id, stereotype, compareCriteria } of tables) {
          const [first, second] = log.filter(([name]) => name === id).map((row) => row.map(Number));
          expect(first[1] + first[2], id).toBeGreaterThan(0);
          if (compareCriteria !== 'none') expect(second[1], id).toBe(0);
          const ghosts = stereotype === 'ref' ? 0 : 2;
          expect(counts).toContainEqual([id, String(first[1] + second[1] + ghosts)]);
        }
      },
    );
  });
});
