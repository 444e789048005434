
-- By the average gap between the dates. Five trading days a week are at least 1.2 days apart once they span a
-- weekend. Null for several rows a day, and for a single date.
CREATE FUNCTION fundqa.periods_per_year(first date, last date, dates bigint) RETURNS integer
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE
  WHEN dates < 2 OR last - first < dates - 1 THEN NULL
  WHEN last - first < 1.2 * (dates - 1) AND dates > 5 THEN 365
  WHEN last - first < 5 * (dates - 1) THEN 252
  WHEN last - first < 11 * (dates - 1) THEN 52
  WHEN last - first < 21 * (dates - 1) THEN 26
  WHEN last - first < 60 * (dates - 1) THEN 12
  WHEN last - first < 140 * (dates - 1) THEN 4
  WHEN last - first < 270 * (dates - 1) THEN 2
  WHEN last > first THEN 1 END;
COMMENT ON FUNCTION fundqa.periods_per_year IS
  'The periods in a year of a series that has so many dates from first to last';
