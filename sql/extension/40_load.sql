
CREATE FUNCTION fundqa.load_csv(name text, data bytea, mode text DEFAULT 'create', options jsonb DEFAULT '{}')
RETURNS jsonb AS 'MODULE_PATHNAME', 'fundqa_load_csv' LANGUAGE c;
COMMENT ON FUNCTION fundqa.load_csv(text, bytea, text, jsonb) IS
  'Creates, fills, indexes and registers a table from the bytes of a CSV file or workbook, and reports what it decided';

CREATE FUNCTION fundqa.load_csv_file(name text, path text, mode text DEFAULT 'create', options jsonb DEFAULT '{}')
RETURNS jsonb AS 'MODULE_PATHNAME', 'fundqa_load_csv_file' LANGUAGE c;
COMMENT ON FUNCTION fundqa.load_csv_file(text, text, text, jsonb) IS
  'Like load_csv, from a file on the server; needs the privileges of pg_read_server_files';

CREATE FUNCTION fundqa.load_report(name text, cells jsonb, body text DEFAULT NULL)
RETURNS jsonb AS 'MODULE_PATHNAME', 'fundqa_load_report' LANGUAGE c;
COMMENT ON FUNCTION fundqa.load_report(text, jsonb, text) IS
  'Stores a financial report, a table as printed and the text around it, as a table of facts';
