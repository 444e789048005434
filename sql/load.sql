\pset format unaligned
SET DateStyle = ISO;

-- A title, European numbers and dates, and a total
SELECT jsonb_pretty(fundqa.load_csv('positions', convert_to('Positions
Fund;Account;Opened;Market Value
Alder;007;25.06.2024;1.234,50 €
Birch;012;01.07.2024;(200,00 €)
Total;;;1.034,50 €
', 'UTF8')) - 'understanding') AS report;

SELECT fundqa.load_csv('positions', 'Fund,Opened,Market Value
Cedar,02/07/2024,5.25
', 'append') -> 'rows' AS appended;
TABLE positions;

-- What could be read in two ways is refused, with the option that settles it
SELECT fundqa.load_csv('positions', E'Fund,Opened\nElm,02/07/2024', 'replace');
SELECT count(*) FROM positions;

DROP TABLE positions;
