"""What the catalog keeps between questions must never outlive a change of rows, rights or definitions."""

import pytest
from psycopg.errors import InsufficientPrivilege, InvalidParameterValue

from support import ROOT, ask_in, define, psql, run, run_sql, scalar


def count_for(db, fund):
    return ask_in(db, f"How many holdings does {fund} have?", None)


def datasets(db):
    return [definition["dataset"] for definition in scalar(db, "SELECT fundqa.describe()")]


@pytest.fixture(params=["register", "index_names"])
def book(db, request):
    """A table whose names are read into memory, or kept in the dictionary."""
    db.execute("CREATE TABLE holdings (fund text, security text, mv numeric)")
    db.execute(
        "INSERT INTO holdings VALUES ('Alder', 'Arvon Foods', 1), ('Alder', 'Brill Mining', 2),"
        " ('Nightjar Reserve', 'Corvid Steel', 4)"
    )
    db.execute(f"SELECT fundqa.{request.param}('holdings')")
    return db


@pytest.fixture
def reader(book, new_role, connect):
    return connect(book, user=new_role())


def test_names_follow_the_writes_of_others(book, connect):
    writer = connect(book)
    assert count_for(book, "Juniper").status == "refused"
    writer.execute("INSERT INTO holdings VALUES ('Juniper', 'Arvon Foods', 8)")
    assert count_for(book, "Juniper").value == 1
    assert count_for(book, "Junipre").value == 1
    writer.execute("UPDATE holdings SET fund = 'Tamarack' WHERE fund = 'Juniper'")
    assert count_for(book, "Tamarack").value == 1
    assert count_for(book, "Juniper").status == "refused"
    writer.execute("DELETE FROM holdings WHERE fund = 'Tamarack'")
    assert "Tamarack" not in str(count_for(book, "Tamarak"))


def test_names_follow_own_writes_and_rollbacks(book):
    with book.transaction(force_rollback=True):
        book.execute("INSERT INTO holdings VALUES ('Juniper', 'Arvon Foods', 8)")
        assert count_for(book, "Juniper").value == 1
        book.execute("TRUNCATE holdings")
        book.execute("INSERT INTO holdings VALUES ('Tamarack', 'Arvon Foods', 8)")
        assert count_for(book, "Tamarack").value == 1
    assert count_for(book, "Tamarack").status == "refused"
    assert count_for(book, "Alder").value == 2


def test_a_role_that_may_only_insert_adds_names(book, reader):
    book.execute(f"GRANT INSERT ON holdings TO {reader.info.user}")
    reader.execute("INSERT INTO holdings VALUES ('Juniper', 'Arvon Foods', 8)")
    assert count_for(book, "Juniper").value == 1
    assert scalar(reader, "SELECT count(*) FROM fundqa.dictionary") == 0


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "REPEATABLE READ"])
def test_a_definition_reaches_other_connections(book, connect, isolation):
    for _ in range(3):
        book.execute("SELECT txid_current()")
        assert count_for(book, "Flagship").status == "refused"
    with book.transaction():
        book.execute(f"SET TRANSACTION ISOLATION LEVEL {isolation}")
        count_for(book, "Flagship")
        connect(book).execute(
            """SELECT fundqa.define('{"dataset": "holdings", "names": {"fund": {"Flagship": ["Alder"]}}}')"""
        )
        count_for(book, "Flagship")
    assert count_for(book, "Flagship").value == 2


def test_grants_and_revokes_hold_at_once(book, reader, new_role):
    group = new_role()
    assert datasets(reader) == []
    assert scalar(reader, "SELECT count(*) FROM fundqa.definitions") == 0
    book.execute(f"GRANT SELECT ON holdings TO {group}")
    book.execute(f"GRANT {group} TO {reader.info.user}")
    for _ in range(3):
        book.execute("SELECT txid_current()")
        assert count_for(reader, "Nightjar").value == 1
    book.execute(f"REVOKE {group} FROM {reader.info.user}")
    assert "Reserve" not in str(count_for(reader, "Nightjar"))


