import psycopg
import pytest

from support import SORRY, ask, ask_in, row, run_sql, scalar

COUNT = "How many holdings does Alder have?"


def test_bad_questions_are_refused_and_the_transaction_goes_on(demo):
    questions = [
        None,
        "",
        " \n",
        "x" * 2**20,
        "Alder " * 2**17,
        "'; DROP TABLE holdings; --",
        '"' * 99,
        "(" * 999,
    ]
    with demo.transaction():
        for question in questions:
            answer = ask(demo, question)
            assert (answer.status, answer.answer) == ("refused", SORRY), repr(question)[:40]
            assert answer.reason and answer.reason_code
        assert ask(demo, COUNT).value == 120


def test_bad_sql_and_plans_are_refused(demo):
    with demo.transaction():
        deep = "SELECT " + "(" * 50_000 + "1" + ")" * 50_000
        for sql in [
            "",
            "SELEC 1",
            "SELECT 1 / 0",
            "SELECT $1",
            "SELECT nothing FROM trades",
            deep,
            "SELECT 1" + "+1" * 50_000,
        ]:
            assert run_sql(demo, sql).status == "refused", sql[:40]
        for plan in [None, "1", "[]", "{}", '{"steps": [{"from": "nothing"}]}', "[" * 999 + "]" * 999]:
            assert row(demo, "SELECT * FROM fundqa.run_plan(%s)", plan).status == "refused"


def test_nothing_registered(db):
    assert ask(db, COUNT).status == "refused"


def test_dropped_column_and_table(demo):
    question = "What is the YTD P&L of Alder?"
    assert ask(demo, question).status == "answered"
    demo.execute("ALTER TABLE holdings DROP pl_ytd")
    assert ask(demo, question).status == "refused"
    demo.execute("DROP TABLE holdings")
    assert ask(demo, COUNT).status == "refused"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("[]", "options must be a JSON object"),
        ('{"max_row": 1}', 'unrecognized option "max_row"'),
        ('{"provider": "openai"}', 'unrecognized option "provider"'),
        ('{"max_rows": 0}', "outside the valid range"),
        ('{"max_rows": 5, "planner": "best"}', "invalid value"),
        ('{"datasets": [1]}', 'invalid value for option "datasets"'),
    ],
)
def test_bad_options_are_errors(db, options, message):
    with pytest.raises(psycopg.errors.InvalidParameterValue, match=message):
        db.execute("SELECT ask('hello', NULL, %s)", [options])
    assert scalar(db, "SHOW fundqa.max_rows") == "1000"


def test_options_hold_for_one_call(demo):
    assert len(ask_in(demo, "List the trades of Alder", None, max_rows=3).rows) == 3
    assert ask_in(demo, COUNT, None, datasets=["bars", "marketing"]).status == "refused"
    assert ask(demo, COUNT).value == 120
    assert scalar(demo, "SHOW fundqa.max_rows") == "1000"


def test_trust_follows_the_provider_unless_set(db):
    db.execute("LOAD 'fundqa'")
    for provider, trust in {"none": "sql", "openai": "sql", "llama": "low", "ollama": "low"}.items():
        db.execute(f"SET fundqa.provider = {provider}")
        assert scalar(db, "SHOW fundqa.llm_trust") == trust
    db.execute("SET fundqa.llm_trust = plans")
    assert scalar(db, "SHOW fundqa.llm_trust") == "plans"


def test_database_in_another_encoding(admin):
    admin.execute("CREATE DATABASE latin TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'")
    try:
        with psycopg.connect(dbname="latin", autocommit=True, client_encoding="UTF8") as db:
            db.execute("""
                CREATE EXTENSION fundqa;
                CREATE TABLE orders AS VALUES ('Müller', 5), ('Müller', 6), ('Øster', 7);
                SELECT fundqa.register('orders')""")
            answer = ask(db, "How many orders for Müller?")
            assert answer.value == 2 and "Müller" in answer.answer
    finally:
        admin.execute("DROP DATABASE latin (FORCE)")
