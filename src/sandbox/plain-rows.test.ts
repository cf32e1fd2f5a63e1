import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openProject } from '../core/project/project';
import { name } from '../core/sql/fragment';
import { dvpd, field, hub, sat } from '../testing/dvpd-parts';
import { Database } from './database';
import type { Engine } from './engine';
import { keepDelivery } from './kept-delivery';
import { openEngine } from './node-engines';

let engine: Engine;
beforeAll(async () => {
  engine = await openEngine('duckdb');
});
afterAll(() => engine.close());

/** The outcome must be that of reading every cell. Gives it, and how many rows were not read. */
async function keptBothWays(text, types, spelling = {}) {
  const fields = Object.entries(types).map(([column, field_type]) =>
    field(column, column === 'id' ? 'a_hub' : 'a_sat', {}, { field_type, ...spelling }),
  );
  const absent = { field_name: 'absent', field_type: 'DATE', targets: [] };
  const document = dvpd([hub('a_hub'), sat('a_sat', 'a_hub')], [absent, ...fields]);
  const project = openProject(new Map([['pipelines/orders.dvpd.json', document]]));
  const place = { pipeline: project.vault.pipelines[0], table: name('kept') };
  const files = { delivery: { file: 'a.csv', text }, siblings: [] };
  const keep = (appendPlain) =>
    keepDelivery(
      new Database({ ...engine, appendPlain }, project),
      place,
      files,
      async () => {},
    ).then(
      async (read) => ({ ...read, stored: (await engine.query('FROM kept')).rows }),
      (error) => ({ error: error.message }),
    );
  let plain = 0;
  const outcome = await keep((target, run) => {
    plain += run.count;
    return engine.appendPlain(target, run);
  });
  expect(JSON.stringify(outcome)).toBe(JSON.stringify(await keep(undefined)));
  return { ...outcome, plain };
}

const filler = (row, count = 1110) => Array(count).fill(row);

// For each type: values that need no reading, then values that do.
const VALUES = {
  'VARCHAR(4)': [
    ['a', '', '""', ' ', ' a ', '"a,"', '"a\n"', '""""', '"\r\n"', '\\N', 'NULL', '#', 'é🙂', '\\'],
    ['abcde', '"abcde"', 'a\0', 'a"b', ' "a"', '"a" ', '🙂🙂🙂'],
  ],
  SMALLINT: [
    ['1', '-999', '007', '"12"', '""'],
    ['32768', '1.0', '1.5', ' 1', 'NULL', '1_0', '0x1'],
  ],
  BIGINT: [['-999999999999999999'], ['9223372036854775808']],
  'DECIMAL(6,4)': [
    ['1.5', '-0.0001', '99.9900', '00.10'],
    ['100', '1.00001', '1.', '"1,5"'],
  ],
  'DECIMAL(2,2)': [['0.25', '0'], ['1']],
  NUMERIC: [['1.25'], ['1e3']],
  REAL: [
    ['0.1', '16777217', '0.00', '1.100000000000000001'],
    ['-0', '-0.0', '1e99', 'NaN'],
  ],
  DOUBLE: [['0.30000000000000004', '999999999999999999.50'], ['inf']],
  DATE: [
    ['2024-02-29', '2000-02-29', '0001-01-01', '9999-12-31'],
    ['1900-02-29', '2023-02-29', '2024-04-31', '0000-01-01', '2024-01-01 10:00:00', 'epoch'],
  ],
  'TIMESTAMP(3)': [
    ['2024-01-31 23:59:59', '2024-01-31T00:00:00.120Z'],
    ['2024-01-31 24:00:00', '2024-01-31 00:00:00.1234', '2024-01-31 00:00:00+01:00'],
  ],
  TIMESTAMPTZ: [
    ['2024-01-31 23:59:59.123456-05:30', '2024-01-31T00:00:00Z'],
    ['2024-01-31 00:00:00', '2024-01-31 00:00:00.1234567Z'],
  ],
  TIME: [['23:59:59.50'], ['24:00:00']],
  BOOLEAN: [
    ['True', 'false', '0', '1'],
    ['ja', '2'],
  ],
  UUID: [['A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11'], ['a0eebc999c0b4ef8bb6d6bb9bd380a11']],
  VARBINARY: [[''], ['0aff']],
  JSON: [[''], ['{', 'null']],
};

it.each(Object.entries(VALUES))(
  'DuckDB reads plain rows of %s as we do',
  async (type, [plain, others]) => {
    const row = (value) => `k,x,${value}`;
    const lines = [
      'id,unused,value',
      ...filler(row('')),
      ...plain.map(row),
      ...others.flatMap((value) => [...filler(row('')), row(value)]),
    ];
    const kept = await keptBothWays(lines.join('\r\n'), { value: type, id: 'TEXT' });
    expect(kept.plain).toBe(1011 * (others.length + 1) + 99 + plain.length);
  },
);

it('a decimal mark counts for plain rows too, whether it is stated or shown', async () => {
  const types = { id: 'TEXT', value: 'DECIMAL(9,3)' };
  const text = (first) => ['id;value', first, ...filler('k;1.234'), 'k;1'].join('\n');
  const shown = await keptBothWays(text('k;1.234\nk;1.5'), types);
  expect([shown.stored[500][2], shown.plain > 0]).toEqual(['1.234', true]);
  expect((await keptBothWays(text('k;1,5'), types)).stored[500][2]).toBe('1234.000');
  const stated = await keptBothWays(text('k;1'), types, { xvw_decimal_mark: ',' });
  expect(stated.stored[500][2]).toBe('1234.000');
  expect((await keptBothWays(text('k;1'), types)).error).toMatch('can mean 1.234 or 1234');
});

it('odd rows among plain ones are skipped or refused at their line', async () => {
  const odd = [
    '',
    ',',
    ' ,"\n"',
    'id,value',
    '"id",value',
    'a',
    'a,b,c',
    '"a,b',
    'Total,3',
    '\uFEFFa,b',
  ];
  const rows = fc.array(fc.tuple(fc.constantFrom(0, 99, 1110), fc.constantFrom(...odd)), {
    minLength: 1,
    maxLength: 2,
  });
  const property = fc.asyncProperty(
    rows,
    fc.constantFrom(',', ';', '\t', '|'),
    async (parts, mark) => {
      const lines = parts.flatMap(([count, row]) => [...filler('k,"v\n"', count), row]);
      const text = `${['id,value', ...lines].join('\n')}\n`.replaceAll(',', mark);
      await keptBothWays(text, { id: 'TEXT', value: 'TEXT' });
    },
  );
  const examples = odd.flatMap((row) => [
    [[[1110, row]], ','],
    [
      [
        [99, row],
        [1110, 'z,z'],
      ],
      ',',
    ],
    [
      [
        [1110, row],
        [1, 'z,z'],
      ],
      ',',
    ],
  ]);
  await fc.assert(property, { seed: 3, numRuns: 50, examples });
});
