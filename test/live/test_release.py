"""The release's files, installs outside the checkout, and pg_dump."""

import json
import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from support import ROOT, Connection, ask, psql, row, run, scalar

COUNT = "How many holdings does Alder have?"


@pytest.fixture
def version(db):
    return scalar(db, "SELECT extversion FROM pg_extension WHERE extname = 'fundqa'")


@contextmanager
def second_server(checkout: Path, *package: Path) -> Iterator[Connection]:
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        try:
            run(checkout / "scripts/server", "start", folder, *package)
            with psycopg.connect(host=f"{folder}/run", dbname="postgres", autocommit=True) as db:
                yield db
        finally:
            run(checkout / "scripts/server", "stop", folder)


def answers_from_the_samples(db: Connection, sample_files: Path) -> bool:
    psql(db, (ROOT / "examples/load.sql").read_text(), sample_files)
    return bool(ask(db, COUNT).value == 120)


def test_files_agree_on_the_version(version):
    meta = json.loads((ROOT / "META.json").read_text())
    assert meta["version"] == meta["provides"]["fundqa"]["version"] == version, "run make META.json"
    assert f"## {version}\n" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="the archive is made from git")
def test_source_archive(version):
    run("make", "dist", cwd=ROOT)
    with zipfile.ZipFile(ROOT / f"build/fundqa-{version}.zip") as archive:
        assert {f"fundqa-{version}/{name}" for name in ("META.json", "LICENSE", "Makefile")} <= set(
            archive.namelist()
        )


def test_debian_package_answers(db, version, sample_files):
    if not run(os.environ.get("PG_CONFIG", "pg_config"), "--bindir").startswith("/usr/lib/postgresql"):
        pytest.skip("this PostgreSQL is not Debian's")
    run("make", "deb", cwd=ROOT)
    (package,) = ROOT.glob(f"build/postgresql-{db.info.server_version // 10000}-fundqa_{version}_*.deb")
    assert "libcurl4" in run("dpkg-deb", "--field", package, "Depends")
    with second_server(ROOT, package) as installed:
        assert answers_from_the_samples(installed, sample_files)


@pytest.mark.release
def test_fresh_clone_answers(tmp_path, sample_files):
    run("git", "clone", ROOT.as_uri(), tmp_path)
    with second_server(tmp_path) as installed:
        assert answers_from_the_samples(installed, sample_files)


def test_extension_in_another_schema_and_dropped_again(new_database):
    db = new_database()
    db.execute("CREATE SCHEMA tools; CREATE EXTENSION fundqa SCHEMA tools")
    assert scalar(db, "SELECT answer FROM tools.ask('Hello')") == scalar(
        db, "SELECT fundqa.ask_text('Hello')"
    )
    db.execute("DROP EXTENSION fundqa")
    assert scalar(db, "SELECT to_regnamespace('fundqa')") is None


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_dump_and_restore(demo, new_database, new_role, tmp_path, jobs):
    demo.execute("""
        SELECT fundqa.define('{"dataset": "holdings", "names": {"portfolioname": {"Flagship": ["Alder"]}}}');
        SELECT fundqa.load_report('annual', '[["", "2023", "2022"], ["Dividends", "150", "120"]]');
        SELECT fundqa.approve('What is the magic number?', sql => 'SELECT count(*) FROM trades');
        SELECT fundqa.save_view('by_fund', 'Number of holdings by fund');
        SET fundqa.log = on""")
    ask(demo, COUNT)
    restored = new_database()
    backup = new_role()
    demo.execute(f"ALTER ROLE {backup} BYPASSRLS; GRANT pg_read_all_data TO {backup}")
    run("pg_dump", "--username", backup, "--format=custom", "--file", tmp_path / "dump", demo.info.dbname)
    run("pg_restore", "--exit-on-error", "--jobs", jobs, "--dbname", restored.info.dbname, tmp_path / "dump")

    restored.execute("SET fundqa.log = on")
    assert row(restored, "SELECT question, changed FROM fundqa.log, fundqa.replay(id)") == (COUNT, False)
    assert scalar(restored, "SELECT fundqa.describe()") == scalar(demo, "SELECT fundqa.describe()")
    assert ask(restored, "How many holdings does Flagship have?").value == 120
    assert ask(restored, "What were the dividends in 2023?").value == 150
    assert ask(restored, "What is the magic number?").value == 220
    assert scalar(restored, "SELECT count(*) FROM by_fund") == 7
