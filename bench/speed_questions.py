"""Questions, each with the SQL that an expert would write for it. The two must give the same figures."""

from typing import NamedTuple


class Pair(NamedTuple):
    question: str
    sql: str


OF_FUND = "portfolio_name = '{fund}'"

# On a large table, an index serves these.
NARROW = [
    Pair("How many holdings does {fund} have?", f"SELECT count(*) FROM holdings WHERE {OF_FUND}"),
    Pair("How many trades for {fund}?", f"SELECT count(*) FROM trades WHERE {OF_FUND}"),
    Pair("What is the YTD P&L of {fund}?", f"SELECT sum(pl_ytd) FROM holdings WHERE {OF_FUND}"),
    Pair(
        "How many short positions does {fund} have?",
        f"SELECT count(*) FROM holdings WHERE {OF_FUND} AND direction = 'Short'",
    ),
    Pair(
        "Market value of {fund} by security type",
        f"SELECT security_type, sum(mv_base) FROM holdings WHERE {OF_FUND} GROUP BY 1 ORDER BY 2 DESC",
    ),
    Pair(
        "Top {count} holdings of {fund} by market value",
        f"SELECT security_name, sum(mv_base) FROM holdings WHERE {OF_FUND} GROUP BY 1 ORDER BY 2 DESC"
        " LIMIT {count}",
    ),
    Pair(
        "Compare the P&L of {fund} and {other}",
        "SELECT portfolio_name, sum(pl_ytd) FROM holdings WHERE portfolio_name IN ('{fund}', '{other}')"
        " GROUP BY 1 ORDER BY 2 DESC",
    ),
    Pair(
        "What is the total quantity held of {security}?",
        "SELECT sum(qty) FROM holdings WHERE security_name = '{security}'",
    ),
    Pair(
        "Monthly principal of {fund} trades in 2023",
        f"SELECT date_trunc('month', trade_date::timestamp)::date, sum(principal) FROM trades WHERE {OF_FUND}"
        " AND trade_date >= '2023-01-01' AND trade_date < '2024-01-01' GROUP BY 1 ORDER BY 1",
    ),
]

# These read much of the table.
WIDE = [
    Pair(
        "Top {count} funds by YTD P&L",
        "SELECT portfolio_name, sum(pl_ytd) FROM holdings GROUP BY 1 ORDER BY 2 DESC LIMIT {count}",
    ),
    Pair(
        "How many holdings have a price above {price}?", "SELECT count(*) FROM holdings WHERE price > {price}"
    ),
    Pair(
        "Market value by custodian for holdings with a price above {price}",
        "SELECT custodian, sum(mv_base) FROM holdings WHERE price > {price} GROUP BY 1 ORDER BY 2 DESC",
    ),
    Pair("What is the total market value?", "SELECT sum(mv_base) FROM holdings"),
    Pair(
        "What is the average price of long positions?",
        "SELECT avg(price) FROM holdings WHERE direction = 'Long'",
    ),
]

# Questions that name nothing stored, and how each may end. A slip may be as near to two names.
UNKNOWN = {
    "How many holdings does {unknown} have?": ["refused"],
    "What is the YTD P&L of {unknown} Growth?": ["refused"],
    "How many holdings does Sequoia {absent} have?": ["refused"],
    "How many holdings does {misspelt_fund} have?": ["answered", "clarify"],
    "What is the total quantity held of {misspelt_security}?": ["answered", "clarify"],
}

MONTH_OF_BARS = [
    "What was the high of ZEN in March 2024?",
    "How did ZEN do in March 2024?",
    "Total volume of ZEN in March 2024",
    "Daily range of ZEN in March 2024",
    "How many days did ZEN gap down in March 2024?",
]

FILTERED = [
    Pair(
        f"Total amount of {table} for Depot {{number}}",
        f"SELECT sum(amount) FROM {table} WHERE depot = 'Depot {{number}}'",
    )
    for table in ("invoices", "shipments")
]

FOREIGN = [
    Pair(
        "Total amount by month", "SELECT date_trunc('month', ordered_on), sum(amount) FROM orders GROUP BY 1"
    ),
    Pair(
        "Total amount by segment",
        "SELECT segment, sum(amount) FROM orders JOIN customers USING (customer_id) GROUP BY 1",
    ),
]
