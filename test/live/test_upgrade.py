"""What a user stored with release 0.1.0 survives an update and a restore.

The old library runs in the same server under another path, on connections of its own. FUNDQA_OLD_RELEASE may name a
folder like the one that scripts/build-release prints.
"""

import os
import shutil
import tempfile
from pathlib import Path

import psycopg
import pytest

import frozen
from conftest import database
from support import ROOT, ask, ask_in, psql, row, run, scalar

pytestmark = pytest.mark.skipif(not (ROOT / ".git").exists(), reason="the release is built from git")

STORED = """
SELECT fundqa.index_names('trades');
SELECT fundqa.define('{"dataset": "holdings", "names": {"portfolioname": {"Flagship": ["Alder"]}}}');
SELECT fundqa.approve('What is the magic number?', sql => 'SELECT count(*) FROM trades');
SELECT fundqa.approve('The usual', plan) FROM fundqa.explain('How many holdings does Juniper have?');
SELECT fundqa.save_view('by_fund', 'Number of holdings by fund');
CREATE VIEW alder_count AS SELECT value FROM ask('How many holdings does Alder have?', NULL);
CREATE VIEW audit AS SELECT v.*, l.id FROM fundqa.verified v LEFT JOIN fundqa.log l USING (question);
CREATE TABLE kept AS SELECT a AS reply FROM ask('How many trades does Tamarack have?', NULL) a;

CREATE TABLE invoices (id int PRIMARY KEY, junk int, client text, amount numeric, tax numeric, kickback numeric);
ALTER TABLE invoices DROP junk;
INSERT INTO invoices VALUES (1, 'Brill', 100, 20, 7), (2, 'Corvid', 200, 40, 9);
SELECT fundqa.register('invoices');
SELECT fundqa.define('{"dataset": "invoices",
  "fields": {"takings": {"formula": "sum(amount)"}, "kickback": {"hidden": true}}}');
ALTER TABLE invoices RENAME amount TO net;
ALTER TABLE invoices RENAME tax TO vat;
ALTER TABLE invoices RENAME kickback TO markup;

SET fundqa.log = on;
SELECT FROM ask('How many trades does Alder have?', 'monday');
"""

# Whatever is a member of the extension or hangs on its tables, as a dump would write it.
OBJECTS = """
WITH members AS (
  SELECT classid, objid FROM pg_depend
  WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'fundqa'))
SELECT concat_ws(' ', pg_describe_object(classid, objid, 0), obj_description(objid, classid::regclass::name)) FROM members
UNION ALL
SELECT concat_ws(' ', CASE WHEN prokind = 'a' THEN oid::regprocedure::text ELSE pg_get_functiondef(oid) END, proacl)
FROM pg_proc WHERE oid IN (SELECT objid FROM members)
UNION ALL
SELECT (to_jsonb(a) - 'ctid')::text FROM pg_aggregate a WHERE aggfnoid::oid IN (SELECT objid FROM members)
UNION ALL
SELECT concat_ws(' ', evtname, evtevent, evtfoid::regproc, evtenabled, evttags) FROM pg_event_trigger
UNION ALL
SELECT concat_ws(' ', dumped::regclass, condition) FROM pg_extension, unnest(extconfig, extcondition) c(dumped, condition)
UNION ALL
SELECT c.oid::regclass || ': ' || part FROM pg_class c, LATERAL (
  SELECT concat_ws(' ', relacl, relrowsecurity, relreplident, relpersistence, reloptions, pg_get_indexdef(c.oid))
  UNION ALL
  SELECT concat_ws(' ', rank() OVER (ORDER BY attnum), attname, format_type(atttypid, atttypmod), attnotnull, attacl,
                   attcollation, pg_get_expr(adbin, adrelid), col_description(c.oid, attnum))
  FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
  UNION ALL SELECT conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = c.oid
  UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
  UNION ALL SELECT to_jsonb(p)::text FROM pg_policies p WHERE (schemaname, tablename) = ('fundqa', c.relname)) parts(part)
WHERE relnamespace = 'fundqa'::regnamespace
"""


@pytest.fixture(scope="module")
def old_library(admin):
    """Makes CREATE EXTENSION fundqa VERSION '0.1.0' work."""
    release = Path(os.environ.get("FUNDQA_OLD_RELEASE") or run(ROOT / "scripts/build-release").strip())
    share = Path(scalar(admin, "SELECT setting FROM pg_config WHERE name = 'SHAREDIR'"))
    script = share / "extension/fundqa--0.1.0.sql"
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        library = shutil.copy(release / "fundqa.so", folder)
        os.chmod(library, 0o755)
        text = "".join(part.read_text() for part in sorted(release.glob("sql/extension/*.sql")))
        script.write_text(text.replace("MODULE_PATHNAME", library))
        script.chmod(0o644)
        try:
            yield library
        finally:
            script.unlink()


