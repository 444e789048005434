"""Returns and risk against empyrical, to six digits, on long and wide tables of levels and on stored returns."""

import math
from random import Random
from typing import Any

import empyrical
import pandas
import pytest

from fund_tables import NAMES, create_prices, create_returns
from support import Connection, assert_proof, define, run_plan, step

PERIODS = {
    None: ("1900", "2100"),
    "2022": ("2022", "2022"),
    "2022-03-15..2023-05-20": ("2022-03-15", "2023-05-20"),
}


def annual(returns: Any) -> str:
    return "monthly" if returns.index.is_month_end.all() else "daily"


def last_fall(returns: Any) -> float:
    growth = (1 + returns).cumprod()
    return float(growth.iloc[-1] / max(1, growth.max()) - 1)


ALONE = {
    "total_return({})": lambda r: 100 * empyrical.cum_returns_final(r),
    "volatility({})": lambda r: 100 * empyrical.annual_volatility(r, annual(r)),
    "sharpe({})": lambda r: empyrical.sharpe_ratio(r, period=annual(r)),
    "sharpe({}, 3)": lambda r: empyrical.sharpe_ratio(
        r, 0.03 / (12 if annual(r) == "monthly" else 252), annual(r)
    ),
    "sortino({})": lambda r: empyrical.sortino_ratio(r, period=annual(r)),
    "max_drawdown({})": lambda r: 100 * empyrical.max_drawdown(r),
    "drawdown({})": lambda r: 100 * last_fall(r),
    "value_at_risk({})": lambda r: 100 * empyrical.value_at_risk(r),
    "value_at_risk({}, 99)": lambda r: 100 * empyrical.value_at_risk(r, 0.01),
}
AGAINST_INDEX = {
    "beta({}, 'index')": empyrical.beta,
    "return_corr({}, 'Index')": lambda r, b: r.corr(b),
    "tracking_error({}, 'Index')": lambda r, b: 100 * empyrical.annual_volatility(r - b, annual(r)),
    "excess_return({}, 'Index')": lambda r, b: (
        100 * (empyrical.cum_returns_final(r) - empyrical.cum_returns_final(b))
    ),
}


def by_name(rows: list[dict[str, Any]], column: str) -> Any:
    frame = pandas.DataFrame(rows).assign(day=lambda all_rows: pandas.to_datetime(all_rows.day))
    return frame.pivot(index="day", columns="name", values=column).astype(float)


@pytest.fixture(scope="module")
def frames(module_db: Connection) -> dict[str, Any]:
    levels = by_name(create_prices(module_db, Random(1)), "nav")
    return {
        "navs": levels,
        "wide_navs": levels,
        "monthly": by_name(create_returns(module_db, Random(2)), "gain"),
    }


def returns_of(frames: dict[str, Any], table: str, *names: str) -> Any:
    """On the dates that all the names have."""
    shared = frames[table][list(dict.fromkeys(names))].dropna()
    return shared / 100 if table == "monthly" else shared.pct_change().dropna()


def answered(db: Connection, *steps: object) -> Any:
    answer = run_plan(db, *steps)
    assert answer.status == "answered", answer.reason
    assert_proof(db, answer)
    again = run_plan(db, *answer.plan["steps"])
    assert (again.plan, again.sql) == (answer.plan, answer.sql)
    return answer


def close_to(value: float) -> Any:
    return pytest.approx(value, abs=1e-6)


@pytest.mark.parametrize("period", PERIODS)
@pytest.mark.parametrize("table", ["navs", "wide_navs", "monthly"])
def test_each_figure_for_each_name(module_db, frames, table, period):
    value = "gain" if table == "monthly" else "nav"
    where = [f"during(day, '{period}')"] if period else []
    span = slice(*PERIODS[period])
    figures = [f"{call.format(value)} as f{at}" for at, call in enumerate(ALONE)]
    rows = answered(module_db, step(table, *figures, where=where)).rows
    assert [row["name"] for row in rows] == NAMES
    for row in rows:
        own = returns_of(frames, table, row["name"])[row["name"]][span]
        assert [row[f"f{at}"] for at in range(len(ALONE))] == [
            close_to(figure(own)) for figure in ALONE.values()
        ]
    figures = [f"{call.format(value)} as f{at}" for at, call in enumerate(AGAINST_INDEX)]
    (row,) = answered(module_db, step(table, *figures, where=[*where, "name = 'Beech'"])).rows
    both = returns_of(frames, table, "Beech", "Index").loc[span]
    wanted = [close_to(figure(both.Beech, both.Index)) for figure in AGAINST_INDEX.values()]
    assert [row[f"f{at}"] for at in range(len(AGAINST_INDEX))] == wanted


@pytest.mark.parametrize("seems_large", [False, True])
@pytest.mark.parametrize("call", ["total_return({})", "volatility({})", "max_drawdown({})"])
def test_each_period_starts_from_the_value_before_it(module_db, frames, call, seems_large):
    with module_db.transaction(force_rollback=True):
        if seems_large:
            module_db.execute("UPDATE pg_class SET reltuples = 1e6 WHERE relname = 'navs'")
        plan = step(
            "navs", f"{call.format('nav')} as f", by=["name", "quarter(day)"], where=["during(day, '2023')"]
        )
        rows = answered(module_db, plan).rows
    assert len(rows) == 12
    for row in rows:
        own = returns_of(frames, "navs", row["name"])[row["name"]]
        in_quarter = own[own.index.to_period("Q") == pandas.Period(row["quarter"], "Q")]
        assert row["f"] == close_to(ALONE[call](in_quarter))


