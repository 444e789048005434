-- Datasets and their definitions

CREATE TABLE fundqa.definitions (
    relation regclass PRIMARY KEY,
    name text NOT NULL UNIQUE CHECK (length(name) BETWEEN 1 AND 200),
    loaded boolean NOT NULL DEFAULT false,
    definition jsonb NOT NULL DEFAULT '{}' CHECK (octet_length(definition::text) < 2000000),
    traits jsonb NOT NULL DEFAULT '{}' CHECK (NOT jsonb_path_exists(traits, 'strict $.**{16}')),
    columns jsonb NOT NULL DEFAULT '{}' CHECK (NOT jsonb_path_exists(columns, 'strict $.**{3}')),
    numbered_in oid NOT NULL DEFAULT 0,     -- the relation in which the numbers in `columns` were taken
    sampled_by integer NOT NULL DEFAULT 0   -- the sampling_version of `traits`
);
COMMENT ON TABLE fundqa.definitions IS 'Internal: the registered relations. Use fundqa.define() and fundqa.describe().';

ALTER TABLE fundqa.definitions ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON fundqa.definitions FOR SELECT
    USING (has_any_column_privilege(relation, 'SELECT')
        AND has_schema_privilege((SELECT relnamespace FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE'));
CREATE POLICY owners ON fundqa.definitions
    USING (pg_has_role((SELECT relowner FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE'));
-- Only the library reads definition and traits: see query_definitions in src/base/database.h
GRANT SELECT (relation, name, loaded, columns, numbered_in, sampled_by), INSERT, UPDATE, DELETE ON fundqa.definitions TO PUBLIC;

CREATE FUNCTION fundqa.register(relation regclass) RETURNS text
    AS 'MODULE_PATHNAME', 'fundqa_register' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa.register IS 'Makes a table or view askable, and gives the name of its dataset';

CREATE FUNCTION fundqa.register_schema(schema text) RETURNS text[]
    AS 'MODULE_PATHNAME', 'fundqa_register_schema' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa.register_schema IS 'Registers the tables and views of a schema that the caller owns';

CREATE FUNCTION fundqa.unregister(name text, drop_table boolean DEFAULT false) RETURNS void
    AS 'MODULE_PATHNAME', 'fundqa_unregister' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa.unregister IS 'Forgets a dataset and its definition; can also drop a table that fundqa loaded';

CREATE FUNCTION fundqa.define(definition jsonb) RETURNS void
    AS 'MODULE_PATHNAME', 'fundqa_define' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa.define IS 'Merges a definition, or an array of them, into its dataset; null removes';

CREATE FUNCTION fundqa.describe() RETURNS jsonb
    AS 'MODULE_PATHNAME', 'fundqa_describe' LANGUAGE C;
COMMENT ON FUNCTION fundqa.describe() IS 'Exports the definitions of all datasets, in a form that fundqa.define() takes';

CREATE FUNCTION fundqa.describe(name text) RETURNS jsonb
    AS 'MODULE_PATHNAME', 'fundqa_describe' LANGUAGE C STRICT;
COMMENT ON FUNCTION fundqa.describe(text) IS 'Exports the definition of one dataset';

-- Each backend keeps the datasets until it hears of a change.

CREATE FUNCTION fundqa._announce_definition() RETURNS trigger
    AS 'MODULE_PATHNAME', 'fundqa_announce_change' LANGUAGE C;
COMMENT ON FUNCTION fundqa._announce_definition IS 'Internal: tells all backends of a changed definition';
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON fundqa.definitions
    FOR EACH ROW EXECUTE FUNCTION fundqa._announce_definition();
ALTER TABLE fundqa.definitions ENABLE ALWAYS TRIGGER announce;

CREATE FUNCTION fundqa._announce_comment() RETURNS event_trigger
    AS 'MODULE_PATHNAME', 'fundqa_announce_change' LANGUAGE C;
COMMENT ON FUNCTION fundqa._announce_comment IS 'Internal: tells all backends of a changed comment';
CREATE EVENT TRIGGER fundqa_announce_comment ON ddl_command_end WHEN TAG IN ('COMMENT')
    EXECUTE FUNCTION fundqa._announce_comment();
ALTER EVENT TRIGGER fundqa_announce_comment ENABLE ALWAYS;

