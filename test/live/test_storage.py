"""What fundqa stores follows DDL, dumps and replication, and gets in the way of none of them."""

import psycopg
import pytest

from support import ask_in, define, psql, run, run_plan, run_sql, scalar, step


def value(db, question):
    return ask_in(db, question, None).value


def listed_columns(db):
    return scalar(
        db, "SELECT ARRAY(SELECT column_name::text FROM fundqa.dictionary WHERE key = '' ORDER BY 1)"
    )


@pytest.fixture
def bills(db):
    """The dropped column makes a restore number the others anew."""
    db.execute("""
        CREATE TABLE bills (id serial PRIMARY KEY, junk int, client text, town text, amount numeric, tax numeric, cut numeric);
        ALTER TABLE bills DROP junk;
        INSERT INTO bills VALUES (-1, 'Brill', 'Hull', 100, 20, 7), (-2, 'Corvid', 'Bath', 200, 40, 9);
        SELECT fundqa.index_names('bills')""")
    define(db, "bills", fields={"takings": {"formula": "sum(amount)"}, "cut": {"hidden": True}})
    return db


@pytest.mark.parametrize(
    ("changes", "takings", "hidden"),
    [
        (["RENAME amount TO net", "RENAME tax TO vat", "RENAME cut TO markup"], 300, "markup"),
        (["RENAME amount TO gross", "ADD amount numeric DEFAULT 1"], 300, "cut"),
        (["RENAME amount TO x", "RENAME cut TO amount", "RENAME x TO cut"], 300, "amount"),
        (["RENAME amount TO net", "ALTER net TYPE bigint"], 300, "cut"),
        (["DROP cut", "RENAME tax TO cut"], 300, "cut"),
        (["DROP amount", "ADD weight numeric DEFAULT 1"], None, "cut"),
    ],
)
def test_a_definition_follows_its_columns_also_through_a_restore(
    bills, new_database, changes, takings, hidden
):
    for change in changes:
        bills.execute(f"ALTER TABLE bills {change}")
    restored = new_database()
    psql(restored, run("pg_dump", bills.info.dbname))
    for db in (bills, restored):
        assert value(db, "takings") == takings
        assert run_sql(db, f"SELECT max({hidden}) FROM bills").reason_code == "not_allowed"


@pytest.mark.parametrize("form", [[], ["--inserts"]])
def test_a_table_left_out_of_a_dump_takes_only_its_own_state(bills, new_database, form):
    bills.execute("""
        CREATE TABLE scratch AS SELECT 'Oak' AS tree;
        SELECT fundqa.index_names('scratch');
        SELECT fundqa.approve('the usual', sql => 'SELECT max(tax) FROM bills');
        SELECT fundqa.approve('the other', sql => 'SELECT count(*) FROM scratch');
        INSERT INTO fundqa.confirmed (relation, words, meaning) VALUES ('bills', 'levy', 'tax'), ('scratch', 'wood', 'tree')""")
    restored = new_database()
    psql(restored, run("pg_dump", *form, "--exclude-table", "scratch", bills.info.dbname))
    assert [value(restored, question) for question in ("takings for Brill", "the usual")] == [100, 40]
    assert scalar(restored, "SELECT array_agg(words) FROM fundqa.confirmed") == ["levy"]
    for table in (
        "dictionary WHERE relation = 'bills'::regclass",
        "words WHERE relation = 'bills'::regclass",
    ):
        count = f"SELECT count(*) FROM fundqa.{table}"
        assert scalar(restored, count) == scalar(bills, count) > 0


def test_data_restored_with_triggers_off_keeps_definitions(bills, new_database):
    restored = new_database()
    psql(restored, run("pg_dump", "--schema-only", bills.info.dbname))
    psql(restored, run("pg_dump", "--data-only", "--disable-triggers", bills.info.dbname))
    assert value(restored, "takings for Brill") == 100
    assert scalar(restored, "SELECT count(*) FROM fundqa.backup") == 0


def test_every_table_can_be_changed_under_a_publication(bills):
    bills.execute("SET client_min_messages = error; CREATE PUBLICATION everything FOR ALL TABLES")
    bills.execute("CREATE TABLE scratch (); DROP TABLE scratch; TRUNCATE bills; ALTER TABLE bills DROP town")
    bills.execute("SELECT fundqa.unregister('bills')")
    for (table,) in bills.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'fundqa'").fetchall():
        bills.execute(f"DELETE FROM fundqa.{table}")


def test_other_ddl_neither_waits_nor_needs_the_schema(bills, connect, new_role):
    role = new_role()
    bills.execute(f"GRANT CREATE ON SCHEMA public TO {role}; REVOKE USAGE ON SCHEMA fundqa FROM PUBLIC")
    with bills.transaction():
        bills.execute("LOCK fundqa.definitions, fundqa.dictionary, fundqa.words IN EXCLUSIVE MODE")
        connect(bills, user=role, options="-c lock_timeout=2s").execute("""
            CREATE TABLE own (n int, m int); COMMENT ON TABLE own IS 'mine'; ALTER TABLE own ALTER n TYPE text;
            ALTER TABLE own DROP m; DROP TABLE own""")


