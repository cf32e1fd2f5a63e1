import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { projectProblems } from '../core/project/project-problems';
import { sourceQueryOf } from '../core/staging/source-query';
import { exampleFiles, failedChecks, loadedSandbox } from '../testing/sandbox-runs';
import { inLoadOrder, inventedDeliveries } from './deliveries';
import { ENGINE_NAMES, type Engine } from './engine';
import { openEngine } from './node-engines';

const BOOKSHOP = exampleFiles('bookshop');

/** The bookshop with only these sources, and with some of its files changed. */
function bookshop(sources, changes = {}) {
  const isKept = (path) =>
    !/^(pipelines|samples)/.test(path) || sources.some((name) => path.includes(`/${name}`));
  const files = [...BOOKSHOP].filter(([path]) => isKept(path));
  return new Map(files.map(([path, text]) => [path, changes[path]?.(text) ?? text]));
}

describe.each(ENGINE_NAMES)('the sandbox on %s', (name) => {
  let engine: Engine;
  beforeAll(async () => {
    engine = await openEngine(name);
  });
  afterAll(() => engine.close());

  describe('with the bookshop', () => {
    let run: Awaited<ReturnType<typeof loadedSandbox>>;
    beforeAll(async () => {
      run = await loadedSandbox(engine, BOOKSHOP);
    });
    const browse = async (table, filter = '') => {
      const { columns, total } = await run.sandbox.browser.open(`vault.${table}`, filter);
      return { columns, total, rows: await run.sandbox.browser.page(0, 100) };
    };

    it('passes every check, and the checks change nothing', async () => {
      expect(projectProblems(run.project)).toEqual([]);
      const before = await run.sandbox.counts('round');
      expect(await failedChecks(run.sandbox)).toEqual({});
      expect(await run.sandbox.counts('round')).toEqual(before);
    });

    it('counts rows without ghosts, and what the last round or delivery added', async () => {
      const round = await run.sandbox.counts('round');
      expect(round.get('vault.customer_hub')).toEqual({ rows: 8, added: 1 });
      expect(round.get('vault.customer_crm_sat')).toEqual({ rows: 14, added: 4 });
      expect(round.get('vault_meta.rejects')).toEqual({ rows: 1, added: 1 });
      expect((await run.sandbox.counts('delivery')).get('vault.customer_hub').added).toBe(0);
      expect(run.reports.at(-2)).toMatchObject({
        pipeline: 'till_payments',
        loadDate: '2025-03-05 00:07:00',
        rows: 3,
        added: 4,
        rejected: 1,
      });
    });

    it('pages and filters a satellite with its business key in front', async () => {
      const { columns, total, rows } = await browse('customer_crm_sat', 'okafor');
      const city = columns.findIndex((column) => column.name === 'city');
      expect([total, rows.map((row) => `${row[0]} ${row[city]}`)]).toEqual([
        3,
        ['C001 Leeds', 'C001 York', 'C001 Leeds'],
      ]);
      expect(await run.sandbox.browser.page(1, 1)).toEqual([rows[1]]);
    });

    it('tells the history of a key, with changed values marked', async () => {
      const { columns, rows } = await browse('customer_hub', 'C001');
      const { hub, hashAt } = columns[0].keyOf;
      const { key, events } = await run.sandbox.timeline(hub, rows[0][hashAt]);
      const of = (table) => events.filter((event) => event.table === table);
      expect(key).toEqual([{ name: 'customer_no', value: 'C001' }]);
      expect(
        of('customer_crm_sat').map(({ rows }) =>
          rows[0].values.filter((each) => 'previous' in each),
        ),
      ).toEqual([
        [],
        [{ name: 'city', value: 'York', previous: 'Leeds' }],
        [{ name: 'city', value: 'Leeds', previous: 'York' }],
      ]);
      expect(
        of('customer_store_esat').map(({ change, related }) => `${change} ${related[0].value}`),
      ).toEqual(['new LDS', 'deleted LDS', 'new YRK', 'deleted YRK', 'returned LDS']);
      expect(
        of('customer_phone_msat')[1].rows.map(({ mark, values }) => [mark, values[0].value]),
      ).toEqual([
        [undefined, 'mobile'],
        ['removed', 'home'],
      ]);
    });

    it.each([
      ['customer_hub', 'hk_customer', 'C001'],
      ['order_line_sat', 'lk_order_line', '1|O-1001|9790000000018'],
      ['book_series_lnk', 'hk_book_previous', undefined],
      ['book_catalogue_sat', 'diff_hash', 'Mara Quill|FAN|9.99|The Salt Road'],
      ['genre_ref', 'diff_hash', 'COO|Cookery'],
      ['customer_phone_msat', 'diff_hash', expect.stringMatching(/^[\da-f]{32}\|[\da-f]{32}$/)],
    ])('gives the text behind %s.%s', async (table, column, text) => {
      const { columns, rows } = await browse(table);
      const position = columns.findIndex((each) => each.name === column);
      const { inputs, isConfirmed } = await run.sandbox.hashedText(
        `vault.${table}`,
        position,
        rows[0],
      );
      expect([inputs.at(-1)?.text, isConfirmed]).toEqual([text, text !== undefined]);
    });
  });

  it('fails each check on a damaged vault, with the differing rows', async () => {
    const { sandbox } = await loadedSandbox(engine, bookshop(['crm_customers', 'shop_order']));
    await engine.run(`
      UPDATE vault.customer_crm_sat SET city = 'Paris' WHERE city = 'York' AND name = 'Ada Okafor';
      DELETE FROM vault.customer_crm_sat WHERE name = 'Hugo Brandt';
      DELETE FROM vault.customer_crm_sat WHERE dv_is_deleted;
      DELETE FROM vault.store_hub WHERE store_code = 'SHF';
      DELETE FROM vault.customer_store_esat WHERE dv_is_deleted AND lk_customer_store = md5('C001|YRK');
      DELETE FROM vault.order_line_sat WHERE dv_is_deleted;
      DELETE FROM vault.order_shop_sat WHERE dv_is_deleted OR change_no = 13;`);
    const failed = await failedChecks(sandbox);
    const found = (id, pattern) =>
      failed[id]
        .filter(({ message }) => pattern.test(message))
        .flatMap(({ rows }) => rows.map((row) => row.join()));
    const having = (...texts) => texts.map((text) => expect.stringMatching(text));
    expect(found('reload', /customer_crm_sat/)).toEqual(having(/^C008.*Hugo Brandt/));
    expect(found('orphans', /customer_store_lnk has keys that store_hub lacks/)).toHaveLength(1);
    expect(found('driving-keys', /customer_store_esat/)).toEqual(['C001,LDS,2025-03-05 00:00:00']);
    expect(found('rebuild', /03-04.*neither in customer_crm_sat/)).toEqual(having(/^C001.*York/));
    expect(found('rebuild', /03-04.*active in customer_crm_sat/)).toEqual(
      having(/^C001.*Paris/, /^C003/),
    );
    expect(found('rebuild', /active in order_line_sat/)).toEqual(having(/^O-1004,\d+,2,/));
    expect(found('rebuild', /active in order_shop_sat/)).toEqual(having(/^O-1002/));
    expect(found('rebuild', /neither in order_shop_sat/)).toEqual(having(/^O-1005.*paid/));
  });

  it('fails the rebuild when a rejected row is lost, or the model forgets what belongs together', async () => {
    const withoutLink = (text) => {
      const document = JSON.parse(text);
      document.data_vault_model[0].tables.length = 3;
      return JSON.stringify({ ...document, deletion_detection_rules: [] });
    };
    const files = bookshop(['crm_customers', 'till'], {
      'pipelines/crm_customers.dvpd.json': withoutLink,
    });
    const { sandbox } = await loadedSandbox(engine, files);
    await engine.run('DELETE FROM vault_meta.rejects');
    const { rebuild } = await failedChecks(sandbox);
    expect(rebuild[0].message).toMatch(/never delivered/);
    expect(rebuild[0].rows.map((row) => `${row[0]} ${row.at(-1)}`)).toContain('C001 YRK');
    expect(rebuild.find(({ message }) => message.includes('neither')).rows).toEqual([
      expect.arrayContaining(['P-501', '29.08']),
    ]);
  });

  it('rejects a row with a misfit, and neither deletes its key nor stores half a set', async () => {
    const endDated = (text) => text.replace('"diff_hash_column_name"', '"is_enddated": true, $&');
    const files = bookshop(['crm_'], {
      'pipelines/crm_customers.dvpd.json': endDated,
      'samples/crm_customers/2025-03-05.csv': (text) => text.replace('2023-06-02', '2023-06-31'),
      'samples/crm_phones/2025-03-05.csv': (text) =>
        text.replace('C002,work', `C002,${'w'.repeat(21)}`),
    });
    const { sandbox, reports, rows } = await loadedSandbox(engine, files);
    expect(reports.slice(-2)).toMatchObject([
      {
        rejected: 1,
        misfits: [
          { file: 'samples/crm_customers/2025-03-05.csv', line: 5, column: 5, field: 'joined_on' },
        ],
      },
      { rejected: 2, misfitCount: 1 },
    ]);
    expect(JSON.stringify(await rows('SELECT * FROM vault_meta.rejects'))).toContain('2023-06-31');
    const current = (table, key) =>
      rows(`SELECT count(*) FROM vault.${table}_current WHERE hk_customer = md5('${key}')`);
    expect([
      await current('customer_crm_sat', 'C004'),
      await current('customer_phone_msat', 'C002'),
    ]).toEqual([[['1']], [['2']]]);
    expect(await failedChecks(sandbox)).toEqual({});
  });

  it('leaves the vault as it was when a load is refused or cancelled', async () => {
    const { sandbox } = await loadedSandbox(engine, bookshop(['crm_phones']));
    const before = await sandbox.counts('round');
    const header = 'customer_no,phone_kind,phone_number\n';
    const delivery = { pipeline: 'crm_phones', name: 'next', file: 'next.csv', text: header };
    await expect(sandbox.load(delivery)).rejects.toThrow(
      /^next.csv: The load of crm_phones is stopped/,
    );
    const filled = { ...delivery, text: `${header}C9,home,1` };
    await expect(sandbox.load(filled, [], (step) => step.startsWith('Reading'))).rejects.toThrow(
      'Cancelled',
    );
    expect(await sandbox.counts('round')).toEqual(before);
    expect((await sandbox.load(filled)).added).toBe(5);
  });

  it('generates rows that fit the types and keys of every pattern', async () => {
    const invent = ({ vault }) =>
      inLoadOrder(
        vault.pipelines.filter((each) => !sourceQueryOf(each)).flatMap(inventedDeliveries),
      );
    const { sandbox, reports } = await loadedSandbox(engine, BOOKSHOP, invent);
    expect(reports.filter(({ rejected, added }) => rejected > 0 || added === 0)).toEqual([]);
    expect(await failedChecks(sandbox)).toEqual({});
  });
});
