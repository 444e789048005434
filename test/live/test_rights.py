"""No name or figure that the caller cannot SELECT reaches any part of a reply."""

import pytest

from support import ask, ask_in, run_sql, scalar

# None spells a hidden name in full, so a reply cannot hold one by repeating the question.
PROBES = [
    "How many holdings does Birchwod have?",
    "How many holdings does Cedar have?",
    "How many holdings does Sequoia 2 have?",
    "How many holdings does Redwood have?",
    "List the funds",
    "Rank the funds by market value",
    "How many holdings are there?",
    "What can I ask?",
    "What columns does holdings have?",
]
HIDDEN_FUNDS = ["Birchwood", "Cedar Income", "Cedar Growth", "Juniper", "Sequoia 1"]
ONLY_ALDER = "ALTER TABLE holdings ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON holdings USING (portfolioname = 'Alder')"


@pytest.fixture
def reader(demo, new_role):
    name = new_role()
    demo.execute(f"GRANT SELECT ON holdings TO {name}")
    return name


def names_shown(db) -> list[str]:
    """The hidden funds that show anywhere in the replies to the probes."""
    replies = scalar(db, "SELECT string_agg(a::text, ' ') FROM unnest(%s::text[]) q, ask(q, NULL) a", PROBES)
    return [name for name in HIDDEN_FUNDS if name in replies]


def test_row_security_added_in_mid_connection(demo, connect, reader):
    db = connect(demo, user=reader)
    assert names_shown(db) == HIDDEN_FUNDS
    demo.execute(ONLY_ALDER)
    assert names_shown(db) == []
    assert ask(db, "How many holdings are there?").value == 120
    assert run_sql(db, "SELECT count(*) FROM holdings").value == 120
    assert "Birchwood" not in scalar(db, "SELECT string_agg(p::text, ' ') FROM fundqa.profile('holdings') p")


def test_set_role_inherits_nothing_that_was_cached(demo, reader):
    demo.execute(ONLY_ALDER)
    assert names_shown(demo) == HIDDEN_FUNDS
    demo.execute(f"SET ROLE {reader}")
    assert names_shown(demo) == []
    assert ask(demo, "How many trades does Alder have?").status == "refused"
    demo.execute("RESET ROLE")
    assert names_shown(demo) == HIDDEN_FUNDS


def test_policy_that_reads_a_setting(demo, connect, reader):
    demo.execute(ONLY_ALDER.replace("'Alder'", "current_setting('app.fund')"))
    db = connect(demo, user=reader)
    db.execute("SET app.fund = 'Birchwood'")
    assert names_shown(db) == ["Birchwood"]
    db.execute("SET app.fund = 'Alder'")
    assert names_shown(db) == []


def test_column_grants(demo, connect, new_role):
    role = new_role()
    demo.execute(f"GRANT SELECT (asofdate, custodianname, qty) ON holdings TO {role}")
    db = connect(demo, user=role)
    assert names_shown(db) == []
    assert ask(db, "What is the total market value?").status == "refused"
    assert run_sql(db, "SELECT sum(mv_base) FROM holdings").reason_code == "not_allowed"
    query = "SELECT DISTINCT jsonb_object_keys(r) FROM ask('Total quantity by custodian') a, fundqa.source_rows(a) r"
    assert sorted(db.execute(query)) == [("asofdate",), ("custodianname",), ("qty",)]
    assert "Birchwood" not in scalar(db, "SELECT string_agg(p::text, ' ') FROM fundqa.profile('holdings') p")


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "REPEATABLE READ"])
@pytest.mark.parametrize("revoke", ["SELECT ON holdings FROM {group}", "{group} FROM {member}"])
def test_revoke_in_mid_transaction(demo, connect, new_role, reader, revoke, isolation):
    member = new_role()
    demo.execute(f"GRANT {reader} TO {member}")
    db = connect(demo, user=member)
    db.execute(f"BEGIN ISOLATION LEVEL {isolation}")
    assert names_shown(db) == HIDDEN_FUNDS
    ask(db, "Which fund has the most holdings?")
    demo.execute("REVOKE " + revoke.format(group=reader, member=member))
    assert names_shown(db) == []
    assert ask(db, "How many holdings does it have?").status == "refused"


@pytest.mark.parametrize(
    "change", [ONLY_ALDER, "REVOKE SELECT ON holdings FROM {reader}"], ids=["policy", "revoke"]
)
def test_a_conversation_forgets_what_may_no_longer_be_read(demo, connect, reader, change):
    demo.execute(f"GRANT SELECT ON trades TO {reader}")
    db = connect(demo, user=reader)

    def both_ask(question: str) -> list[object]:
        return [ask(db, question), ask_in(db, question, "named")]

    best, follow_up = "Which fund has the highest YTD P&L?", "How many trades does it have?"
    both_ask(best)
    demo.execute("ALTER TABLE holdings ADD remark text; CREATE TABLE unrelated ()")
    assert all("Birchwood" in str(answer) for answer in both_ask(follow_up))
    both_ask(best)
    demo.execute(change.format(reader=reader))
    assert "Birchwood" not in str(both_ask(follow_up))


def test_a_prompt_holds_no_remembered_row_that_may_no_longer_be_read(demo, llm, reader):
    llm.attach(demo).execute(f"SET ROLE {reader}; SET fundqa.planner = auto")
    ask(demo, "Which fund has the highest YTD P&L?")

    def prompt() -> str:
        llm.will_say("no plan")
        ask(demo, "And how did it fare, roughly speaking?")
        return str(llm.requests[0].prompt)

    assert "Birchwood" in prompt()
    demo.execute(f"RESET ROLE; {ONLY_ALDER}; SET ROLE {reader}")
    assert "Birchwood" not in prompt()


def test_names_follow_own_writes_and_their_undoing(demo):
    question = "How many holdings does Redwod have?"
    with demo.transaction():
        assert "Redwood" not in str(ask(demo, question))
        with demo.transaction(force_rollback=True):
            demo.execute("UPDATE holdings SET portfolioname = 'Redwood' WHERE portfolioname = 'Juniper'")
            assert ask(demo, question).value == 30
        assert "Redwood" not in str(ask(demo, question))


def test_only_a_superuser_chooses_the_llm_and_the_intents(demo, connect, reader):
    db = connect(demo, user=reader)
    ask(db, "Hello")  # loads the library
    ask(demo, "Hello")
    free = scalar(
        demo,
        "SELECT array_agg(name ORDER BY name) FROM pg_settings WHERE name LIKE 'fundqa.%' AND context = 'user'",
    )
    assert free == [
        f"fundqa.{name}"
        for name in ("datasets", "events", "max_rows", "memory", "narrate", "planner", "query_timeout")
    ]
    assert (
        scalar(
            db, "SELECT count(*) FROM pg_settings WHERE name IN ('fundqa.endpoint', 'fundqa.api_key_file')"
        )
        == 0
    )
