import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  bridgeOf,
  customerSource,
  derivedProject,
  dimensionOf,
  factOf,
  pitOf,
  refreshAll,
} from '../../testing/derived-cases';
import { NATURAL, SEQUENCE, STAFF } from '../../testing/key-mode-models';
import {
  fullExtract,
  hubOf,
  linkOf,
  onEachEngine,
  pipelineOf,
  salePipeline,
  satelliteOf,
  TestVault,
} from '../../testing/test-vault';
import { derivedTables } from './derived-tables';
import { suggestFact } from './suggestions';

const cells = (lines) =>
  lines.split('; ').map((line) => line.split(' ').map((cell) => (cell === '-' ? null : cell)));

/** Rows in one text, with the days of January 2024 as numbers. */
const shown = async (vault, query) =>
  (await vault.lines(query))
    .join('; ')
    .replace(/1900-01-01/g, 'ghost')
    .replace(/9999-12-31/g, 'open')
    .replace(/2024-01-0| 00:00:00(\+00)?/g, '');

const NAMES = customerSource('names', ['name', 'note']);
const CITIES = customerSource('cities', ['city'], { is_enddated: true, has_deletion_flag: false });
const PHONES = customerSource('phones', ['phone'], { is_multiactive: true });
const SALES = salePipeline({ amount: ['INTEGER', 'amounts'] }, {}, fullExtract('active'));
SALES.data_vault_model[0].tables.push(satelliteOf('amounts', 'bought'));

const PROFILES = Object.entries({
  'hash keys': {},
  'sequence keys': SEQUENCE,
  'natural keys': NATURAL,
  'binary keys and zoned load dates': {
    table_key_column_type: 'BINARY(16)',
    table_key_hash_encoding: 'binary',
    diff_hash_column_type: 'BINARY(16)',
    diff_hash_encoding: 'binary',
    load_date_column_type: 'TIMESTAMPTZ',
    deletion_flag_column_type: 'CHAR(1)',
  },
});

