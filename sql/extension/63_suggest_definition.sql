CREATE FUNCTION fundqa.suggest_definition(name text) RETURNS jsonb
AS 'MODULE_PATHNAME', 'fundqa_suggest_definition' LANGUAGE c VOLATILE STRICT;
COMMENT ON FUNCTION fundqa.suggest_definition(text) IS
    'Has the LLM draft a definition of a dataset, for its owner to read and pass to fundqa.define; changes nothing';
