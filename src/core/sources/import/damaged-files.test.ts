import fc from 'fast-check';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, it } from 'vitest';
import { damagedBytes, mutationRuns } from '../../../testing/damage';
import { planFor } from '../../../testing/imports';
import { SCRIPTS } from '../../../testing/schema-scripts';
import { workbook } from '../../../testing/workbook';
import { importSources } from '../../edits/import-sources';
import { newProject } from '../../edits/settings';
import { isError } from '../../problem';

const BOOK = workbook({
  A: [
    ['id', 'day', 'sum', 'zip'],
    [1, { serialDate: 45000 }, 1.5, { number: 501, format: 'zip' }],
  ],
});
const SHEET = 'xl/worksheets/sheet1.xml';
const STYLES = 'xl/styles.xml';
const PARQUET = parquetWriteBuffer({
  columnData: [
    { name: 'id', data: [1, 2, 3], type: 'INT32' },
    { name: 'name', data: ['a', null, 'a'], type: 'STRING' },
  ],
});

const SEEDS = [
  ...Object.entries(SCRIPTS).map(([name, text]) => [`${name}.sql`, strToU8(text)]),
  ['a.json', strToU8('[{"id": 1, "a": {"b": [1.5, {"c": "x"}]}}, {"id": 2, "a": null}]')],
  ['a.csv', strToU8('id;day;sum\n1;01.02.2024;"1,5"\n2;;3\n')],
  ['result', strToU8('oracle:column,S,T,A,1,"NUMBER(9,2)",NO\noracle:foreign,S,T,A,1,K,,S,T,A\n')],
  ['a.xlsx', BOOK],
  ['sheet.xlsx', unzipSync(BOOK)[SHEET], (xml) => zipSync({ ...unzipSync(BOOK), [SHEET]: xml })],
  ['styles.xlsx', unzipSync(BOOK)[STYLES], (xml) => zipSync({ ...unzipSync(BOOK), [STYLES]: xml })],
  ['a.parquet', new Uint8Array(PARQUET)],
];

it.each(SEEDS)(
  '%s, when damaged, gives valid sources or says why not',
  async (path, bytes, pack = (b) => b) => {
    const property = fc.asyncProperty(damagedBytes(bytes), async (damaged) => {
      const plan = await planFor({ [path]: pack(damaged) });
      expect(plan.sources.length + plan.remarks.length).toBeGreaterThan(0);
      for (const { message } of plan.remarks) expect(message.startsWith(path)).toBe(true);
      const { documents } = importSources(plan.sources)(newProject('Test'));
      const errors = [...documents.values()].flatMap(({ problems }) => problems.filter(isError));
      expect(errors.filter(({ code }) => code !== 'no-tables')).toEqual([]);
    });
    await fc.assert(property, mutationRuns(path.endsWith('.parquet') ? 600 : 120));
  },
);

it.each([
  '(',
  "'",
  "\\'",
  '"',
  '[',
  '/*',
  '$a',
  '$a$ $b$',
  'CREATE TABLE t (',
  'CREATE ',
  ' ',
  '\n',
  'a.',
  'BEGIN ',
])('a long run of %j ends with an answer', async (piece) => {
  const plan = await planFor({
    'a.sql': `CREATE TABLE a (b int ${piece.repeat(300_000 / piece.length)}`,
  });
  expect(plan.remarks[0].message).toMatch(/^a.sql:1: /);
});

it.each(['a.csv', 'a.sql', 'a.json', 'pasted'])(
  '%s with conflict markers is refused',
  async (path) => {
    const plan = await planFor({ [path]: 'id\n<<<<<<< HEAD\r\n1\n=======\n2\n>>>>>>> theirs\n' });
    expect(plan.sources).toEqual([]);
    expect(plan.remarks[0].message).toMatch(
      `${path}:2: This file has git conflict markers. Finish`,
    );
  },
);