def test_column_grants_hold_under_set_role(book, reader):
    question = "How many holdings of Corvid?"
    book.execute(f"GRANT SELECT (fund) ON holdings TO {reader.info.user}")
    assert "Corvid Steel" in ask_in(book, question, None).answer
    book.execute(f"SET ROLE {reader.info.user}")
    assert count_for(book, "Alder").value == 2
    assert "Steel" not in str(ask_in(book, question, None))
    assert list(scalar(book, "SELECT fundqa.describe('holdings')")["fields"]) == ["fund"]
    assert scalar(book, "SELECT array_agg(column_name) FROM fundqa.profile('holdings')") == ["fund"]
    assert scalar(book, "SELECT count(*) FROM fundqa.dictionary WHERE column_name <> 'fund'") == 0


def test_a_policy_hides_values_and_their_further_names(book, reader):
    book.execute(f"""
        GRANT SELECT ON holdings TO {reader.info.user};
        ALTER TABLE holdings ENABLE ROW LEVEL SECURITY;
        CREATE POLICY own ON holdings USING (fund = current_setting('app.fund'));
        SELECT fundqa.define('{{"dataset": "holdings", "names": {{"fund": {{"Owl": ["Nightjar Reserve"]}}}}}}')""")
    reader.execute("SET app.fund = 'Nightjar Reserve'")
    assert count_for(reader, "Owl").value == 1
    reader.execute("SET app.fund = 'Alder'")
    assert count_for(reader, "Alder").value == 2
    for name in ["Owl", "Nightjar"]:
        assert "Reserve" not in str(count_for(reader, name))
    assert "Reserve" not in scalar(reader, "SELECT fundqa.describe()::text")
    with pytest.raises(InsufficientPrivilege):
        reader.execute("SELECT definition FROM fundqa.definitions")
    assert scalar(reader, "SELECT count(*) FROM fundqa.dictionary") == 0


def test_a_closed_schema_hides_all_about_its_tables(book, reader):
    book.execute("GRANT SELECT ON holdings TO PUBLIC")
    book.execute("SELECT fundqa.approve('the big one', sql => 'SELECT max(mv) FROM holdings')")
    counts = [f"SELECT count(*) FROM fundqa.{table}" for table in ("definitions", "verified", "dictionary")]
    assert [scalar(reader, sql) for sql in counts] == [scalar(book, sql) for sql in counts]
    book.execute("REVOKE USAGE ON SCHEMA public FROM PUBLIC")
    assert [scalar(reader, sql) for sql in counts] == [0, 0, 0]


def test_a_dropped_column_leaves_the_dictionary(book):
    book.execute("SELECT fundqa.index_names('holdings'); ALTER TABLE holdings DROP COLUMN security")
    assert scalar(book, "SELECT array_agg(DISTINCT column_name) FROM fundqa.dictionary") == ["fund"]


@pytest.mark.parametrize("power", ["ALTER ROLE {} SUPERUSER", "GRANT pg_write_server_files TO {}"])
def test_the_view_of_a_lesser_role_runs_for_no_powerful_one(db, new_role, connect, power):
    owner, asker = new_role(), connect(db, user=new_role())
    db.execute(f"""
        GRANT CREATE ON SCHEMA public TO {owner}; SET ROLE {owner};
        CREATE FUNCTION noisy() RETURNS text LANGUAGE plpgsql AS $$BEGIN RAISE NOTICE 'ran'; RETURN 'Oak'; END$$;
        CREATE VIEW trees AS SELECT noisy() AS species;
        GRANT SELECT ON trees TO PUBLIC; SELECT fundqa.register('trees'); RESET ROLE""")
    question = "How many trees of Oak are there?"
    notices: list[str] = []
    assert ask_in(asker, question, None).value == 1
    db.execute(power.format(asker.info.user))
    asker.add_notice_handler(notices.append)
    assert (ask_in(asker, question, None).status, notices) == ("refused", [])
    db.execute("SET fundqa.datasets = trees")
    assert ask_in(db, question, None).value == 1


