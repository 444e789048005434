"""Indicators and trading days against an independent calculation, on prices and on a fund's P&L."""

from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from random import Random

import pytest

from indicator_model import INDICATORS, crossings_above, macd, macd_signal, sma
from plan_model import agree
from support import ask_in, assert_proof, define, read_numbers_exactly, run_plan, scalar

DAYS = [day for at in range(420) if (day := date(2023, 1, 2) + timedelta(at)).weekday() < 5]


def random_walk(seed: int) -> list[Fraction]:
    random = Random(seed)
    return list(accumulate((Fraction(random.randint(-40, 41), 4) for _ in DAYS[1:]), initial=Fraction(900)))


CLOSES = {"AAA": random_walk(1), "BBB": random_walk(2)}
PROFITS = [value - 900 for value in random_walk(3)]
SERIES = {
    "bars": ("symbol = 'AAA'", "ts", "close", CLOSES["AAA"]),
    "zoned_bars": ("symbol = 'AAA'", "ts", "close", CLOSES["AAA"]),
    "holdings": ("fund = 'Alder'", "asofdate", "pl_ytd", PROFITS),
}


@pytest.fixture(scope="module")
def db(module_db):
    """A trading day has a bar at 18:00 the evening before, and its last at 17:00. Each fund has two lots."""
    db = module_db
    read_numbers_exactly(db)
    db.execute("""
        SET timezone = 'America/New_York';
        CREATE TABLE bars (symbol text, ts timestamp, open numeric, high numeric, low numeric, close numeric);
        CREATE TABLE zoned_bars (LIKE bars);
        ALTER TABLE zoned_bars ALTER ts TYPE timestamptz;
        CREATE TABLE holdings (asofdate date, fund text, pl_ytd numeric)""")
    for symbol, closes in CLOSES.items():
        db.execute(
            """INSERT INTO bars SELECT %s, day + hours * interval '1 hour', 800 + hours, 2000, 1, close + hours - 17
               FROM unnest(%s::date[], %s::numeric[]) days(day, close), unnest('{-6, 17}'::int[]) hours""",
            [symbol, DAYS, [Decimal(float(close)) for close in closes]],
        )
    db.execute(
        """INSERT INTO holdings SELECT day, fund, profit * part
           FROM unnest(%s::date[], %s::numeric[]) days(day, profit),
                (VALUES ('Alder', 0.25), ('Alder', 0.75), ('Birch', 2), ('Birch', 3)) lots(fund, part)""",
        [DAYS, [Decimal(float(profit)) for profit in PROFITS]],
    )
    db.execute("INSERT INTO zoned_bars TABLE bars; ANALYZE; SELECT fundqa.register_schema('public')")
    for name in ("bars", "zoned_bars"):
        define(db, name, day_starts_at="18:00")
    return db


def daily(db, table, *select, where=(), **more):
    who, time, _, _ = SERIES[table]
    step = {"from": table, "where": [who, *where], "by": [f"day({time})"], "select": select, **more}
    answer = run_plan(db, step)
    assert answer.status == "answered", answer.reason
    return answer


CALLS: list[tuple[str, tuple[int, ...]]]
CALLS = [(name, (length,)) for name in ("sma", "ema", "rsi") for length in (1, 2, 14, 50)]
CALLS += [("sma", (200,)), ("rsi", ()), ("macd", ()), ("macd", (5, 35)), ("macd_signal", ())]
CALLS += [("macd_signal", (3, 10, 16))]


@pytest.mark.parametrize("table", ["bars", "holdings"])
def test_every_indicator_on_every_day(db, table):
    _, _, field, values = SERIES[table]
    calls = [
        f"{name}({', '.join([field, *map(str, lengths)])}) as i{at}"
        for at, (name, lengths) in enumerate(CALLS)
    ]
    rows = daily(db, table, *calls).rows
    assert [row["day"] for row in rows] == [day.isoformat() for day in DAYS]
    for at, (name, lengths) in enumerate(CALLS):
        assert agree([row[f"i{at}"] for row in rows], INDICATORS[name](values, *lengths)), calls[at]


