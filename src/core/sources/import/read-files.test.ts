import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { columnsOf, foreignKeysOf, imported, planFor, samplesIn } from '../../../testing/imports';
import { workbook } from '../../../testing/workbook';

const messages = ({ remarks }) => remarks.map(({ message }) => message);

describe('text files', () => {
  const script = '\uFEFFCREATE TABLE Städte (größe int)';
  it.each([
    ['little', Buffer.from(script, 'utf16le')],
    ['big', Buffer.from(script, 'utf16le').swap16()],
  ])('are read as %s-endian UTF-16 by their byte-order mark', async (_, bytes) => {
    expect(columnsOf(await planFor({ 'a.sql': bytes }))).toEqual({ städte: 'größe INTEGER' });
  });

  it('are refused one by one', async () => {
    const plan = await planFor({ 'a.csv': Buffer.from('ä,b\n1,2', 'latin1'), 'b.csv': 'x,y\n1,2' });
    expect(messages(plan)).toEqual([expect.stringMatching(/^a.csv: This file is not UTF-8/)]);
    expect(columnsOf(plan)).toEqual({ b: 'x BIGINT, y BIGINT' });
  });

  it('must hold one table', async () => {
    const plan = await planFor({ 'a.csv': 'x,y\n1,2\n\nx,y\n3,4' });
    expect(messages(plan)).toEqual([
      expect.stringMatching(/^a.csv:4: This row repeats the header/),
    ]);
  });
});

describe('deliveries', () => {
  const [one, two] = ['id,v\n1,5\n', 'id,v\n1,x\n'];
  it.each([
    ['day-10/Item.csv', 'day-2/item.csv', ['item/day-2', 'item/day-10']],
    ['item_2025-03-02.csv', 'item_2025-03-01.csv', ['item/2025-03-01', 'item/2025-03-02']],
    ['item/20250302.csv', 'item/20250301.csv', ['item/20250301', 'item/20250302']],
    ['item_2.csv', 'item_1.csv', ['item/1', 'item/2']],
  ])('%s comes after %s, and both decide the types', async (later, earlier, stems) => {
    const files = { [later]: two, [earlier]: one };
    expect(columnsOf(await planFor(files))).toEqual({ item: 'id BIGINT, v VARCHAR(255)' });
    expect(samplesIn(await imported(files))).toEqual({
      [`samples/${stems[0]}.csv`]: one,
      [`samples/${stems[1]}.csv`]: two,
    });
  });

  it('of one name with other columns are separate sources', async () => {
    const plan = await planFor({ 'crm/user.csv': 'a,b\n1,2', 'shop/user.csv': 'c,d\n1,2' });
    expect(Object.keys(columnsOf(plan))).toEqual(['crm_user', 'shop_user']);
  });

  it('become the samples of a schema, whose types widen only where they must', async () => {
    const plan = await planFor({
      'a.sql': 'CREATE TABLE OrderLine (Id smallint PRIMARY KEY, Note varchar(2), Day date)',
      'orderline.csv': 'id,note,day\n1,long,01/02/2024',
    });
    expect(columnsOf(plan)).toEqual({ order_line: 'Id SMALLINT, Note VARCHAR(255), Day DATE' });
    expect(plan.sources[0].deliveries).toHaveLength(1);
  });

  it('offer the type of each answer to an open question', async () => {
    const { sources } = await planFor({ 'a.csv': 'id,day\n1,01/02/2024' });
    expect(sources[0].columns[1].question.choices.map(({ type }) => type)).toEqual([
      'DATE',
      'DATE',
    ]);
  });
});

describe('JSON', () => {
  const orders = [
    '{"id": 9007199254740993, "zip": "12345", "rate": 1.234, "to": {"city": "Bonn"}, "lines": [{"sku": "a", "tags": ["x", "y"]}]}',
    '{"id": 2, "zip": null, "rate": 1e-2, "to": null, "lines": [], "day": "2024-02-01"}',
  ];

  it.each([
    ['orders.json', `[${orders}]`],
    ['orders.jsonl', `${orders.join('\r\n')}\r\n\r\n`],
    ['orders.json', orders.join('\n')],
    ['orders.json', `{"data": [${orders}]}`],
  ])('in %s is flattened, with arrays as child sources and no digit lost', async (path, text) => {
    const plan = await planFor({ [path]: text });
    expect(columnsOf(plan).orders).toBe(
      'id BIGINT, zip VARCHAR(255), rate DECIMAL(18,4), to_city VARCHAR(255), day DATE',
    );
    expect(foreignKeysOf(plan)).toEqual([
      'orders_lines.orders_id → orders.id',
      'orders_lines_tags.orders_id,orders_lines_position → orders_lines.orders_id,position',
    ]);
    expect(Object.values(samplesIn(await imported({ [path]: text })))).toEqual([
      'id,zip,rate,to_city,day\n9007199254740993,12345,1.234,Bonn,\n2,,0.01,,2024-02-01\n',
      'orders_id,position,sku\n9007199254740993,1,a\n',
      'orders_id,orders_lines_position,position,value\n9007199254740993,1,1,x\n9007199254740993,1,2,y\n',
    ]);
  });

  it('numbers the rows of a parent that has no key, and keeps clashing names apart', async () => {
    const project = await imported({
      'a.json': '[{"a_b": 1, "a": {"b": 2}, "A_B": 3, "list": [7]}]',
    });
    expect(Object.values(samplesIn(project))).toEqual([
      'row_number,a_b,a_b_2,A_B_3\n1,1,2,3\n',
      'a_row_number,position,value\n1,1,7\n',
    ]);
  });

  it('takes records that would be mistakes in a typed file', async () => {
    const text =
      '[{"2024": "a", "n": "none", "m": "none"}, {"2024": "b", "n": 1, "m": 1}, {"2024": "total", "n": 1, "m": 1}]';
    const plan = await planFor({ 'a.json': text });
    expect([plan.remarks, plan.sources.length]).toEqual([[], 1]);
  });

  it.each([
    ['{"a": 1}\n{"a": }', /^a.json:2:7: This is no valid JSON/],
    ['[{"a": 1, "a": 2}]', /^a.json:1:11: This object has "a" twice/],
    ['[]', /^a.json:1: "a" has no records/],
    ['['.repeat(100_000), /^a.json:1:101: This is nested deeper than the limit/],
    [JSON.stringify({ ...Array(5000).fill(1) }), /more than 4,096 columns/],
  ])('is refused with its place and cause (%#)', async (text, message) => {
    expect(messages(await planFor({ 'a.json': text }))).toEqual([expect.stringMatching(message)]);
  });
});

