-- The names of large tables, by their words: see src/catalog/names/dictionary.h

CREATE TABLE fundqa.dictionary (
    relation regclass NOT NULL,
    key text COLLATE "C" NOT NULL,  -- empty on the one row that says how a column is listed
    column_name name NOT NULL,
    size smallint NOT NULL,         -- of the entry
    entry text NOT NULL             -- a stored value; under a key that starts with ~, a word
);
-- Not unique, so that writers who add the same name do not wait for each other.
CREATE INDEX ON fundqa.dictionary (relation, key, column_name, size, (entry COLLATE "C"));
COMMENT ON TABLE fundqa.dictionary IS 'Internal: the names of large tables, by their words. Use fundqa.index_names().';

ALTER TABLE fundqa.dictionary ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON fundqa.dictionary FOR SELECT
    USING (NOT row_security_active(relation) AND (
        has_table_privilege(relation, 'SELECT') OR
        (SELECT has_column_privilege(attrelid, attnum, 'SELECT')
         FROM pg_catalog.pg_attribute WHERE attrelid = relation AND attname = column_name))
        AND has_schema_privilege((SELECT relnamespace FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE'));
CREATE POLICY owners_add ON fundqa.dictionary FOR INSERT
    WITH CHECK (pg_has_role((SELECT relowner FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE'));
CREATE POLICY owners_remove ON fundqa.dictionary FOR DELETE
    USING (pg_has_role((SELECT relowner FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE'));
GRANT SELECT, INSERT, DELETE ON fundqa.dictionary TO PUBLIC;

CREATE FUNCTION fundqa.index_names(relation regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'fundqa_index_names' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa.index_names IS 'Registers a large table and indexes its names, so that no question scans it for one';

CREATE FUNCTION fundqa._dictionary_keys(value text) RETURNS text[]
    AS 'MODULE_PATHNAME', 'fundqa_dictionary_keys' LANGUAGE C STRICT IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION fundqa._dictionary_keys IS 'Internal: the keys that a value has in fundqa.dictionary';

CREATE FUNCTION fundqa._is_filed(relation regclass, key text, column_name name, size smallint, entry text) RETURNS boolean
    AS 'MODULE_PATHNAME', 'fundqa_is_filed' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa._is_filed IS 'Internal: whether fundqa.dictionary has this row, read so that serializable writers do not conflict';

CREATE FUNCTION fundqa._add_to_dictionary(of_relation regclass, of_column name, names text[]) RETURNS void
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
COMMENT ON FUNCTION fundqa._add_to_dictionary IS 'Internal: files the values of a column that fundqa.dictionary lacks';

-- SECURITY DEFINER because a role that may write to a table need not be allowed to read its names.
-- It must run no code that a user wrote: new_rows must be the transition table, and concat() calls no cast.
CREATE FUNCTION fundqa._keep_dictionary() RETURNS trigger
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
COMMENT ON FUNCTION fundqa._keep_dictionary IS 'Internal: files the names that a statement wrote';

