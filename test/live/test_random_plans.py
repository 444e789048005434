"""Random valid plans against an independent calculation. PLAN_SEEDS=100 makes a long run of it."""

import json
import os
import re
from itertools import zip_longest
from random import Random
from typing import Any

import pytest

from fund_tables import create_book, create_ledger, create_prices
from plan_generator import PlanGenerator
from plan_model import Row, Table, agree, calculate
from plan_tables import create_tables
from support import Connection, assert_proof, run_plan, run_sql

PLANS_PER_SEED = 75


def has_no_figure(step: dict[str, object], results: list[Table]) -> bool:
    figures = [name for row in results[-1].rows for name in row if name not in results[-1].row_order]
    if step.get("each_row"):
        figures = [name for name in figures if name in ("f0", "g")]
    return results[-1].rows_read == 0 or all(
        row[name] is None for row in results[-1].rows for name in figures
    )


def assert_rows(answer: Any, rows: list[Row]) -> None:
    for got, want in zip_longest(answer.rows, rows):
        if got is None or want is None or not agree(got, want):
            raise AssertionError(f"{answer.sql}\ngives {got}\nand not {want}")


def check_plan(db: Connection, steps: list[dict[str, object]], tables: dict[str, Table]) -> bool:
    """Whether the plan has an answer."""
    results = calculate(steps, tables)
    answer = run_plan(db, *steps)
    if answer.status != "answered":
        assert answer.reason_code == "not_in_data" and has_no_figure(steps[-1], results), answer.reason
        return False
    assert_rows(answer, results[-1].rows)
    assert_proof(db, answer)
    assert run_sql(db, answer.sql).reason_code in (None, "not_in_data")  # the guard lets it pass
    again = run_plan(db, *answer.plan["steps"])
    assert (again.plan, again.sql) == (answer.plan, answer.sql)
    if len(steps) == 1:
        assert ("tie at the cut" in str(answer.provenance["warnings"])) == results[0].tie_at_cut, answer.sql
    return True


@pytest.mark.parametrize("seed", range(int(os.environ.get("PLAN_SEEDS", "2"))))
def test_random_plans(db, seed):
    random = Random(seed)
    tables = create_tables(db, random, seem_large=seed % 2 == 1)
    answered, faults = 0, []
    for _ in range(PLANS_PER_SEED):
        steps = PlanGenerator(random).steps()
        try:
            answered += check_plan(db, steps, tables)
        except AssertionError as fault:
            faults.append(f"{json.dumps(steps)}\n{fault}")
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)
    assert answered > PLANS_PER_SEED * 0.7


CALCULATIONS = {
    "navs": [
        "total_return(nav)",
        "volatility(nav)",
        "max_drawdown(nav)",
        "drawdown(nav)",
        "beta(nav, 'Index')",
        "nav",
    ]
    + ["annualized_return(nav)", "opening(nav)", "closing(nav) - opening(nav)", "count()", "max(nav)"],
    "held": [
        "weight(value)",
        "hhi(value)",
        "turnover(value)",
        "opening(quantity)",
        "closing(value)",
        "value",
        "count()",
    ]
    + [
        "contribution(quantity, price)",
        "total_return(price)",
        "overlap(value, 'Larch', 'Rowan')",
        "avg(price)",
    ]
    + ["max(weight(value))", "opening(count())", "concentration(value, 3)", "volatility(price)"],
    "ledger": [
        "balance",
        "closing(quantity)",
        "realized_gain(quantity, amount)",
        "amount",
        "opening(balance)",
        "count()",
    ]
    + ["cost_basis(quantity, amount)", "weight(amount)", "max(balance)"],
}
CALCULATIONS["wide_navs"] = CALCULATIONS["navs"]
CALCULATIONS["positions"] = [call.replace("price", "quotes.price") for call in CALCULATIONS["held"]]
LABELS = {
    "navs": {"name": "Aspen"},
    "wide_navs": {"name": "Aspen"},
    "held": {"fund": "Maple", "sector": "Energy", "security": "Issuer B"},
    "positions": {"funds.fund": "Maple", "securities.sector": "Energy", "securities.security": "Issuer B"},
    "ledger": {"account": "Main", "ticker": "X"},
}


def random_calculation(random: Random) -> dict[str, object]:
    table = random.choice(list(CALCULATIONS))
    periods = ["2022", "2023-Q2", "2022-07-04"] if "navs" in table else ["2024", "2024-Q2", "2024-03-28"]
    tests = [f"{label} = '{value}'" for label, value in LABELS[table].items()]
    tests += [f"during(day, '{random.choice(periods)}')", "nav > 380" if "navs" in table else "quantity > 9"]
    by = [label for label in LABELS[table] if random.random() < 0.3]
    by += random.choice([[], [], ["quarter(day)"], ["year(day)"], ["weekday(day)"]])
    forms = ["{0}"] * 4 + ["filter({0}, {1})", "2 * {0}"] + ["rank({0})"] * bool(by)
    forms += ["prev({0})"] * ("quarter(day)" in by)
    figures = random.sample(CALCULATIONS[table], random.choice([1, 1, 2]))
    select = [
        f"{random.choice(forms).format(figure, random.choice(tests))} as f{at}"
        for at, figure in enumerate(figures)
    ]
    more: list[dict[str, object]] = [
        {"having": ["f0 > 0"]},
        {"order": ["f0 desc"], "limit": 2},
        {"with_zeros": True},
    ]
    step = {
        "from": table,
        "where": [test for test in tests if random.random() < 0.35],
        "by": by,
        "select": select,
    }
    return step | (random.choice([{}, *more]) if by else {})


def test_calculations_do_not_disturb_each_other(db):
    """In any company, whatever passes the check runs, has its proof, and gives what each figure gives alone."""
    random = Random(7)
    for create in (create_prices, create_book, create_ledger):
        create(db, random)
    answered, faults = 0, []
    for _ in range(2 * PLANS_PER_SEED * int(os.environ.get("PLAN_SEEDS", "1"))):
        step = random_calculation(random)
        try:
            answered += check_calculation(db, step)
        except AssertionError as fault:
            faults.append(f"{json.dumps(step)}\n{fault}")
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)
    assert answered > PLANS_PER_SEED


def figures_of(rows: list[Row]) -> dict[str, float]:
    """Less those of the first snapshot's period, which has no opening and is not listed beside one."""
    keyed = {str([v for name, v in row.items() if name not in ("f0", "f1")]): row["f0"] for row in rows}
    return {key: figure for key, figure in keyed.items() if figure and not re.search(r"2023\b(?!-0)", key)}


def check_calculation(db: Connection, step: dict[str, Any]) -> bool:
    answer = run_plan(db, step)
    if answer.status != "answered":
        failed_to_run = "cannot run" in answer.reason
        assert answer.reason_code in ("invalid_plan", "not_in_data") and not failed_to_run, answer.reason
        return False
    assert_proof(db, answer)
    (checked,) = answer.plan["steps"]
    if (
        len(checked["select"]) == 2
        and not {"limit", "with_zeros"} & checked.keys()
        and "rank" not in checked["select"][0]
    ):
        alone = run_plan(db, checked | {"select": checked["select"][:1]}).rows or []

        assert figures_of(answer.rows) == pytest.approx(figures_of(alone)), answer.sql
    return True
