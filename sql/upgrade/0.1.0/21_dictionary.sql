CREATE FUNCTION fundqa._is_filed(relation regclass, key text, column_name name, size smallint, entry text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'fundqa_is_filed' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa._is_filed IS 'Internal: whether fundqa.dictionary has this row, read so that serializable writers do not conflict';

CREATE OR REPLACE FUNCTION fundqa._add_to_dictionary(of_relation regclass, of_column name, names text[]) RETURNS void
    LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
BEGIN
    WITH unknown AS MATERIALIZED (
        SELECT value, keys FROM unnest(names) value, fundqa._dictionary_keys(value) keys
        WHERE NOT fundqa._is_filed(of_relation, keys[1], of_column, least(length(value), 32767)::smallint, value)),
    entries AS MATERIALIZED (
        SELECT DISTINCT split_part(filed, ' ', 1) COLLATE "C" AS key,
               coalesce(nullif(split_part(filed, ' ', 2), ''), value) COLLATE "C" AS entry
        FROM unknown, unnest(keys) filed ORDER BY 1, 2)
    INSERT INTO fundqa.dictionary
    SELECT of_relation, key, of_column, length(entry), entry FROM entries
    WHERE key NOT LIKE '~%' OR NOT fundqa._is_filed(of_relation, key, of_column, length(entry)::smallint, entry);
END
$$;

CREATE OR REPLACE FUNCTION fundqa._keep_dictionary() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    listed name;
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        DELETE FROM fundqa.dictionary WHERE relation = TG_RELID AND key <> '';
        RETURN NULL;
    END IF;
    FOR listed IN
        SELECT attname FROM pg_attribute
        JOIN pg_trigger ON (tgrelid, tgname, tgnewtable) = (attrelid, TG_NAME, 'new_rows')
        WHERE attrelid = TG_RELID AND attnum > 0 AND fundqa._is_filed(TG_RELID, '', attname, 0::smallint, 'by_words')
    LOOP
        EXECUTE format('SELECT fundqa._add_to_dictionary($1, $2, ARRAY(SELECT DISTINCT concat(%I) COLLATE "default" FROM new_rows))', listed)
        USING TG_RELID, listed;
    END LOOP;
    RETURN NULL;
END
$$;

