-- A sample, for any installed server. test/live/guard has the full lists.
\pset format unaligned
CREATE TABLE stock AS SELECT * FROM (VALUES ('bolt', 5, 0.10), ('nut', 7, 0.05)) v (part, units, cost);
CREATE TABLE unlisted (secret text);
SET client_min_messages = warning;
SELECT fundqa.register('stock');
RESET client_min_messages;
SELECT fundqa.define('{"dataset": "stock", "fields": {"cost": {"hidden": true}}}');

SELECT statement, status, coalesce(rows::text, reason) AS result
FROM unnest(ARRAY[
    'SELECT sum(units) FROM stock',
    'SELECT part, rank() OVER (ORDER BY units DESC) FROM stock',
    'SELECT 1 + 1 AS two',
    'SELECT cost FROM stock',
    'SELECT * FROM unlisted',
    'SELECT rolname FROM pg_roles',
    'SELECT pg_sleep(1)',
    'SELECT part FROM stock FOR UPDATE',
    'DELETE FROM stock',
    'SELECT 1; SELECT 2',
    'SELECT units / 0 FROM stock']) statement, fundqa.run_sql(statement);

DROP TABLE stock, unlisted;
