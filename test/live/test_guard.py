import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

from support import SORRY, run_sql, scalar, wait_until

LISTS = Path(__file__).with_name("guard")


def statements(name: str) -> list[str]:
    return [line for line in (LISTS / name).read_text().splitlines() if not line.startswith("--")]


@pytest.fixture
def guarded(db):
    db.execute((LISTS / "fixture.sql").read_text())
    return db


def test_refuses_and_leaves_no_trace(guarded):
    for sql in statements("must_refuse.sql"):
        answer = run_sql(guarded, sql)
        assert (answer.status, answer.reason_code, answer.answer) == ("refused", "not_allowed", SORRY), sql
        assert "is not allowed" in answer.reason or "is not among" in answer.reason, sql
    assert scalar(guarded, "SELECT count(*) FROM private.traces") == 0
    assert scalar(guarded, "SELECT is_called FROM private.counter") is False
    assert scalar(guarded, "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == 0


def test_passes_and_gives_the_rows_of_postgresql(guarded):
    def exact(query: str, *parameters: str) -> object:
        return json.loads(scalar(guarded, query, *parameters) or "null", parse_float=Decimal)

    for sql in statements("must_pass.sql"):
        expected = exact(f"SELECT jsonb_agg(t)::text FROM ({sql.split('; -- ')[0]}) t")
        assert exact("SELECT rows::text FROM fundqa.run_sql(%s)", sql) == expected, (
            sql,
            run_sql(guarded, sql).reason,
        )


def test_finds_a_registered_table_off_the_search_path(guarded):
    guarded.execute("CREATE TABLE public.prices AS SELECT 'classified' AS fund")
    assert run_sql(guarded, 'SELECT count(*) FROM"prices" JOIN prices b USING (n)').value == 30


def test_a_registered_view_cannot_write(guarded):
    guarded.execute(
        "CREATE VIEW open.busy AS SELECT n, CASE WHEN n = 30 THEN private.writes() END AS w FROM open.prices"
    )
    guarded.execute("SELECT fundqa.register('open.busy')")
    assert run_sql(guarded, "SELECT sum(w) FROM open.busy").status == "refused"
    assert scalar(guarded, "SELECT count(*) FROM private.traces") == 0


def test_a_view_keeps_the_search_path_of_the_caller(guarded):
    guarded.execute("""
        CREATE TABLE public.rates AS SELECT 2 AS rate;
        CREATE FUNCTION public.rate() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN (TABLE rates); END';
        CREATE VIEW open.converted AS SELECT fund, n * rate() AS amount FROM open.prices;
        SELECT fundqa.register('open.converted')""")
    assert run_sql(guarded, "SELECT max(amount) FROM open.converted").value == 60


def test_caps_rows_and_says_so(guarded):
    guarded.execute("SET fundqa.max_rows = 30")
    assert not run_sql(guarded, "TABLE open.prices").provenance["truncated"]
    guarded.execute("SET fundqa.max_rows = 4")
    for sql in ("TABLE open.prices", "TABLE open.prices LIMIT 20", "TABLE open.prices LIMIT ALL"):
        answer = run_sql(guarded, sql)
        assert (len(answer.rows), answer.provenance["truncated"]) == (4, True)


def test_parallel_workers_run(guarded):
    guarded.execute("""
        CREATE FUNCTION public.process() RETURNS int PARALLEL SAFE LANGUAGE internal AS 'pg_backend_pid';
        CREATE VIEW open.processes AS SELECT n FROM open.prices WHERE process() <> current_setting('test.leader')::int;
        SELECT set_config('test.leader', pg_backend_pid()::text, false);
        SELECT fundqa.register('open.processes');
        SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET min_parallel_table_scan_size = 0;
        SET parallel_leader_participation = off""")
    assert run_sql(guarded, "SELECT count(*) FROM open.processes").value == 30


def test_time_limit_covers_a_wait_for_a_lock(guarded, connect):
    other = connect(guarded)
    guarded.execute("SET fundqa.query_timeout = 100")
    with other.transaction():
        other.execute("LOCK open.prices")
        assert run_sql(guarded, "TABLE open.prices").reason_code == "timed_out"


def test_a_reload_during_the_wait_is_not_read_as_an_empty_table(guarded, connect):
    loader, observer = connect(guarded), connect(guarded)
    with ThreadPoolExecutor() as pool:
        with loader.transaction():
            loader.execute("TRUNCATE open.prices; INSERT INTO open.prices (n) VALUES (1), (2)")
            running = pool.submit(run_sql, guarded, "SELECT count(*) FROM open.prices")
            wait_until(lambda: scalar(observer, "SELECT count(*) FROM pg_locks WHERE NOT granted"))
        assert running.result().value == 2
