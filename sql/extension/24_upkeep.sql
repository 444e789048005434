-- What follows the DDL of the whole database. None of it writes or waits unless the statement concerns a table
-- that fundqa knows. All are SECURITY DEFINER, because no policy shows the rows of a table that is gone; they
-- read only catalogs and fundqa's own tables.

CREATE FUNCTION fundqa._forget_dropped() RETURNS event_trigger
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    dropped record;
BEGIN
    FOR dropped IN
        SELECT objid::regclass AS relation, objsubid <> 0 AS is_column, address_names[3]::name AS column_name
        FROM pg_event_trigger_dropped_objects()
        WHERE object_type IN ('table', 'view', 'materialized view', 'foreign table', 'table column')
    LOOP
        CONTINUE WHEN NOT EXISTS (SELECT FROM fundqa.definitions WHERE relation = dropped.relation);
        DELETE FROM fundqa.dictionary
        WHERE relation = dropped.relation AND (NOT dropped.is_column OR column_name = dropped.column_name);
        CONTINUE WHEN dropped.is_column;
        DELETE FROM fundqa.confirmed WHERE relation = dropped.relation;
        DELETE FROM fundqa.definitions WHERE relation = dropped.relation;
    END LOOP;
END
$$;
COMMENT ON FUNCTION fundqa._forget_dropped IS 'Internal: removes the definitions and names of dropped tables and columns';
CREATE EVENT TRIGGER fundqa_forget_dropped ON sql_drop EXECUTE FUNCTION fundqa._forget_dropped();
ALTER EVENT TRIGGER fundqa_forget_dropped ENABLE ALWAYS;

-- A temporary table goes with no event.
CREATE FUNCTION fundqa._free_name() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
    WITH gone AS (
        DELETE FROM fundqa.definitions
        WHERE name = NEW.name AND NOT EXISTS (SELECT FROM pg_class WHERE oid = relation) RETURNING relation)
    DELETE FROM fundqa.dictionary WHERE relation = (TABLE gone);
    RETURN NEW;
END
$$;
COMMENT ON FUNCTION fundqa._free_name IS 'Internal: frees the name of a dataset whose table is gone';
REVOKE EXECUTE ON FUNCTION fundqa._free_name FROM PUBLIC;
CREATE TRIGGER free_name BEFORE INSERT ON fundqa.definitions FOR EACH ROW EXECUTE FUNCTION fundqa._free_name();

-- A dictionary that lacks a stored name would let a question take it for a slip of another.
CREATE FUNCTION fundqa._drop_stale_names() RETURNS event_trigger
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
    rewritten CONSTANT boolean := TG_EVENT = 'table_rewrite';
    altered oid[];
    indexed regclass;
    listed name;
BEGIN
    IF rewritten THEN
        altered := ARRAY[pg_event_trigger_table_rewrite_oid()];
    ELSE
        altered := ARRAY(SELECT objid FROM pg_event_trigger_ddl_commands() WHERE classid = 'pg_class'::regclass);
        altered := altered || ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = ANY (altered));
    END IF;
    FOR indexed IN SELECT tgrelid FROM pg_trigger WHERE tgrelid = ANY (altered) AND tgname = 'fundqa_names_insert' LOOP
        FOR listed IN
            SELECT column_name FROM fundqa.dictionary
            LEFT JOIN pg_attribute a ON (attrelid, attname) = (relation, column_name)
            WHERE relation = indexed AND key = '' AND (
                attname IS NULL
                OR rewritten AND age(a.xmin) <= 0  -- this transaction has altered the column
                OR EXISTS (SELECT FROM pg_inherits WHERE inhrelid = indexed)
                OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = indexed AND tgenabled IN ('D', 'R')
                             AND tgfoid = 'fundqa._keep_dictionary'::regproc))
        LOOP
            DELETE FROM fundqa.dictionary WHERE relation = indexed AND column_name = listed;
            RAISE NOTICE 'names of column "%" of table % are no longer indexed', listed, indexed
                USING HINT = 'Run fundqa.index_names() again.';
        END LOOP;
    END LOOP;
END
$$;
COMMENT ON FUNCTION fundqa._drop_stale_names IS 'Internal: removes the names of a column that may change without its triggers';
CREATE EVENT TRIGGER fundqa_names_altered ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
    EXECUTE FUNCTION fundqa._drop_stale_names();
CREATE EVENT TRIGGER fundqa_names_rewritten ON table_rewrite EXECUTE FUNCTION fundqa._drop_stale_names();
ALTER EVENT TRIGGER fundqa_names_altered ENABLE ALWAYS;
ALTER EVENT TRIGGER fundqa_names_rewritten ENABLE ALWAYS;

