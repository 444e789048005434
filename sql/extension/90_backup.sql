-- Dumps and replication

-- Under a publication of all tables, PostgreSQL refuses to change a table that has no replica identity.
ALTER TABLE fundqa.dictionary REPLICA IDENTITY FULL;
ALTER TABLE fundqa.verified REPLICA IDENTITY FULL;
ALTER TABLE fundqa.plan_cache REPLICA IDENTITY FULL;

-- A row that points at a relation cannot be dumped as it is: one relation missing from the dump would fail the
-- COPY of all rows, and a restore numbers columns anew. So pg_dump gets those rows, with names for numbers, as the
-- contents of this table, which stays empty; its trigger puts each back where it belongs.
CREATE TABLE fundqa.backup (kind text NOT NULL, content jsonb NOT NULL);
ALTER TABLE fundqa.backup ENABLE ROW LEVEL SECURITY, REPLICA IDENTITY FULL;
COMMENT ON TABLE fundqa.backup IS 'Internal: how the rows that point at a relation pass through pg_dump';

CREATE FUNCTION fundqa._backup_rows() RETURNS SETOF fundqa.backup
    LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
    WITH lasting AS (SELECT oid FROM pg_class WHERE relpersistence <> 't')
    SELECT 'dataset', to_jsonb(d) || jsonb_build_object(
        'words', ARRAY(SELECT word FROM fundqa.words w WHERE w.relation = d.relation ORDER BY 1),
        'names_now', (SELECT jsonb_object_agg(attnum, attname) FROM pg_attribute
                      WHERE attrelid = d.relation AND attrelid = numbered_in AND attnum > 0 AND NOT attisdropped))
    FROM fundqa.definitions d WHERE relation IN (TABLE lasting)
    UNION ALL
    SELECT 'names', to_jsonb(listed) || jsonb_build_object('names', ARRAY(
        SELECT DISTINCT entry FROM fundqa.dictionary d
        WHERE (d.relation, d.column_name) = (listed.relation, listed.column_name) AND key >= '=' AND key < '>' ORDER BY 1))
    FROM fundqa.dictionary listed WHERE key = '' AND relation IN (TABLE lasting)
    UNION ALL
    SELECT 'verified', to_jsonb(v) FROM fundqa.verified v WHERE relations::oid[] <@ ARRAY(TABLE lasting)
    UNION ALL
    SELECT 'confirmed', to_jsonb(c) FROM fundqa.confirmed c WHERE relation IN (TABLE lasting)
$$;
COMMENT ON FUNCTION fundqa._backup_rows IS 'Internal: what pg_dump writes as the rows of fundqa.backup';

SELECT pg_catalog.pg_extension_config_dump('fundqa.backup', 'WHERE true UNION ALL SELECT * FROM fundqa._backup_rows()');
SELECT pg_catalog.pg_extension_config_dump('fundqa.definitions', 'WHERE false');
SELECT pg_catalog.pg_extension_config_dump('fundqa.dictionary', 'WHERE false');
SELECT pg_catalog.pg_extension_config_dump('fundqa.verified', 'WHERE false');

CREATE FUNCTION fundqa._restore_dataset(content jsonb) RETURNS void
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    dataset fundqa.definitions := jsonb_populate_record(NULL::fundqa.definitions, content);
BEGIN
    dataset.numbered_in := 0;
    IF content -> 'names_now' <> 'null' AND jsonb_typeof(dataset.columns) = 'object' THEN
        dataset.numbered_in := dataset.relation;
        SELECT coalesce(jsonb_object_agg(key, jsonb_build_array(coalesce(attnum, 0), value -> 1)), '{}') INTO dataset.columns
        FROM jsonb_each(dataset.columns)
        LEFT JOIN pg_attribute ON attrelid = dataset.relation AND attname = content -> 'names_now' ->> (value ->> 0);
    END IF;
    INSERT INTO fundqa.definitions SELECT dataset.* ON CONFLICT DO NOTHING;
    IF NOT FOUND THEN
        RAISE WARNING 'dataset "%" was not restored', dataset.name USING DETAIL = 'Its name or its table is registered already.';
        RETURN;
    END IF;
    INSERT INTO fundqa.words SELECT word::bigint, dataset.relation FROM jsonb_array_elements_text(content -> 'words') word;
END
$$;
COMMENT ON FUNCTION fundqa._restore_dataset IS 'Internal: a part of fundqa._restore';

CREATE FUNCTION fundqa._restore() RETURNS trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    missing CONSTANT text := (
        SELECT min(name)
        FROM jsonb_array_elements_text(coalesce(NEW.content -> 'relations', jsonb_build_array(NEW.content -> 'relation'))) name
        WHERE to_regclass(name) IS NULL);
    listed fundqa.dictionary;
BEGIN
    IF missing IS NOT NULL THEN
        RAISE WARNING 'relation % does not exist, so what fundqa kept about it was not restored', missing;
    ELSIF NEW.kind = 'dataset' THEN
        PERFORM fundqa._restore_dataset(NEW.content);
    ELSIF NEW.kind = 'names' THEN
        listed := jsonb_populate_record(listed, NEW.content);
        INSERT INTO fundqa.dictionary SELECT listed.*;
        PERFORM fundqa._add_to_dictionary(listed.relation, listed.column_name,
                                          ARRAY(SELECT jsonb_array_elements_text(NEW.content -> 'names')));
    ELSIF NEW.kind = 'confirmed' THEN
        INSERT INTO fundqa.confirmed SELECT * FROM jsonb_populate_record(NULL::fundqa.confirmed, NEW.content)
        ON CONFLICT DO NOTHING;
    ELSE
        INSERT INTO fundqa.verified SELECT * FROM jsonb_populate_record(NULL::fundqa.verified, NEW.content);
    END IF;
    RETURN NULL;
END
$$;
COMMENT ON FUNCTION fundqa._restore IS 'Internal: stores a row that a dump gives to fundqa.backup';
CREATE TRIGGER restore BEFORE INSERT ON fundqa.backup FOR EACH ROW EXECUTE FUNCTION fundqa._restore();
ALTER TABLE fundqa.backup ENABLE ALWAYS TRIGGER restore;

-- pg_restore --disable-triggers leaves the rows in the table, and then enables the trigger again.
CREATE FUNCTION fundqa._restore_waiting() RETURNS event_trigger
    LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    IF EXISTS (SELECT FROM pg_event_trigger_ddl_commands() WHERE object_identity = 'fundqa.backup') THEN
        WITH waiting AS (DELETE FROM fundqa.backup RETURNING *) INSERT INTO fundqa.backup TABLE waiting;
    END IF;
END
$$;
COMMENT ON FUNCTION fundqa._restore_waiting IS 'Internal: stores the rows that came while the trigger of fundqa.backup was off';
CREATE EVENT TRIGGER fundqa_restore_waiting ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
    EXECUTE FUNCTION fundqa._restore_waiting();