def test_annualised_returns(module_db, frames):
    levels = frames["navs"].Aspen.dropna()
    years = (levels.index[-1] - levels.index[0]).days / 365.25
    answer = answered(module_db, step("navs", "annualized_return(nav)", where=["name = 'Aspen'"]))
    assert float(answer.value) == close_to(100 * ((levels.iloc[-1] / levels.iloc[0]) ** (1 / years) - 1))
    answer = answered(module_db, step("monthly", "annualized_return(gain)", where=["name = 'Aspen'"]))
    assert float(answer.value) == close_to(
        100 * empyrical.annual_return(frames["monthly"].Aspen / 100, "monthly")
    )


def test_days_can_be_ranked_counted_and_picked(module_db, frames):
    own = returns_of(frames, "navs", "Aspen").Aspen
    days = step("navs", "total_return(nav) as r", by=["day"], where=["name = 'Aspen'"])
    (worst,) = answered(module_db, days | {"order": ["r"], "limit": 1}).rows
    assert worst == {"day": str(own.idxmin().date()), "r": close_to(100 * own.min())}
    assert answered(module_db, days, step("s1", "count()", where=["r < -2"])).value == int(
        (own < -0.02).sum()
    )
    where = ["name = 'Aspen'", "weekday(day) = 'Monday'"]
    (row,) = answered(
        module_db, step("navs", "total_return(nav) as r", "volatility(nav) as v", where=where)
    ).rows
    mondays = own[own.index.day_of_week == 0]
    assert row == {
        "r": close_to(100 * ((1 + mondays).prod() - 1)),
        "v": close_to(100 * mondays.std() * math.sqrt(252)),
    }


def test_returns_within_filters_and_of_a_step(module_db, frames):
    returns = {name: returns_of(frames, "navs", name)[name] for name in NAMES}
    gap = "filter(total_return(nav), name = 'Aspen' and during(day, '2023')) - filter(total_return(nav), name = 'Index')"
    wanted = (1 + returns["Aspen"]["2023":"2023"]).prod() - (1 + returns["Index"]).prod()
    assert float(answered(module_db, step("navs", gap)).value) == close_to(100 * wanted)
    months = step("navs", "nav", by=["month(day)"], where=["name = 'Index'", "nav is not null"])
    monthly = frames["navs"].Index.dropna().resample("ME").last().pct_change().dropna()
    answer = answered(module_db, months, step("s1", "volatility(nav)"))
    assert float(answer.value) == close_to(100 * empyrical.annual_volatility(monthly, "monthly"))
    assert "12 periods a year" in answer.answer


def test_a_stored_return_compounds_and_is_never_added(module_db, frames):
    where = ["name = 'Aspen'", "during(day, '2021')"]
    wanted = 100 * empyrical.cum_returns_final(frames["monthly"].Aspen["2021":"2021"] / 100)
    assert float(answered(module_db, step("monthly", "gain", where=where)).value) == close_to(wanted)
    assert "compound" in run_plan(module_db, step("monthly", "sum(gain)", where=where)).reason
    assert "does not add up" in run_plan(module_db, step("navs", "sum(nav)")).reason


@pytest.fixture
def quotes(db: Connection) -> Connection:
    db.execute("""
        CREATE TABLE quotes (stamp timestamptz, close numeric);
        INSERT INTO quotes VALUES ('2021-12-31 00:00+02', 100), ('2022-01-03 00:00+02', 95), ('2022-01-03 15:00+02', 90),
          ('2022-06-01 00:00+02', 75), ('2022-12-30 00:00+02', 80);
        SET timezone = 'America/New_York';
        SELECT fundqa.register('quotes')""")
    fields = {"close": {"kind": "level", "concept": "price"}}
    define(db, "quotes", shape="series", time="stamp", time_zone="Etc/GMT-2", from_today=False, fields=fields)
    return db


def test_a_drawdown_tells_its_dates(quotes):
    answer = answered(quotes, step("quotes", "max_drawdown(close)", where=["during(stamp, '2022')"]))
    assert (answer.value, answer.unit) == (-25, "%")
    assert "maximum drawdown in 2022 is -25" in answer.answer
    assert "peak on 31 December 2021, trough on 1 June 2022" in answer.answer
    assert answer.provenance["date_range"] == ["2021-12-31", "2022-12-30"]


def test_a_day_without_a_price_takes_the_last_before_it(quotes):
    def close_on(day: str) -> Any:
        return answered(quotes, step("quotes", "close", where=[f"during(stamp, '{day}')"]))

    assert close_on("2022-06-01").value == 75
    assert close_on("2022-05-31").value == 90 and "as of 3 January 2022" in close_on("2022-05-31").answer
    (row,) = answered(
        quotes,
        step("quotes", "opening(close) as a", "closing(close) as b", where=["during(stamp, '2022-Q2')"]),
    ).rows
    assert row == {"a": 90, "b": 75}


def test_what_cannot_be_worked_out_is_refused(module_db, frames):
    first_day = ["name = 'Beech'", f"during(day, '{frames['navs'].Beech.first_valid_index().date()}')"]
    for call in ("total_return(nav)", "volatility(nav)", "max_drawdown(nav)"):
        assert "lacks the periods" in run_plan(module_db, step("navs", call, where=first_day)).reason
    rows = answered(
        module_db, step("navs", "total_return(nav) as r", where=["during(day, '2021-12-01..')"])
    ).rows
    assert [row["name"] for row in rows if row["r"] is None] == ["Beech"]
    for table in ("navs", "wide_navs"):
        answer = run_plan(module_db, step(table, "beta(nav, 'Gold')", where=["name = 'Aspen'"]))
        assert answer.reason_code == "unknown_name" and "Gold" in answer.reason
