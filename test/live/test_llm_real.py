"""Against the small model that scripts/test --llm starts. It errs often, which is what tests the checks."""

import os

import psycopg
import pytest

from mock_llm import configure
from support import ask_in, row

pytestmark = pytest.mark.llm

QUESTIONS = [
    "How many holdings does Alder have?",
    "number of trades for Sequoia 1",
    "Birchwood YTD P&L",
    "market value by fund",
    "Which fund has the lowest market value?",
    "Which custodian has the most holdings?",
    "average price for Juniper",
    "revenue by channel",
]


@pytest.fixture
def local(demo):
    endpoint, model = os.environ["FUNDQA_LLM_ENDPOINT"], os.environ["FUNDQA_LLM_MODEL"]
    configure(demo, provider="ollama", endpoint=endpoint, model=model, llm_timeout="20min")
    return demo


def cells(answer):
    return sorted(str(list(record.values())) for record in answer.rows)


def test_at_trust_low_it_agrees_with_the_rules_or_is_refused(local):
    answered = 0
    for question in QUESTIONS:
        answer = ask_in(local, question, None, planner="llm")
        assert answer.status in ("answered", "refused"), answer.reason
        if answer.status == "answered":
            answered += 1
            assert (answer.trace["planner"], answer.trace["llm_calls"]) == ("llm", 1)
            assert cells(answer) == cells(ask_in(local, question, None, planner="rules")), question
    assert answered >= len(QUESTIONS) / 4


def test_narration_keeps_the_figure_and_the_name(local):
    reworded = 0
    for question, name in [(QUESTIONS[0], "Alder"), (QUESTIONS[1], "Sequoia 1"), (QUESTIONS[2], "Birchwood")]:
        plain, narrated = ask_in(local, question, None), ask_in(local, question, None, narrate=True)
        assert narrated.trace["output_tokens"] > 0
        assert name in narrated.answer
        assert f"{plain.value:,}" in narrated.answer
        reworded += narrated.trace["llm_calls"] < 3
    assert reworded


def test_check_llm_advises_trust_low(local):
    checkup = row(local, "SELECT * FROM fundqa.check_llm()")
    assert (checkup.ok, checkup.advised_trust) == (True, "low"), checkup.advice


def test_a_call_can_be_cancelled(local):
    local.execute("SET statement_timeout = '1s'")
    with pytest.raises(psycopg.errors.QueryCanceled):
        local.execute("SELECT fundqa.check_llm()")
