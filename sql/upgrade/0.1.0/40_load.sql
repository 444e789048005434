
COMMENT ON FUNCTION fundqa.load_csv(text, bytea, text, jsonb) IS
  'Creates, fills, indexes and registers a table from the bytes of a CSV file or workbook, and reports what it decided';
