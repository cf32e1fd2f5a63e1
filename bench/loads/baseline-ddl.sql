CREATE SCHEMA stage;
CREATE SCHEMA vault;
CREATE TABLE vault.order_hub (hk_order BYTEA, order_no VARCHAR(20), load_date TIMESTAMP, record_source TEXT);
CREATE TABLE vault.customer_hub (hk_customer BYTEA, customer_no VARCHAR(20), load_date TIMESTAMP, record_source TEXT);
CREATE TABLE vault.order_customer_lnk (
  hk_order_customer BYTEA, hk_order BYTEA, hk_customer BYTEA, load_date TIMESTAMP, record_source TEXT
);
CREATE TABLE vault.order_sat (
  hk_order BYTEA, hd_order BYTEA, load_date TIMESTAMP, record_source TEXT,
  status VARCHAR(20), channel VARCHAR(20), currency VARCHAR(3), ship_name VARCHAR(60), ship_street VARCHAR(80),
  ship_city VARCHAR(40), amount DECIMAL(12,2), quantity INTEGER, ordered_on DATE, updated_at TIMESTAMP
);
