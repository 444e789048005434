\echo Use "CREATE EXTENSION fundqa" to load this file. \quit

CREATE SCHEMA fundqa;
GRANT USAGE ON SCHEMA fundqa TO PUBLIC;
COMMENT ON SCHEMA fundqa IS 'Everything of the fundqa extension but ask()';

