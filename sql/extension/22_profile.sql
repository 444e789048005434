-- A look at a table before asking about it

CREATE FUNCTION fundqa.profile(relation regclass)
    RETURNS TABLE (column_name text, type text, nulls bigint, distinct_values bigint, min text, max text, oddities text[])
    LANGUAGE plpgsql STRICT
AS $$
DECLARE
    -- The figures are over one row for each distinct `value`, which `n` rows hold.
    template CONSTANT text := $sql$
        SELECT coalesce(sum(n) FILTER (WHERE value IS NULL), 0), count(value),
               left(min(value)::text, 100), left(max(value)::text, 100),
               array_remove(ARRAY[
                   CASE WHEN count(*) > 0 AND count(value) = 0 THEN 'always null'
                        WHEN 2 * sum(n) FILTER (WHERE value IS NULL) > sum(n) THEN 'mostly null' END,
                   CASE WHEN count(value) = 1 AND sum(n) > 1 THEN 'only one value' END
                   %3$s], NULL)
        FROM (SELECT %2$s AS value, count(*) AS n FROM %1$s GROUP BY 1) grouped$sql$;
    of_numbers CONSTANT text := $sql$,
        CASE WHEN 3 * sum(n) FILTER (WHERE value = 0) > sum(n) AND count(value) > 2 THEN 'many zeros' END,
        CASE WHEN bool_or(value::text IN ('NaN', 'Infinity', '-Infinity')) THEN 'NaN or infinity'
             WHEN sum(n) FILTER (WHERE value <> 0) >= 10
              AND 2 * max(abs(value::numeric)) > sum(abs(value::numeric) * n) THEN 'one row outweighs all others' END$sql$;
    of_times CONSTANT text := $sql$,
        CASE WHEN min(value) <= '1900-01-01' OR max(value) >= '2200-01-01' THEN 'placeholder dates' END$sql$;
    of_texts CONSTANT text := $sql$,
        CASE WHEN bool_or(btrim(value) = '') THEN 'empty text' END,
        CASE WHEN bool_or(value <> btrim(value) AND btrim(value) <> '') THEN 'spaces around values' END,
        CASE WHEN bool_or(lower(value) IN ('null', 'n/a', '#n/a', 'nan')) THEN 'null written as text' END,
        CASE WHEN count(DISTINCT lower(value)) < count(value) THEN 'values that differ only in case' END,
        CASE WHEN bool_and(value ~ '^\s*-?([1-9][0-9,]*|0)(\.[0-9]+)?\s*$') THEN 'numbers stored as text' END,
        CASE WHEN bool_and(value ~ '^[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}( |T|$)') THEN 'dates stored as text' END$sql$;
    fields CONSTANT jsonb := (
        SELECT fundqa.describe(d.name) -> 'fields' FROM fundqa.definitions d WHERE d.relation = profile.relation);
    kind text;
BEGIN
    IF NOT has_any_column_privilege(relation, 'SELECT') THEN
        RAISE insufficient_privilege USING MESSAGE = format('permission denied for relation %s', relation);
    END IF;
    FOR column_name, type, kind IN
        SELECT a.attname, format_type(a.atttypid, a.atttypmod),
               CASE WHEN base = ANY ('{int2, int4, int8, numeric, float4, float8}'::regtype[]) THEN 'number'
                    WHEN base = ANY ('{date, timestamp, timestamptz}'::regtype[]) THEN 'time'
                    WHEN t.typcategory = 'S' THEN 'text' END
        FROM pg_catalog.pg_attribute a
        JOIN pg_catalog.pg_type t ON t.oid = a.atttypid, coalesce(nullif(t.typbasetype, 0), t.oid) base
        WHERE a.attrelid = relation AND a.attnum > 0 AND NOT a.attisdropped
          AND has_column_privilege(relation, a.attnum, 'SELECT')
          AND fields -> a.attname::text -> 'hidden' IS DISTINCT FROM 'true'
        ORDER BY a.attnum
    LOOP
        EXECUTE format(template, relation,
                       format(CASE WHEN kind IN ('number', 'time') THEN '%I' ELSE '%I::text COLLATE "default"' END, column_name),
                       CASE kind WHEN 'number' THEN of_numbers WHEN 'time' THEN of_times WHEN 'text' THEN of_texts END)
        INTO nulls, distinct_values, min, max, oddities;
        RETURN NEXT;
    END LOOP;
END
$$;
COMMENT ON FUNCTION fundqa.profile IS 'Reports the type, nulls, distinct values, range and oddities of each column that the caller may read';

