-- These take part in no conversation, so that a dashboard's panels cannot affect each other.

CREATE FUNCTION fundqa.ask_value(question text, options jsonb DEFAULT '{}') RETURNS numeric
    RETURN (SELECT value FROM ask(question, NULL::text, options));
COMMENT ON FUNCTION fundqa.ask_value(text, jsonb) IS 'The figure that answers a question, or null';

CREATE FUNCTION fundqa.ask_text(question text, options jsonb DEFAULT '{}') RETURNS text
    RETURN (SELECT answer FROM ask(question, NULL::text, options));
COMMENT ON FUNCTION fundqa.ask_text(text, jsonb) IS 'The sentence that answers a question';

CREATE FUNCTION fundqa.ask_rows(question text, options jsonb DEFAULT '{}') RETURNS SETOF record
    LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME', 'fundqa_ask_rows';
COMMENT ON FUNCTION fundqa.ask_rows(text, jsonb) IS 'The rows that answer a question, typed by a column definition list';

CREATE FUNCTION fundqa.save_view(name text, question text, options jsonb DEFAULT '{}') RETURNS regclass
    LANGUAGE c AS 'MODULE_PATHNAME', 'fundqa_save_view';
COMMENT ON FUNCTION fundqa.save_view(text, text, jsonb) IS
    'Makes an ordinary view that answers a question anew, with the rights of whoever reads it';

