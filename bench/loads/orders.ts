import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dvpd } from '../../src/testing/dvpd-parts';
import { duration, printTable, ratio, sideBySide } from '../measure';
import baselineDdl from './baseline-ddl.sql?raw';
import baselineLoad from './baseline-load.sql?raw';
import { deliver, LANDING_DDL, ORDER_FIELDS, ORDER_TABLES } from './orders-source';
import { scriptsOf, type Warehouse, withWarehouse } from './warehouse';

const ROWS = 500_000;
const INCREMENT = 5000;
const OURS = 'Vaultwright';

interface Contender {
  readonly name: string;
  readonly ddl: string;
  readonly first: string;
  readonly next: string;
}

function generated(name: string, settings: object = {}): Contender {
  const script = scriptsOf({ 'orders.dvpd.json': dvpd(ORDER_TABLES, ORDER_FIELDS, settings) });
  const load = script('load/orders.sql');
  return { name, ddl: script('ddl.sql'), first: load, next: load };
}

/** Each folder in BENCH_PEERS holds another tool's SQL for this model. */
function peers(): Contender[] {
  const folder = process.env.BENCH_PEERS;
  if (!folder) return [];
  return readdirSync(folder).map((name) => {
    const [ddl = '', first = '', next = ''] = ['ddl', 'first', 'next'].map((script) =>
      readFileSync(join(folder, name, `${script}.sql`), 'utf8'),
    );
    return { name, ddl, first, next };
  });
}

const upTo = (last: number, first = 1): string => `SELECT generate_series(${first}, ${last})`;
const COUNTS = `SELECT
  (SELECT count(*) FROM vault.order_hub WHERE order_no LIKE 'SO-%'),
  (SELECT count(*) FROM vault.order_sat WHERE status IS NOT NULL)`;
/** Half of its rows change, and half are new. */
const SMALL_DELIVERY = deliver(
  `${upTo(INCREMENT / 2)} * 199 UNION ALL ${upTo(90_000_000 + INCREMENT / 2, 90_000_001)}`,
  'TRUE',
);
const afterIncrement = (keys: number, versions = keys): string =>
  `${keys + INCREMENT / 2}|${versions + INCREMENT}`;

export async function run(): Promise<void> {
  const ours = generated(OURS);
  const deleting = generated('With deletion detection', {
    deletion_detection_rules: [{ procedure: 'stage_comparison', tables_to_cleanup: ['order_sat'] }],
  });
  const baseline = {
    name: 'Baseline SQL',
    ddl: baselineDdl,
    first: baselineLoad,
    next: baselineLoad,
  };
  const others = [baseline, ...peers()];
  const all = [ours, ...others, deleting];
  const database = (contender: Contender): string => `vault_${all.indexOf(contender)}`;
  const changed = ROWS / 20;

  await withWarehouse(async (warehouse) => {
    const rows: Record<string, string>[] = [];
    /** Times one delivery for each contender, and then keeps its result for the next one. */
    const compare = async (
      work: string,
      delivery: string,
      expected: string,
      contenders = all,
    ): Promise<void> => {
      const script = (each: Contender): string => (rows.length === 0 ? each.first : each.next);
      for (const each of contenders)
        await warehouse.prepare(database(each), delivery, database(each));
      const times = await sideBySide(
        Object.fromEntries(
          contenders.map((each) => [
            each.name,
            () => warehouse.time(database(each), script(each), COUNTS, expected),
          ]),
        ),
      );
      for (const each of contenders) await warehouse.run(database(each), script(each));
      const cells = Object.entries(times).map(([name, time]) => {
        const isOther = others.some((other) => other.name === name);
        return [
          name,
          isOther ? `${duration(time)} (${ratio(time, times[OURS] ?? 0)})` : duration(time),
        ];
      });
      rows.push({ Load: work, ...Object.fromEntries(cells) });
    };
    for (const each of all) await warehouse.prepare(database(each), each.ddl + LANDING_DDL);
    await compare('First load', deliver(upTo(ROWS)), `${ROWS}|${ROWS}`);
    await compare(
      'Daily full extract',
      deliver(upTo(ROWS), 'n % 20 = 7'),
      `${ROWS}|${ROWS + changed}`,
    );
    // 125 of the increment's rows are among those that have changed already.
    await compare('Increment', SMALL_DELIVERY, afterIncrement(ROWS, ROWS + changed - 125), [
      ours,
      ...others,
    ]);
    printTable(`Loads on PostgreSQL: ${ROWS} orders. In brackets, the time over ours`, rows);
    await compareVaultSizes(warehouse, ours);
  });
}

async function compareVaultSizes(warehouse: Warehouse, { ddl, first }: Contender): Promise<void> {
  const timer = async (database: string, keys: number): Promise<() => Promise<number>> => {
    await warehouse.prepare(database, `${ddl}${deliver(upTo(keys))}${first}`);
    // The last stage would otherwise be copied for each round.
    await warehouse.prepare(database, `TRUNCATE stage.orders_stage; ${SMALL_DELIVERY}`, database);
    return () => warehouse.time(database, first, COUNTS, afterIncrement(keys));
  };
  const { small, large } = await sideBySide({
    small: await timer('small', ROWS),
    large: await timer('large', ROWS * 10),
  });
  printTable('The increment, as the vault grows', [
    {
      [`${ROWS} orders`]: duration(small),
      [`${ROWS * 10} orders`]: duration(large),
      Growth: ratio(large, small),
    },
  ]);
}
