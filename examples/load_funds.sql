-- NAVs, quarterly portfolios and a broker's ledger. For psql, in the folder where generate.py wrote its files.
-- They want a database of their own: beside the tables of load.sql, "holdings" and "trades" could mean either.
CREATE EXTENSION fundqa;

\lo_import navs.csv
SELECT fundqa.load_csv('navs', lo_get(:LASTOID));
\lo_unlink :LASTOID

\lo_import portfolios.csv
SELECT fundqa.load_csv('portfolios', lo_get(:LASTOID));
\lo_unlink :LASTOID

\lo_import transactions.csv
SELECT fundqa.load_csv('transactions', lo_get(:LASTOID));
\lo_unlink :LASTOID
