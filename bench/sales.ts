import { printCsv } from '../src/core/sources/print-csv';
import { dvpd, hub, sat } from '../src/testing/dvpd-parts';
import { fieldOf } from './loads/orders-source';

const day = (n: number): string => new Date(Date.UTC(2020, 0, 1) + n * 1000).toISOString();

/** Column → its type, and its value in row `n`. The first is the key. */
export const SALES_COLUMNS: [name: string, type: string, value: (n: number) => string | number][] =
  [
    ['sale_no', 'VARCHAR(20)', (n) => `S-${n}`],
    ['buyer', 'VARCHAR(60)', (n) => `${n % 10 === 0 ? 'Müller, ' : ''}Buyer ${n % 99_991}`],
    ['city', 'VARCHAR(40)', (n) => (n % 20 === 0 ? '' : `City ${n % 1009}`)],
    ['amount', 'DECIMAL(12,2)', (n) => (n % 100_000) / 100],
    ['quantity', 'INTEGER', (n) => n % 17],
    ['sold_on', 'DATE', (n) => day((n % 1400) * 86_400).slice(0, 10)],
    [
      'updated_at',
      'TIMESTAMP',
      (n) =>
        day(n * 7)
          .slice(0, 19)
          .replace('T', ' '),
    ],
  ];

/** With the header first. A table wider than the columns repeats them under other names. */
export function salesRows(count: number, width = SALES_COLUMNS.length): (string | number)[][] {
  const columns = Array.from({ length: width }, (_, at) => {
    const [name, , value] = SALES_COLUMNS[at % SALES_COLUMNS.length];
    const turn = Math.floor(at / SALES_COLUMNS.length);
    return { name: turn > 0 ? `${name}_${turn}` : name, value: (n: number) => value(n + turn) };
  });
  const rows = Array.from({ length: count }, (_, n) => columns.map(({ value }) => value(n)));
  return [columns.map(({ name }) => name), ...rows];
}

export function salesCsv(count: number, width = SALES_COLUMNS.length): string {
  return printCsv(
    salesRows(count, width).map((row) => row.map(String)),
    width,
  );
}

export const SALES_DOCUMENT = dvpd(
  [
    hub('sale_hub', { hub_key_column_name: 'hk_sale' }),
    sat('sale_sat', 'sale_hub', { diff_hash_column_name: 'hd_sale' }),
  ],
  SALES_COLUMNS.map(([name, type], at) => fieldOf(name, type, at === 0 ? 'sale_hub' : 'sale_sat')),
  { pipeline_name: 'sales' },
);
