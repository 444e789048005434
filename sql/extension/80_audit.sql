CREATE TABLE fundqa.log (
    id bigserial PRIMARY KEY,
    asked_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    asked_by name NOT NULL,
    session_role name NOT NULL,
    conversation text,
    question text NOT NULL,
    status text NOT NULL,
    reason_code text,
    plan jsonb,
    sql text,
    max_rows integer NOT NULL,
    digest text,
    planner text,
    ms numeric,
    input_tokens bigint,
    output_tokens bigint,
    disputed boolean NOT NULL DEFAULT false
);
CREATE INDEX ON fundqa.log (asked_by, id);
COMMENT ON TABLE fundqa.log IS 'Who asked what, while the setting fundqa.log is on';
SELECT pg_catalog.pg_extension_config_dump('fundqa.log', '');
SELECT pg_catalog.pg_extension_config_dump('fundqa.log_id_seq', '');

-- Only the library writes here.
ALTER TABLE fundqa.log ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_entries ON fundqa.log FOR SELECT USING (asked_by = current_user);
GRANT SELECT ON fundqa.log TO PUBLIC;

CREATE FUNCTION fundqa.source_rows(answer fundqa.answer) RETURNS SETOF jsonb
    LANGUAGE c STRICT AS 'MODULE_PATHNAME', 'fundqa_source_rows';
COMMENT ON FUNCTION fundqa.source_rows(fundqa.answer) IS 'The rows behind an answer';

CREATE FUNCTION fundqa.replay(id bigint) RETURNS TABLE (changed boolean, rows jsonb, digest text)
    LANGUAGE c STRICT ROWS 1 AS 'MODULE_PATHNAME', 'fundqa_replay';
COMMENT ON FUNCTION fundqa.replay(bigint) IS 'Runs the SQL of a log entry again, and says whether its result has changed';

CREATE FUNCTION fundqa.evaluate(cases regclass, options jsonb DEFAULT '{}')
    RETURNS TABLE (id bigint, question text, outcome text, status text, reply text, sql text, ms numeric)
    LANGUAGE c AS 'MODULE_PATHNAME', 'fundqa_evaluate';
COMMENT ON FUNCTION fundqa.evaluate(regclass, jsonb) IS
    'Asks a table of questions, and says of each whether it was right, declined or wrong';

