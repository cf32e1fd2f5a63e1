-- The least that a vault load can do: no keys, no escaping, no rejects, no log.
BEGIN;
DROP TABLE IF EXISTS stage.orders;
CREATE UNLOGGED TABLE stage.orders AS
SELECT
  decode(md5(order_no), 'hex') AS hk_order,
  decode(md5(customer_no), 'hex') AS hk_customer,
  decode(md5(order_no || '|' || customer_no), 'hex') AS hk_order_customer,
  decode(md5(concat_ws(
    '|', status, channel, currency, ship_name, ship_street, ship_city, amount, quantity, ordered_on, updated_at
  )), 'hex') AS hd_order,
  *
FROM landing.orders;
ANALYZE stage.orders;

INSERT INTO vault.order_hub
SELECT DISTINCT hk_order, order_no, localtimestamp, 'shop'
FROM stage.orders AS staged
WHERE NOT EXISTS (SELECT FROM vault.order_hub WHERE hk_order = staged.hk_order);

INSERT INTO vault.customer_hub
SELECT DISTINCT hk_customer, customer_no, localtimestamp, 'shop'
FROM stage.orders AS staged
WHERE NOT EXISTS (SELECT FROM vault.customer_hub WHERE hk_customer = staged.hk_customer);

INSERT INTO vault.order_customer_lnk
SELECT DISTINCT hk_order_customer, hk_order, hk_customer, localtimestamp, 'shop'
FROM stage.orders AS staged
WHERE NOT EXISTS (SELECT FROM vault.order_customer_lnk WHERE hk_order_customer = staged.hk_order_customer);

INSERT INTO vault.order_sat
SELECT
  hk_order, hd_order, localtimestamp, 'shop',
  status, channel, currency, ship_name, ship_street, ship_city, amount, quantity, ordered_on, updated_at
FROM stage.orders AS staged
WHERE NOT EXISTS (
  SELECT
  FROM (SELECT DISTINCT ON (hk_order) hk_order, hd_order FROM vault.order_sat ORDER BY hk_order, load_date DESC) AS latest
  WHERE latest.hk_order = staged.hk_order AND latest.hd_order = staged.hd_order
);
COMMIT;
