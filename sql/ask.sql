\pset format unaligned
\set VERBOSITY terse
SELECT fundqa.load_csv('sales', convert_to(
'Region,Order Date,Amount
North,2024-01-05,1200.50
North,2024-02-11,300.25
North 2,2024-02-12,10
South,2024-02-20,800
South,2024-03-02,NULL
', 'UTF8')) IS NOT NULL AS loaded;

-- An answer with its proof
SELECT status, value, intent, provenance -> 'rows_used' AS rows_used, provenance -> 'tables' AS tables,
       trace ->> 'planner' AS planner, answer LIKE '%North%1,500.75%' AS says_so
FROM ask('What is the total amount for North?');
SELECT sql FROM ask('What is the total amount for North?') \gset
:sql;
SELECT r ->> 'amount' AS amount FROM ask('What is the total amount for North?') a, fundqa.source_rows(a) r ORDER BY 1;
SELECT value FROM fundqa.run_plan((SELECT plan FROM fundqa.explain('What is the total amount for North?')));

-- A conversation
SELECT value FROM ask('And South?');
SELECT fundqa.forget();
SELECT value FROM ask('And South?');

-- Typed columns
SELECT fundqa.ask_value('How many sales are there?');
SELECT * FROM fundqa.ask_rows('Monthly amount') AS t(month text, amount numeric);
SELECT fundqa.save_view('by_region', 'Total amount by region');
UPDATE sales SET amount = 1000 WHERE amount IS NULL;
TABLE by_region;

-- No answer
SELECT question, answer, status, reason_code
FROM unnest(ARRAY['What is the total amount for North 3?', 'What is the total amount in 1999?', '', NULL]) question,
     ask(question, NULL);
SELECT * FROM fundqa.ask_rows('What is the total amount in 1999?') AS t(amount numeric);
SELECT * FROM ask('Hello', NULL, '{"provider": "openai"}');

DROP VIEW by_region;
SELECT fundqa.unregister('sales', drop_table => true);
