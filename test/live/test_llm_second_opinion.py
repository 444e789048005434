"""A reading that rests on a guess is put to a model that may choose."""

import pytest

from mock_llm import Response, configure, plan
from support import ask

PLAIN = "total amount for Acme"
# The rules pass the verb over, though it may mean only some of the orders.
GUESSED = "How many orders did Acme receive in 2024?"
AGREES = {"kind": "candidate", "text": "1"}


@pytest.fixture
def asker(shop):
    configure(shop, planner="auto")
    return shop


def test_a_reading_without_a_guess_costs_no_call(asker, llm):
    answer = ask(asker, PLAIN)
    assert (answer.value, answer.trace["planner"], llm.requests) == (30, "rules", [])
    assert "guesses" not in answer.trace


def test_the_model_may_take_the_reading(asker, llm):
    llm.will_say(AGREES)
    answer = ask(asker, GUESSED)
    assert (answer.value, answer.trace["planner"], answer.trace["guesses"]) == (1, "llm", ["idle_verb"])
    assert "Candidates" in llm.requests[0].prompt
    # The rules go on from it.
    llm.will_say(AGREES)
    assert ask(asker, "and in 2023?").value == 1


def test_the_model_may_plan_otherwise(asker, llm):
    where = ["customer = 'Acme'", "during(placed, '2024')", "id in (s1)"]
    sent = {"name": "s1", "from": "parcels", "by": ["order_id"]}
    reply = plan("orders", where=where, select=["count()"])
    llm.will_say(reply | {"steps": [sent, *reply["steps"]]})
    answer = ask(asker, GUESSED)
    assert (answer.value, answer.trace["planner"]) == (1, "llm")
    assert "parcels" in answer.sql


def test_the_model_may_refuse(asker, llm):
    llm.will_say({"kind": "not_in_data", "text": "Deliveries are not recorded."})
    answer = ask(asker, GUESSED)
    assert (answer.status, answer.reason) == ("refused", "Deliveries are not recorded.")


def test_the_rules_answer_where_the_model_fails(asker, llm):
    llm.will_say(Response("no such model", 404))
    answer = ask(asker, GUESSED)
    assert (answer.value, answer.trace["planner"]) == (1, "rules")
    assert any("did not look this reading over" in warning for warning in answer.provenance["warnings"])


@pytest.mark.parametrize("setting", [{"llm_trust": "low"}, {"planner": "rules"}])
def test_no_other_model_is_asked(asker, llm, setting):
    configure(asker, **setting)
    assert (ask(asker, GUESSED).value, llm.requests) == (1, [])


def test_an_answer_that_was_kept_does_not_pass_the_model_by(asker, llm):
    configure(asker, planner="rules")
    for _ in range(3):
        ask(asker, GUESSED)
    configure(asker, planner="auto")
    llm.will_say(AGREES)
    assert ask(asker, GUESSED).trace["planner"] == "llm"


def test_a_question_back_with_no_choices_goes_to_the_model(asker, llm):
    llm.will_say({"kind": "clarify", "text": "Of which customer?"})
    assert ask(asker, "What is its total amount?").answer == "Of which customer?"
    llm.will_say(Response("no such model", 404))
    asker.execute("SELECT fundqa.forget()")
    assert ask(asker, "What is its total amount?").status == "clarify"
