"""The plans and questions of release 0.1.0 keep their results."""

import pytest

import frozen


def test_frozen_plans(db):
    frozen.store_plan_tables(db)
    if changes := frozen.changed_plans(db):
        pytest.fail("\n".join([f"{len(changes)} plans differ", *changes]), pytrace=False)


def test_frozen_questions(demo):
    frozen.store_question_tables(demo)
    if changes := frozen.changed_questions(demo):
        pytest.fail("\n".join([f"{len(changes)} questions differ", *changes]), pytrace=False)


def test_the_comparison_notices_order_and_missing_values():
    rows = [{"fund": "Ash", "mv": 2.5, "rank": 1}, {"fund": "Elm", "mv": 1.5, "rank": 2}]
    assert frozen.columns_holding(rows, [[2.5, "Ash"], [1.5, "Elm"]], ordered=True) == ("mv", "fund")
    assert frozen.columns_holding(rows, [["Elm"], ["Ash"]], ordered=False) == ("fund",)
    for wanted in ([["Elm"], ["Ash"]], [["Ash"]], [["Ash", 1.5], ["Elm", 2.5]], [[1, 1], [2, 2]]):
        assert frozen.columns_holding(rows, wanted, ordered=True) is None
