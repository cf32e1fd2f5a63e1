import { hub, link, sat } from '../../src/testing/dvpd-parts';

/** Column → its type, and its value in row `n`. */
const CONTENT = {
  status: ['VARCHAR(20)', "(ARRAY['open', 'paid', 'shipped', 'returned'])[n % 4 + 1]"],
  channel: ['VARCHAR(20)', "(ARRAY['web', 'phone', 'store'])[n % 3 + 1]"],
  currency: ['VARCHAR(3)', "(ARRAY['EUR', 'USD'])[n % 2 + 1]"],
  ship_name: ['VARCHAR(60)', "'Recipient ' || n % 99991"],
  ship_street: [
    'VARCHAR(80)',
    "CASE WHEN n % 20 > 0 THEN n % 400 || ' Long Street ' || n % 977 END",
  ],
  ship_city: ['VARCHAR(40)', "'City ' || n % 1009"],
  amount: ['DECIMAL(12,2)', 'n % 100000 / 100.0'],
  quantity: ['INTEGER', 'n % 17'],
  ordered_on: ['DATE', "DATE '2020-01-01' + n % 1400"],
  updated_at: ['TIMESTAMP', "TIMESTAMP '2020-01-01' + n * INTERVAL '7.3 seconds'"],
} as const;

export const CONTENT_TYPES = Object.fromEntries(
  Object.entries(CONTENT).map(([column, [type]]) => [column, type]),
);

export const ORDER_TABLES = [
  hub('order_hub', { hub_key_column_name: 'hk_order' }),
  hub('customer_hub', { hub_key_column_name: 'hk_customer' }),
  link('order_customer_lnk', ['order_hub', 'customer_hub'], {
    link_key_column_name: 'hk_order_customer',
  }),
  sat('order_sat', 'order_hub', { diff_hash_column_name: 'hd_order' }),
];

export function fieldOf(name: string, type: string, ...tables: string[]): object {
  return {
    field_name: name,
    field_type: type,
    targets: tables.map((table_name) => ({ table_name })),
  };
}

export const ORDER_FIELDS = [
  fieldOf('order_no', 'VARCHAR(20)', 'order_hub'),
  fieldOf('customer_no', 'VARCHAR(20)', 'customer_hub'),
  ...Object.entries(CONTENT_TYPES).map(([column, type]) => fieldOf(column, type, 'order_sat')),
];

export const LANDING_DDL = `CREATE SCHEMA IF NOT EXISTS landing;
CREATE TABLE IF NOT EXISTS landing.orders (order_no VARCHAR(20), customer_no VARCHAR(20),
  ${Object.entries(CONTENT_TYPES).map((column) => column.join(' '))});`;

/** Replaces the delivery with the rows whose numbers `n` a query gives. */
export function deliver(numbers: string, isChanged = 'FALSE'): string {
  const values = Object.entries(CONTENT).map(([column, [, value]]) =>
    column === 'quantity' ? `${value} + CASE WHEN ${isChanged} THEN 100 ELSE 0 END` : value,
  );
  return `TRUNCATE landing.orders;
    INSERT INTO landing.orders SELECT 'SO-' || n, 'C' || n / 5, ${values} FROM (${numbers}) AS numbers (n);`;
}
