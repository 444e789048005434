"""Random valid plans against an independent calculation. PLAN_SEEDS=100 makes a long run of it."""

import json
import os
from itertools import zip_longest
from random import Random
from typing import Any

import pytest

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
