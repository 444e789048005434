\pset format unaligned
\set VERBOSITY terse
CREATE SCHEMA shop;
CREATE TYPE shop.stage AS ENUM ('new', 'paid');
CREATE DOMAIN shop.money AS numeric(12, 2);
CREATE TABLE shop.customers (id int PRIMARY KEY, name text, country text, zip int);
CREATE TABLE shop.orders (
    id int, buyer int REFERENCES shop.customers, order_date date, stage shop.stage,
    qty int, unit_price shop.money, rush int, extra json
) PARTITION BY RANGE (order_date);
CREATE TABLE shop.orders_rest PARTITION OF shop.orders DEFAULT;
CREATE VIEW shop.paid_orders AS SELECT order_date, qty FROM shop.orders WHERE stage = 'paid';
COMMENT ON COLUMN shop.orders.qty IS 'pieces, not boxes';
INSERT INTO shop.customers VALUES (1, 'Ada', 'DK', 8000), (2, 'ada', 'SE', NULL), (3, ' Bo', 'DK', NULL);
INSERT INTO shop.orders VALUES (1, 1, '2024-01-05', 'new', 2, 9.5, 0), (2, 1, '2024-02-05', 'paid', 1, 4, 1);

-- What is inferred
SELECT fundqa.register_schema('shop');
SELECT key, value ->> 'role' AS role, value ->> 'rollup' AS rollup, value ->> 'label' AS label,
       value ->> 'description' AS description
FROM jsonb_each(fundqa.describe('orders') -> 'fields') ORDER BY key COLLATE "C";
SELECT d ->> 'time' AS time, d -> 'relationships' AS relationships, d -> 'conditions' AS conditions
FROM fundqa.describe('shop.orders') d;
SELECT d ->> 'subject' AS subject, d #>> '{fields,country,codes}' AS codes FROM fundqa.describe('customers') d;
SELECT * FROM fundqa.profile('shop.customers');
SELECT * FROM fundqa.profile('shop.orders');

-- Changes merge, and null removes
SELECT fundqa.define('{"dataset": "orders", "time": null, "notes": "a", "fields": {"revenue": {"formula": "sum(qty * unit_price)"}}}');
SELECT fundqa.define('{"dataset": "orders", "notes": null, "fields": {"revenue": {"synonyms": ["takings"]}}}');
SELECT d -> 'time' AS time, d -> 'notes' AS notes, d #> '{fields,revenue}' AS revenue FROM fundqa.describe('orders') d;

-- An export can be defined again
CREATE TEMP TABLE exported AS SELECT fundqa.describe() AS definitions;
SELECT fundqa.unregister('orders');
SELECT fundqa.register('shop.orders');
SELECT fundqa.define(definitions) FROM exported;
SELECT fundqa.describe() = definitions AS same FROM exported;

-- Renames are followed, and what needs a dropped column goes with it
DROP VIEW shop.paid_orders;
ALTER TABLE shop.orders RENAME qty TO pieces;
ALTER TABLE shop.orders RENAME TO purchases;
SELECT fundqa.describe('orders') #>> '{fields,revenue,formula}' AS formula;
ALTER TABLE shop.purchases DROP unit_price;
SELECT fundqa.describe('orders') -> 'fields' ? 'revenue' AS has_revenue;
SELECT fundqa.define('{"dataset": "orders", "time": "order_date"}');

-- Bad input
SELECT fundqa.define('[1]');
SELECT fundqa.define('{"label": "x"}');
SELECT fundqa.define('{"dataset": "paid_orders"}');
SELECT fundqa.define('{"dataset": "orders", "fields": {"x": {"formula": "unit_price * 2"}}}');
SELECT fundqa.define('{"dataset": "orders", "fields": {"x": {"formula": "abs(pieces, 2)"}}}');
SELECT fundqa.register('shop.customers_pkey');
SELECT fundqa.register('fundqa.definitions');
SELECT fundqa.register_schema('nowhere');
SELECT fundqa.index_names('shop.purchases');
SELECT fundqa.unregister('customers', drop_table => true);

-- A name that is taken gets the schema's before it
CREATE TABLE public.customers ();
SELECT fundqa.register('public.customers');
SELECT fundqa.describe('public_customers') ->> 'label' AS label;
DROP TABLE public.customers;

SELECT FROM fundqa.load_csv('scratch', E'a,b\n1,x\n');
SELECT fundqa.unregister('scratch', drop_table => true);
SELECT to_regclass('scratch');

SET client_min_messages = warning;
DROP SCHEMA shop CASCADE;
SELECT count(*) FROM fundqa.definitions;
