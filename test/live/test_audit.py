import os
from pathlib import Path

import psycopg
import pytest

from support import ask, row, scalar

COUNT = "How many trades does Sequoia 1 have?"


@pytest.fixture
def analyst(demo, connect, new_role):
    """An ordinary role's connection, on which questions are logged."""
    name = new_role()
    demo.execute(f"GRANT SELECT ON trades TO {name}; ALTER ROLE {name} SET fundqa.log = on")
    return connect(demo, user=name)


def server_log() -> str:
    return Path(os.environ["PGHOST"], "log").read_text(errors="replace")


def test_source_rows_are_exactly_those_used(demo):
    demo.execute("SET fundqa.max_rows = 5")
    query = "SELECT (r ->> 'id')::int FROM ask(%s) a, fundqa.source_rows(a) r ORDER BY 1"
    expected = demo.execute("SELECT id FROM trades WHERE portfolioname = 'Sequoia 1' ORDER BY 1").fetchall()
    assert demo.execute(query, [COUNT]).fetchall() == expected
    assert demo.execute(query, ["Who won?"]).fetchall() == []


def test_source_rows_of_a_kept_answer(demo):
    demo.execute("CREATE TABLE kept AS SELECT a FROM ask('How many trades does Alder have?') a")
    demo.execute("DELETE FROM trades WHERE id = (SELECT min(id) FROM trades WHERE portfolioname = 'Alder')")
    with pytest.raises(psycopg.errors.ObjectNotInPrerequisiteState, match="has changed"):
        demo.execute("SELECT fundqa.source_rows(a) FROM kept")
    demo.execute("""UPDATE kept SET a.provenance = '{"source_sql": "SELECT rolname FROM pg_roles"}'""")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        demo.execute("SELECT fundqa.source_rows(a) FROM kept")


def test_log_is_off_by_default(demo):
    ask(demo, COUNT)
    assert scalar(demo, "SELECT count(*) FROM fundqa.log") == 0


def test_log_records_answers_and_refusals(analyst):
    answer = ask(analyst, COUNT)
    ask(analyst, "x" * 100_000)
    entry = row(analyst, "SELECT * FROM fundqa.log WHERE status = 'answered'")
    assert (entry.asked_by, entry.question, entry.plan, entry.sql) == (
        analyst.info.user,
        COUNT,
        answer.plan,
        answer.sql,
    )
    assert (entry.planner, entry.input_tokens, len(entry.digest)) == ("rules", 0, 64) and entry.ms > 0
    assert row(analyst, "SELECT length(question), digest FROM fundqa.log WHERE status = 'refused'") == (
        10_000,
        None,
    )


def test_a_role_reads_only_its_own_entries_and_changes_none(demo, analyst):
    demo.execute("SET fundqa.log = on")
    ask(demo, COUNT)
    ask(analyst, COUNT)
    assert scalar(analyst, "SELECT array_agg(id) FROM fundqa.log") == [2]
    with pytest.raises(psycopg.errors.NoDataFound):
        analyst.execute("SELECT fundqa.replay(1)")
    for change in (
        "INSERT INTO fundqa.log SELECT * FROM fundqa.log",
        "UPDATE fundqa.log SET question = ''",
        "DELETE FROM fundqa.log",
        "TRUNCATE fundqa.log",
        "SET fundqa.log = off",
    ):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            analyst.execute(change)


def test_log_cannot_be_turned_off_before_the_library_loads(analyst):
    analyst.execute("SET fundqa.log = off")
    ask(analyst, COUNT)
    assert scalar(analyst, "SELECT count(*) FROM fundqa.log") == 1


@pytest.mark.parametrize(("begin", "end"), [("BEGIN READ ONLY", "COMMIT"), ("BEGIN", "ROLLBACK")])
def test_server_log_keeps_what_the_table_cannot(analyst, begin, end):
    analyst.execute(begin)
    assert ask(analyst, COUNT).value == 22
    analyst.execute(end)
    assert scalar(analyst, "SELECT count(*) FROM fundqa.log") == 0
    assert f'fundqa: {{"asked_by":"{analyst.info.user}"' in server_log()


def test_replay_notices_only_a_change_of_the_result(demo, analyst):
    answer = ask(analyst, COUNT)
    demo.execute("DELETE FROM trades WHERE portfolioname = 'Alder'")
    assert row(analyst, "SELECT changed, rows FROM fundqa.replay(1)") == (False, answer.rows)
    demo.execute("UPDATE trades SET portfolioname = 'Sequoia 1' WHERE portfolioname = 'Sequoia 11'")
    assert row(analyst, "SELECT changed, rows FROM fundqa.replay(1)") == (True, [{"count": 31}])
    demo.execute(f"REVOKE SELECT ON trades FROM {analyst.info.user}")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        analyst.execute("SELECT fundqa.replay(1)")


def test_evaluate(demo):
    by_fund = "SELECT sum(mv_base), portfolioname FROM holdings GROUP BY 2 ORDER BY 1"
    cases = [
        (COUNT, "SELECT 22", "a", None, "right"),
        ("And Alder?", "SELECT 64", "a", None, "right"),
        ("And Alder?", "SELECT 64", None, None, "declined"),
        (COUNT, "SELECT 23", None, None, "wrong"),
        (COUNT, None, None, None, "wrong"),
        ("How many trades does Redwood have?", None, None, None, "right"),
        ("Rank the funds by market value", by_fund, None, False, "right"),
        ("Rank the funds by market value", by_fund, None, True, "wrong"),
    ]
    demo.execute(
        "CREATE TABLE cases (id serial, question text, expected_sql text, conversation text, ordered bool, outcome text)"
    )
    demo.cursor().executemany("INSERT INTO cases VALUES (DEFAULT, %s, %s, %s, %s, %s)", cases)
    demo.execute("SET default_transaction_read_only = on")
    results = demo.execute("SELECT outcome FROM fundqa.evaluate('cases') WHERE ms > 0").fetchall()
    assert results == [case[-1:] for case in cases]
    with pytest.raises(psycopg.errors.InvalidParameterValue, match="needs the columns"):
        demo.execute("SELECT fundqa.evaluate('bars')")