onEachEngine((engine) => {
  async function open(documents, derived, profile) {
    const vault = await TestVault.open(engine(), derivedProject(documents, derived, profile));
    const load = (pipeline, day, lines) =>
      vault.load(cells(lines), {
        pipeline,
        date: typeof day === 'number' ? `2024-01-0${day}` : day,
      });
    return { vault, load, show: (query) => shown(vault, query), refresh: () => refreshAll(vault) };
  }

  it('points at the row in force, at a deletion row, or at the ghost', async () => {
    const { load, show, refresh } = await open(
      [NAMES, CITIES, PHONES],
      [pitOf('customer', ['names', 'cities', 'phones'])],
    );
    await load(0, 1, 'a Ann -; b Bob -');
    await load(1, '2024-01-01 00:00:01', 'a York; b Bath');
    await load(2, 2, 'a 1; a 2');
    await refresh();
    await load(0, 3, 'a Anne -');
    await load(1, 3, 'b Hull');
    await refresh();
    const joined = `SELECT dv_snapshot, customer, name, n.dv_is_deleted, city, count(phone)
      FROM mart.pit JOIN vault.customer USING (hk_customer)
      JOIN vault.names n ON n.hk_customer = names_key AND n.dv_load_date = names_load_date
      JOIN vault.cities c ON c.hk_customer = cities_key AND c.dv_load_date = cities_load_date
      JOIN vault.phones p ON p.hk_customer = phones_key AND p.dv_load_date = phones_load_date
      WHERE customer IS NOT NULL GROUP BY 1, 2, 3, 4, 5 ORDER BY 2, 1`;
    expect((await show(joined)).split('; ')).toEqual([
      '1 a Ann false - 0',
      '2 a Ann false York 2',
      '3 a Anne false - 2',
      '1 b Bob false - 0',
      '2 b Bob false Bath 0',
      '3 b - true Hull 0',
    ]);
    expect(await show('SELECT count(*) FROM mart.pit')).toBe('12');
  });

  it('takes again only the snapshots that a late load is dated into', async () => {
    const { vault, load, show, refresh } = await open(
      [NAMES, CITIES],
      [pitOf('customer', ['cities'])],
    );
    await refresh();
    expect(await show('SELECT count(*) FROM mart.pit')).toBe('0');
    await load(0, 4, 'a Ann -');
    await refresh();
    const mark = `UPDATE mart.pit SET cities_load_date = '2000-01-01' WHERE cities_load_date < '2000-01-01'`;
    const untouched = `SELECT DISTINCT dv_snapshot FROM mart.pit WHERE cities_load_date = '2000-01-01' ORDER BY 1`;
    await vault.engine.run(mark);
    await refresh();
    expect(await show(untouched)).toBe('1; 2; 3; 4');
    await load(1, '2024-01-02 12:00:00', 'a York');
    await refresh();
    expect(await show(untouched)).toBe('1; 2');
    const real = `SELECT dv_snapshot, cities_load_date FROM mart.pit
      JOIN vault.customer USING (hk_customer) WHERE customer = 'a' ORDER BY 1`;
    expect(await show(real)).toBe('3 2 12:00:00; 4 2 12:00:00');
    await vault.engine.run('DELETE FROM mart.pit');
    await refresh();
    expect(await show('SELECT count(*) FROM mart.pit')).toBe('10');
  });

  it('keeps to each schedule, up to the snapshot that holds the latest load', async () => {
    const schedules = {
      hour: ['2023-12-01 00:30:00', '2185 2023-12-01 00:30:00 2024-03-01 00:30:00'],
      day: ['2024-02-27 06:00:00', '4 2024-02-27 06:00:00 2024-03-01 06:00:00'],
      week: ['2024-02-02', '5 2024-02-02 2024-03-01'],
      month: ['2023-12-31', '4 2023-12-31 2024-03-31'],
    };
    const { load, show, refresh } = await open(
      NAMES,
      Object.entries(schedules).map(([every, [start]]) => ({
        ...pitOf('customer', [], { every, start }),
        name: every,
      })),
    );
    await load(0, '2024-03-01', 'a Ann -');
    await refresh();
    for (const [every, [, expected]] of Object.entries(schedules)) {
      const query = `SELECT count(DISTINCT dv_snapshot), min(dv_snapshot), max(dv_snapshot) FROM mart."${every}"`;
      expect(await show(query)).toBe(expected);
    }
    expect(await show('SELECT DISTINCT dv_snapshot FROM mart."month" ORDER BY 1')).toContain(
      '2024-02-29',
    );
  });

  it('merges timelines into versions of the chosen columns, and keeps a deleted key', async () => {
    const chosen = [{ table: 'names', columns: ['name'] }, 'cities', 'phones'];
    const { load, show } = await open(
      [NAMES, CITIES, PHONES],
      [dimensionOf(1, 'customer', chosen), dimensionOf(2, 'customer', chosen)],
    );
    await load(0, 1, 'a Ann x; b Bob x');
    await load(1, 1, 'b Bath');
    await load(0, 2, 'a Ann y; b Bob y');
    await load(1, 3, 'a York; b Bath');
    await load(2, 4, 'a 2; a 1; a -');
    await load(0, 5, 'a Ann y');
    await load(1, 5, 'c Hull');
    const versions = `SELECT customer, dv_version, name, city, phone, dv_valid_from, dv_valid_to,
      dv_is_current, dv_is_deleted FROM mart.dim2 WHERE customer IS NOT NULL ORDER BY 1, 2`;
    expect((await show(versions)).split('; ')).toEqual([
      'a 1 Ann - - 1 3 0 0',
      'a 2 Ann York - 3 4 0 0',
      'a 3 Ann York 1, 2 4 5 0 0',
      'a 4 Ann - 1, 2 5 open 1 0',
      'b 1 Bob Bath - 1 5 0 0',
      'b 2 Bob Bath - 5 open 1 1',
      'c 1 - Hull - 5 open 1 0',
    ]);
    expect(
      await show('SELECT customer, name, city, phone, dv_is_deleted FROM mart.dim1 ORDER BY 1'),
    ).toBe('a Ann - 1, 2 0; b Bob Bath - 1; c - Hull - 0; - - - - 0; - - - - 0');
  });

  it('gives each key one unbroken line of versions, whatever is delivered', async () => {
    const value = fc.constantFrom('x', 'y', '-', undefined);
    const [days] = fc.sample(
      fc.array(fc.array(fc.tuple(value, value), { minLength: 30, maxLength: 30 }), {
        minLength: 6,
        maxLength: 6,
      }),
      { seed: 7, numRuns: 1 },
    );
    const towns = customerSource('towns', ['city']);
    const { vault, load } = await open(
      [towns, CITIES],
      [dimensionOf(2, 'customer', ['towns', 'cities'])],
    );
    for (const [day, keys] of days.entries()) {
      for (const source of [0, 1]) {
        const rows = keys.flatMap((pair, key) => (pair[source] ? `${key} ${pair[source]}` : []));
        await load(source, day + 1, rows.join('; '));
      }
    }
    const expected = days[0].flatMap((_, key) => {
      const last = ['-', '-'];
      const states = days
        .map((keys) => keys[key])
        .map((pair) => {
          for (const source of [0, 1]) last[source] = pair[source] ?? last[source];
          return pair.some(Boolean)
            ? `${pair[0] ?? '-'} ${pair[1] ?? '-'} 0`
            : `${last.join(' ')} 1`;
        });
      const first = states.findIndex((state) => state.endsWith('0'));
      const starts = [...states.keys()].filter(
        (day) => day === first || (day > first && states[day] !== states[day - 1]),
      );
      const end = (at) => (at + 1 < starts.length ? starts[at + 1] + 1 : 'open');
      return starts.map((day, at) => `${key} ${states[day]} ${day + 1} ${end(at)}`);
    });
    const query = `SELECT customer, city, cities_city, dv_is_deleted, dv_valid_from, dv_valid_to
      FROM mart.dim2 WHERE customer IS NOT NULL ORDER BY CAST(customer AS INTEGER), dv_version`;
    expect((await shown(vault, query)).split('; ')).toEqual(expected);
  });

  it.each(PROFILES)('keys every fact to one row of each dimension, with %s', async (_, profile) => {
    const dimensions = ['dim1', 'dim2'];
    const { load, show, refresh } = await open(
      [NAMES, SALES],
      [
        dimensionOf(1, 'customer', ['names']),
        dimensionOf(2, 'customer', ['names']),
        factOf('vault.bought', ['amounts'], dimensions),
        bridgeOf(['bought', 'hk_sale', 'hk_customer']),
        { ...factOf('mart.bridge', ['amounts'], dimensions), name: 'daily' },
        pitOf('bought', ['amounts']),
      ],
      profile,
    );
    await load(1, 1, 's1 a 1; s2 - 2; s3 b 4; s4 a 8');
    await load(0, '2024-01-01 06:00:00', 'a Ann -');
    await load(0, 2, 'a Anne -');
    await load(1, 3, 's1 a 16; s2 - 2; s3 a 4');
    await refresh();
    const query = (fact, first) => `SELECT ${first}, amount, d2.customer, d2.name, d1.name
      FROM mart.${fact} f JOIN vault.sale USING (hk_sale) JOIN mart.dim2 d2 USING (dim2_key)
      JOIN mart.dim1 d1 USING (dim1_key) ORDER BY 1, sale`;
    expect(await show(query('fact', 'sale'))).toBe(
      's1 16 a Ann Anne; s2 2 - - -; s3 4 a Anne Anne',
    );
    expect((await show(query('daily', 'dv_snapshot'))).split('; ')).toEqual([
      ...['1 1 a Ann Anne', '1 2 - - -', '1 4 b - -', '1 8 a Ann Anne'],
      ...['2 1 a Anne Anne', '2 2 - - -', '2 4 b - -', '2 8 a Anne Anne'],
      ...['3 16 a Anne Anne', '3 2 - - -', '3 4 a Anne Anne'],
    ]);
    expect(
      await show(`SELECT dv_snapshot, count(amount) FROM mart.pit JOIN vault.amounts a
        ON a.hk_bought = amounts_key AND dv_load_date = amounts_load_date GROUP BY 1 ORDER BY 1`),
    ).toBe('1 4; 2 4; 3 5');
  });

  it('takes the measures of the step that a bridge does not repeat, and refuses the others', async () => {
    const lines = pipelineOf(
      { sale: ['VARCHAR(10)', 'sale'], book: ['TEXT', 'book'], copies: ['INTEGER', 'line'] },
      [
        hubOf('sale'),
        hubOf('book'),
        linkOf('holds', ['sale', 'book']),
        satelliteOf('line', 'holds'),
      ],
      { pipeline_name: 'lines' },
    );
    const bridge = bridgeOf(['bought', 'hk_customer', 'hk_sale'], ['holds', 'hk_sale', 'hk_book']);
    const projectWith = (...more) => derivedProject([SALES, lines], [bridge, ...more]);
    const problemsOf = (...fact) =>
      derivedTables(projectWith(factOf(...fact))).tables.get('mart.fact').problems;
    expect(problemsOf('mart.bridge', ['amounts'])).toMatchObject([
      { code: 'repeated-measure', message: expect.stringMatching(/^"holds" can give .* amount /) },
    ]);
    expect(problemsOf('mart.bridge', [{ table: 'amounts', not_summed: true }])).toEqual([]);

    const plain = projectWith();
    const fact = suggestFact(plain, derivedTables(plain).tables.get('mart.bridge'));
    const { load, show, refresh } = await open([SALES, lines], [bridge, { ...fact, name: 'fact' }]);
    await load(0, 1, 's1 a 10; s2 a 20');
    await load(1, 1, 's1 x 1; s1 y 2; s2 x 4');
    await load(0, 2, 's1 b 10; s2 a 20');
    await refresh();
    expect(await show('SELECT dv_snapshot, sum(copies) FROM mart.fact GROUP BY 1 ORDER BY 1')).toBe(
      '1 7; 2 7',
    );
  });

  it('keys a fact to the unknown member until its hub row arrives', async () => {
    const early = pipelineOf(
      { sale: ['VARCHAR(10)', 'sale'], customer: ['VARCHAR(10)', 'customer'] },
      [
        hubOf('sale'),
        hubOf('customer', { is_only_structural_element: true }),
        linkOf('bought', ['sale', 'customer']),
      ],
    );
    const { load, show } = await open(
      [NAMES, early],
      [1, 2]
        .map((type) => dimensionOf(type, 'customer', ['names']))
        .concat(factOf('vault.bought', [], ['dim1', 'dim2'])),
      { content_for_missing_string: 'unknown' },
    );
    const query = `SELECT d1.name, d2.name FROM mart.fact
      JOIN mart.dim1 d1 USING (dim1_key) JOIN mart.dim2 d2 USING (dim2_key)`;
    await load(1, 1, 's1 a');
    expect(await show(query)).toBe('unknown unknown');
    await load(0, 2, 'a Ann -');
    expect(await show(query)).toBe('Ann Ann');
  });

  it('follows a self-link twice by its roles, and ends a broken path in ghosts', async () => {
    const up = ['reports', 'hk_person', 'hk_boss'];
    const { load, show, refresh } = await open(STAFF, [bridgeOf(up, up)]);
    await load(0, 1, 'ann bob; cy -; - eve');
    await load(0, 2, 'bob cy');
    await refresh();
    const query = `SELECT dv_snapshot, p.id, b.id, top.id FROM mart.bridge x
      JOIN vault.person p ON p.hk_person = x.hk_person JOIN vault.person b ON b.hk_person = hk_boss
      JOIN vault.person top ON top.hk_person = hk_boss_2 ORDER BY 1, 2`;
    expect(await show(query)).toBe(
      '1 ann bob -; 1 cy - -; 1 - eve -; 2 ann bob cy; 2 bob cy -; 2 cy - -; 2 - eve -',
    );
  });

  it('keeps awkward names as names, and apart from its own', async () => {
    const name = `it's; -- "x" y`;
    const { load, show, refresh } = await open(customerSource('source', ['dv_version', 'a"b']), [
      { ...pitOf('customer', ['source']), name, comment: name },
      { ...dimensionOf(2, 'customer', ['source']), name: 'order' },
    ]);
    await load(0, 1, 'a x y');
    await refresh();
    expect(
      await show(`SELECT source_dv_version, "a""b", dv_version FROM mart."order"
        JOIN mart."it's; -- ""x"" y" USING (hk_customer) WHERE customer = 'a'`),
    ).toBe('x y 1');
  });

  it('sums counter records to the total of each delivery', async () => {
    const bookings = pipelineOf(
      {
        sale: ['VARCHAR(10)', 'sale'],
        amount: ['INTEGER', 'booked'],
        counter: [{ field_type: 'INTEGER', field_value: '1' }, 'counts'],
      },
      [
        hubOf('sale'),
        linkOf('booked', ['sale']),
        satelliteOf('counts', 'booked', { xvw_is_counter: true, uses_diff_hash: false }),
      ],
      fullExtract('counts'),
    );
    const { load, show, refresh } = await open(bookings, [
      factOf('vault.booked', ['counts']),
      bridgeOf(['booked', 'hk_sale', 'hk_sale']),
      { ...factOf('mart.bridge', ['counts']), name: 'daily' },
    ]);
    const deliveries = { 'a 1; a 1; a 1; b 10': 13, 'a 1; a 1; b 20': 22, 'b 10': 10 };
    for (const [day, [lines, total]] of Object.entries(deliveries).entries()) {
      await load(0, day + 1, lines);
      expect(await show('SELECT sum(counter * amount) FROM mart.fact')).toBe(`${total}`);
    }
    await refresh();
    expect(
      await show(`SELECT sum(counter * amount), count(*) FROM mart.daily
        GROUP BY dv_snapshot ORDER BY dv_snapshot`),
    ).toBe('13 2; 22 2; 10 1');
  });
});
