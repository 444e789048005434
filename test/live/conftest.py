"""Fixtures on the server that PGHOST names: a private one, as scripts/server starts."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psycopg
import pytest

from mock_llm import TABLES, MockLlm
from support import ROOT, Connection, psql, read_numbers_exactly, run


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--llm", action="store_true", help="also run the tests that need a real model")
    parser.addoption("--release", action="store_true", help="also run the tests that build from scratch")


def pytest_runtest_setup(item: pytest.Item) -> None:
    for name in ("llm", "release"):
        if item.get_closest_marker(name) and not item.config.getoption(name):
            pytest.skip(f"runs under scripts/test --{name}")


@pytest.fixture(scope="session")
def admin() -> Iterator[Connection]:
    """A superuser's connection to the database postgres."""
    if "PGHOST" not in os.environ:
        pytest.exit("PGHOST is not set: use scripts/test, or start a server with scripts/server")
    with psycopg.connect(dbname="postgres", autocommit=True) as connection:
        yield connection


@contextmanager
def database(admin: Connection, template: str) -> Iterator[str]:
    name = f"test_{secrets.token_hex(4)}"
    admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield name
    finally:
        admin.execute(f"DROP DATABASE {name} (FORCE)")


@pytest.fixture
def new_role(admin: Connection) -> Iterator[Callable[[], str]]:
    """Makes a login role with no privileges, and gives its name."""
    names: list[str] = []

    def create() -> str:
        names.append(f"role_{secrets.token_hex(4)}")
        admin.execute(f"CREATE ROLE {names[-1]} LOGIN")
        return names[-1]

    yield create
    for name in names:
        admin.execute(f"DROP ROLE IF EXISTS {name}")


@pytest.fixture
def new_database(admin: Connection, new_role: object) -> Iterator[Callable[..., Connection]]:
    """Makes a database, by default an empty one, and connects to it. It is dropped before the roles are."""
    with ExitStack() as cleanup:

        def create(template: str = "template0") -> Connection:
            name = cleanup.enter_context(database(admin, template))
            connection = psycopg.connect(dbname=name, autocommit=True)
            cleanup.callback(connection.close)
            return connection

        yield create


@pytest.fixture
def db(new_database: Callable[..., Connection]) -> Connection:
    """A superuser's autocommit connection to a fresh database with the extension."""
    connection = new_database()
    connection.execute("CREATE EXTENSION fundqa")
    return connection


@pytest.fixture(scope="module")
def module_db(admin: Connection) -> Iterator[Connection]:
    """As `db`, but one for all the tests of a file, which must leave it as they find it."""
    with database(admin, "template0") as name, psycopg.connect(dbname=name, autocommit=True) as connection:
        connection.execute("CREATE EXTENSION fundqa")
        yield connection


@pytest.fixture(scope="module")
def small_tables(module_db: Connection) -> Connection:
    """As `module_db`, with the tables of answer_tables.sql."""
    read_numbers_exactly(module_db)
    module_db.execute((ROOT / "test/live/answer_tables.sql").read_text())
    return module_db


@pytest.fixture(scope="session")
def sample_files(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The folder of the demo's CSV files."""
    folder = tmp_path_factory.mktemp("samples")
    run(sys.executable, ROOT / "examples/generate.py", folder)
    return folder


@pytest.fixture(scope="session")
def demo_template(admin: Connection, sample_files: Path) -> Iterator[str]:
    with database(admin, "template0") as name:
        with psycopg.connect(dbname=name, autocommit=True) as connection:
            psql(connection, (ROOT / "examples/load.sql").read_text(), sample_files)
        yield name


@pytest.fixture
def demo(new_database: Callable[..., Connection], demo_template: str) -> Connection:
    """As `db`, with the demo's holdings, trades, marketing and bars loaded."""
    return new_database(demo_template)


@pytest.fixture
def connect() -> Iterator[Callable[..., Connection]]:
    """connect(db, user=...) opens a further autocommit connection to the same database."""
    with ExitStack() as cleanup:

        def open_beside(other: Connection, **options: Any) -> Connection:
            connection = psycopg.connect(dbname=other.info.dbname, autocommit=True, **options)
            cleanup.callback(connection.close)
            return connection

        yield open_beside


@pytest.fixture
def llm() -> Iterator[MockLlm]:
    with MockLlm() as server:
        yield server


@pytest.fixture(scope="session")
def shop_database(admin: Connection) -> Iterator[str]:
    with database(admin, "template0") as name:
        with psycopg.connect(dbname=name, autocommit=True) as connection:
            connection.execute(TABLES)
        yield name


@pytest.fixture
def shop(shop_database: str, llm: MockLlm) -> Iterator[Connection]:
    """A connection to the tables of mock_llm.py, on which `llm` plans every question. Tests share the tables."""
    with psycopg.connect(dbname=shop_database, autocommit=True) as connection:
        yield llm.attach(connection)


@pytest.fixture
def own_shop(new_database: Callable[..., Connection], shop_database: str, llm: MockLlm) -> Connection:
    """As `shop`, on a copy that a test may change."""
    return llm.attach(new_database(shop_database))
