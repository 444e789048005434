"""A question reads little of a large catalog and of a view, and still follows every change."""

import psycopg
import pytest

import frozen
from conftest import database
from support import ask, ask_in, define, scalar

OTHERS = 40


def letters(number):
    return "x" + "".join(chr(ord("b") + int(digit)) for digit in f"{number:02}") + "o"


@pytest.fixture(scope="module")
def crowded_template(admin, demo_template):
    with database(admin, demo_template) as name:
        with psycopg.connect(dbname=name, autocommit=True) as db:
            frozen.store_question_tables(db)
            db.execute(
                "SELECT fundqa.unregister(name) FROM fundqa.definitions WHERE name !~ 'holdings|customers|orders'"
            )
            db.execute("CREATE SCHEMA crowd")
            for at in range(OTHERS):
                db.execute(f"CREATE TABLE crowd.{letters(at)} AS SELECT 'Hull' AS town, {at} AS tonnage")
            db.execute("SELECT fundqa.register_schema('crowd')")
        yield name


@pytest.fixture
def crowded(new_database, crowded_template):
    return new_database(crowded_template)


def counted(db, counter, question):
    """The answer, and by how much it raised a statistic of the transaction."""
    with db.transaction():
        before = scalar(db, f"SELECT {counter}")
        answer = ask(db, question)
        return answer, scalar(db, f"SELECT {counter}") - before


def tables_read(db, question):
    """Each table that is read costs one look for its comment."""
    return counted(db, "pg_stat_get_xact_numscans('pg_description_o_c_o_index'::regclass)", question)


def test_a_question_reads_only_the_datasets_that_it_names(crowded, connect):
    answer, few = tables_read(crowded, f"total tonnage of {letters(7)}")
    assert answer.value == 7
    chat, all_of_them = tables_read(connect(crowded), "what can I ask?")
    assert chat.status == "chat"
    assert 0 < few < all_of_them / 10


@pytest.mark.parametrize("first", [f"total tonnage of {letters(7)}", "what can I ask?"])
def test_a_change_makes_only_its_own_table_be_read_again(crowded, connect, first):
    ask(crowded, first)
    question = f"total tonnage of {letters(7)}"
    ask(crowded, question)
    other = connect(crowded)
    other.execute("ANALYZE holdings")
    define(other, letters(8), notes="changed")
    answer, looks = tables_read(crowded, question)
    assert (answer.value, looks) == (7, 0)
    define(other, letters(7), fields={"tonnage": {"hidden": True}})
    assert ask_in(crowded, question, None).status == "refused"


def test_joins_follow_ups_and_verified_questions_among_many(crowded):
    german = "SELECT sum(total_amount) FROM plain.orders JOIN plain.customers USING (customer_id) WHERE country = %s"
    assert ask(crowded, "revenue from German customers").value == scalar(crowded, german, "Germany")
    assert ask(crowded, "How many holdings does Alder have?").value == 120
    assert ask(crowded, "And Juniper?").value == 30
    crowded.execute(
        f"SELECT fundqa.approve('the usual holdings', sql => 'SELECT max(tonnage) FROM {letters(9)}')"
    )
    assert ask_in(crowded, "the usual holdings", None).value == 9


def test_words_and_rights_that_came_later_are_found(crowded, connect, new_role):
    reader = connect(crowded, user=new_role())
    question = "How many holdings does Alder have?"
    for change, expected in [
        ("GRANT SELECT ON holdings TO PUBLIC", 120),
        ("REVOKE SELECT ON holdings FROM PUBLIC", None),
    ]:
        assert ask_in(reader, question, None).value != expected
        crowded.execute(change)
        assert ask_in(reader, question, None).value == expected
    crowded.execute(f"ALTER TABLE crowd.{letters(3)} ADD ballast int DEFAULT 5")
    assert ask_in(crowded, "total ballast", None).value == 5


@pytest.fixture
def tenant(db, connect, new_role):
    reader = connect(db, user=new_role(), options="-c app.region=north")
    db.execute("""
        CREATE TABLE sales AS SELECT *, 'Oak' AS product
        FROM (VALUES ('north', 'Leeds', 1), ('north', 'York', 2), ('south', 'Dover', 4)) v(region, store, amount);
        CREATE TABLE shut (store text);
        GRANT SELECT ON sales, shut TO PUBLIC""")
    return reader


TEST = "region = current_setting('app.region') AND store NOT IN (SELECT store FROM shut)"
FILTERS = {
    "view": f"""CREATE VIEW own WITH (security_invoker) AS SELECT store, product, amount FROM sales WHERE {TEST};
                GRANT SELECT ON own TO PUBLIC; SELECT fundqa.register('own')""",
    "policy": f"""ALTER TABLE sales ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON sales USING ({TEST});
                  SELECT fundqa.register('sales')""",
}


@pytest.mark.parametrize("kind", FILTERS)
def test_names_behind_a_filter_are_read_once_and_never_outlive_it(db, tenant, kind):
    db.execute(f"SET app.region = 'north'; {FILTERS[kind]}")

    def sees(store):
        answer = ask_in(tenant, f"total amount for {store}", None)
        assert answer.status == "answered" or answer.reason_code != "not_in_data", "a hidden name was known"
        return answer.value

    assert sees("Leeds") == 1
    answer, scans = counted(tenant, "pg_stat_get_xact_numscans('sales'::regclass)", "total amount for York")
    assert answer.value == 2
    assert scans <= 2  # the query, and a digest of the rows
    tenant.execute("SET app.region = 'south'")
    assert (sees("Dover"), sees("Leeds")) == (4, None)
    db.execute("INSERT INTO sales VALUES ('south', 'Dovar', 8, 'Oak')")
    assert sees("Dovar") == 8
    db.execute("INSERT INTO shut VALUES ('Dover'), ('Dovar')")
    assert sees("Dover") is None
    db.execute("DELETE FROM shut")
    assert sees("Dover") == 4
    db.execute("REVOKE SELECT ON shut FROM PUBLIC")
    assert "Dover" not in str(ask_in(tenant, "total amount for Doverr", None)).replace("Doverr", "")


def test_names_behind_a_function_are_read_each_time(db, tenant):
    db.execute("""
        CREATE FUNCTION region() RETURNS text LANGUAGE plpgsql STABLE AS $$BEGIN RETURN current_setting('app.region'); END$$;
        SET app.region = 'north';
        CREATE VIEW own AS SELECT store, amount FROM sales WHERE region = region();
        GRANT SELECT ON own TO PUBLIC; SELECT fundqa.register('own')""")
    assert ask_in(tenant, "total amount for Leeds", None).value == 1
    tenant.execute("SET app.region = 'south'")
    assert ask_in(tenant, "total amount for Dover", None).value == 4
