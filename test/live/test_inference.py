"""What is inferred from real rows must give the right figures. The shapes themselves are in test/unit/catalog."""

import pytest
from psycopg.errors import InvalidParameterValue

from support import ROOT, define, psql, run_plan, scalar, step


def described(db, name):
    return scalar(db, "SELECT fundqa.describe(%s)", name)


def figure(db, *steps):
    answer = run_plan(db, *steps)
    assert answer.status == "answered", answer.reason
    return answer.value


@pytest.fixture(scope="module")
def funds(module_db, sample_files):
    script = (ROOT / "examples/load_funds.sql").read_text()
    psql(module_db, script.replace("CREATE EXTENSION", "CREATE EXTENSION IF NOT EXISTS"), sample_files)
    return module_db


def test_the_demo_has_proven_shapes_that_survive_an_export(funds):
    before = scalar(funds, "SELECT fundqa.describe()")
    assert [(table["shape"], table["basis"]["shape"]) for table in before] == [
        ("series", "proven"),
        ("snapshots", "proven"),
        ("ledger", "proven"),
    ]
    with funds.transaction(force_rollback=True):
        funds.execute("SELECT fundqa.define(fundqa.describe())")
        assert scalar(funds, "SELECT fundqa.describe()") == before


@pytest.mark.parametrize(
    ("plan", "sql"),
    [
        (
            step("transactions", "amount", where=["is_dividend"]),
            "SELECT sum(amount) FROM transactions WHERE action = 'Dividend'",
        ),
        (
            step("transactions", "net_position", where=["symbol = 'ORQ'"]),
            "SELECT sum(CASE action WHEN 'Sell' THEN -quantity ELSE quantity END) FROM transactions"
            " WHERE symbol = 'ORQ'",
        ),
        (step("transactions", "balance"), "SELECT sum(amount) FROM transactions"),
        (
            step("portfolios", "weight", where=["fund = 'Larch Equity'", "sector = 'Financials'"]),
            "SELECT 100 * sum(market_value) FILTER (WHERE sector = 'Financials') / sum(market_value)"
            " FROM portfolios WHERE fund = 'Larch Equity' AND date = '2024-06-28'",
        ),
        (
            step("navs", "nav", where=["fund = 'Willow Income'"]),
            "SELECT nav FROM navs WHERE fund = 'Willow Income' ORDER BY date DESC LIMIT 1",
        ),
    ],
)
def test_inferred_fields_give_the_right_figures(funds, plan, sql):
    assert float(figure(funds, plan)) == pytest.approx(float(scalar(funds, sql)))


def test_positions_are_valued_at_another_tables_prices(db):
    db.execute("""
        CREATE TABLE held (day date, ticker text, qty int);
        INSERT INTO held VALUES ('2024-05-31', 'ARV', 1), ('2024-05-31', 'BRL', 2),
                                ('2024-06-28', 'ARV', 3), ('2024-06-28', 'BRL', 4);
        CREATE TABLE quotes AS SELECT day, ticker AS symbol, 10.5 * qty AS close FROM held;
        SELECT fundqa.register_schema('public')""")
    assert figure(db, step("held", "market_value")) == 262.5
    before = described(db, "held")
    db.execute("SELECT fundqa.define(fundqa.describe())")
    assert described(db, "held") == before


def test_a_total_row_is_left_out(db):
    db.execute("""
        CREATE TABLE takings AS SELECT * FROM (VALUES ('Leeds', 7), ('York', 12), ('TOTAL', 19)) t(shop, revenue);
        SELECT fundqa.register('takings')""")
    assert figure(db, step("takings", "revenue")) == 19


def test_a_sample_reaches_beyond_the_first_rows(db):
    db.execute("""
        CREATE TABLE bills AS SELECT 'Firm ' || n % 7 AS client, n AS amount,
            CASE WHEN n > 10500 THEN 'JPY' END AS currency FROM generate_series(1, 13000) n;
        ANALYZE bills;
        SELECT fundqa.register('bills')""")
    assert described(db, "bills")["fields"]["amount"]["currency_field"] == "currency"


@pytest.mark.parametrize(
    "change",
    [
        {"time_zone": "+02:00"},
        {"time_zone": "Europe/Atlantis"},
        {"shape": "wide_series"},
        {"shape": "series"},
        {"wide_columns": {"n": "N"}},
        {"fields": {"n": {"currency": "dollars"}}},
        {"fields": {"t": {"kind": "flow"}}},
    ],
)
def test_facts_that_cannot_hold_are_refused(funds, change):
    with funds.transaction(force_rollback=True), pytest.raises(InvalidParameterValue):
        funds.execute("CREATE TABLE things (n int, t text); SELECT fundqa.register('things')")
        define(funds, "things", **change)


def test_a_policy_hides_the_values_in_an_owners_formulas(db, new_role, connect):
    reader = new_role()
    db.execute(f"""
        CREATE TABLE deals AS SELECT 'Nightjar' AS client, 5 AS amount;
        ALTER TABLE deals ENABLE ROW LEVEL SECURITY;
        GRANT SELECT ON deals TO {reader};
        SELECT fundqa.register('deals')""")
    define(db, "deals", title="Nightjar", conditions={"key": {"formula": "client = 'Nightjar'"}})
    assert "Nightjar" in str(described(db, "deals"))
    assert "Nightjar" not in str(described(connect(db, user=reader), "deals"))
