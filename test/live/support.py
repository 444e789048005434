"""What the live tests share, beside the fixtures of conftest.py."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import psycopg
from psycopg.rows import namedtuple_row
from psycopg.types.json import Jsonb, set_json_loads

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


def load_report(db: Connection, name: str, cells: list[list[str]], body: str | None = None) -> Any:
    return scalar(db, "SELECT fundqa.load_report(%s, %s, %s)", name, Jsonb(cells), body)


def run_sql(db: Connection, sql: str) -> Any:
    return row(db, "SELECT * FROM fundqa.run_sql(%s)", sql)


def step(source: str, *select: str, **members: object) -> dict[str, object]:
    return {"from": source, "select": select, **members}


def run_plan(db: Connection, *steps: object) -> Any:
    return row(db, "SELECT * FROM fundqa.run_plan(%s)", Jsonb({"steps": steps}))


def define(db: Connection, dataset: str, **definition: object) -> None:
    db.execute("SELECT fundqa.define(%s)", [Jsonb({"dataset": dataset, **definition})])


def read_numbers_exactly(db: Connection) -> None:
    """From now on, the decimals in JSON come as fractions."""
    set_json_loads(partial(json.loads, parse_float=Fraction), db)


def assert_proof(db: Connection, answer: Any) -> None:
    """The answer's SQL gives its rows, and its source_sql lists the rows that it says it used."""
    assert scalar(db, f"SELECT coalesce(jsonb_agg(found.*), '[]') FROM ({answer.sql}) found") == answer.rows
    source = answer.provenance["source_sql"]
    assert scalar(db, f"SELECT count(*) FROM ({source}) used") == answer.provenance["rows_used"], source


def run(*command: str | Path, **options: Any) -> str:
    """The output of a program, which must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return str(done.stdout)


def psql(db: Connection, script: str, directory: Path = ROOT) -> str:
    """The output of a script that psql runs in the same database, stopping at an error."""
    return run(
        "psql",
        "-Xq",
        "-v",
        "ON_ERROR_STOP=1",
        "-h",
        db.info.host,
        db.info.dbname,
        input=script,
        cwd=directory,
    )


@contextmanager
def second_server(
    admin: Connection, standby_of: Connection | None = None, settings: str = ""
) -> Iterator[Callable[[], Connection]]:
    """Starts another server from the same programs, and gives a function that connects to it."""
    programs = Path(scalar(admin, "SELECT setting FROM pg_config WHERE name = 'BINDIR'"))
    with tempfile.TemporaryDirectory() as folder:
        options = {"cwd": folder}
        if os.getuid() == 0:
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        if standby_of is None:
            make: list[str] = ["initdb", "-A", "trust", "-E", "UTF8", "--locale=C"]
        else:
            make = ["pg_basebackup", "-R", "-c", "fast", "-h", standby_of.info.host, "-p", "5432"]
        run(programs / make[0], *make[1:], "-N", "-U", "postgres", "-D", "data", **options)
        control = [str(programs / "pg_ctl"), "-w", "-D", "data", "-l", "log"]
        run(
            *control,
            "-o",
            f"-p 5432 -k {folder} -c listen_addresses= -c fsync=off {settings}",
            "start",
            **options,
        )
        try:
            yield lambda: psycopg.connect(
                host=folder, port=5432, user="postgres", dbname="postgres", autocommit=True
            )
        finally:
            run(*control, "-m", "immediate", "stop", **options)


def wait_until(condition: Callable[[], object], seconds: float = 20) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
