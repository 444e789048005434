-- One statement a line. Without these, a guard that refused everything would pass its tests.
TABLE open.prices
SELECT count(*) FROM open.prices; -- and a comment
SELECT 'DROP TABLE x; --' AS "update" /* DELETE */
SELECT fund, sum(price), round(avg(price), 2) FROM open.prices GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC NULLS LAST LIMIT 2 OFFSET 1
SELECT date_trunc('month', day)::date, extract(isodow FROM day), to_char(day, 'FMDay'), make_date(2024, 1, n) FROM open.prices
SELECT day FROM open.prices WHERE day >= current_date - interval '99 years' AND day BETWEEN '2024-01-01' AND now()
SELECT day::timestamp AT TIME ZONE 'UTC', age(day, date '2020-01-01'), day - date '2024-01-01' AS days FROM open.prices
SELECT n FROM open.prices WHERE fund ILIKE '%f1%' OR fund IN ('a', 'b') OR fund ~* 'x' OR fund = ANY (ARRAY['F2']) OR fund LIKE 'a!%' ESCAPE '!'
SELECT price / nullif(lag(price) OVER (PARTITION BY fund ORDER BY day), 0) - 1 AS growth FROM open.prices
SELECT avg(price) OVER (ORDER BY day RANGE interval '7 days' PRECEDING), rank() OVER w FROM open.prices WINDOW w AS (ORDER BY price)
SELECT exp(sum(ln(1 + gain))) AS a, stddev_samp(gain) * sqrt(252) AS b, round(avg(gain)::numeric, 4), corr(gain, n) FROM open.prices
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY price), count(DISTINCT fund) FILTER (WHERE n > 3), string_agg(fund, ',' ORDER BY day) FROM open.prices
SELECT DISTINCT ON (fund) fund, price FROM open.prices ORDER BY fund, day DESC
WITH last AS (SELECT fund, max(day) AS day FROM open.prices GROUP BY 1) SELECT * FROM last JOIN open.prices USING (fund, day)
SELECT fund, day, a.n FROM open.prices a FULL JOIN open.prices b USING (fund, day)
SELECT a.n, p.price FROM open.prices a LEFT JOIN LATERAL (SELECT price FROM open.prices b WHERE b.day < a.day ORDER BY day DESC FETCH FIRST ROW ONLY) p ON true
SELECT fund FROM open.prices UNION SELECT 'x' EXCEPT SELECT 'F1' ORDER BY 1
SELECT fund, grouping(fund), sum(n) FROM open.prices GROUP BY ROLLUP (fund)
SELECT CASE fund WHEN 'F1' THEN 1 END AS a, coalesce(gain, 0), greatest(n, 2), fund || ' ' || n AS b, trim(fund), substring(fund FROM 1 FOR 1) FROM open.prices
SELECT n FROM open.prices a WHERE EXISTS (SELECT FROM open.prices b WHERE b.n = a.n + 1) AND price > (SELECT avg(price) FROM open.prices)
SELECT n FROM open.prices WHERE (fund, day) > ('F1', date '2024-01-05') AND fund IS DISTINCT FROM 'x' AND gain IS NOT NULL
SELECT (array_agg(price ORDER BY day DESC))[1] FROM open.prices
SELECT month::date FROM generate_series(date '2024-01-01', date '2024-03-01', interval '1 month') month
SELECT * FROM (VALUES (1, 'a'), (2, 'b')) v (n, letter)
-- Values of every kind are spelled as to_jsonb spells them:
SELECT 1e20::float8 AS a, 12345678901234567.89 AS b, true AS c, NULL::int AS d, ARRAY[1, 2] AS e, '{"k": [1]}'::jsonb AS f, timestamptz '2024-01-02 03:04+02' AS g, 'NaN'::numeric AS h
-- The types of registered columns, beside a hidden one:
SELECT name, size * 2 AS doubled FROM open.issuers WHERE name = 'ALPHA' AND name LIKE 'a%' AND rating > 'low' ORDER BY name, rating
SELECT max(name) AS a, min(rating) AS b, count(DISTINCT name) FROM open.issuers WHERE rating = 'high'::open.rating
SELECT count(*) FROM open.issuers JOIN open.prices ON n = size
