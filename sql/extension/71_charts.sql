CREATE FUNCTION fundqa.ask_cells(question text, options jsonb DEFAULT '{}')
    RETURNS TABLE (n integer, label text, "time" timestamp, series text, value numeric, unit text, status text, note text)
    LANGUAGE c ROWS 100 AS 'MODULE_PATHNAME', 'fundqa_ask_cells';
COMMENT ON FUNCTION fundqa.ask_cells(text, jsonb) IS
    'A row for each figure that answers a question, with the same columns for every question';

CREATE FUNCTION fundqa.chart(answer fundqa.answer) RETURNS jsonb
    LANGUAGE c STABLE STRICT AS 'MODULE_PATHNAME', 'fundqa_chart';
COMMENT ON FUNCTION fundqa.chart(fundqa.answer) IS 'A Vega-Lite chart of an answer, or null where none suits';
