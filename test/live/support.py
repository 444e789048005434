"""What the live tests share, beside the fixtures of conftest.py."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psycopg
from psycopg.rows import namedtuple_row
from psycopg.types.json import Jsonb

ROOT = Path(__file__).resolve().parents[2]
SORRY = "Sorry can not find the answer"
Connection = psycopg.Connection[Any]


def row(db: Connection, sql: str, *parameters: object) -> Any:
    """The only row of a query, with its columns as attributes."""
    (only,) = db.cursor(row_factory=namedtuple_row).execute(sql, parameters or None).fetchall()
    return only


def scalar(db: Connection, sql: str, *parameters: object) -> Any:
    return row(db, sql, *parameters)[0]


def ask(db: Connection, question: str | None) -> Any:
    """Asks within the conversation of the connection."""
    return row(db, "SELECT * FROM ask(%s)", question)


def ask_in(db: Connection, question: str, conversation: str | None, **options: object) -> Any:
    return row(db, "SELECT * FROM ask(%s, %s, %s)", question, conversation, Jsonb(options))


def run_sql(db: Connection, sql: str) -> Any:
    return row(db, "SELECT * FROM fundqa.run_sql(%s)", sql)


def run(*command: str | Path, **options: Any) -> str:
    """The output of a program, which must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return str(done.stdout)


def psql(db: Connection, script: str, directory: Path = ROOT) -> str:
    """The output of a script that psql runs in the same database, stopping at an error."""
    return run("psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-h", db.info.host, db.info.dbname, input=script, cwd=directory)


def wait_until(condition: Callable[[], object], seconds: float = 20) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