def test_names_that_fit_in_memory_again_are_read_again(db):
    db.execute("CREATE TABLE holdings AS SELECT 'Juniper' AS fund; SELECT fundqa.register('holdings')")
    db.execute("INSERT INTO holdings SELECT 'x' || n FROM generate_series(1, 120001) n")
    assert count_for(db, "Junipre").status == "refused"  # a scan finds no typos
    db.execute("DELETE FROM holdings WHERE fund <> 'Juniper'")
    assert count_for(db, "Junipre").value == 1


def test_written_sql_does_not_run_unless_its_intent_can_be_allowed(book):
    book.execute("SET fundqa.intents = 'rank'")
    answer = run_sql(book, "SELECT fund::integer FROM holdings")
    assert answer.reason_code == "not_allowed"
    assert "Alder" not in str(answer)
    book.execute("SET fundqa.intents = 'aggregate'")
    assert run_sql(book, "SELECT count(*) FROM holdings").value == 3
    assert run_sql(book, "SELECT fund FROM holdings").reason_code == "not_allowed"


def test_only_the_owner_changes_a_definition(book, reader):
    book.execute(f"GRANT ALL ON holdings TO {reader.info.user}")
    changes = ["register('holdings')", "unregister('holdings')", """define('{"dataset": "holdings"}')"""]
    for change in changes:
        with pytest.raises(InsufficientPrivilege):
            reader.execute(f"SELECT fundqa.{change}")
    assert reader.execute("DELETE FROM fundqa.definitions").rowcount == 0
    book.execute(f"ALTER TABLE holdings OWNER TO {reader.info.user}")
    book.execute(f"GRANT CREATE ON SCHEMA public TO {reader.info.user}")  # for the indexes
    for change in ["index_names('holdings')", *reversed(changes)]:
        reader.execute(f"SELECT fundqa.{change}")
    reader.execute("DROP TABLE holdings")
    assert (
        scalar(book, "SELECT (SELECT count(*) FROM fundqa.dictionary) + count(*) FROM fundqa.definitions")
        == 0
    )


def test_dump_and_restore_keep_definitions_and_names(book, new_database):
    book.execute("""SELECT fundqa.define('{"dataset": "holdings", "names": {"fund": {"Owl": ["Alder"]}}}')""")
    restored = new_database()
    psql(restored, run("pg_dump", book.info.dbname))
    assert scalar(restored, "SELECT fundqa.describe()") == scalar(book, "SELECT fundqa.describe()")
    restored.execute("INSERT INTO holdings VALUES ('Juniper', 'Arvon Foods', 8)")
    assert [count_for(restored, name).value for name in ["Owl", "Nightjar", "Juniper"]] == [2, 1, 1]
    restored.execute("DROP EXTENSION fundqa")
    restored.execute("INSERT INTO holdings VALUES ('Tamarack', 'Arvon Foods', 8)")