@pytest.fixture(scope="module")
def old_database(admin, old_library, sample_files):
    """The name of a database that release 0.1.0 has filled, and whose library has then been replaced."""
    load = (
        (ROOT / "examples/load.sql")
        .read_text()
        .replace("EXTENSION fundqa", "EXTENSION fundqa VERSION '0.1.0'")
    )
    with database(admin, "template0") as name:
        with psycopg.connect(dbname=name, autocommit=True) as db:
            psql(db, load + STORED, sample_files)
            frozen.store_question_tables(db)
            db.execute("UPDATE pg_proc SET probin = '$libdir/fundqa' WHERE probin = %s", [old_library])
        yield name


@pytest.fixture
def outdated(new_database, old_database):
    return new_database(old_database)


def assert_all_is_there(db):
    for question, value in [
        ("How many holdings does Flagship have?", 120),
        ("What is the magic number?", 220),
        ("The usual", 30),
        ("takings", 300),
        ("total markup", None),
    ]:
        assert ask_in(db, question, None).value == value, question
    assert row(
        db, "SELECT (TABLE alder_count), (SELECT count(*) FROM by_fund), (SELECT count(*) AS n FROM audit)"
    ) == (120, 7, 2)
    assert scalar(db, "SELECT count(*) FROM kept, fundqa.source_rows(reply)") == 15
    assert scalar(db, "SELECT changed FROM fundqa.log, fundqa.replay(id)") is False
    db.execute("UPDATE trades SET portfolioname = 'Nightjar' WHERE portfolioname = 'Tamarack'")
    assert scalar(db, "SELECT count(*) > 0 FROM fundqa.dictionary WHERE entry = 'Nightjar'")
    assert ask_in(db, "How many trades does Nightjar have?", None).value == 15


def sampled_facts(db):
    return scalar(db, "SELECT jsonb_object_agg(name, traits) FROM fundqa.definitions WHERE sampled_by > 0")


def assert_sampled_as_if_registered_now(db):
    facts = sampled_facts(db)
    db.execute("SELECT fundqa.register(relation) FROM fundqa.definitions")
    assert facts == sampled_facts(db)


def test_an_update_keeps_everything(outdated):
    outdated.execute("ALTER EXTENSION fundqa UPDATE")
    assert scalar(outdated, "SELECT min(sampled_by) FROM fundqa.definitions") > 0
    assert ask_in(outdated, "And Birchwood?", "monday").value == 48
    assert frozen.changed_questions(outdated) == []
    assert_sampled_as_if_registered_now(outdated)
    assert_all_is_there(outdated)


def test_an_updated_database_has_the_objects_of_a_fresh_one(outdated, db):
    outdated.execute("ALTER EXTENSION fundqa UPDATE")
    updated, fresh = ({text for (text,) in one.execute(OBJECTS)} for one in (outdated, db))
    assert (sorted(updated - fresh), sorted(fresh - updated)) == ([], [])
    assert len(fresh) > 200


def test_an_old_dump_restores(outdated, new_database):
    restored = new_database()
    psql(restored, run("pg_dump", outdated.info.dbname))
    with restored.transaction():
        restored.execute("SET TRANSACTION READ ONLY")
        assert ask(restored, "takings").value == 300
    assert sampled_facts(restored) is None
    restored = psycopg.connect(dbname=restored.info.dbname, autocommit=True)
    with restored:
        assert ask(restored, "takings").value == 300
        assert_sampled_as_if_registered_now(restored)
        assert_all_is_there(restored)


def test_before_the_update_a_call_says_what_to_do_and_other_work_goes_on(outdated):
    for call in [
        "ask('How many trades are there?')",
        "ask('And Birchwood?', 'monday')",
        "fundqa.show('How many trades are there?')",
        "fundqa.run_sql('SELECT 1')",
        "fundqa.describe()",
        "fundqa.register('kept')",
        "fundqa.load_csv('t', E'a,b\\n1,2\\n')",
        "fundqa.replay(1)",
        "fundqa.forget('monday')",
        "alder_count",
    ]:
        with pytest.raises(
            psycopg.errors.ObjectNotInPrerequisiteState, match="ALTER EXTENSION fundqa UPDATE"
        ):
            outdated.execute(f"SELECT * FROM {call}")
    outdated.execute("""
        UPDATE trades SET portfolioname = 'Nightjar' WHERE portfolioname = 'Tamarack';
        COMMENT ON TABLE trades IS 'ours';
        DROP TABLE invoices;
        ALTER EXTENSION fundqa UPDATE""")
    assert ask(outdated, "How many trades does Nightjar have?").value == 15
