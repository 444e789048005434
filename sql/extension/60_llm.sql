CREATE TABLE fundqa.verified (
    question text NOT NULL,
    question_key text NOT NULL,
    plan jsonb NOT NULL,
    relations regclass[] NOT NULL CHECK (cardinality(relations) > 0),
    approved_by name NOT NULL DEFAULT current_user,
    approved_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON fundqa.verified USING hash (question_key);
COMMENT ON TABLE fundqa.verified IS 'Questions stored by fundqa.approve; delete a row to withdraw one';
COMMENT ON COLUMN fundqa.verified.question_key IS 'Internal: the question as it is looked up';
SELECT pg_catalog.pg_extension_config_dump('fundqa.verified', '');

-- A question or plan may name stored values, so only those who may read all rows of its tables see it.
ALTER TABLE fundqa.verified ENABLE ROW LEVEL SECURITY;
CREATE POLICY readers ON fundqa.verified FOR SELECT USING (NOT EXISTS (
    SELECT FROM pg_catalog.unnest(relations) relation
    WHERE (pg_catalog.has_table_privilege(relation, 'SELECT')
           AND pg_catalog.has_schema_privilege(
               (SELECT relnamespace FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE')
           AND NOT pg_catalog.row_security_active(relation)) IS NOT TRUE));
CREATE POLICY owners ON fundqa.verified USING (NOT EXISTS (
    SELECT FROM pg_catalog.unnest(relations) relation LEFT JOIN pg_catalog.pg_class c ON c.oid = relation
    WHERE pg_catalog.pg_has_role(c.relowner, 'USAGE') IS NOT TRUE));
GRANT SELECT, DELETE, INSERT (question, question_key, plan, relations) ON fundqa.verified TO PUBLIC;

CREATE FUNCTION fundqa.approve(question text, plan jsonb DEFAULT NULL, sql text DEFAULT NULL) RETURNS void
AS 'MODULE_PATHNAME', 'fundqa_approve' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION fundqa.approve(text, jsonb, text) IS
    'Stores a question with its plan or SQL as verified: it then wins over every planner';

-- Not dumped: all that it holds can be asked for again.
CREATE TABLE fundqa.plan_cache (
    asked_by regrole NOT NULL DEFAULT pg_catalog.to_regrole(pg_catalog.quote_ident(current_user)),  -- a name can be reused
    cached_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    circumstances text NOT NULL,
    question_hash text NOT NULL,
    entry text NOT NULL
);
CREATE INDEX ON fundqa.plan_cache (asked_by, question_hash);
COMMENT ON TABLE fundqa.plan_cache IS 'Internal: the newest plans that the LLM wrote for each role; rows may be deleted';

ALTER TABLE fundqa.plan_cache ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_plans ON fundqa.plan_cache USING (asked_by = pg_catalog.to_regrole(pg_catalog.quote_ident(current_user)));
GRANT SELECT, INSERT, UPDATE, DELETE ON fundqa.plan_cache TO PUBLIC;

CREATE FUNCTION fundqa.check_llm(
    OUT ok boolean, OUT probes_passed integer, OUT probes integer, OUT advised_trust text, OUT advice text)
AS 'MODULE_PATHNAME', 'fundqa_check_llm' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION fundqa.check_llm() IS
    'Says whether the LLM set-up works and what to change, and advises a level of fundqa.llm_trust';
REVOKE EXECUTE ON FUNCTION fundqa.check_llm() FROM PUBLIC;

