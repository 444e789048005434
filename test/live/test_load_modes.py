"""Append and replace, rights, progress, cancels and crashes of a load."""

import os
import random
import signal
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest
from psycopg import errors

from loading import contents, load
from support import ask, scalar, second_server, wait_until

JUNE = "Date,Fund,Qty,Note\n25/06/2024,Alder,1,\n26/06/2024,Birch,2,\n"
ROWS = "SELECT array_agg(concat_ws(' ', row_id, fund, qty) ORDER BY row_id) FROM t"


@pytest.fixture
def folder():
    """A folder that the server may read."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def write(path: Path, text: str) -> str:
    path.write_text(text)
    path.chmod(0o644)
    return str(path)


def test_append(db):
    load(db, "t", JUNE)
    report = load(db, "t", "QTY;Note;Date;Fund\n2,5;7;01/07/2024;Cedar\n", "append")
    assert contents(db, report) == (
        "qty numeric|note bigint|date date|fund text; 1||2024-06-25|Alder; 2||2024-06-26|Birch; 2.5|7|2024-07-01|Cedar"
    )
    assert "like the table's earlier file" in report["warnings"][0]
    assert load(db, "t", "Fund,Qty,Note\nDogwood,4,1\n", "append")["warnings"] == [
        'column "date" is not in the file, so it is null in the new rows'
    ]
    assert "2 of the file's rows are in public.t already" in load(db, "t", JUNE, "append")["warnings"][0]
    assert scalar(db, ROWS)[2:5] == ["3 Cedar 2.5", "4 Dogwood 4", "5 Alder 1"]


def test_rows_that_are_there_already_can_be_skipped(db):
    load(db, "t", JUNE)
    july = "Date,Fund,Qty,Note\n26/06/2024,Birch,2.0,\n26/06/2024,Birch,2,\n01/07/2024,Cedar,3,\n"
    report = load(db, "t", july, "append", skip_existing=True)
    assert (report["rows"], report["existing_rows"], report["warnings"]) == (2, 1, [])
    assert scalar(db, ROWS) == ["1 Alder 1", "2 Birch 2", "4 Birch 2", "5 Cedar 3"]
    assert load(db, "t", july, "append", skip_existing=True)["rows"] == 0


@pytest.mark.parametrize(
    ("first", "second", "says"),
    [
        ("Fund,Fee\nA,$1", "Fund,Fee\nB,€2", 'column "fee" is in € in the file, but in \\$'),
        ("Fund,Fee\nA,$1", "Fund,Fee\nB,2%", "in % in the file"),
        ("Fund,Fee\n,$\nA,1", "Fund,Fee\n,$000\nB,2", "units of 1000"),
        ("Currency: USD\nFund,Fee\nA,1", "Currency: EUR\nFund,Fee\nB,2", "amounts are in EUR"),
        ("Currency: USD\nFund,Fee\nA,1", "Fund,Fee\nB,£2", "in £ in the file, but in USD"),
        ("Fund,Fee\nA,1", "In thousands\nFund,Fee\nB,2", "units of 1000"),
    ],
)
def test_another_unit_is_not_appended(db, first, second, says):
    load(db, "t", first)
    with pytest.raises(errors.InvalidTextRepresentation, match=says):
        load(db, "t", second, "append")
    assert load(db, "t", first.replace("$1", "USD 1").replace("A,", "C,"), "append")["warnings"] == []


def test_a_table_of_the_first_release_takes_the_same_file_again(db):
    file = "In thousands\n,Net,,Index,\nFund,Low,High,Low,High\nAlder,1,2,3,4\n"
    load(db, "t", "Fund,Low,High,Low,High\nBirch,5,6,7,9\n")
    db.execute("""COMMENT ON CONSTRAINT t_pkey ON t IS 'Loaded by fundqa: {"sha256":["00"]}'""")
    assert load(db, "t", file, "append")["warnings"] == []
    assert scalar(db, "SELECT sum(low_2) FROM t") == 10


def holdings(fund: str, day: str, value: int) -> str:
    return f"{fund}\nHoldings as of {day}\nAmounts in EUR\n\nName,Shares,Market Value\nAcme,1,{value}\nBolt,2,5\n"


def test_holdings_append_as_snapshots_dated_by_their_titles(db):
    load(db, "t", holdings("Alder Fund", "06/12/2024", 10))
    definition = scalar(db, "SELECT fundqa.describe('t')")
    assert (definition["title"], definition["currency"]) == ("Alder Fund", "EUR")

    report = load(db, "t", holdings("Alder Fund", "06/13/2024", 20), "append")
    assert report["warnings"] == []
    assert "as_of" in report["understanding"]
    assert ask(db, "total market value").value == 25
    assert load(db, "t", holdings("Alder Fund", "06/13/2024", 20), "append", skip_existing=True)["rows"] == 0
    load(db, "t", holdings("Birch Fund", "06/13/2024", 30), "append")
    rows = "SELECT array_agg(concat_ws(' ', portfolio, as_of, market_value) ORDER BY row_id) FROM t WHERE name = 'Acme'"
    assert scalar(db, rows) == [
        "Alder Fund 2024-06-12 10",
        "Alder Fund 2024-06-13 20",
        "Birch Fund 2024-06-13 30",
    ]
    assert not scalar(db, "SELECT fundqa.describe('t')").get("title")


def test_titles_do_not_date_a_statement_or_overrule_the_owner(db):
    load(db, "t", "Alder Fund as of 30 June 2024\nIn thousands\n" + JUNE)
    db.execute("""SELECT fundqa.define('{"dataset": "t", "title": "Ours"}')""")
    report = load(db, "t", "Alder Fund as of 31 July 2024\nIn thousands\n" + JUNE, "append")
    assert (len(report["columns"]), report["existing_rows"]) == (4, 2)
    load(db, "t", "Birch Fund\n" + JUNE, "replace")
    definition = scalar(db, "SELECT fundqa.describe('t')")
    assert (definition["title"], definition.get("scale")) == ("Ours", None)


def test_a_long_cell_is_appended_to_an_indexed_column(db):
    load(db, "t", JUNE)
    long = random.Random(1).randbytes(5000).hex()
    assert (
        "t_fund_idx" in load(db, "t", f"Date,Fund,Qty,Note\n27/06/2024,{long},3,\n", "append")["warnings"][0]
    )
    assert scalar(db, "SELECT qty FROM t WHERE fund = %s", long) == 3


def test_a_failed_load_changes_nothing(db):
    load(db, "t", JUNE)
    db.execute("CREATE TABLE own (fund text); ALTER TABLE t ADD CHECK (qty < 9)")
    late_fault = "Fund,Qty\n" + "Cedar,3\n" * 20_000
    for name, file, mode, error, says in [
        (
            "t",
            late_fault + "Elm,many\n",
            "append",
            errors.InvalidTextRepresentation,
            'line 20002, column "qty"',
        ),
        ("t", late_fault + "Elm,9\n", "replace", errors.CheckViolation, "t_qty_check"),
        ("t", "Fund,Price\nElm,1\n", "append", errors.BadCopyFileFormat, '"price" has no place'),
        ("t", "Fund,Qty\nElm,007\n", "append", errors.InvalidTextRepresentation, "lose its zeros"),
        ("t", JUNE, "create", errors.DuplicateTable, "'append' or 'replace'"),
        ("t", JUNE, "merge", errors.InvalidParameterValue, "unknown mode"),
        ("own", JUNE, "replace", errors.WrongObjectType, "not made by"),
        ("absent", JUNE, "append", errors.UndefinedTable, "does not exist"),
    ]:
        with pytest.raises(error, match=says):
            load(db, name, file, mode)
    with pytest.raises(errors.NullValueNotAllowed, match='"data"'):
        db.execute("SELECT fundqa.load_csv('t', NULL, 'replace')")
    assert scalar(db, ROWS) == ["1 Alder 1", "2 Birch 2"]


def test_replace_keeps_grants_definitions_and_views(db, new_role, connect):
    reader = new_role()
    load(db, "t", JUNE)
    db.execute(f"GRANT SELECT ON t TO {reader}; CREATE VIEW big AS SELECT fund FROM t WHERE qty > 1")
    db.execute("""SELECT fundqa.define('{"dataset": "t", "names": {"fund": {"Betula": ["Birch"]}}}')""")

    report = load(db, "t", "Fund,Qty,Date,Desk\nBirch,7,2024-07-01,East\n", "replace")
    assert report["warnings"] == ['column "note" is not in the file, so it was dropped']
    assert scalar(db, "SELECT array_agg(fund) FROM big") == ["Birch"]
    assert ask(connect(db, user=reader), "total qty for Betula").value == 7
    with pytest.raises(errors.DependentObjectsStillExist, match='"qty" must become numeric'):
        load(db, "t", "Fund,Qty\nBirch,7.5\n", "replace")

    load(db, "t", JUNE, "replace")
    db.execute("INSERT INTO t (fund, qty) VALUES ('Cedar', 3)")
    assert scalar(db, ROWS) == ["1 Alder 1", "2 Birch 2", "3 Cedar 3"]


def test_readers_see_the_old_rows_until_a_replace_commits(db, connect):
    load(db, "t", JUNE)
    reader = connect(db, options="-c lock_timeout=5s")
    reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT")
    with db.transaction():
        load(db, "t", JUNE.replace("Alder", "Cedar"), "replace")
        assert scalar(connect(db, options="-c lock_timeout=5s"), ROWS) == ["1 Alder 1", "2 Birch 2"]
    assert scalar(reader, ROWS) == ["1 Alder 1", "2 Birch 2"]


def test_replace_does_not_cascade(db):
    load(db, "t", JUNE)
    db.execute(
        "CREATE TABLE remarks (id bigint REFERENCES t ON DELETE CASCADE); INSERT INTO remarks VALUES (1)"
    )
    with pytest.raises(errors.DependentObjectsStillExist, match="would change table public.remarks"):
        load(db, "t", JUNE, "replace")


def test_a_table_is_indexed_and_analyzed(db):
    load(db, "t", JUNE)
    load(db, "u", JUNE, indexes=["Qty"])
    indexes = (
        "SELECT array_agg(indexname::text ORDER BY indexname) FROM pg_indexes WHERE schemaname = 'public'"
    )
    assert scalar(db, indexes) == ["t_date_idx", "t_fund_idx", "t_pkey", "u_pkey", "u_qty_idx"]
    assert scalar(db, "SELECT n_distinct FROM pg_stats WHERE (tablename, attname) = ('t', 'fund')") == -1


def test_rights_and_paths(db, new_role, connect, folder):
    path = write(folder / "june.csv", JUNE)
    assert scalar(db, "SELECT fundqa.load_csv_file('t', %s)", path)["rows"] == 2
    for bad, error in [(folder / "absent.csv", errors.UndefinedFile), (folder, errors.WrongObjectType)]:
        with pytest.raises(error):
            db.execute("SELECT fundqa.load_csv_file('u', %s)", [str(bad)])

    role = new_role()
    db.execute(f"GRANT CREATE ON SCHEMA public TO {role}; GRANT ALL ON t TO {role}")
    user = connect(db, user=role)
    assert load(user, "mine", JUNE)["rows"] == 2
    with pytest.raises(errors.InsufficientPrivilege, match="must be owner"):
        load(user, "t", JUNE, "replace")
    with pytest.raises(errors.InsufficientPrivilege, match="pg_read_server_files"):
        user.execute("SELECT fundqa.load_csv_file('u', %s)", [path])


def test_a_long_load_reports_progress_and_can_be_cancelled(db, folder):
    path = write(folder / "long.csv", "Fund,Note\n" + f"Alder,{'x' * 4000}\n" * 9000)
    notices = []

    def cancel(notice):
        notices.append(notice.message_primary)
        if len(notices) == 1:
            db.cancel()

    db.add_notice_handler(cancel)
    with pytest.raises(errors.QueryCanceled):
        db.execute("SELECT fundqa.load_csv_file('t', %s)", [path])
    assert notices[0] == "examining the file: 20%"
    assert "loading rows: 100%" not in notices
    assert scalar(db, "SELECT to_regclass('t')") is None


@pytest.fixture
def own_server(admin):
    """Connects to a second server, which a test may crash."""
    with second_server(admin) as connect:
        yield connect


def test_a_server_killed_during_a_load_keeps_nothing_of_it(own_server):
    def recovered():
        with suppress(psycopg.OperationalError), own_server() as db:
            return scalar(db, "SELECT count(*) FROM canary") == 0

    with closing(own_server()) as loader, closing(own_server()) as watcher, ThreadPoolExecutor() as pool:
        loader.execute(
            "CREATE EXTENSION fundqa; CREATE UNLOGGED TABLE canary AS SELECT 'a crash empties it' t"
        )
        load(loader, "t", JUNE)
        loader.execute("ALTER TABLE t ADD CHECK (CASE qty WHEN 0 THEN pg_sleep(60) IS NULL END)")
        loader.execute("BEGIN")
        load(loader, "u", JUNE)
        pid = loader.info.backend_pid
        loading = pool.submit(
            load, loader, "t", "Date,Fund,Qty,Note\n" + ",Elm,3,\n" * 5000 + ",Elm,0,\n", "replace"
        )
        wait_until(
            lambda: scalar(watcher, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
        )
        assert scalar(watcher, "SELECT tuples_processed FROM pg_stat_progress_copy") > 1000
        watcher.execute("CHECKPOINT")  # the half-loaded rows are now on disk
        os.kill(pid, signal.SIGKILL)
        assert isinstance(loading.exception(), psycopg.OperationalError)

    wait_until(recovered)
    with own_server() as db:
        assert scalar(db, ROWS) == ["1 Alder 1", "2 Birch 2"]
        assert scalar(db, "SELECT to_regclass('u')") is None
        assert scalar(db, "SELECT array_agg(relation::text) FROM fundqa.definitions") == ["t"]
