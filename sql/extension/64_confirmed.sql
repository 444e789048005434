CREATE TABLE fundqa.confirmed (
    confirmed_by name NOT NULL DEFAULT current_user,
    relation regclass NOT NULL,
    words text NOT NULL CHECK (length(words) BETWEEN 1 AND 200),
    meaning text NOT NULL CHECK (length(meaning) BETWEEN 1 AND 200),
    confirmed_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (confirmed_by, words, relation)
);
COMMENT ON TABLE fundqa.confirmed IS 'What each role means by some words, from fundqa.confirm; delete a row to withdraw it';

ALTER TABLE fundqa.confirmed ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_choices ON fundqa.confirmed USING (confirmed_by = current_user);
CREATE POLICY owners ON fundqa.confirmed FOR SELECT
    USING (pg_catalog.pg_has_role((SELECT relowner FROM pg_catalog.pg_class WHERE oid = relation), 'USAGE'));
GRANT SELECT, INSERT, UPDATE, DELETE ON fundqa.confirmed TO PUBLIC;

CREATE FUNCTION fundqa.confirm(question text, meant text) RETURNS void
AS 'MODULE_PATHNAME', 'fundqa_confirm' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION fundqa.confirm(text, text) IS
    'Keeps, for the current role, what the words in which two questions differ were meant to say';

CREATE FUNCTION fundqa.unknown_words()
RETURNS TABLE (dataset text, words text, unread bigint, confirmed bigint, meaning text, definition jsonb)
AS 'MODULE_PATHNAME', 'fundqa_unknown_words' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION fundqa.unknown_words() IS
    'The words most often unread in the log, or confirmed, each with the definition that would adopt it';
