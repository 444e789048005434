"""ask() through real drivers, and through PgBouncer in transaction mode."""

import os
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg
import pyodbc
import pytest

from support import ask_in, psql, row, run, scalar, wait_until

COUNT = "How many holdings does Alder have?"


def accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def pool(demo, new_role):
    """Connection parameters for a PgBouncer in front of the database, which logs in as a shared reader."""
    role, password = new_role(), os.urandom(8).hex()
    demo.execute(f"GRANT SELECT ON holdings TO {role}; ALTER ROLE {role} SET fundqa.memory = off")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # In the server's folder, which the user that it runs as can read.
    users = Path(os.environ["PGHOST"], f"{role}.users")
    users.write_text(f'"{role}" "{password}"\n')
    config = users.with_suffix(".ini")
    config.write_text(f"""
[databases]
demo = host={demo.info.host} port={demo.info.port} dbname={demo.info.dbname}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = md5
auth_file = {users}
pool_mode = transaction
ignore_startup_parameters = extra_float_digits
""")
    as_user = ["--user", "nobody"] if os.geteuid() == 0 else []
    with subprocess.Popen(["/usr/sbin/pgbouncer", "--quiet", *as_user, config]) as process:
        try:
            wait_until(lambda: accepts(port))
            yield {"host": "127.0.0.1", "port": port, "dbname": "demo", "user": role, "password": password}
        finally:
            process.terminate()


def test_psql(demo):
    script = f"BEGIN READ ONLY; PREPARE q (text) AS SELECT value FROM ask($1); EXECUTE q ('{COUNT}');"
    assert psql(demo, script).split()[2] == "120"


def test_psycopg_prepared_and_binary(demo):
    demo.read_only = True
    with demo.transaction():
        for _ in range(7):
            cursor = demo.execute("SELECT value, rows FROM ask(%s)", [COUNT], prepare=True, binary=True)
            assert cursor.fetchall() == [(120, [{"count": 120}])]


def test_jdbc(pool):
    url = "jdbc:postgresql://{host}:{port}/{dbname}?user={user}&password={password}".format(**pool)
    program = Path(__file__).with_name("clients") / "Ask.java"
    output = run("java", "-cp", "/usr/share/java/postgresql.jar", program, url, COUNT)
    assert output.splitlines() == ['120 [{"count": 120}]'] * 7


def test_odbc(demo):
    server = f"Server={demo.info.host};Port={demo.info.port};Database={demo.info.dbname};Uid={demo.info.user}"
    with closing(pyodbc.connect("Driver={PostgreSQL Unicode};" + server)) as odbc:
        odbc.execute("SET TRANSACTION READ ONLY")
        cursor = odbc.cursor()
        for fund, count in (("Alder", 120), ("Juniper", 30)):
            (answer,) = cursor.execute(
                "SELECT * FROM ask(?)", f"How many holdings does {fund} have?"
            ).fetchall()
            assert (answer.status, answer.value) == ("answered", count)
        query = "SELECT * FROM fundqa.ask_rows(?) AS t(fund text, holdings int)"
        assert ("Alder", 120) in map(tuple, cursor.execute(query, "Number of holdings by fund"))


def test_named_conversation_moves_between_pooled_backends(pool):
    with psycopg.connect(**pool) as client, psycopg.connect(**pool) as neighbour:
        first_backend = scalar(client, "SELECT pg_backend_pid()")
        ask_in(client, COUNT, "tab 1")
        client.commit()

        # The neighbour now holds that backend, and inherits nothing.
        assert row(neighbour, "SELECT pg_backend_pid(), value FROM ask('And Juniper?')") == (
            first_backend,
            None,
        )
        assert scalar(client, "SELECT pg_backend_pid()") != first_backend
        assert ask_in(client, "And Juniper?", "tab 1").value == 30
