"""Suggestions by meaning, and the choices that people confirm."""

import psycopg
import pytest

from mock_llm import configure
from support import ask_in, define, row, scalar

# Words with the same place are near in meaning.
PLACES = {"amount": 0, "haul": 0, "region": 1, "zone": 1, "north": 2, "arctic": 2, "orders": 3, "errand": 3}


@pytest.fixture
def store(own_shop):
    configure(own_shop, provider="none", planner="auto")
    return own_shop


def add_vectors(db, places=PLACES):
    for word, place in places.items():
        vector = bytes(100 * (at == place) for at in range(8))
        db.execute("INSERT INTO fundqa.word_vectors VALUES (%s, %s)", (word, vector))


def alone(db, question):
    return ask_in(db, question, None)


def confirm(db, question, meant):
    db.execute("SELECT fundqa.confirm(%s, %s)", (question, meant))


def test_an_unread_word_gets_whole_questions_and_no_answer(store):
    cases = {
        "total haul by region": "total amount by region",
        "total amount by zone": "total amount by region",
        "total amount in the arctic": "total amount in the North",
        "How many errands are there?": "How many orders are there?",
    }
    assert "total amount by region" not in (alone(store, "total haul by region").suggestions or [])
    add_vectors(store)
    for question, meant in cases.items():
        answer = alone(store, question)
        assert (answer.status, (answer.suggestions or [""])[0]) == ("refused", meant), question


@pytest.fixture
def kennels(db):
    configure(db, provider="none", planner="auto")
    db.execute("""
        CREATE TABLE kennels (id int PRIMARY KEY, kennel_name text, gate_code text, region text,
                              occupancy int, fee numeric);
        INSERT INTO kennels VALUES (1, 'Brook', 'G1', 'North', 4, 10), (2, 'Heath', 'G2', 'South', 9, 25);
        SELECT fundqa.register('kennels')""")
    near = ["kennel kennels doghouse", "gate door", "region zone north", "occupancy lodgers", "shabby"]
    add_vectors(db, {word: place for place, words in enumerate(near) for word in words.split()})
    return db


@pytest.mark.parametrize(
    ("question", "meant"),
    [
        ("List the doghouses", "List the kennels"),
        ("Show the door code of each doghouse", "Show the gate code of each kennel"),
        ("List the zones of kennels, sorted by zone", "List the regions of kennels, sorted by region"),
        ("What is the average number of lodgers?", "What is the average occupancy?"),
        ("How many shabby kennels are there?", "How many kennels are there?"),
    ],
)
def test_the_first_suggestion(kennels, question, meant):
    answer = alone(kennels, question)
    assert (answer.status, answer.suggestions[0]) == ("refused", meant)
    assert len(answer.suggestions) <= 3
    assert {alone(kennels, other).status for other in answer.suggestions} == {"answered"}


def test_a_short_form_is_near_without_a_vector(db):
    configure(db, provider="none", planner="auto")
    db.execute("""
        CREATE TABLE shells AS SELECT 1 AS mass, 2 AS girth, 3 AS crcmf; SELECT fundqa.register('shells')""")
    add_vectors(db, {"shells": 0})
    assert alone(db, "average circumference of shells").suggestions[0] == "average crcmf of shells"


def test_a_word_one_letter_away_is_offered(db):
    configure(db, provider="none", planner="auto")
    db.execute("CREATE TABLE shells AS SELECT 1 AS mass, 2 AS girth; SELECT fundqa.register('shells')")
    add_vectors(db, {"shells": 0})
    assert alone(db, "mininum girth of shells").suggestions[0] == "minimum girth of shells"


def test_no_suggestion_has_a_hole_or_replaces_a_name(kennels):
    for question, unwanted in {
        "total occupancy by zone": ["total occupancy by", "total occupancy by North"],
        "List the zone of each kennel": ["List the of each kennel", "List the North of each kennel"],
        "total occupancy for Zone": ["total occupancy", "total occupancy for North"],
    }.items():
        assert not set(alone(kennels, question).suggestions) & set(unwanted), question


def test_only_what_can_be_answered_is_suggested(store, new_role):
    add_vectors(store)
    assert "median region of orders" not in (alone(store, "median zone of orders").suggestions or [])
    role = new_role()
    store.execute(f"GRANT SELECT (id, amount) ON orders TO {role}; SET ROLE {role}")
    assert "region" not in str(alone(store, "total amount by zone"))


def test_a_choice_holds_for_its_role_until_it_is_withdrawn(store, new_role):
    one, other = new_role(), new_role()
    store.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC; SET ROLE {one}")
    confirm(store, "Total haul by region?", "total amount by region")
    answer = alone(store, "average haul for Acme")
    assert answer.value == 15
    assert 'Read "haul" as amount, as you confirmed.' in answer.provenance["assumptions"]
    assert row(store, "SELECT words, meaning FROM fundqa.confirmed") == ("haul", "amount")
    for role in (other, "NONE"):
        store.execute(f"SET ROLE {role}")
        assert alone(store, "average haul for Acme").status == "refused"
    store.execute(f"SET ROLE {other}")
    assert store.execute("DELETE FROM fundqa.confirmed").rowcount == 0
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        store.execute(f"INSERT INTO fundqa.confirmed VALUES ('{one}', 'orders', 'a', 'b')")
    store.execute(f"SET ROLE {one}; DELETE FROM fundqa.confirmed")
    assert alone(store, "average haul for Acme").status == "refused"


def test_a_choice_settles_an_ambiguous_name(store):
    confirm(store, "How many holdings for Sequoia?", "How many holdings for Sequoia 11?")
    assert alone(store, "total market value for Sequoia").value == 800
    assert alone(store, "total market value for Sequoia 1").value == 70


@pytest.mark.parametrize(
    ("question", "meant", "words"),
    [
        ("total haul", "total loot", "rules answer"),
        ("total amount", "Total amount?", "must differ"),
        ("average amount", "total amount", "already has an answer"),
        (None, "total amount", "question"),
    ],
)
def test_confirm_rejects(shop, question, meant, words):
    with pytest.raises(psycopg.DataError, match=words):
        confirm(shop, question, meant)


def test_an_owner_sees_the_words_and_adopts_them(store):
    define(store, "orders", fields={"amount": {"synonyms": ["billing"]}})
    configure(store, log="on")
    for question in ("total haul of orders", "average haul of orders", "total amount by zone"):
        alone(store, question)
    confirm(store, "total haul of orders", "total amount of orders")
    listed = "SELECT dataset, words, unread, confirmed, meaning FROM fundqa.unknown_words()"
    assert store.execute(listed).fetchall() == [
        ("orders", "haul", 2, 1, "amount"),
        ("orders", "zone", 1, 0, None),
    ]
    store.execute("SELECT fundqa.define(definition) FROM fundqa.unknown_words() WHERE words = 'haul'")
    store.execute("DELETE FROM fundqa.confirmed")
    assert alone(store, "total haul of orders").value == alone(store, "total billing of orders").value == 155
    assert scalar(store, "SELECT words FROM fundqa.unknown_words()") == "zone"
