"""fundqa.suggest_definition, with a scripted draft."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from mock_llm import Response, configure
from support import ask, define, scalar

DRAFT = {
    "synonyms": ["bookings"],
    "shape": "snapshots",
    "time": "amount",
    "fields": [
        {
            "name": "amount",
            "label": "billing",
            "synonyms": ["haul", "region"],
            "kind": "weight",
            "currency": "EUR",
        },
        {"name": "customer", "kind": "flow"},
        {"name": "nothing", "label": "else"},
    ],
    "formulas": [
        {"name": "levy", "formula": "sum(amount) / 5", "synonyms": ["tithe"]},
        {"name": "margin", "formula": "amount - outlay"},
        {"name": "nonsense", "formula": "sum(customer)"},
    ],
    "conditions": [
        {"name": "annotated", "formula": "remark is not null"},
        {"name": "refunded", "formula": "amount < 0"},
    ],
    "names": [
        {"field": "customer", "name": "old guard", "values": ["Acme", "O'Brien"]},
        {"field": "customer", "name": "newcomers", "values": ["Zenith", "Bolt"]},
        {"field": "customer", "name": "zenith", "values": ["Acme"]},
    ],
}


def suggest(db, name="orders"):
    return scalar(db, "SELECT fundqa.suggest_definition(%s)", name)


def test_a_draft_keeps_what_the_data_allows_and_changes_nothing(own_shop, llm):
    define(own_shop, "orders", synonyms=["jobs"])
    before = scalar(own_shop, "SELECT fundqa.describe()")
    notices = []
    own_shop.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    llm.will_say(DRAFT)
    draft = suggest(own_shop)
    assert draft == {
        "dataset": "orders",
        "synonyms": ["jobs", "bookings"],
        "fields": {
            "amount": {"label": "billing", "synonyms": ["haul"], "currency": "EUR"},
            "levy": {"formula": "sum(amount) / 5", "synonyms": ["tithe"]},
        },
        "conditions": {"annotated": {"formula": "remark is not null"}},
        "names": {"customer": {"old guard": ["Acme", "O'Brien"]}},
    }
    assert "left out of the draft: /conditions/refunded/formula" in notices
    assert scalar(own_shop, "SELECT fundqa.describe()") == before

    own_shop.execute("SELECT fundqa.define(%s)", [Jsonb(draft)])
    configure(own_shop, planner="rules")
    assert ask(own_shop, "total haul for old guard").value == 70


def test_what_the_owner_declared_stands(own_shop, llm):
    define(own_shop, "orders", fields={"amount": {"label": "takings", "kind": "flow"}})
    llm.will_say({"fields": [{"name": "amount", "label": "billing", "kind": "level"}]})
    assert suggest(own_shop) == {"dataset": "orders"}


def test_rubbish_in_a_draft_is_left_out(shop, llm):
    odd: object
    for odd in (
        None,
        7,
        "(",
        [None, 7, {"name": "0", "field": "region", "formula": "(", "values": 1}],
        {"a": 1},
    ):
        llm.will_say(dict.fromkeys([*DRAFT.keys() - {"synonyms"}, "subject"], odd))
        assert suggest(shop) == {"dataset": "orders"}


def test_a_draft_needs_a_dataset_its_owner_and_a_model(own_shop, llm, new_role):
    with pytest.raises(psycopg.errors.UndefinedObject):
        suggest(own_shop, "nothing")
    llm.will_say(Response("", 404))
    with pytest.raises(psycopg.errors.ExternalRoutineException, match="HTTP 404"):
        suggest(own_shop)
    configure(own_shop, provider="none")
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState):
        suggest(own_shop)
    role = new_role()
    own_shop.execute(f"GRANT SELECT ON orders TO {role}; SET ROLE {role}")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        suggest(own_shop)
