-- For psql, in the folder where generate.py wrote its files.
CREATE EXTENSION fundqa;

\lo_import holdings.csv
SELECT fundqa.load_csv('holdings', lo_get(:LASTOID));
\lo_unlink :LASTOID

\lo_import trades.csv
SELECT fundqa.load_csv('trades', lo_get(:LASTOID));
\lo_unlink :LASTOID

\lo_import marketing.csv
SELECT fundqa.load_csv('marketing', lo_get(:LASTOID));
\lo_unlink :LASTOID

\lo_import bars.csv
SELECT fundqa.load_csv('bars', lo_get(:LASTOID));
\lo_unlink :LASTOID
