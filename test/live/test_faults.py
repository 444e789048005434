"""Many clients at once, and queries that are stopped from outside."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.types.json import Jsonb

from support import ask, ask_in, scalar, wait_until

CLIENTS = 32
ROUNDS = 4
# Each version of the file has its own number of rows and its own amount, so that any mixture of two shows.
VERSIONS = [(40, 3), (70, 11), (110, 101)]
WEIGHTS = [1000, 1_000_000]
QUESTION = "What is the total amount for Alpha?"


def load(db, version: tuple[int, int], mode: str) -> None:
    rows, amount = version
    text = "customer,amount\n" + f"Alpha,{amount}\nBeta,1\n" * rows
    db.execute("SELECT fundqa.load_csv('orders', %s, %s)", [text.encode(), mode])


def define_score(db, weight: int) -> None:
    definition = {"dataset": "orders", "fields": {"score": {"formula": f"sum(amount) * {weight}"}}}
    db.execute("SELECT fundqa.define(%s)", [Jsonb(definition)])


def test_clients_ask_while_data_and_definitions_change(db, connect):
    load(db, VERSIONS[0], "create")
    define_score(db, WEIGHTS[0])
    done = threading.Event()

    def keep_changing(change, values) -> None:
        writer = connect(db)
        for value in itertools.cycle(values):
            change(writer, value)
            if done.wait(0.05):
                return

    def keep_asking(client) -> set[tuple[int, int]]:
        seen = set()
        for _ in range(ROUNDS):
            total = ask_in(client, QUESTION, f"client {client.info.backend_pid}")
            score = ask(client, "What is the score for Alpha?")
            assert (total.status, score.status) == ("answered", "answered"), (total.reason, score.reason)
            rows = total.provenance["rows_used"]
            assert (rows, total.value / rows) in VERSIONS
            rows = score.provenance["rows_used"]
            weight = score.value / (rows * dict(VERSIONS)[rows])
            assert weight in WEIGHTS and f"* {weight:.0f} " in score.sql
            seen.add((rows, weight))
        return seen

    clients = [connect(db) for _ in range(CLIENTS)]
    with ThreadPoolExecutor(CLIENTS + 2) as pool:
        writers = [
            pool.submit(keep_changing, lambda writer, version: load(writer, version, "replace"), VERSIONS),
            pool.submit(keep_changing, define_score, WEIGHTS),
        ]
        try:
            seen = set().union(*pool.map(keep_asking, clients))
        finally:
            done.set()
        for writer in writers:
            writer.result()
    assert len(seen) > 1, "nothing changed while the clients asked"


@pytest.fixture
def slow(db):
    """A database in which QUESTION does not end until the table `brake` is emptied."""
    load(db, VERSIONS[0], "create")
    db.execute("""
        SELECT fundqa.unregister('orders');
        CREATE TABLE brake (seconds int);
        CREATE VIEW slow_orders AS SELECT customer, amount + (SELECT count(pg_sleep(seconds)) FROM brake) AS amount FROM orders;
        SELECT fundqa.register('slow_orders')""")
    db.execute("INSERT INTO brake VALUES (600)")
    return db


def answers_again(db) -> bool:
    db.execute("DELETE FROM brake")
    return bool(ask(db, QUESTION).value == 120)


@pytest.mark.parametrize(
    ("signal", "error"),
    [
        ("pg_cancel_backend", psycopg.errors.QueryCanceled),
        ("pg_terminate_backend", psycopg.errors.AdminShutdown),
    ],
)
def test_a_signal_ends_the_question_and_nothing_else(slow, connect, signal, error):
    asker = connect(slow)
    pid = asker.info.backend_pid
    with ThreadPoolExecutor() as pool:
        running = pool.submit(ask, asker, QUESTION)
        wait_until(
            lambda: scalar(slow, "SELECT wait_event = 'PgSleep' FROM pg_stat_activity WHERE pid = %s", pid)
        )
        slow.execute(f"SELECT {signal}({pid})")
        with pytest.raises(error):
            running.result()
    assert answers_again(slow if asker.closed else asker)


@pytest.mark.parametrize("limit", ["statement_timeout", "transaction_timeout"])
def test_a_timeout_of_postgresql_stays_an_error(slow, connect, limit):
    if scalar(slow, "SELECT current_setting(%s, true)", limit) is None:
        pytest.skip(f"this PostgreSQL has no {limit}")
    asker = connect(slow, options=f"-c {limit}=500")
    with pytest.raises(psycopg.Error, match=limit.replace("_", " ")):
        ask(asker, QUESTION)
    assert answers_again(slow)


def test_own_time_limit_is_a_status_with_a_warning(slow):
    notices: list[str] = []
    slow.add_notice_handler(lambda notice: notices.append(notice.severity))
    with slow.transaction():
        answer = ask_in(slow, QUESTION, None, query_timeout="200ms")
        assert (answer.status, answer.reason_code, notices) == ("unavailable", "timed_out", ["WARNING"])
        assert answers_again(slow)