def test_a_repeated_question_follows_every_change(db, connect, new_role):
    """From its third time on, a question runs from a kept reading and a kept plan."""
    db.execute("""
        CREATE TYPE shade AS ENUM ('Teal', 'Ochre');
        CREATE TABLE sales (sold_at timestamptz, store text, colour shade, amount int, tax int);
        INSERT INTO sales VALUES ('2024-02-01 00:30Z', 'Leeds North', 'Teal', 1, 100),
            ('2024-02-10 12:00Z', 'Leeds North', 'Teal', 2, 200), ('2024-03-05 12:00Z', 'York', 'Ochre', 4, 400),
            ('2024-01-05 12:00Z', 'York', 'Ochre', 8, 800);
        ANALYZE sales;
        SELECT fundqa.register('sales')""")
    define(db, "sales", from_today=False)
    role = new_role()
    db.execute(f"GRANT SELECT ON sales TO {role}")
    asker = connect(db, user=role, options="-c TimeZone=UTC")

    def check(question, before, change, after, changer=db):
        for _ in range(4):
            answer = ask_in(asker, question, None)
            assert answer.value == before, (question, answer.reason)
        assert before is None or "read_ms" not in answer.trace
        changer.execute(change)
        assert ask_in(asker, question, None).value == after, change

    leeds, york = "Total amount for Leeds", "Total amount for York"
    check(leeds, 3, "UPDATE sales SET amount = 16 WHERE amount = 2", 17)
    check("Total amount in February 2024", 17, "SET TimeZone = 'America/Lima'", 16, asker)
    check("Total amount last month", 16, "INSERT INTO sales VALUES ('2024-04-09', 'Hull', 'Teal', 0, 0)", 4)
    check(leeds, 17, "UPDATE sales SET store = 'Leeds South' WHERE store = 'Hull'", None)
    check("Total amount for Teal", 17, "ALTER TYPE shade RENAME VALUE 'Teal' TO 'Jade'", None)
    check(york, 12, f"SELECT fundqa.approve('{york}', sql => 'SELECT max(amount) FROM sales')", 16)
    db.execute("DELETE FROM fundqa.verified")
    check(york, 12, "ALTER TABLE sales ALTER amount TYPE numeric USING amount * 2", 24)
    check(
        "Total tax",
        1500,
        """SELECT fundqa.define('{"dataset": "sales", "fields": {"tax": {"hidden": true}}}')""",
        None,
    )
    check(
        york,
        24,
        "ALTER TABLE sales ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON sales USING (amount < 9)",
        8,
    )
    db.execute("ALTER TABLE sales DISABLE ROW LEVEL SECURITY")
    check(york, 24, f"REVOKE SELECT ON sales FROM {role}", None)


def test_a_column_too_large_for_memory_is_searched(db):
    db.execute("""
        CREATE TABLE holdings AS SELECT 'Fund ' || n AS fund, n AS mv FROM generate_series(1, 121000) n;
        SELECT fundqa.register('holdings')""")
    assert count_for(db, "Fund 120999").value == 1


def test_enums_citext_views_and_foreign_tables(db):
    db.execute("""
        CREATE EXTENSION citext;
        CREATE EXTENSION file_fdw;
        CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        CREATE TYPE colour AS ENUM ('Teal', 'Ochre');
        CREATE FOREIGN TABLE kites (maker citext, colour colour) SERVER files
            OPTIONS (program 'echo Brill,Teal; echo BRILL,Ochre', format 'csv');
        CREATE VIEW toys AS TABLE kites;
        CREATE FOREIGN TABLE offline (maker text) SERVER files OPTIONS (program 'false');
        SELECT fundqa.register_schema('public')""")
    assert datasets(db) == ["kites", "offline", "toys"]
    assert ask_in(db, "How many kites does brill have?", None).value == 2
    assert ask_in(db, "How many Teal toys are there?", None).value == 1


def test_every_key_of_a_definition_is_documented(db):
    db.execute("CREATE TABLE t (n int); SELECT fundqa.register('t')")
    page = (ROOT / "docs/definitions.md").read_text()
    unknown = {"no_such_key": 1}
    places: list[dict[str, object]] = [
        {**unknown},
        {"fields": {"n": unknown}},
        {"relationships": [unknown]},
        {"intents": [unknown]},
    ]
    for place in places:
        with pytest.raises(InvalidParameterValue, match="no_such_key") as raised:
            define(db, "t", **place)
        keys = (raised.value.diag.message_hint or "").removeprefix("Valid keys are ").rstrip(".").split(", ")
        assert [key for key in keys if f"`{key}`" not in page] == []
