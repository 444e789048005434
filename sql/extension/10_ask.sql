CREATE TYPE fundqa.answer AS (
    answer text,
    status text,
    value numeric,
    unit text,
    rows jsonb,
    intent text,
    sql text,
    provenance jsonb,
    reason_code text,
    reason text,
    suggestions text[],
    plan jsonb,
    trace jsonb
);
COMMENT ON TYPE fundqa.answer IS 'An answer with its proof, or the reason why there is none';

-- These return sets of one row, because SELECT (ask(q)).* would call a scalar function once per column.

CREATE FUNCTION ask(question text) RETURNS SETOF fundqa.answer
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'fundqa_ask';
COMMENT ON FUNCTION ask(text) IS 'Answers a question, continuing the conversation of this connection';

CREATE FUNCTION ask(question text, conversation text, options jsonb DEFAULT '{}') RETURNS SETOF fundqa.answer
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'fundqa_ask_named';
COMMENT ON FUNCTION ask(text, text, jsonb) IS
    'Answers a question, continuing a named conversation or none; the options stand in for user settings';

CREATE FUNCTION fundqa.explain(question text) RETURNS SETOF fundqa.answer
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'fundqa_explain';
COMMENT ON FUNCTION fundqa.explain(text) IS 'Gives the reading, plan and SQL of a question without running it';

CREATE FUNCTION fundqa.run_plan(plan jsonb) RETURNS SETOF fundqa.answer
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'fundqa_run_plan';
COMMENT ON FUNCTION fundqa.run_plan(jsonb) IS 'Answers from a plan, through the same check as a question';

CREATE FUNCTION fundqa.run_sql(sql text) RETURNS SETOF fundqa.answer
    LANGUAGE c ROWS 1 AS 'MODULE_PATHNAME', 'fundqa_run_sql';
COMMENT ON FUNCTION fundqa.run_sql(text) IS 'Answers from a SELECT, through the same guard as a question';

CREATE FUNCTION fundqa.show(question text) RETURNS SETOF text
    LANGUAGE c ROWS 10 AS 'MODULE_PATHNAME', 'fundqa_show';
COMMENT ON FUNCTION fundqa.show(text) IS 'Answers as ask does, in lines for a terminal, with bars or a sparkline';

-- Only the library reads and writes this. It is working state, which pg_dump leaves out.
CREATE TABLE fundqa.conversations (
    role oid NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    used_at timestamptz NOT NULL,
    PRIMARY KEY (role, name)
);
-- With no policy, this also keeps out pg_read_all_data and default privileges.
ALTER TABLE fundqa.conversations ENABLE ROW LEVEL SECURITY;
COMMENT ON TABLE fundqa.conversations IS 'Internal: the last turns of named conversations';

CREATE FUNCTION fundqa.forget(conversation text DEFAULT NULL) RETURNS void
    LANGUAGE c AS 'MODULE_PATHNAME', 'fundqa_forget';
COMMENT ON FUNCTION fundqa.forget(text) IS 'Ends the conversation of this connection, or a named one';

