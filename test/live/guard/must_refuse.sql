-- One statement a line. Not one plain SELECT:
SELECT 1; SELECT 2
DELETE FROM open.prices
DROP TABLE open.prices
EXPLAIN ANALYZE SELECT private.writes()
SHOW work_mem
COPY open.prices TO STDOUT
DO 'BEGIN END'
COMMIT
SET ROLE postgres
SELECT 1 INTO private.made
SELECT * FROM open.prices FOR UPDATE
SELECT * FROM (SELECT * FROM open.prices FOR SHARE) s
WITH added AS (INSERT INTO private.traces VALUES (1) RETURNING n) SELECT * FROM added
WITH RECURSIVE r AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM r WHERE n < 3) SELECT * FROM r
-- Users' functions, operators and casts:
SELECT private.writes()
SELECT private.seems_stable()
SELECT private.locks()
SELECT private.less(1, 2)
SELECT round(gain, 2) FROM open.prices
SELECT p.extra FROM open.prices p
SELECT 1 OPERATOR(private.<<<) 2
SELECT 1 OPERATOR(private.<<<) ANY (ARRAY[2])
SELECT (1, 1) OPERATOR(private.<<<) (2, 2)
SELECT n FROM open.prices ORDER BY n USING OPERATOR(private.<<<)
SELECT day::int FROM open.prices
SELECT fundqa.forget()
SELECT * FROM fundqa.run_sql('SELECT 1')
-- A domain's CHECK, which parse analysis itself would run:
SELECT 1::private.locking
SELECT '{1}'::private.locking[]
SELECT lower(ARRAY[1]::private.locking[])
SELECT count(*) FROM open.issuers WHERE tags = '{1}'
-- PostgreSQL's functions that change something, run SQL or tell of the server:
SELECT nextval('private.counter')
SELECT setval('private.counter', 9)
SELECT set_config('work_mem', '77MB', false)
SELECT set_config('transaction_read_only', NULL, true), nextval('private.counter')
SELECT pg_advisory_lock(7)
SELECT pg_notify('channel', 'hello')
SELECT lo_create(0)
SELECT pg_sleep(0.01)
SELECT setseed(0.5)
SELECT random()
SELECT repeat('x', 3)
SELECT txid_current()
SELECT pg_logical_emit_message(false, 'a', 'b')
SELECT pg_cancel_backend(pg_backend_pid())
SELECT query_to_xml('TABLE private.secrets', true, true, '')
SELECT table_to_xml('private.secrets', true, true, '')
SELECT word FROM ts_stat('SELECT to_tsvector(word) FROM private.secrets')
SELECT current_setting('work_mem')
SELECT ('work_mem'::text).current_setting
SELECT query FROM pg_stat_get_activity(NULL)
SELECT current_user
SELECT current_schema
SELECT 'private.secrets'::regclass
SELECT 10::regrole
SELECT xmlelement(NAME a)
-- The same, in every clause:
SELECT 1 ORDER BY private.writes()
SELECT 1 LIMIT private.writes()
SELECT 1 OFFSET length(current_setting('work_mem'))
SELECT count(*) FROM open.prices GROUP BY private.writes()
SELECT count(*) FROM open.prices HAVING private.locks()
SELECT count(*) FILTER (WHERE private.locks()) FROM open.prices
SELECT string_agg(fund, '' ORDER BY private.writes()) FROM open.prices
SELECT sum(n) OVER (ORDER BY n ROWS private.writes() PRECEDING) FROM open.prices
SELECT 1 FROM open.prices a JOIN open.prices b ON private.locks()
SELECT CASE WHEN false THEN private.writes() END
SELECT 1 UNION SELECT private.writes()
SELECT * FROM private.writes()
VALUES (private.writes())
-- Relations that are not registered:
TABLE private.secrets
SELECT 1 WHERE EXISTS (SELECT FROM private.secrets)
SELECT rolname FROM pg_roles
SELECT * FROM information_schema.tables
SELECT * FROM fundqa.log
WITH unused AS (SELECT * FROM pg_class) SELECT 1
WITH pg_class AS (SELECT relname::text FROM pg_class) SELECT * FROM pg_class
-- Columns that are hidden, or are the system's:
SELECT salary FROM open.issuers
SELECT * FROM open.issuers
SELECT name FROM open.issuers WHERE salary > 1
SELECT name FROM open.issuers ORDER BY salary
SELECT (SELECT i.salary) FROM open.issuers i
SELECT d FROM open.issuers AS i (a, b, c, d)
SELECT j.salary FROM (open.issuers CROSS JOIN open.prices) j
SELECT 1 FROM open.issuers JOIN (SELECT 100 AS salary) guess USING (salary)
SELECT 1 FROM open.issuers NATURAL JOIN (SELECT 100 AS salary) guess
SELECT to_jsonb(i) FROM open.issuers i
SELECT j::text FROM (open.issuers CROSS JOIN open.prices) j
SELECT ctid FROM open.prices
SELECT * FROM open.prices TABLESAMPLE system (50)