@pytest.mark.parametrize(
    "change",
    [
        "ALTER TABLE bills ALTER client TYPE text USING replace(client, 'Brill', 'Corvad')",
        """ALTER TABLE bills DISABLE TRIGGER USER; UPDATE bills SET client = 'Corvad' WHERE id = -1;
           ALTER TABLE bills ENABLE TRIGGER USER""",
        """ALTER TABLE bills RENAME client TO c; UPDATE bills SET c = 'Corvad' WHERE id = -1;
           ALTER TABLE bills RENAME c TO client""",
        "SET session_replication_role = replica; UPDATE bills SET client = 'Corvad' WHERE id = -1",
        """CREATE TABLE whole (LIKE bills) PARTITION BY RANGE (id); ALTER TABLE whole ATTACH PARTITION bills DEFAULT;
           UPDATE whole SET client = 'Corvad' WHERE id = -1; ALTER TABLE whole DETACH PARTITION bills""",
    ],
)
def test_a_name_that_no_trigger_saw_is_not_taken_for_another(bills, change):
    bills.execute(change)
    assert value(bills, "total amount for Corvad") == 100


def test_a_change_of_one_column_leaves_the_names_of_others(bills):
    bills.execute(
        "ALTER TABLE bills ALTER amount TYPE int, ADD note text, ALTER town TYPE text USING upper(town)"
    )
    assert listed_columns(bills) == ["client"]


def test_serializable_writers_of_one_name_both_commit(bills, connect):
    writers = [connect(bills), connect(bills)]
    for writer in writers:
        writer.execute(
            "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO bills (client, amount) VALUES ('Eastwick', 1)"
        )
    for writer in writers:
        writer.execute("COMMIT")
    assert value(bills, "total amount for Eastwick") == 2


def test_only_the_owner_can_probe_the_dictionary(bills, connect, new_role):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        connect(bills, user=new_role()).execute(
            "SELECT fundqa._is_filed('bills', 'brill', 'client', 5::int2, 'Brill')"
        )


@pytest.mark.parametrize(
    ("encoding", "odd"), [("LATIN1", r"\265m Fund"), ("WIN1252", r"\201"), ("SQL_ASCII", r"caf\351")]
)
def test_other_encodings(admin, encoding, odd):
    admin.execute(f"CREATE DATABASE encoded ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
    try:
        with psycopg.connect(dbname="encoded", autocommit=True, client_encoding="UTF8") as db:
            db.execute("""
                CREATE EXTENSION fundqa;
                CREATE TABLE holdings (asofdate date, portfolioname text, secname text, mv_base numeric, pl_ytd numeric);
                SELECT fundqa.index_names('holdings')""")
            db.execute(f"INSERT INTO holdings (portfolioname) VALUES (E'{odd}')")
            assert "mv_base" in scalar(db, "SELECT fundqa.describe('holdings')")["fields"]
    finally:
        admin.execute("DROP DATABASE encoded (FORCE)")


def test_a_table_swapped_in_takes_the_name_and_the_definition(bills):
    bills.execute("""
        CREATE TABLE next_bills AS SELECT id, client, 2 * amount AS amount, cut FROM bills;
        ALTER TABLE bills RENAME TO bills_old;
        ALTER TABLE next_bills RENAME TO bills""")
    assert scalar(bills, "SELECT fundqa.register('bills')") == "bills"
    assert [run_plan(bills, step(name, "takings")).value for name in ("bills", "bills_old")] == [600, 300]
    assert run_plan(bills, step("bills", "sum(cut)")).status == "refused"


def test_the_name_of_a_temporary_table_is_free_once_it_is_gone(db):
    for _ in range(2):
        assert (
            scalar(db.execute("CREATE TEMP TABLE t (n int)").connection, "SELECT fundqa.register('t')") == "t"
        )
        db.execute("DISCARD TEMP")


def test_a_failure_of_sql_that_fundqa_wrote_is_an_internal_error(db):
    db.execute("""
        CREATE VIEW odd AS SELECT 1 / (n - 1) AS amount FROM generate_series(1, 2) n;
        SELECT fundqa.register('odd')""")
    assert run_plan(db, step("odd", "sum(amount)")).reason_code == "internal_error"
    assert run_sql(db, "SELECT sum(amount) FROM odd").reason_code == "invalid_plan"


def test_every_keyword_can_name_a_column(db):
    words = scalar(db, "SELECT array_agg(word) FROM pg_get_keywords() WHERE catcode <> 'U'")
    db.execute("CREATE TABLE t AS SELECT " + ", ".join(f'2.5 AS "{word}"' for word in words))
    db.execute("SELECT fundqa.register('t')")
    answer = run_plan(db, step("t", *(f'max("{word}") as f{at}' for at, word in enumerate(words))))
    assert list(answer.rows[0].values()) == [2.5] * len(words), answer.reason
