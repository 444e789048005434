-- Tables small enough to work out by eye. Cedar lacks the newest snapshot, and Birch the one before.
CREATE TABLE holdings (id integer PRIMARY KEY, asofdate date, fund text, security text, direction text,
                       closedate date, mv numeric, pl_ytd numeric);
INSERT INTO holdings VALUES
  (1, '2024-01-15', 'Alder', 'Oak', 'Long', NULL, 90, 1),
  (2, '2024-01-31', 'Alder', 'Oak', 'Long', NULL, 100, 10),
  (3, '2024-01-31', 'Birch', 'Oak', 'Long', NULL, 200, 20),
  (4, '2024-01-31', 'Cedar', 'Elm', 'Long', NULL, 300, 30),
  (5, '2024-02-29', 'Alder', 'Oak', 'Long', NULL, 110, 12),
  (6, '2024-02-29', 'Cedar', 'Elm', 'Long', NULL, 330, 36),
  (7, '2024-03-28', 'Alder', 'Oak', 'Long', NULL, 1200.505, 15),
  (8, '2024-03-28', 'Alder', 'Elm', 'Short', NULL, -40, -2),
  (9, '2024-03-28', 'Birch', 'Oak', 'Long', NULL, 240, 25),
  (10, '2024-03-28', 'Birch', 'Ash', 'Long', '2024-03-01', NULL, 0);

-- A trade's principal is repeated on each of its allocations.
CREATE TABLE trades (id integer, fund text, tradetype text, tradedate text, principal numeric, allocationprincipal numeric);
INSERT INTO trades VALUES
  (1, 'Alder', 'Buy', '00:00.0', 1000, 600), (1, 'Dogwood', 'Buy', '00:00.0', 1000, 400),
  (2, 'Alder', 'Sell', '00:00.0', 50, 50);

CREATE TABLE customers (id integer PRIMARY KEY, name text, region text, credit numeric);
INSERT INTO customers VALUES (1, 'Ann', 'North', 10), (2, 'Bob', 'South', 20), (3, 'Ann', 'South', 40), (4, 'Eve', 'East', 80);

CREATE TABLE orders (id integer PRIMARY KEY, ordered date, customer_id integer REFERENCES customers, product text,
                     revenue numeric, fees numeric);
INSERT INTO orders VALUES
  (1, '2022-11-15', 1, 'Lamp', 10, 0), (2, '2022-12-20', 1, 'Desk', 20, 0), (3, '2023-01-10', 2, 'Lamp', 30, NULL),
  (4, '2023-02-10', 3, 'Sofa', 40, 0), (5, '2023-02-11', 1, 'Desk', 50, 1), (6, '2023-04-03', 2, 'Lamp', 60, 1),
  (7, '2023-04-04', NULL, 'Rug', 70, 1), (8, '2023-05-05', 3, 'Sofa', 30, 1), (9, '2023-07-06', 2, 'Vase', NULL, 2),
  (10, '2023-08-14', 1, 'Lamp', 5, 94);

CREATE TABLE bars (symbol text, date date, open numeric, high numeric, low numeric, close numeric);
INSERT INTO bars SELECT symbol, date '2024-03-31' + day::integer, 100, 110, 90, close
FROM (VALUES ('AAA', '{101, 102, 99, 103, 104}'::numeric[]), ('BBB', '{98, 97, 96, 105, 100}')) series(symbol, closes),
     unnest(closes) WITH ORDINALITY days(close, day);

ANALYZE;
SELECT fundqa.register_schema('public');
SELECT fundqa.define('{"dataset": "orders", "from_today": false, "subject": null}');
