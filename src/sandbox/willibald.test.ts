import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { projectProblems } from '../core/project/project-problems';
import { exampleFiles, failedChecks, loadedSandbox } from '../testing/sandbox-runs';
import { readFolder, sharedFolder } from '../testing/shared-data';
import { inLoadOrder } from './deliveries';
import type { Engine } from './engine';
import { openEngine } from './node-engines';
import { matchSamples } from './sample-layouts';

const folder = sharedFolder('willibald');

describe.skipIf(!folder)('the Willibald challenge', () => {
  let engine: Engine;
  let run: Awaited<ReturnType<typeof loadedSandbox>>;
  let deliveries = [];
  beforeAll(async () => {
    const texts = new Map(readFolder(folder).filter(([path]) => path.endsWith('.csv')));
    engine = await openEngine('duckdb');
    run = await loadedSandbox(engine, exampleFiles('willibald'), ({ vault }) => {
      const names = vault.pipelines.map(({ name }) => name);
      const { matches } = matchSamples([...texts.keys()], names);
      deliveries = matches.map(({ path, ...each }) => ({
        ...each,
        file: path,
        text: texts.get(path),
      }));
      return inLoadOrder(deliveries);
    });
  });
  afterAll(() => engine.close());

  // Period n is loaded on January n.
  const period = 'day(dv_load_date)';
  const column = async (query) => (await run.rows(query)).map((row) => row.join(' '));

  it('has a model without problems, and reads every row of every file', () => {
    expect(projectProblems(run.project)).toEqual([]);
    const read = (name) =>
      run.reports.filter((each) => each.pipeline === name).map((each) => each.rows);
    expect(run.reports).toHaveLength(36);
    expect(run.reports.filter(({ rejected }) => rejected > 0)).toEqual([]);
    expect(
      [
        'kunde',
        'wohnort',
        'lieferadresse',
        'bestellung',
        'position',
        'lieferung',
        'rs_bestellung',
      ].map(read),
    ).toEqual([
      [300, 349, 410],
      [700, 795, 965],
      [806, 905, 1025],
      [800, 1534, 2057],
      [2000, 3836, 4355],
      [1951, 3769, 4319],
      [1259, 1260, 1195],
    ]);
  });

  it('rebuilds every delivery, shipments without a key included, and passes the other checks', async () => {
    expect(await failedChecks(run.sandbox)).toEqual({});
    expect(await column('SELECT count(*) FROM vault.shipment_msat_current')).toEqual(['4319']);
  });

  it('fills the hubs from every source', async () => {
    const counts = await run.sandbox.counts('round');
    const hubs = ['customer', 'order', 'product', 'category'];
    expect(hubs.map((hub) => counts.get(`vault.${hub}_hub`).rows)).toEqual([413, 4870, 126, 128]);
  });

  const ofCustomer = (id, columns) =>
    column(`SELECT ${columns} FROM vault.customer_sat s JOIN vault.customer_hub USING (hk_customer)
      WHERE customer_id = ${id} ORDER BY s.dv_load_date`);

  it('keeps three versions of customer 107, who changes name and changes back', async () => {
    const [first, second, third, ...more] = await ofCustomer(107, 'first_name, last_name');
    expect([second === first, third, more]).toEqual([false, first, []]);
  });

  it("shows customer 107's three versions in the dimension", async () => {
    const versions = await column(`SELECT first_name, last_name FROM mart.customer_dim
      WHERE customer_id = 107 ORDER BY dv_version`);
    expect(versions).toHaveLength(3);
    expect(versions).toEqual(await ofCustomer(107, 'first_name, last_name'));
  });

  it("sums the positions to each period's file, also when joined to the dimension", async () => {
    const totals = inLoadOrder(deliveries)
      .filter(({ pipeline }) => pipeline === 'position')
      .map(({ text }) => {
        const rows = text
          .trim()
          .split(/\r?\n/)
          .slice(1)
          .map((line) => line.replace(',', '.').split(';'));
        const cents = rows.reduce((sum, row) => sum + row[4] * Math.round(row[5] * 100), 0);
        return `${rows.length} ${(cents / 100).toFixed(2)}`;
      });
    await run.sandbox.refresh();
    const sums = 'SELECT count(*), sum(quantity * price)';
    expect(
      await column(`${sums} FROM mart.daily_position_fact JOIN mart.customer_dim USING (customer_dim_key)
        GROUP BY dv_snapshot ORDER BY dv_snapshot`),
    ).toEqual(totals);
    expect(await column(`${sums} FROM mart.position_fact`)).toEqual(totals.slice(2));
  });

  it('has customer 70 active, deleted and active', async () => {
    expect(await ofCustomer(70, 'dv_is_deleted')).toEqual(['false', 'true', 'false']);
  });

  it('gives customers 12, 13 and 16 one club at every point in time', async () => {
    const clubs = async (id) =>
      (
        await run.rows(`SELECT CASE WHEN hk_club <> repeat('0', 32) THEN club_id END
        FROM vault.customer_club_esat_history e JOIN vault.customer_club_lnk USING (lk_customer_club)
        JOIN vault.customer_hub USING (hk_customer) JOIN vault.club_hub USING (hk_club)
        JOIN (SELECT TIMESTAMP '2025-01-01 23:00' + to_days(n::INT) AS noon FROM range(3) r(n)) days
          ON e.dv_valid_from <= noon AND noon < e.dv_valid_to
        WHERE customer_id = ${id} AND NOT e.dv_is_deleted ORDER BY noon`)
      ).flat();
    const club = expect.any(String);
    expect(await clubs(12)).toEqual([club, null, club]);
    expect(await clubs(13)).toEqual([null, club, null]);
    const [a, b, ...rest] = await clubs(16);
    expect([a === b, b, rest]).toEqual([false, club, [a]]);
  });

  it('has customers 997 to 999 in the hub, with no satellite row', async () => {
    expect(
      await column(`SELECT customer_id FROM vault.customer_hub
        WHERE hk_customer NOT IN (SELECT hk_customer FROM vault.customer_sat) ORDER BY 1`),
    ).toEqual(['997', '998', '999']);
  });

  it('marks vanished orders and their positions as deleted, and no roadshow order', async () => {
    expect(
      await column(`SELECT day(s.dv_load_date), order_id FROM vault.order_sat s
        JOIN vault.order_hub USING (hk_order) WHERE dv_is_deleted ORDER BY 1, 2`),
    ).toEqual(['2 220', '2 465', '2 99', '3 1288', '3 1470']);
    expect(
      await column(`SELECT day(s.dv_load_date), count(*) FROM vault.position_sat s
        JOIN vault.position_hub USING (hk_position)
        WHERE dv_is_deleted AND order_id IN ('99', '220', '465', '1288', '1470') GROUP BY 1 ORDER BY 1`),
    ).toEqual(['2 7', '3 6']);
    expect(await column('SELECT count(*) FROM vault.roadshow_sale_msat_current')).toEqual([
      String(1259 + 1260 + 1195),
    ]);
  });

  it('makes no version of a price that is only spelled differently', async () => {
    const [second, third] = deliveries.filter(({ pipeline }) => pipeline === 'position').slice(1);
    expect([second.text.includes(';8,00'), third.text.includes(';8,00')]).toEqual([true, false]);
    expect(
      await column(`SELECT count(*) FROM vault.position_sat a JOIN vault.position_sat b
        USING (hk_position, quantity, price)
        WHERE a.dv_load_date < b.dv_load_date AND NOT a.dv_is_deleted AND NOT b.dv_is_deleted`),
    ).toEqual(['0']);
  });

  it('holds the residences as sets, and notices removed rows', async () => {
    expect(await column('SELECT count(*) FROM vault.customer_residence_msat_current')).toEqual([
      '965',
    ]);
    const [[gone]] = await run.rows(`SELECT count(*) FROM (
      SELECT hk_customer, lived_from FROM vault.customer_residence_msat_history WHERE lived_from IS NOT NULL
      EXCEPT SELECT hk_customer, lived_from FROM vault.customer_residence_msat_current)`);
    expect(Number(gone)).toBeGreaterThan(0);
  });

  it('has only the last category tree active', async () => {
    const last = deliveries.findLast(({ pipeline }) => pipeline === 'produktkategorie');
    const delivered = last.text
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(';'));
    const active = await column(`SELECT c.category_id,
        CASE WHEN hk_category_parent <> repeat('0', 32) THEN p.category_id END
      FROM vault.category_tree_esat_current JOIN vault.category_tree_lnk l USING (lk_category_tree)
      JOIN vault.category_hub c ON c.hk_category = l.hk_category
      JOIN vault.category_hub p ON p.hk_category = l.hk_category_parent`);
    expect(active.sort()).toEqual(
      delivered.map(([id, parent]) => `${id.trim()} ${parent.trim()}`).sort(),
    );
    expect((await run.sandbox.counts('round')).get('vault.category_tree_lnk').rows).toBeGreaterThan(
      64,
    );
  });

  it('keeps one reference table plain and one with history', async () => {
    expect(await column('SELECT count(*) FROM vault.product_type_ref')).toEqual(['5']);
    expect(await column('SELECT count(*) FROM vault.punctuality_ref_current')).toEqual(['10']);
    expect(
      await column(`SELECT ${period}, count(*) FROM vault.punctuality_ref GROUP BY 1 ORDER BY 1`),
    ).toEqual(['1 9', '2 5']);
  });

  it('adds no row when period 3 is loaded again', async () => {
    const added = [];
    for (const delivery of deliveries.filter(({ name }) => name === 'period-3')) {
      added.push((await run.sandbox.load(delivery)).added);
    }
    expect(added).toEqual(Array(11).fill(0));
  });
});
