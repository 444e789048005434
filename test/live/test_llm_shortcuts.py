"""Cached plans and verified questions."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from mock_llm import configure, plan, written
from support import ask, ask_in, scalar

QUESTION = "What did Acme fork out?"
AS_PLAN = plan("orders", where=["customer = 'Acme'"], select=["sum(amount)"])
AS_SQL = written("SELECT sum(amount) FROM orders WHERE customer = 'Acme'")


def planner_of(db, question=QUESTION):
    return ask_in(db, question, None).trace["planner"]


@pytest.mark.parametrize("reply", [AS_PLAN, AS_SQL], ids=["plan", "sql"])
def test_one_call_serves_the_question_and_other_values(shop, llm, connect, reply):
    llm.will_say(reply)
    ask(shop, QUESTION)
    other = llm.attach(connect(shop))
    for question, figure in [("what did ACME fork out", 30), ("What did O'Brien fork out?", 40)]:
        answer = ask(other, question)
        assert (answer.value, answer.trace["planner"], answer.trace["llm_calls"]) == (figure, "cache", 0)
    assert len(llm.requests) == 1
    for question in ("What did North fork out?", "What did Acme not fork out?"):
        assert planner_of(other, question) != "cache"


@pytest.mark.parametrize(
    ("where", "meaning", "planner"),
    [
        ("customer = 'Acme' and region <> 'South'", "the rest", "cache"),
        ("customer = 'Acme' or customer = 'Zenith'", "the rest", "llm"),
        ("customer = 'Acme'", "all but Zenith", "llm"),
    ],
)
def test_a_plan_serves_another_value_unless_it_was_made_for_one(shop, llm, where, meaning, planner):
    glosses = [{"words": "the rival", "meaning": meaning}]
    llm.will_say(plan("orders", where=[where], select=["sum(amount)"]) | {"readings": glosses})
    questions = [f"What did {name} fork out against the rival?" for name in ("Acme", "Acme", "O'Brien")]
    assert [planner_of(shop, question) for question in questions] == ["llm", "cache", planner]


def test_a_follow_up_is_never_cached(shop, llm):
    llm.will_say(AS_PLAN | {"follows_up": True})
    ask(shop, QUESTION)
    assert ask(shop, "What did those Acme people fork out then?").value == 30
    assert planner_of(shop, "What did those Acme people fork out then?") == "llm"
    # Nor is a fragment that was answered alone: in a conversation it means something else.
    llm.will_say(AS_PLAN)
    assert [planner_of(shop, "and what Acme forked out?") for _ in range(2)] == ["llm", "llm"]
    assert [planner_of(shop, "What did Acme fork out for them?") for _ in range(2)] == ["llm", "llm"]


@pytest.mark.parametrize(
    "change",
    [
        """SELECT fundqa.define('{"dataset": "orders", "notes": "Amounts are net."}')""",
        "SELECT fundqa.unregister('parcels')",
        "ALTER TABLE orders DROP COLUMN remark",
        "SET fundqa.datasets = orders",
        "SET fundqa.model = another",
        "SET fundqa.llm_trust = plans",
    ],
)
def test_a_change_drops_the_cache(own_shop, llm, change):
    llm.will_say(AS_PLAN)
    assert [planner_of(own_shop) for _ in range(2)] == ["llm", "cache"]
    own_shop.execute(change)
    assert planner_of(own_shop) == "llm"


def test_a_cached_plan_is_checked_anew_and_its_period_stays_relative(own_shop, llm):
    own_shop.execute("""SELECT fundqa.define('{"dataset": "orders", "from_today": false}')""")
    llm.will_say(plan("orders", where=["during(placed, 'year-1')"], select=["sum(amount)"]), AS_SQL)
    assert ask(own_shop, "What was forked out last year?").value == 10
    assert ask(own_shop, QUESTION).value == 30
    own_shop.execute("INSERT INTO orders VALUES (5, 'Zenith', 'North', '2025-01-01', 1)")
    later = ask(own_shop, "What was forked out last year?")
    assert (later.value, later.trace["planner"]) == (145, "cache")
    own_shop.execute("UPDATE orders SET customer = 'Apex' WHERE customer = 'Acme'")
    assert ask(own_shop, QUESTION).reason_code == "unknown_name"


def test_the_cache_belongs_to_one_role(own_shop, llm, new_role):
    llm.will_say(AS_PLAN)
    ask(own_shop, QUESTION)
    role = new_role()
    own_shop.execute(f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}; SET ROLE {role}")
    assert scalar(own_shop, "SELECT count(*) FROM fundqa.plan_cache") == 0
    assert [planner_of(own_shop) for _ in range(2)] == ["llm", "cache"]
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        own_shop.execute("INSERT INTO fundqa.plan_cache VALUES ('postgres', now(), '', '', '')")


def test_a_reused_role_name_inherits_no_plans(own_shop, llm, new_role):
    llm.will_say(AS_PLAN)
    role = new_role()
    own_shop.execute(f"GRANT SELECT ON orders TO PUBLIC; SET ROLE {role}")
    ask(own_shop, QUESTION)
    assert scalar(own_shop, "SELECT count(*) FROM fundqa.plan_cache") == 1
    own_shop.execute(f"RESET ROLE; DROP ROLE {role}; CREATE ROLE {role}; SET ROLE {role}")
    assert scalar(own_shop, "SELECT count(*) FROM fundqa.plan_cache") == 0


def test_the_cache_is_bounded(own_shop, llm):
    own_shop.execute(
        "INSERT INTO fundqa.plan_cache (circumstances, question_hash, entry) "
        "SELECT '', n, '' FROM generate_series(1, 600) n"
    )
    llm.will_say(AS_PLAN)
    assert [planner_of(own_shop) for _ in range(2)] == ["llm", "cache"]
    assert scalar(own_shop, "SELECT count(*) FROM fundqa.plan_cache") <= 500


def test_a_read_only_connection_keeps_its_own_cache(shop, llm):
    shop.execute("SET default_transaction_read_only = on")
    llm.will_say(AS_PLAN)
    assert [planner_of(shop) for _ in range(2)] == ["llm", "cache"]


def approve(db, question, plan=None, sql=None):
    db.execute("SELECT fundqa.approve(%s, %s, %s)", (question, plan and Jsonb(plan), sql))


def test_a_verified_question_wins_and_serves_as_an_example(own_shop, llm):
    configure(own_shop, planner="auto")
    approve(own_shop, "Total amount of orders", sql="SELECT 1 FROM orders LIMIT 1")
    approve(own_shop, "total amount of orders", {"steps": AS_PLAN["steps"]})
    answer = ask(own_shop, "TOTAL  amount of orders?")
    assert (answer.value, answer.trace["planner"], llm.requests) == (30, "verified", [])
    ask(own_shop, "total amount forked out")
    assert "Verified: total amount of orders => " in llm.requests[0].prompt

    own_shop.execute("DELETE FROM fundqa.verified")
    assert ask(own_shop, "total amount of orders").value == 155


def test_a_verified_question_that_no_longer_fits_is_passed_over(own_shop):
    configure(own_shop, provider="none", planner="auto")
    approve(own_shop, "total amount of orders", sql="SELECT sum(amount) FROM orders WHERE remark IS NULL")
    assert ask(own_shop, "total amount of orders").value == 145
    own_shop.execute("ALTER TABLE orders DROP COLUMN remark")
    assert planner_of(own_shop, "total amount of orders") == "rules"


@pytest.mark.parametrize(
    ("question", "proposed", "sql", "words"),
    [
        (None, None, AS_SQL["sql"], "question"),
        (" ?", None, AS_SQL["sql"], "must not be empty"),
        (QUESTION, None, None, "exactly one"),
        (QUESTION, {"steps": AS_PLAN["steps"]}, AS_SQL["sql"], "exactly one"),
        (QUESTION, {"steps": [{"from": "orders", "select": ["takings"]}]}, None, "would be refused"),
        (QUESTION, None, "SELECT sum(mv_base) FROM holdings", "would be refused"),
        (QUESTION, None, "DELETE FROM orders", "would be refused"),
        (QUESTION, None, "SELECT 30", "reads no table"),
    ],
)
def test_approve_rejects(shop, question, proposed, sql, words):
    with pytest.raises(psycopg.DataError, match=words):
        approve(shop, question, proposed, sql)


def test_an_owner_cannot_take_over_a_question_about_another_table(own_shop, new_role):
    configure(own_shop, provider="none", planner="auto")
    question, sql = "How many holdings does Alder have?", "SELECT count(*) FROM parcels"
    owner, reader = new_role(), new_role()
    own_shop.execute(f"""
        GRANT SELECT ON ALL TABLES IN SCHEMA public TO PUBLIC;
        ALTER TABLE parcels OWNER TO {owner}; SET ROLE {owner}""")
    approve(own_shop, question, sql=sql)
    approve(own_shop, "How many parcels are there?", sql=sql)
    assert planner_of(own_shop, question) == "verified"
    own_shop.execute(f"SET ROLE {reader}")
    assert planner_of(own_shop, question) == "rules"
    assert planner_of(own_shop, "How many parcels are there?") == "verified"
    own_shop.execute(f"RESET ROLE; ALTER TABLE holdings OWNER TO {owner}; SET ROLE {reader}")
    assert planner_of(own_shop, question) == "verified"


def test_only_an_owner_approves_and_only_a_reader_benefits(own_shop, new_role):
    configure(own_shop, provider="none", planner="auto")
    approve(own_shop, QUESTION, sql=AS_SQL["sql"])
    reader, stranger = new_role(), new_role()
    own_shop.execute(f"GRANT SELECT ON orders TO {reader}; SET ROLE {reader}")
    assert ask(own_shop, QUESTION).value == 30
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="must be owner"):
        approve(own_shop, "anything else", sql=AS_SQL["sql"])
    assert own_shop.execute("DELETE FROM fundqa.verified").rowcount == 0
    own_shop.execute(f"SET ROLE {stranger}")
    assert ask(own_shop, QUESTION).status == "refused"
    assert scalar(own_shop, "SELECT count(*) FROM fundqa.verified") == 0
