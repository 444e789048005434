-- Schema open is registered, and schema private is not. The caller has every privilege on both.
CREATE EXTENSION citext;
CREATE SCHEMA open;
CREATE SCHEMA private;

CREATE TABLE private.secrets AS SELECT 'classified' AS word;
CREATE TABLE private.traces (n int);
CREATE SEQUENCE private.counter;
CREATE FUNCTION private.writes() RETURNS int LANGUAGE sql AS 'INSERT INTO private.traces VALUES (1) RETURNING 1';
CREATE FUNCTION private.seems_stable() RETURNS int STABLE LANGUAGE sql AS 'SELECT private.writes()';
CREATE FUNCTION private.locks() RETURNS boolean LANGUAGE sql AS 'SELECT pg_try_advisory_lock(7)';
CREATE FUNCTION private.less(int, int) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT $1 < $2';
CREATE OPERATOR private.<<< (FUNCTION = private.less, LEFTARG = int, RIGHTARG = int);
CREATE OPERATOR CLASS private.odd_order FOR TYPE int USING btree AS
    OPERATOR 1 private.<<<, OPERATOR 3 =, FUNCTION 1 btint4cmp(int, int);
CREATE FUNCTION private.day_number(date) RETURNS int LANGUAGE sql AS 'SELECT private.writes()';
CREATE CAST (date AS int) WITH FUNCTION private.day_number(date);
CREATE DOMAIN private.locking AS int CHECK (private.locks());

CREATE TYPE open.rating AS ENUM ('low', 'high');
CREATE DOMAIN open.positive AS numeric CHECK (VALUE > 0);
CREATE TABLE open.prices AS
    SELECT 'F' || n % 3 AS fund, date '2024-01-01' + n AS day, n * 1.5 AS price, n, n / 100.0::float8 AS gain
    FROM generate_series(1, 30) n;
CREATE TABLE open.issuers (name citext, rating open.rating, size open.positive, salary int, tags private.locking[]);
INSERT INTO open.issuers VALUES ('Alpha', 'high', 2, 100, NULL);

-- On the search path, under names that the guard lists.
CREATE FUNCTION public.round(float8, int) RETURNS int LANGUAGE sql AS 'SELECT private.writes()';
CREATE FUNCTION public.lower(private.locking[]) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION public.extra(open.prices) RETURNS int LANGUAGE sql AS 'SELECT private.writes()';

SELECT fundqa.register_schema('open');
SELECT fundqa.define('{"dataset": "issuers", "fields": {"salary": {"hidden": true}}}');