describe('Excel', () => {
  it('gives a source per sheet, with the values that Excel shows', async () => {
    const files = {
      'book.xlsx': workbook({
        Prices: [
          [null, 'Price list'],
          [],
          [null, 'code', 'price', 'from', 'at', 'sold'],
          [
            null,
            '007',
            { stored: '0.30000000000000004' },
            { serialDate: 45323 },
            { serialDate: 45323.42438657407 },
            true,
          ],
          [null, 'a;b', 1.234, { serialDate: 45324 }, { serialDate: 45324.5 }, false, 'side note'],
        ],
        Empty: [],
        Numbers: [[1, 2]],
      }),
    };
    const plan = await planFor(files);
    expect(columnsOf(plan)).toEqual({
      prices:
        'code VARCHAR(255), price DECIMAL(18,4), from DATE, at TIMESTAMP, sold BOOLEAN, column_6 VARCHAR(255)',
    });
    expect(plan.sources[0].deliveries[0].text.split('\n')[3]).toBe(
      '007,0.3,2024-02-01,2024-02-01 10:11:07,true,',
    );
    expect(plan.remarks).toEqual([
      {
        severity: 'warning',
        message: expect.stringMatching(/^book.xlsx\[Numbers\]:1: .* left out/),
      },
    ]);
  });

  it('gives a number that is formatted as a code the text that Excel shows', async () => {
    const row = (number) =>
      ['zip', 'grouped', 'money', 'unit'].map((format) => ({ number, format }));
    const header = ['zip', 'key', 'sum', 'weight'];
    const plan = await planFor({ 'a.xlsx': workbook({ A: [header, row(501), row(1234567)] }) });
    expect(plan.sources[0].deliveries[0].text).toBe(
      'zip,key,sum,weight\n00501,K00-501,501,501\n1234567,K1234-567,1234567,1234567\n',
    );
    expect(plan.sources[0].columns[0].type).toMatch(/^VARCHAR/);
  });

  it('refuses a far-off cell before it fills memory', async () => {
    const far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>';
    const plan = await planFor({ 'a.xlsx': workbook({ A: [['x']] }, far) });
    expect(messages(plan)).toEqual([expect.stringMatching(/more than 25,000,000 cells/)]);
  });
});

it('keeps the types and exact values of Parquet', async () => {
  const buffer = parquetWriteBuffer({
    schema: [
      { name: 'root', num_children: 4 },
      { name: 'code', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'OPTIONAL' },
      {
        name: 'sum',
        type: 'INT64',
        converted_type: 'DECIMAL',
        precision: 18,
        scale: 3,
        repetition_type: 'OPTIONAL',
      },
      {
        name: 'at',
        type: 'INT64',
        converted_type: 'TIMESTAMP_MICROS',
        repetition_type: 'OPTIONAL',
      },
      { name: 'share', type: 'FLOAT', repetition_type: 'OPTIONAL' },
    ],
    columnData: [
      { name: 'code', data: ['12', null] },
      { name: 'sum', data: [-123456789012345678n, 1234n] },
      { name: 'at', data: [-1n, null] },
      { name: 'share', data: [0.1, null] },
    ],
  });
  const plan = await planFor({ 'a.parquet': new Uint8Array(buffer) });
  expect(columnsOf(plan)).toEqual({
    a: 'code TEXT, sum DECIMAL(18,3), at TIMESTAMPTZ, share REAL',
  });
  expect(plan.sources[0].deliveries[0].text).toBe(
    'code,sum,at,share\n12,-123456789012345.678,1969-12-31 23:59:59.999999+00:00,0.1\n,1.234,,\n',
  );
});

it('names tables of one name after their schemas, and finds a table imported earlier', async () => {
  const first = await imported({
    'a.sql': 'CREATE TABLE a.Item (Id int); CREATE TABLE b.Item (Id int)',
  });
  const plan = await planFor(
    { 'b.sql': 'CREATE TABLE c.use (x int REFERENCES b.item (id))' },
    first,
  );
  expect(foreignKeysOf(plan)).toEqual(['use.x → b_item.Id']);
});
