-- Beside the demo's data, the tables and reports of questions.txt.
CREATE SCHEMA plain;
SET search_path = plain, public;

CREATE TABLE employees (employee_id int PRIMARY KEY, full_name text, gender text, department text,
                        hire_date date, termination_date date, annual_salary numeric, is_remote boolean);
INSERT INTO employees
SELECT n, 'Person ' || chr(65 + n % 26) || chr(97 + n / 26) || 'son', (ARRAY['F', 'M'])[1 + n % 2],
       (ARRAY['Sales', 'Support', 'Legal'])[1 + n % 3], date '2019-01-01' + 23 * n,
       CASE WHEN n % 7 = 0 THEN date '2024-01-01' + n END, 40000 + n * 7919 % 50000, n % 5 = 0
FROM generate_series(1, 60) n;

CREATE TABLE customers (customer_id int PRIMARY KEY, name text, country text, segment text);
INSERT INTO customers
SELECT n, 'Firm ' || chr(64 + n) || 'co', (ARRAY['Germany', 'Japan', 'Spain'])[1 + n % 3],
       (ARRAY['Retail', 'Wholesale'])[1 + n % 2]
FROM generate_series(1, 20) n;

CREATE TABLE orders (order_id int PRIMARY KEY, customer_id int REFERENCES customers, order_date date,
                     status text, total_amount numeric);
INSERT INTO orders
SELECT n, 1 + n % 17, date '2023-01-01' + 3 * n, (ARRAY['Shipped', 'Open', 'Cancelled'])[1 + n % 3],
       10 + n * 613 % 900
FROM generate_series(1, 200) n;

CREATE TABLE transactions (trade_date date, action text, symbol text, quantity int, price numeric,
                           net_amount numeric);
INSERT INTO transactions
SELECT date '2023-01-01' + 5 * n, (ARRAY['Buy', 'Sell', 'Dividend'])[1 + n % 3],
       (ARRAY['AAA', 'BBB'])[1 + n % 2], 1 + n % 9, 50 + n % 31, 20 + n * 389 % 700
FROM generate_series(1, 120) n;

CREATE TABLE subscriptions (subscription_id int PRIMARY KEY, company_name text, plan_type text, start_date date,
                            cancel_date date, cancel_reason text, monthly_fee numeric, late_fee numeric,
                            storage_kg numeric);
INSERT INTO subscriptions
SELECT n, 'Club ' || chr(65 + n % 26) || 'ia', (ARRAY['Basic', 'Premium'])[1 + n % 2], date '2022-01-01' + 9 * n,
       CASE WHEN n % 4 = 0 THEN date '2023-06-01' + 7 * n END,
       CASE WHEN n % 12 = 0 THEN 'Switched' WHEN n % 4 = 0 THEN 'Expired' END, 10 + n * 37 % 90, n % 3, 1 + n % 11
FROM generate_series(1, 80) n;

-- Its only date is that of each purchase, so it is one snapshot and not many.
CREATE TABLE bond_positions (portfolio text, issuer text, purchase_date date, market_value numeric);
INSERT INTO bond_positions
SELECT (ARRAY['Core', 'Credit'])[1 + n % 2], 'Issuer ' || chr(65 + n % 7), date '2021-01-01' + 17 * n, 1000 + n * 311 % 900
FROM generate_series(1, 50) n;

CREATE TABLE account_balances (month_end date, account_no text, closing_balance numeric, fees_charged numeric);
INSERT INTO account_balances
SELECT date '2024-02-01' + make_interval(months => m) - interval '1 day', 'AC' || n, 500 * n - 300 * m, n + m
FROM generate_series(0, 5) m, generate_series(1, 9) n;

CREATE TABLE store_sales (sale_date date, store_name text, customer_name text, cashier text, product_name text,
                          qty int, net_sales numeric);
INSERT INTO store_sales
SELECT date '2024-01-01' + n, (ARRAY['Harbour', 'Uptown'])[1 + n % 2], 'Guest ' || chr(65 + n % 5) || 'y',
       (ARRAY['Ann', 'Bo', 'Cy'])[1 + n % 3], (ARRAY['Lamp', 'Rug', 'Vase'])[1 + n % 3], 1 + n % 4, 5 + n * 71 % 200
FROM generate_series(1, 90) n;

CREATE TABLE loan_book (loan_no int PRIMARY KEY, origination_date date, branch text, outstanding_balance numeric);
INSERT INTO loan_book
SELECT n, date '2022-01-01' + 11 * n, (ARRAY['Harbour', 'Uptown'])[1 + n % 2], 100 * n FROM generate_series(1, 40) n;

CREATE TABLE daily_generation (reading_date date, plant_name text, operator text, generation_mwh numeric, revenue numeric);
INSERT INTO daily_generation
SELECT date '2024-01-01' + n / 2, (ARRAY['Ridge', 'Delta'])[1 + n % 2], (ARRAY['Volta', 'Ohm'])[1 + n % 2], 10 + n, 900 - n
FROM generate_series(0, 39) n;

SELECT fundqa.register_schema('plain');

RESET search_path;

SELECT fundqa.load_report('performance', $$[
  ["", "12/31/04", "12/31/05", "12/31/08", "12/31/09"],
  ["United Parcel Service Inc.", "$100.00", "$89.49", "$70.48", "$75.95"],
  ["S&P 500 Index", "$100.00", "$104.91", "$80.74", "$102.11"],
  ["Dow Jones Transportation Average", "$100.00", "$111.65", "$97.72", "$115.88"]]$$);

SELECT fundqa.load_report('income', $$[
  ["(in millions, except per share)", "2009", "2008", "2007"],
  ["Net sales", "$1,250", "$1,000", "$800"],
  ["Cost of sales", "(700)", "(600)", "(500)"],
  ["Research and development", "120", "100", "80"],
  ["Restructuring", "26", "—", "0"],
  ["Operating profit", "200", "160", "100"],
  ["Operating profit margin", "16.0%", "16.0%", "12.5%"],
  ["Interest income", "12", "10", "9"],
  ["Interest expense", "(26)", "(20)", "(15)"],
  ["Amort. of intangibles", "7", "6", "5"],
  ["Net income per share", "$2.50", "$2.00", "$1.25"]]$$);

SELECT fundqa.load_report('leases', $$[
  ["In thousands", "Operating leases", "Capital leases", "Total"],
  ["2011", "$400", "$100", "$500"],
  ["2012", "300", "60", "360"],
  ["2013", "200", "40", "240"],
  ["Thereafter", "700", "200", "900"],
  ["Total minimum payments", "$1,600", "$400", "$2,000"]]$$, 'Future minimum lease payments at December 31, 2010 are as follows:

Rent was $95 in 2010.');

SELECT fundqa.load_report('obligations', $$[
  ["$ millions", "Total", "Less than 1 year", "1-3 years", "More than 5 years"],
  ["Long-term debt", "600", "50", "150", "400"],
  ["Purchase obligations", "400", "250", "100", "50"],
  ["Total contractual obligations", "1,000", "300", "250", "450"]]$$);