@pytest.mark.parametrize("table", SERIES)
def test_a_period_sees_the_history_before_it(db, table):
    _, time, field, values = SERIES[table]
    at = DAYS.index(date(2024, 1, 1))  # a Monday
    calls = {"prev({})": values[at - 1], "next({}, 2)": values[at + 2], "sma({}, 20)": sma(values, 20)[at]}
    calls["macd_signal({})"] = macd_signal(values)[at]
    for call, expected in calls.items():
        answer = daily(db, table, call.format(field), where=[f"during({time}, '2024-01-01')"])
        assert agree(Fraction(answer.value), expected), call
        assert_proof(db, answer)


@pytest.mark.parametrize("table", ["bars", "holdings"])
def test_crosses(db, table):
    _, _, field, values = SERIES[table]
    lines = {
        f"sma({field}, 5), sma({field}, 20)": (sma(values, 5), sma(values, 20)),
        f"macd({field}), macd_signal({field})": (macd(values), macd_signal(values)),
    }
    for arguments, (first, second) in lines.items():
        for way, expected in {
            "above": crossings_above(first, second),
            "below": crossings_above(second, first),
        }.items():
            rows = daily(db, table, having=[f"crosses_{way}({arguments})"]).rows
            assert expected and [row["day"] for row in rows] == [DAYS[at].isoformat() for at in expected]


def test_each_symbol_has_its_own_indicator(db):
    step = {"from": "bars", "where": [f"during(ts, '{DAYS[-1]}')"], "select": ["ema(close, 9) as ema"]}
    answer = run_plan(db, step)
    expected = [
        {"symbol": name, "day": DAYS[-1], "ema": INDICATORS["ema"](closes, 9)[-1]}
        for name, closes in CLOSES.items()
    ]
    assert agree(answer.rows, expected)
    assert answer.provenance["assumptions"] == ["Each symbol is taken separately."]


def test_an_indicator_without_enough_history_is_refused(db):
    step = {"from": "bars", "where": ["symbol = 'AAA'", "during(ts, '2023-01-10')"], "select": ["rsi(close)"]}
    answer = run_plan(db, step)
    assert answer.reason_code == "not_in_data"
    assert "RSI(14) of close for AAA on 10 January 2023" in answer.reason


def test_an_indicator_by_question(db):
    answer = ask_in(db, "AAA 20 day EMA on 3 July 2023", None, datasets=["bars"])
    assert agree(Fraction(answer.value), INDICATORS["ema"](CLOSES["AAA"], 20)[DAYS.index(date(2023, 7, 3))])


@pytest.mark.parametrize("table", ["bars", "zoned_bars"])
@pytest.mark.parametrize(
    ("period", "first", "last"),
    [
        ("2023-03-13", "2023-03-13", "2023-03-13"),  # the clocks went forward on the Sunday
        ("2023-11-06/week", "2023-11-06", "2023-11-10"),  # and here they went back
        ("2023-06", "2023-06-01", "2023-06-30"),
        ("2024", "2024-01-01", DAYS[-1].isoformat()),
    ],
)
def test_a_period_is_made_of_trading_days(db, table, period, first, last):
    where = ["symbol = 'AAA'", f"during(ts, '{period}')"]
    answer = run_plan(db, {"from": table, "where": where, "select": ["open", "close", "count()"]})
    start, end = DAYS.index(date.fromisoformat(first)), DAYS.index(date.fromisoformat(last))
    assert answer.rows == [{"open": 794, "close": CLOSES["AAA"][end], "count": 2 * (end - start + 1)}]
    assert answer.provenance["date_range"] == [first, last]


def test_a_day_may_start_in_the_morning(db):
    with db.transaction(force_rollback=True):
        define(db, "bars", day_starts_at="06:00")
        rows = daily(db, "bars", "count()", where=["during(ts, '2023-01-06..2023-01-09')"]).rows
    assert [(row["day"], row["count"]) for row in rows] == [
        ("2023-01-06", 1),
        ("2023-01-08", 1),
        ("2023-01-09", 2),
    ]


@pytest.mark.parametrize(
    ("call", "values", "expected"),
    [
        ("ema(x, 3)", [1, None, 2, 3, None, 6], 4),  # nulls are passed over
        ("ema(x, 3)", [1, 2], None),
        ("rsi(x, 2)", [1, 2, 3], 100),
        ("rsi(x, 2)", [3, 2, 1], 0),
        ("rsi(x, 2)", [5, 5, 5], None),  # neither gains nor losses
    ],
)
def test_the_aggregates_at_their_edges(db, call, values, expected):
    assert scalar(db, f"SELECT fundqa.{call} FROM unnest(%s::numeric[]) x", values) == expected
