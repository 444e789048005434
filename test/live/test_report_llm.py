"""What the model is shown of a report, and what is done with its formula. The replies are scripted."""

import pytest

from mock_llm import configure, written
from support import SORRY, ask, ask_in, assert_proof, load_report

CELLS = [["(in millions)", "2009", "2008"], ["Net sales", "$1,250", "$1,000"], ["Restructuring", "26", "—"]]
BODY = "Results were as follows:\n\nOur plants. Rent was $95 million in 2009 and $76 million in 2008."
SALES_2009, SALES_2008, DASH, RENT_2009, RENT_2008 = "f1", "f2", "f4", "f7", "f8"


def formula(text, unit="value"):
    return {"kind": "plan", "formula": text, "unit": unit}


@pytest.fixture
def acme(own_shop):
    configure(own_shop, planner="auto", datasets="acme,zenith")
    load_report(own_shop, "acme", CELLS, BODY)
    return own_shop


def test_the_model_and_the_rules_build_on_each_other(acme, llm):
    llm.will_say(formula(RENT_2009))
    rent = ask(acme, "What was the rent in 2009?")
    assert (rent.value, rent.unit, rent.trace["planner"]) == (95, "$ millions", "llm")
    for shown in ["c2: 2008", "Net sales | c1 f1=1250", "c2 empty", "Our plants.", "in 2008. | f7=95"]:
        assert shown in llm.requests[0].prompt

    llm.will_say(formula(RENT_2008))
    assert ask(acme, "And in 2008?").value == 76  # not the table's figure for 2008
    llm.will_say(formula("100 * (t1 - t2) / t2", "percent"))
    growth = ask(acme, "How fast did the landlord's bill climb?")
    assert (growth.value, growth.unit) == (25, "%")
    assert "t1: What was the rent in 2009? => f7 = 95" in llm.requests[0].prompt
    assert "Rent was $95 million" in growth.provenance["program"]["operands"][0]["source"]
    assert_proof(acme, growth)

    ratio = ask(acme, "What is that as a decimal?")
    assert (ratio.value, ratio.trace["planner"]) == (0.25, "rules")


def test_lists_are_counted_by_code(acme, llm):
    for text, value in [
        (f"avg({SALES_2009}, {SALES_2008})", 1125),
        (f"count({SALES_2009}, {SALES_2008})", 2),
    ]:
        llm.will_say(formula(text))
        assert ask_in(acme, "A wordy question", None).value == value


def test_the_model_supplies_no_figure_and_no_sql(acme, llm):
    for reply in [
        formula("95"),
        formula("100"),
        formula(f"{SALES_2009} - 1000"),
        formula(f"{SALES_2009} + 7"),
        formula(f"{SALES_2009} * 0.3"),
        formula(DASH),
        formula("f99"),
        formula("t1"),
        formula(f"{SALES_2009} / ({SALES_2008} - {SALES_2008})"),
        written("SELECT value FROM acme WHERE id = 1"),
    ]:
        llm.will_say(reply)
        assert ask_in(acme, "A wordy question", None).answer == SORRY, reply
    llm.will_say(formula(f"{SALES_2009} * 0.3"))
    assert ask_in(acme, "What would a levy of 0.3 on the takings be?", None).value == 375


def test_only_a_near_tie_is_asked_back_without_the_model(acme, llm):
    load_report(acme, "zenith", [["", "2009"], ["Interest income", "3"], ["Interest expense", "4"]])
    llm.will_say(formula(SALES_2009))
    assert ask_in(acme, "What was zenith's interest in 2009?", None).status == "clarify"
    assert llm.requests == []
    assert ask_in(acme, "What were acme's net sales?", None).value == 1250
    assert "Interest" not in llm.requests[0].prompt

    llm.will_say(formula("f2"))
    assert ask(acme, "What did the lenders charge?").suggestions == ["acme", "zenith"]
    assert ask(acme, "zenith").value == 4
    assert "Net sales" not in llm.requests[0].prompt
